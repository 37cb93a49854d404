"""A loop's state, schema version 2.

The state is the file's own JSON, typed. So keys that other tools add survive at every level, in order.
A key that came after the first release is typed `object`: a file that used its name for something else still reads.
"""

from typing import Literal, NamedTuple, Required, TypedDict, get_args

from msd_publisher.errors import Error

Skill = Literal["loop-plan", "loop-debug"]
Status = Literal["active", "shipped", "aborted"]
Phase = Literal["seed", "explore", "clarify", "research", "plan", "gate", "execute", "verify", "done"]
DebugPhase = Literal["reproduce", "investigate"]
Tier = Literal["quick", "standard", "high-risk"]
Result = Literal["DONE", "DONE_WITH_CONCERNS", "NEEDS_CONTEXT", "BLOCKED"]
Verdict = Literal["passed", "gaps_found", "human_needed"]
Closure = bool | Literal["inaccessible"]
Note = str | dict[str, object]  # We write text; other controllers also write objects.

PHASES: tuple[Phase, ...] = get_args(Phase)
DEBUG_PHASES: dict[str, Phase] = {"reproduce": "seed", "investigate": "explore"}
RESULTS: tuple[Result, ...] = get_args(Result)
DONE_RESULTS = ("DONE", "DONE_WITH_CONCERNS")


class Artifact(TypedDict, total=False):
    path: str
    provides: str


KeyLink = TypedDict("KeyLink", {"from": str, "to": str, "via": str}, total=False)


class MustHaves(TypedDict, total=False):
    truths: list[str]
    artifacts: list[Artifact]
    key_links: list[KeyLink]


class ImpactClosure(TypedDict, total=False):
    entry_points: Closure
    callers_consumers: Closure
    similar_cases: Closure
    tests_fixtures_config: Closure
    edge_cases: Closure


class Evidence(TypedDict, total=False):
    id: Required[str]
    claim: str
    source: str | None
    status: Literal["open", "supported", "contradicted"]


class Budget(TypedDict, total=False):
    explorers_used: int
    rounds_used: int
    research_calls_used: int


class Review(TypedDict, total=False):
    current_high: int | None
    prev_high: int | None
    cycles: int
    stall_reentries: int


class Task(TypedDict, total=False):
    id: Required[str]
    status: Literal["pending", "running", "done", "blocked"]
    attempt: int
    checkpoint: str | dict[str, object] | None
    result: Result | None
    result_text: object  # the worker's concern, question or reason
    times_blocked: object
    gap: object  # the gap that the task was made from


class Signoff(TypedDict, total=False):
    by: Required[str]
    at: str
    note: str | None


class Verification(TypedDict, total=False):
    status: Verdict | None
    gaps: list[Note]
    signoff: Signoff | None
    times_gaps_found: object


class BugSignature(TypedDict, total=False):
    inputs: object
    precondition: object
    expected: object
    actual: object
    environment: object
    frequency: object
    first_known_regression: object


class Hypothesis(TypedDict, total=False):
    id: Required[str]
    claim: str
    discriminator: str | None
    status: Literal["open", "confirmed", "disproven"]


class RedEvidence(TypedDict, total=False):
    command: str
    output: str


class StoppingReason(TypedDict, total=False):
    seed: str | None
    explore: str | None
    clarify: str | None
    research: str | None
    plan: str | None
    gate: str | None
    execute: str | None
    verify: str | None


# A move back or an abort, with the gaps of the verdict that it cleared.
Setback = TypedDict("Setback", {"at": str, "from": Phase, "to": str, "reason": str, "gaps": list[Note]}, total=False)


class State(TypedDict, total=False):
    schema_version: Required[Literal[2]]
    skill: Skill
    slug: Required[str]
    status: Required[Status]
    phase: Required[Phase]
    iteration: int
    tier: Required[Tier]
    tier_reason: str | None
    goal: str
    must_haves: MustHaves
    impact_closure: ImpactClosure
    evidence: list[Evidence]
    open_questions: list[Note]
    budget: Budget
    stopping_reason: StoppingReason
    review: Review
    tasks: list[Task]
    verification: Verification
    created_at: str
    updated_at: str
    bug_signature: BugSignature | str | None
    hypotheses: list[Hypothesis]
    red_evidence: RedEvidence | str | None
    fix_attempts: int
    fix_attempts_resumed: object  # `fix_attempts` when the work last went on after a stop
    project: object  # the folder that the loop was started in
    abort_reason: str | None
    setbacks: list[Setback]
    legacy: object  # what a version 1 file held that has no home here


class Problem(NamedTuple):
    field: str  # like `tasks[0].result`
    message: str


class Loop(NamedTuple):
    path: str
    state: State  # in version 2 form, whatever the file's
    version: int  # of the file
    warnings: tuple[Problem, ...]


class Listing(NamedTuple):
    loops: list[Loop]
    unreadable: list[tuple[str, Error]]  # each path that is no valid loop, and why


class LoopError(Error):
    """A loop's file is invalid, or a change to it is refused. `field` names what is at fault, if one field is."""

    def __init__(self, message: str, remedy: str = "", field: str | None = None, problems: tuple[Problem, ...] = ()):
        super().__init__(message, remedy)
        self.field = field
        self.problems = problems
