"""What we need from git: lazy, bounded, and running nothing that a repository configures.

No call takes `index.lock` or fires a hook, and each may fail. One `Questions` makes at most three:
which snapshots are tracked, which filters to switch off, and the status.
"""

import os
import re
from typing import NamedTuple

from msd_publisher.errors import FileError
from msd_publisher.system import files, programs
from msd_publisher.system.programs import NoAnswerError
from msd_publisher.workspace.ledger import Ledger
from msd_publisher.workspace.project import SNAPSHOT, Project

TIMEOUT = 2.0
# `git rev-parse --local-env-vars`, which a hook inherits, and what changes the meaning of our paths.
_HOOK_VARIABLES = (
    "ALTERNATE_OBJECT_DIRECTORIES", "COMMON_DIR", "CONFIG", "CONFIG_COUNT", "CONFIG_PARAMETERS", "DIR", "GRAFT_FILE",
    "IMPLICIT_WORK_TREE", "INDEX_FILE", "INTERNAL_SUPER_PREFIX", "NO_REPLACE_OBJECTS", "OBJECT_DIRECTORY", "PREFIX",
    "REPLACE_REF_BASE", "SHALLOW_FILE", "WORK_TREE",
    "LITERAL_PATHSPECS", "GLOB_PATHSPECS", "NOGLOB_PATHSPECS", "ICASE_PATHSPECS",
)  # fmt: skip
_HARMLESS = {"core.fsmonitor": "", "core.hooksPath": os.devnull, "log.showSignature": "false"}
_OPERATIONS = (
    "rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "BISECT_LOG", "sequencer"
)  # fmt: skip
_OUR_FILE = r"(?:^|/)\.planning/(?:\.cache/|(?:.*/)?state\.json(?:\.\w+\.tmp)?$)"
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}


class Repository(NamedTuple):
    top: str  # of the work tree
    folder: str  # this work tree's git folder
    common: str  # the git folder that work trees share

    def relative(self, path: str) -> str:
        """A path as git spells it. A linked `.planning/` counts where it really is."""
        folder, name = os.path.split(path)
        return os.path.relpath(os.path.join(os.path.realpath(folder), name), self.top).replace(os.sep, "/")

    def in_operation(self) -> bool:
        return any(os.path.exists(os.path.join(self.folder, name)) for name in _OPERATIONS)


class Status(NamedTuple):
    changed: frozenset[str]  # tracked paths
    untracked: frozenset[str]
    ahead: bool

    def has_users_changes(self) -> bool:
        """Our own files never make the tree count as dirty."""
        return any(not re.search(_OUR_FILE, path) for path in self.changed | self.untracked)


def find(folder: str) -> Repository | None:
    """The repository around a folder, found without running git."""
    while True:
        entry = os.path.join(folder, ".git")
        own = entry if os.path.isdir(entry) else _pointed_to(entry, "gitdir:")
        if own and os.path.isfile(os.path.join(own, "HEAD")):
            return Repository(folder, own, _pointed_to(os.path.join(own, "commondir"), "") or own)
        if folder == (folder := os.path.dirname(folder)):
            return None


def _pointed_to(path: str, label: str) -> str | None:
    try:
        text = os.fsdecode(files.read(path, 8192) or b"").removeprefix(label).strip()
    except FileError:
        return None
    return os.path.realpath(os.path.join(os.path.dirname(path), text)) if text and "\0" not in text else None


def plain_environment() -> dict[str, str]:
    dropped = {f"GIT_{name}" for name in _HOOK_VARIABLES}
    return {name: value for name, value in os.environ.items() if name not in dropped}


def safe_environment(filters: frozenset[str] = frozenset()) -> dict[str, str]:
    """An environment in which git, whoever starts it, runs no monitor, hook, filter or fetch."""
    config = dict(_HARMLESS)
    for name in filters:
        config |= {f"filter.{name}.{key}": "" for key in ("clean", "smudge", "process", "required")}
    # The second spelling needs git 2.31, and an older one refuses to run: both are safe.
    pairs = (
        f"{_quoted(key)}={_quoted(value)}" if "=" in key else _quoted(f"{key}={value}") for key, value in config.items()
    )
    return plain_environment() | {
        "GIT_CONFIG_PARAMETERS": " ".join(pairs),
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "",
    }


def _quoted(text: str) -> str:
    return "'" + text.replace("'", "'\\''") + "'"


class Questions:
    """Asks each question once. None is no answer; after one failure, nothing more is asked."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.repository = find(project.folder)
        self.problem: NoAnswerError | None = None
        self._answers: dict[str, list[str]] = {}

    def tracked_snapshots(self) -> frozenset[str] | None:
        if self.repository is None or not os.path.exists(os.path.join(self.repository.folder, "index")):
            return frozenset()
        planning = os.path.dirname(self.repository.relative(os.path.join(self.project.planning, SNAPSHOT)))
        paths = self._ask("ls-files", "-z", "--", f":(literal){planning}")
        return None if paths is None else frozenset(path for path in paths if path.endswith("/" + SNAPSHOT))

    def filters(self) -> frozenset[str] | None:
        keys = self._ask("config", "-z", "--name-only", "--get-regexp", r"^filter\..*\.", fine=(0, 1))
        return None if keys is None else frozenset(key[len("filter.") : key.rindex(".")] for key in keys)

    def status(self) -> Status | None:
        filters = self.filters()
        # Looking into a submodule would run its own filters.
        options = ("--porcelain=v2", "--branch", "-z", "--no-renames", "--ignore-submodules=dirty")
        entries = None if filters is None else self._ask("status", *options, filters=filters)
        if entries is None:
            return None
        paths = [
            (entry[0], entry.split(" ", _FIELDS_BEFORE_PATH[entry[0]])[-1])
            for entry in entries
            if entry[0] in _FIELDS_BEFORE_PATH
        ]
        return Status(
            changed=frozenset(path for kind, path in paths if kind != "?"),
            untracked=frozenset(path for kind, path in paths if kind == "?"),
            ahead=any(re.match(r"# branch\.ab \+[1-9?]", entry) for entry in entries[:8]),
        )

    def follow_refs(self, ledger: Ledger) -> bool:
        """Whether the ledger will show every change that could bring unpushed work on a clean tree, or end it."""
        return self.repository is None

    def _ask(
        self, *words: str, filters: frozenset[str] = frozenset(), fine: tuple[int, ...] = (0,)
    ) -> list[str] | None:
        if self.repository is None:
            return []
        if words[0] not in self._answers and not self.problem:
            command = ["git", "--no-optional-locks", *words]
            try:
                printed = programs.output(command, self.repository.top, safe_environment(filters), TIMEOUT, fine)
                self._answers[words[0]] = [entry for entry in os.fsdecode(printed).split("\0") if entry]
            except NoAnswerError as error:
                self.problem = error
        return self._answers.get(words[0])


def exclude(repository: Repository, snapshot: str) -> bool:
    """List a snapshot and its temporary files in `info/exclude`. True when they were not there yet."""
    pattern = "/" + re.sub(r"[\\*?\[]", r"\\\g<0>", repository.relative(snapshot))
    pattern = re.sub(r"[\r\n]", "?", pattern)
    path = os.path.join(repository.common, "info", "exclude")
    known = files.read(path) or b""
    missing = [line for line in map(os.fsencode, (pattern, pattern + ".*.tmp")) if line not in known.splitlines()]
    if missing:
        try:
            if not os.path.isdir(os.path.dirname(path)):
                os.mkdir(os.path.dirname(path))
            files.append(path, (b"\n" if known[-1:] not in (b"", b"\n") else b"") + b"\n".join(missing) + b"\n")
        except OSError as error:
            raise files.failure("write", path, error) from error
    return bool(missing)
