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
   * The project's folder: what `msd-state -C` takes.
   */
  path: string;
  /**
   * The folder that holds this plan.
   */
  root: string;
  sub_project: string | null;
  workstream: string | null;
  /**
   * The repository's main work tree, or a bare repository's folder. All its worktrees have the same. Null outside git.
   */
  repository: string | null;
  /**
   * The top of this plan's own work tree. Null outside git.
   */
  work_tree: string | null;
  /**
   * Null outside git, and when HEAD is detached.
   */
  branch: string | null;
  /**
   * Why the plan, or a part of it, cannot be read.
   */
  error: Fault | null;
  /**
   * Null when nothing can be read, when `workstreams` is filled, and for a workstream whose name GSD refuses.
   */
  step: Step | null;
  /**
   * What the work waits for now, the most pressing first. In a list of plans, only one has an agent's or a loop's item.
   */
  attention: Attention[];
  /**
   * When the latest need arose that is no agent's, as the files tell. ISO 8601: a date, or a time in UTC.
   */
  waiting_since: string | null;
  /**
   * What is still open, and no alarm. Nothing is in both lists.
   */
  open_items: Attention[];
  /**
   * The open sessions of coding agents in this work tree. Those that wait come first, in the order of their items in `attention`.
   */
  agents: Agent[];
  concerns: Concern[];
  milestone: string | null;
  /**
   * The parts of `milestone`.
   */
  current_milestone: KnownMilestone | null;
  milestone_progress: Count;
  /**
   * ISO 8601: a date, or a time in UTC.
   */
  last_activity: string | null;
  milestones: KnownMilestone[];
  phases: PhaseDetail[];
  /**
   * Phase folders that belong to no phase of the roadmap. Null without `--detail`.
   */
  other_folders: OtherFolder[] | null;
  /**
   * Null without `--detail`, and without a REQUIREMENTS.md.
   */
  requirements: Requirement[] | null;
  loops: ActiveLoop[];
  /**
   * The step, as state.json has it. Null when nothing can be read, and for a workstream whose name GSD refuses.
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
  action:
    "start" | "resume" | "unblock" | "open" | "close" | "discuss" | "plan" | "execute" | "verify" | "fix" | "ship";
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
 * An item of `attention` or of `open_items`.
 */
export interface Attention {
  /**
   * Those after `loop` are only in `open_items`. `gaps` and `human-check` may be in either list.
   */
  kind:
    | "agent"
    | "paused"
    | "blocker"
    | "gaps"
    | "human-check"
    | "loop"
    | "left-behind"
    | "debug"
    | "quick-task"
    | "todo"
    | "deferred-item";
  phase: string | null;
  message: string;
  /**
   * From `root`, with `/`. A loop's file is absolute.
   */
  file: string | null;
  line: number | null;
  /**
   * What to type to deal with it.
   */
  command: string | null;
}
/**
 * An open session of a coding agent.
 */
export interface Agent {
  /**
   * As `msd-hooks install --agent` names it.
   */
  agent: string;
  session: string;
  state: "working" | "asking" | "stopped";
  /**
   * ISO 8601, in UTC.
   */
  since: string;
  /**
   * Why it asks, or how it has stopped. `null` where the agent does not tell.
   */
  reason: "permission" | "question" | "done" | "interrupted" | "failed" | null;
  /**
   * Where it works now.
   */
  folder: string | null;
  pid: number | null;
  tty: string | null;
  /**
   * In tmux, such as `%3`.
   */
  pane: string | null;
  /**
   * Of that tmux server.
   */
  socket: string | null;
  /**
   * Whether the user has been there since it stopped.
   */
  seen: boolean;
}
/**
 * A bullet under `### Blockers/Concerns`. It never blocks.
 */
export interface Concern {
  message: string;
  file: string;
  line: number;
}
export interface KnownMilestone {
  version: string;
  name: string | null;
}
/**
 * The current milestone's phases, without the deferred ones.
 */
export interface Count {
  done: number;
  total: number;
}
/**
 * From `goal` on, the keys are null without `--detail`.
 */
export interface PhaseDetail {
  number: string;
  name: string | null;
  /**
   * As in state.json.
   */
  status: "complete" | "in_progress" | "pending";
  deferred: boolean;
  /**
   * A version.
   */
  milestone: string | null;
  /**
   * In the phase's folder, if that has plans; else as the roadmap counts them.
   */
  plans_done: number | null;
  plans_total: number | null;
  /**
   * The step is about this phase.
   */
  at_hand: boolean;
  stage: Stage | null;
  goal: string | null;
  /**
   * The numbers of other phases.
   */
  depends_on: string[] | null;
  /**
   * From `root`, with `/`.
   */
  folder: string | null;
  documents: PhaseDocument[] | null;
  plans: PlanDetail[] | null;
}
/**
 * A markdown file in a phase's folder.
 */
export interface PhaseDocument {
  kind:
    | "context"
    | "research"
    | "plan"
    | "summary"
    | "verification"
    | "uat"
    | "validation"
    | "ui-spec"
    | "ai-spec"
    | "spec"
    | "review"
    | "security"
    | "discussion-log"
    | "patterns"
    | "user-setup"
    | "deferred-items"
    | "handoff"
    | "other";
  /**
   * From `root`, with `/`.
   */
  file: string;
}
/**
 * One plan of a phase. What its files do not say is null.
 */
export interface PlanDetail {
  id: string;
  /**
   * From `root`, with `/`.
   */
  file: string;
  objective: string | null;
  wave: number | null;
  /**
   * Other plans.
   */
  depends_on: string[] | null;
  /**
   * False where it will stop for a person.
   */
  autonomous: boolean;
  superseded: boolean;
  done: boolean;
  /**
   * ISO 8601: a date, or a time in UTC.
   */
  finished_at: string | null;
  duration_seconds: number | null;
}
export interface OtherFolder {
  /**
   * The phase's number, as the folder's name gives it.
   */
  number: string;
  /**
   * From `root`, with `/`.
   */
  folder: string;
  documents: PhaseDocument[];
  plans: PlanDetail[];
}
/**
 * One requirement of REQUIREMENTS.md.
 */
export interface Requirement {
  id: string;
  text: string | null;
  complete: boolean | null;
  /**
   * The numbers of those that cover it.
   */
  phases: string[];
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
   * What to do about a stale file.
   */
  remedy: string | null;
  /**
   * Git tracks it.
   */
  tracked: boolean;
  /**
   * Of the last publish, if it failed.
   */
  last_failure: SavedFault | null;
}
export interface SavedFault {
  message: string;
  remedy: string;
  at: string;
}
