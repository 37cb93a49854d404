// Made from state-1.0.schema.json by `make types`. Do not edit.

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
  }[];
  next: {
    command: string;
    label: string;
    reason: string;
  } | null;
  updated_at: string;
}
