"""Whether a phase has changed since its verification passed, as GSD judges that.

A report with a fingerprint is stale when a file that it covers has changed. Any other is stale when a summary is newer.
A file's time is that of its last commit while it is unchanged since, and else its own. Copying a plan shuffles those,
so outside git no time makes a pass stale. In doubt, a pass stands.
"""

from pathlib import Path

from msd_publisher.errors import FileError
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.plan.folders.stages import PhaseFolder
from msd_publisher.plan.text.front_matter import FrontMatter
from msd_publisher.system import files, paths
from msd_publisher.workspace import tracked
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.git import LastCommit
from msd_publisher.workspace.project import SNAPSHOT

_FINGERPRINT = "v1:sha256:"
_HASHES_BY_LENGTH = {40: "sha1", 64: "sha256"}  # of git's ids


class StalePasses:
    def __init__(self, context: Context, root: Path, ledger: Ledger) -> None:
        self._context = context
        self._root = root
        self._ledger = ledger
        self._answers: dict[str, bool] = {}  # by folder
        self.is_volatile = False  # An answer may change though nothing in the ledger does.

    def is_stale(self, folder: PhaseFolder) -> bool:
        if folder.path not in self._answers:
            front = folder.report(folder.verifications[0]).front
            has_fingerprint = "covered_files" in front or "covered_digest" in front
            try:
                is_stale = (
                    self._fingerprint_differs(folder, front) if has_fingerprint else self._summary_is_newer(folder)
                )
            except FileError:
                is_stale = False
            self._answers[folder.path] = is_stale
        return self._answers[folder.path]

    def _fingerprint_differs(self, folder: PhaseFolder, front: FrontMatter) -> bool:
        covered, noted = sorted(set(front.items("covered_files"))), front.text("covered_digest")
        if not (covered and noted):
            return True
        if not noted.startswith(_FINGERPRINT):  # A later GSD's, which we cannot work out.
            return False
        project = self._context.project.folder
        listing = "v1\n"
        for name in covered:
            if not name.isprintable() or paths.leads_out(project / name, project):
                return True
            data = self._ledger.read(project / name)
            if data is None:
                return True
            listing += f"{name}\n{_digest('sha256', data)}\n"
        if noted != _FINGERPRINT + _digest("sha256", listing.encode()):
            return True
        return not {project / name for name in covered}.issuperset(self._summaries(folder))

    def _summary_is_newer(self, folder: PhaseFolder) -> bool:
        context, summaries = self._context, self._summaries(folder)
        if context.project.repository is None or not summaries:
            return False
        tracked.is_tracked(context, self._root / SNAPSHOT)  # Of a publish's few git calls, this one must not be lost.
        commits = context.git.last_commits(self._root / folder.path)
        self.is_volatile |= commits is None or not context.git.follow_head(self._ledger)
        if commits is None:
            return False
        verified_at = self._time_of(self._root / folder.verifications[0].path, commits)
        return any(self._time_of(summary, commits) > verified_at for summary in summaries)

    def _summaries(self, folder: PhaseFolder) -> list[Path]:
        """GSD knows them by the word in capitals."""
        return [self._root / file.path for file in folder.summaries if "SUMMARY" in file.path]

    def _time_of(self, path: Path, commits: dict[Path, LastCommit]) -> float:
        data = self._ledger.read(path) or b""
        if (commit := commits.get(path)) and _is_blob(data, commit.blob):
            return commit.time
        stamp = files.stamp(path)
        return files.modified_at(stamp) / 1e9 if stamp else 0


def _is_blob(data: bytes, blob: str) -> bool:
    """Git may have stored the file with other line ends. Asking git itself would take two more calls."""
    name = _HASHES_BY_LENGTH.get(len(blob), "sha1")
    forms = (data, data.replace(b"\r\n", b"\n"))
    return any(_digest(name, b"blob %d\0%s" % (len(form), form)) == blob for form in forms)


def _digest(algorithm: str, data: bytes) -> str:
    import hashlib  # It loads OpenSSL, which few publishes need.

    return hashlib.new(algorithm, data).hexdigest()
