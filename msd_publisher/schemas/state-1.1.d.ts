// Made from state-1.1.schema.json by `make types`. Do not edit.

/**
 * Later versions of contract 1 only add keys, so unknown keys are allowed.
 */
export interface State {
  contract: string;
  flavor: "core";
  milestone: string | null;
  phases: {
    number: string;
    name: string | null;
    status: "complete" | "in_progress" | "pending";
    deferred: boolean;
    milestone: string | null;
  }[];
  next: {
    command: string;
    label: string;
    reason: string;
  } | null;
  updated_at: string;
  diagnostics: {
    code: string;
    message: string;
    file: string | null;
    line: number | null;
  }[];
}
