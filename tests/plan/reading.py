from msd_publisher.plan.reader import read_plan, read_roadmap
from msd_publisher.plan.state import read_state
from msd_publisher.plan.text.lines import scan

HEAD = "| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|\n"


def read(roadmap, state=None):
    return read_plan(None if roadmap is None else read_roadmap(scan(roadmap)), read_state(scan(state or "")))


def phases(roadmap, state=None):
    return [(phase.number, phase.name, phase.status) for phase in read(roadmap, state).phases]
