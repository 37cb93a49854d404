"""The watcher: a tenant for each project that was named or found, on one loop."""

from collections.abc import Callable, Sequence
from functools import partial

from msd_publisher.errors import Error
from msd_publisher.system import descriptors
from msd_publisher.watcher.desk import Desk
from msd_publisher.watcher.discovery import Discovery
from msd_publisher.watcher.loop import WatchLoop, WatchOptions
from msd_publisher.watcher.news import Describe, News, Update
from msd_publisher.watcher.notices import Notices
from msd_publisher.watcher.tenant import Tenant
from msd_publisher.workspace.project import Project


class Service:
    """`tell` and `warn` are called on the thread that runs it."""

    def __init__(
        self,
        *,
        named: Sequence[str],
        under: Sequence[str],
        tell: Callable[[Update], None],
        warn: Callable[[Error], None],
        describe: Describe,
        options: WatchOptions,
    ) -> None:
        self.loop = WatchLoop(warn, options)
        self._tell = tell
        self._warn = warn
        self._describe = describe
        self._posts_left = descriptors.claim_spare()
        self._is_stopping = False
        self._has_searched = False
        self._named = {folder: self._take_in(folder, is_newcomer=False) for folder in named}
        self._found: dict[str, Tenant] = {}
        if under:
            self.loop.add(Discovery(self.loop, list(under), self._keep_found))

    def rivals(self) -> list[Error]:
        """A notice for each named project, if other watchers have them all. Otherwise none."""
        notices = []
        for tenant in self._named.values():
            rival = tenant.desk.rival()
            if rival is None:
                return []
            notices.append(rival)
        return notices

    def run(self) -> None:
        """Keep the projects fresh until `stop`. Then let go of them."""
        self.loop.look_at_all()
        try:
            while not self._is_stopping:
                self.loop.step()
        finally:
            self.let_go()
            self._is_stopping = False

    def let_go(self) -> None:
        """Do what is pending, and answer no more markers."""
        self.loop.finish_looks()
        for tenant in [*self._named.values(), *self._found.values()]:
            tenant.finish()
        self.loop.finish_looks()

    def stop(self) -> None:
        """Safe on any thread, and in a signal handler."""
        self._is_stopping = True
        self.loop.wake()

    def _keep_found(self, candidates: list[str]) -> None:
        folders = set(candidates) - self._named.keys()
        for folder in self._found.keys() - folders:
            tenant = self._found.pop(folder)
            self.loop.remove(tenant, then=partial(self._forget, tenant))
        for folder in sorted(folders - self._found.keys()):
            self._found[folder] = self._take_in(folder, is_newcomer=self._has_searched)
        self._has_searched = True

    def _take_in(self, folder: str, *, is_newcomer: bool) -> Tenant:
        tenant = Tenant(
            loop=self.loop,
            news=News(self._tell_later, self._describe),
            notices=Notices(self._warn_later),
            desk=Desk(Project(folder), may_take_post=self._posts_left > 0),
            is_newcomer=is_newcomer,
        )
        self._posts_left -= tenant.desk.may_take_post
        self.loop.add(tenant)
        return tenant

    def _forget(self, tenant: Tenant) -> None:
        tenant.desk.leave()
        self._posts_left += tenant.desk.may_take_post

    def _tell_later(self, update: Update) -> None:
        self.loop.call(partial(self._tell, update))

    def _warn_later(self, notice: Error) -> None:
        self.loop.call(partial(self._warn, notice))
