// Made from loop-state-2.schema.json by `make types`. Do not edit.

/**
 * Unknown keys are allowed at every level. Ids are also unique within evidence, tasks and hypotheses, which JSON Schema cannot say. msd-loop also reads a debug loop's phases as reproduce and investigate, and a result with its text after it; it writes them as given here.
 */
export interface LoopState {
  schema_version: 2;
  skill?: "loop-plan" | "loop-debug";
  slug: string;
  status: "active" | "shipped" | "aborted";
  phase: "seed" | "explore" | "clarify" | "research" | "plan" | "gate" | "execute" | "verify" | "done";
  iteration?: number;
  tier: "quick" | "standard" | "high-risk";
  tier_reason?: string | null;
  goal?: string;
  must_haves?: {
    truths?: string[];
    artifacts?: {
      path?: string;
      provides?: string;
    }[];
    key_links?: {
      from?: string;
      to?: string;
      via?: string;
    }[];
  };
  impact_closure?: {
    entry_points?: boolean | "inaccessible";
    callers_consumers?: boolean | "inaccessible";
    similar_cases?: boolean | "inaccessible";
    tests_fixtures_config?: boolean | "inaccessible";
    edge_cases?: boolean | "inaccessible";
  };
  evidence?: {
    id: string;
    claim?: string;
    source?: string | null;
    status?: "open" | "supported" | "contradicted";
  }[];
  open_questions?: (string | {})[];
  budget?: {
    explorers_used?: number;
    rounds_used?: number;
    research_calls_used?: number;
  };
  stopping_reason?: {
    seed?: string | null;
    explore?: string | null;
    clarify?: string | null;
    research?: string | null;
    plan?: string | null;
    gate?: string | null;
    execute?: string | null;
    verify?: string | null;
  };
  review?: {
    current_high?: number | null;
    prev_high?: number | null;
    cycles?: number;
    stall_reentries?: number;
  };
  tasks?: {
    id: string;
    status?: "pending" | "running" | "done" | "blocked";
    attempt?: number;
    checkpoint?: string | {} | null;
    result?: "DONE" | "DONE_WITH_CONCERNS" | "NEEDS_CONTEXT" | "BLOCKED" | null;
    /**
     * The worker's concern, question or reason, as text.
     */
    result_text?: {
      [k: string]: unknown;
    };
    /**
     * How often the result has been BLOCKED.
     */
    times_blocked?: {
      [k: string]: unknown;
    };
    /**
     * The gap that the task was made from.
     */
    gap?: {
      [k: string]: unknown;
    };
  }[];
  verification?: {
    status?: "passed" | "gaps_found" | "human_needed" | null;
    gaps?: (string | {})[];
    /**
     * How often the verdict has been gaps_found.
     */
    times_gaps_found?: {
      [k: string]: unknown;
    };
    signoff?: {
      by: string;
      at?: string;
      note?: string | null;
    } | null;
  };
  created_at?: string;
  updated_at?: string;
  bug_signature?:
    | {
        inputs?: unknown;
        precondition?: unknown;
        expected?: unknown;
        actual?: unknown;
        environment?: unknown;
        frequency?: unknown;
        first_known_regression?: unknown;
      }
    | string
    | null;
  hypotheses?: {
    id: string;
    claim?: string;
    discriminator?: string | null;
    status?: "open" | "confirmed" | "disproven";
  }[];
  red_evidence?:
    | {
        command?: string;
        output?: string;
      }
    | string
    | null;
  fix_attempts?: number;
  /**
   * fix_attempts when the work last went on after a stop.
   */
  fix_attempts_resumed?: {
    [k: string]: unknown;
  };
  project?: unknown;
  abort_reason?: string | null;
  setbacks?: {
    at?: string;
    from?: "seed" | "explore" | "clarify" | "research" | "plan" | "gate" | "execute" | "verify" | "done";
    to?: string;
    reason?: string;
    gaps?: (string | {})[];
  }[];
  legacy?: unknown;
}
