from msd_publisher.plan.folders.folder_names import FolderNames
from msd_publisher.plan.reader import read_plan, read_roadmap
from msd_publisher.plan.state import read_state
from msd_publisher.plan.text.lines import scan

FOLDER_NAMES = FolderNames((), "plain")
HEAD = "| Phase | Plans Complete | Status | Completed |\n|---|---|---|---|\n"


def read(roadmap, state=None):
    return read_plan(None if roadmap is None else read_roadmap(scan(roadmap)), read_state(scan(state or "")))


def phases(roadmap, state=None):
    return [(phase.number, phase.name, phase.status) for phase in read(roadmap, state).phases]


class Files:
    """A planning root that holds these texts. None stands for a file that cannot be read."""

    def __init__(self, texts):
        self.texts = texts

    def names(self, folder):
        inside = [path.removeprefix(f"{folder}/") for path in self.texts if path.startswith(f"{folder}/")]
        return sorted({path.partition("/")[0] for path in inside})

    def text(self, path):
        return self.texts.get(path)

    def parsed(self, path, parse):
        return None if self.text(path) is None else parse(self.text(path))
