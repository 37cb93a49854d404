"""Plans of any size, in the shape of GSD's templates."""

from bench.support import write

_BACKLOG = 999  # GSD parks ideas under this number, so it is no phase.
_PROSE = "Some words about the work, and why it is done this way.\n" * 40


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


def plan_document(phase, number, objective="Make it work"):
    """One plan of a phase. Each but the first waits for the first."""
    wave, depends_on = (1, "[]") if number == 1 else (2, f'["{phase:02}-01"]')
    fields = (
        f"phase: {phase:02}-step-{phase}\nplan: {number:02}\ntype: execute\nwave: {wave}\ndepends_on: {depends_on}\n"
    )
    fields += f"files_modified:\n  - src/step_{phase}.py\nautonomous: true\n"
    return f"---\n{fields}---\n\n<objective>\n{objective}\n</objective>\n\n{_PROSE}"


def _report(phase, fields):
    return f"---\nphase: {phase:02}-step-{phase}\n{fields}\n---\n\n{_PROSE}"


def write_phase_folders(root, count, plans_in_a_phase):
    """A folder for each phase of `plan(count)`. A phase that is done has its summaries and reports too."""
    for phase in _numbers(count):
        is_done = phase <= count // 2
        documents = {"CONTEXT": _PROSE}
        for number in range(1, plans_in_a_phase + 1):
            documents[f"{number:02}-PLAN"] = plan_document(phase, number)
            if is_done:
                documents[f"{number:02}-SUMMARY"] = _report(phase, "duration: 12min\ncompleted: 2026-01-05")
        if is_done:
            documents["VERIFICATION"] = _report(phase, "status: passed")
            documents["UAT"] = _report(phase, "status: complete")
        for ending, text in documents.items():
            write(root / f"phases/{phase:02}-step-{phase}/{phase:02}-{ending}.md", text)


def pad(document, size):
    text = document.read_text(encoding="utf-8")
    section = (
        "\n## Task\n\n- **Files**: `src/step.py`\n- [ ] Check it\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n" + _PROSE[:560]
    )
    write(document, text + section * ((size - len(text)) // len(section) + 1))
