"""A watcher of release 0.1.0 that has outlived an upgrade. It sees no marker of ours, and writes old advice."""

from msd_publisher.errors import Error
from msd_publisher.marker import liveness
from msd_publisher.workspace.project import Project


def outdated_watcher(project: Project) -> Error | None:
    """The notice about it, if there is one. It holds its file in the work tree, and not in the git folder."""
    pid = project.repository and liveness.watcher_of(project.runtime_without_git)
    if not pid:
        return None
    return Error(
        f"a watcher from before the upgrade (pid {pid}) still has {project.folder}, and writes its old advice.",
        "Stop it, and start msd-watch again.",
    )
