// Made from overview.schema.json by `make types`. Do not edit.

/**
 * How far a phase's folder says that it is.
 */
export type Stage =
  "not_started" | "discussed" | "planned" | "executing" | "executed" | "gaps_found" | "human_check" | "verified";

/**
 * One plan. `msd-state projects --json` gives an array of these. Later releases only add keys, so unknown keys are allowed.
 */
export interface Overview {
  /**
   * The project's folder.
   */
  project: string;
  /**
   * The project's folder too: what `msd-state -C` takes.
   */
  path: string;
  /**
   * The folder that holds this plan.
   */
  root: string;
  sub_project: string | null;
  workstream: string | null;
  /**
   * Null outside git, and when HEAD is detached.
   */
  branch: string | null;
  /**
   * Why the plan, or a part of it, cannot be read.
   */
  error: Fault | null;
  /**
   * Null when nothing can be read, and when `workstreams` is filled.
   */
  step: Step | null;
  /**
   * The most pressing first.
   */
  attention: Attention[];
  concerns: Concern[];
  milestone: string | null;
  milestone_progress: Count;
  /**
   * ISO 8601: a date, or a time in UTC.
   */
  last_activity: string | null;
  milestones: KnownMilestone[];
  progress: Count1;
  phases: PhaseDetail[];
  position: StatedPosition;
  blockers: string[];
  loops: ActiveLoop[];
  /**
   * Null when nothing can be read.
   */
  next: Recommendation | null;
  diagnostics: DiagnosticDetail[];
  /**
   * Null when nothing can be read.
   */
  file: StateFile | null;
  /**
   * Filled when the project has several workstreams and none is chosen.
   */
  workstreams: Overview[];
}
export interface Fault {
  message: string;
  remedy: string;
}
/**
 * What to do next.
 */
export interface Step {
  action: "start" | "resume" | "unblock" | "open" | "close" | "discuss" | "plan" | "execute" | "verify" | "fix";
  /**
   * The phase at hand.
   */
  phase: string | null;
  /**
   * To be typed as it is.
   */
  command: string;
  /**
   * A sentence for people.
   */
  why: string;
}
/**
 * Something that waits for a person.
 */
export interface Attention {
  kind: "paused" | "blocker" | "gaps" | "human-check" | "loop" | "left-behind";
  phase: string | null;
  message: string;
  /**
   * From `root`, with `/`. A loop's file is absolute.
   */
  file: string | null;
  line: number | null;
}
/**
 * A bullet under `### Blockers/Concerns`. It never blocks.
 */
export interface Concern {
  message: string;
  file: string;
  line: number;
}
/**
 * The current milestone's phases, without the deferred ones.
 */
export interface Count {
  done: number;
  total: number;
}
export interface KnownMilestone {
  version: string;
  name: string | null;
}
/**
 * The phases of all milestones.
 */
export interface Count1 {
  done: number;
  total: number;
}
export interface PhaseDetail {
  number: string;
  name: string | null;
  /**
   * The roadmap's word.
   */
  status: "complete" | "in_progress" | "pending";
  deferred: boolean;
  /**
   * A version.
   */
  milestone: string | null;
  /**
   * As the roadmap counts them.
   */
  plans_done: number | null;
  plans_total: number | null;
  /**
   * STATE.md names this phase.
   */
  current: boolean;
  /**
   * The step is about this phase.
   */
  at_hand: boolean;
  stage: Stage | null;
}
/**
 * What STATE.md says, which may be out of date.
 */
export interface StatedPosition {
  phase: string | null;
  plan: string | null;
  status: string | null;
  paused_at: string | null;
  last_activity: string | null;
}
export interface ActiveLoop {
  slug: string;
  skill: string | null;
  status: string;
  phase: string;
  tier: string | null;
  goal: string | null;
  updated_at: string | null;
  /**
   * What to resume from.
   */
  next: string;
  path: string;
  /**
   * Of the loop's file.
   */
  version: number;
}
/**
 * `next` of state.json, in GSD's own words.
 */
export interface Recommendation {
  situation: string;
  command: string;
  label: string;
  reason: string;
  alternatives: Alternative[];
}
export interface Alternative {
  command: string;
  label: string;
}
/**
 * Something unclear in the plan.
 */
export interface DiagnosticDetail {
  code: string;
  file: string;
  line: number | null;
  message: string;
  assumed: string;
  fix: string;
}
/**
 * The state.json on disk.
 */
export interface StateFile {
  path: string;
  fresh: boolean;
  stale_because: string | null;
  /**
   * Git tracks it.
   */
  tracked: boolean;
  /**
   * Of a publish in the background.
   */
  last_failure: SavedFault | null;
}
export interface SavedFault {
  message: string;
  remedy: string;
  at: string;
}
