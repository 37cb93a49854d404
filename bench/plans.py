"""Plans of any size, in the shape of GSD's templates."""

from bench.support import write

_BACKLOG = 999  # GSD parks ideas under this number, so it is no phase.
_PLANS_IN_A_FOLDER = 8


def _numbers(count):
    return [number for number in range(1, count + 2) if number != _BACKLOG][:count]


def plan(count):
    """A roadmap whose first half is done. Each phase has a bullet, a section and a row."""
    bullets, sections, rows = [], [], []
    for number in _numbers(count):
        box, status = ("x", "Complete") if number <= count // 2 else (" ", "In Progress")
        bullets.append(f"- [{box}] **Phase {number}: Step {number}** - What it is for\n")
        sections.append(
            f"\n### Phase {number}: Step {number}\n**Goal**: Something works\n"
            f"**Plans**: 2 plans\n\nPlans:\n- [ ] {number}-01: A\n- [ ] {number}-02: B\n"
        )
        rows.append(f"| {number}. Step {number} | 1/2 | {status} | - |\n")
    title = "# Roadmap\n\n## 🚧 v1.0 Crossing\n\n## Phases\n\n"
    table = "\n## Progress\n\n| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|\n"
    return "".join([title, *bullets, *sections, table, *rows])


def write_plan(root, count):
    write(root / "ROADMAP.md", plan(count))
    position = f"current_phase: {count // 2 + 1}\nprogress:\n  total_phases: {count}\n"
    write(root / "STATE.md", f"---\nmilestone: v1.0\nstatus: executing\n{position}---\n\n# Project State\n")


def _documents(*, done):
    """The front matter of a phase's twenty documents, by the ends of their names."""
    documents = {"CONTEXT": "", "RESEARCH": ""}
    for number in range(1, _PLANS_IN_A_FOLDER + 1):
        documents[f"{number:02}-PLAN"] = f"plan: {number}\nwave: 1\nautonomous: true\n"
        documents[f"{number:02}-SUMMARY" if done else f"{number:02}-NOTES"] = f"plan: {number}\n"
    if done:
        return documents | {"VERIFICATION": "status: passed\n", "UAT": "status: complete\n"}
    return documents | {"VALIDATION": "", "DISCUSSION-LOG": ""}


def write_phase_folders(root, count):
    """A folder of twenty files for each phase of `plan(count)`."""
    prose = "Some words about the work, and why it is done this way.\n" * 40
    for number in _numbers(count):
        folder = root / "phases" / f"{number:02}-step-{number}"
        for ending, fields in _documents(done=number <= count // 2).items():
            write(folder / f"{number:02}-{ending}.md", f"---\nphase: {number}\n{fields}---\n\n{prose}")
