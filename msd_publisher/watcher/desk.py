"""Where a project's markers reach the watcher."""

import math
import os
import shutil
from contextlib import suppress

from msd_publisher.errors import Error
from msd_publisher.marker import leaving
from msd_publisher.marker.inbox import Inbox
from msd_publisher.marker.post import Post
from msd_publisher.workspace import runtime
from msd_publisher.workspace.project import Project

_COUNTING_DOWN, _AWAITING = 0.01, 0.2  # seconds between looks at a process that a marker names


class Desk:
    """The post costs an open file. Without it we still publish, and markers start publishers of their own."""

    def __init__(self, project: Project, *, may_take_post: bool) -> None:
        self.project = project
        self.inbox = Inbox(project)
        self.may_take_post = may_take_post
        self.is_attended = False
        self._post = Post()

    def follow_the_repository(self) -> bool:
        """True when the runtime folder has moved, since a repository was made around the project or was removed."""
        before, self.project = self.project, Project(self.project.folder)
        if self.project.runtime == before.runtime:
            return False
        self.leave()
        self.inbox = Inbox(self.project)
        return True

    def attend(self, now: float) -> Error | None:
        """Be the project's watcher, and claim its markers. If another watcher has it, say which."""
        if self.may_take_post:
            if rival := self._post.take(self.project):
                self.is_attended = False
                return rival
        elif not self.has_runtime_folder():
            runtime.prepare(self.project)
        self.is_attended = True
        self.inbox.collect(now)
        return None

    def rival(self) -> Error | None:
        """The notice about another watcher, if there is one."""
        with suppress(Error):  # The first look reports it.
            if self.may_take_post and self.project.has_plan():
                return self._post.take(self.project)
        return None

    def has_runtime_folder(self) -> bool:
        return os.path.isdir(self.project.runtime)

    def seconds_to_next_look(self) -> float:
        if self.inbox.is_counting_down():
            return _COUNTING_DOWN
        if self.inbox.is_waiting():
            return _AWAITING
        return math.inf

    def leave(self) -> None:
        """Stop answering as alive."""
        self._post.release()
        self.is_attended = False

    def take_back_runtime_folder(self) -> None:
        self.leave()
        shutil.rmtree(self.project.runtime, ignore_errors=True)
        if self.project.repository is None:
            with suppress(OSError):
                os.rmdir(os.path.dirname(self.project.runtime))

    def hand_over(self, *, has_work_left: bool) -> None:
        """What we can no longer see to goes to a detached publisher."""
        for pid, boundary in self.inbox.hand_back():
            leaving.leave(self.project.folder, boundary, pid)
        if has_work_left:
            leaving.leave(self.project.folder, "msd-watch")
