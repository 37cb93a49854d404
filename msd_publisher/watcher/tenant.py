"""The job that keeps one project's files fresh.

A look compares stamps, and publishes only if the last publish no longer holds. So an event or a marker
that follows no change costs a few `stat` calls.
"""

import math
import os
from contextlib import suppress

from msd_publisher.errors import Error
from msd_publisher.marker.leaving import DIRTY
from msd_publisher.publisher import activity
from msd_publisher.publisher.background import in_background
from msd_publisher.publisher.report import PublishReport
from msd_publisher.watcher import footing, pacing, removal
from msd_publisher.watcher.desk import Desk
from msd_publisher.watcher.footing import Footing
from msd_publisher.watcher.interest import Interest
from msd_publisher.watcher.loop import Look, WatchLoop
from msd_publisher.watcher.news import News
from msd_publisher.watcher.notices import Notices
from msd_publisher.watcher.outline import note_folder, note_outline
from msd_publisher.watcher.removal import Removal
from msd_publisher.watcher.schedule import Prompt
from msd_publisher.workspace.ledger import Ledger


class Tenant:
    def __init__(self, *, loop: WatchLoop, desk: Desk, news: News, notices: Notices, is_newcomer: bool) -> None:
        self.desk = desk
        self._loop = loop
        self._news = news
        self._notices = notices
        self._footing = Footing(Ledger())
        self._retry = 0.0  # the pause after the last failure
        self._is_busy = False
        self._removal = Removal()
        if is_newcomer:  # It may be half checked out, or on its way out again.
            self._removal.note_sign(loop.clock())

    def look(self, prompt: Prompt) -> Look:
        old_footing = self._footing
        try:
            again_in = self._keep_fresh(prompt, self._loop.clock())
        except Error as error:
            again_in = self._fail([error], old_footing.ledger())
        except Exception as error:  # One project's trouble must not end the watcher.
            bug = Error(f"internal error in {self.desk.project.folder}: {error!r}.")
            again_in = self._fail([bug], old_footing.ledger())
        return Look(again_in=again_in, has_new_interest=self._footing is not old_footing)

    def interest(self) -> Interest:
        interest = Interest()
        interest.add_ledger(self._footing.ledger())
        interest.add_path(self.desk.project.planning)
        interest.add_arrival_of(self.desk.project.runtime_file(DIRTY))
        return interest

    def finish(self) -> None:
        """Stop answering, then do what is pending. What cannot be done now goes to a detached publisher."""
        was_attended = self.desk.is_attended
        self.desk.leave()
        if not was_attended or not self.desk.project.has_plan():
            return
        with suppress(Error):
            self.desk.inbox.collect(self._loop.clock())
        if self._is_busy or self._footing.has_changed() or self._has_marker_to_answer():
            self._publish(Prompt.NONE)
        self.desk.hand_over(has_work_left=self._is_busy)

    def _keep_fresh(self, prompt: Prompt, now: float) -> float:
        """Gives the seconds until the next look."""
        has_changed = self._footing.has_changed()
        if wait := self._wait_for_removal(prompt, has_changed, now):
            return wait
        if not self.desk.project.has_plan():
            return self._await_a_plan()
        is_new_here = not self.desk.is_attended
        had_runtime_folder = self.desk.has_runtime_folder()
        if rival := self.desk.attend(now):
            self._notices.update([rival])
            self._footing = Footing(Ledger())
            return math.inf
        if not had_runtime_folder and self._got_in_a_removers_way():
            self.desk.take_back_runtime_folder()
            self._removal.note_sign(now)
            return removal.QUIET
        if has_changed or is_new_here or self._footing.has_expired(now) or self._has_marker_to_answer():
            self._publish(prompt)
        if not self._is_busy:
            self.desk.inbox.answered()
        return min(self._footing.expires_at - self._loop.clock(), self.desk.seconds_to_next_look())

    def _wait_for_removal(self, prompt: Prompt, has_changed: bool, now: float) -> float:
        """A remover may take `.git` first, which leaves what looks like a project without git."""
        has_moved = self.desk.follow_the_repository()
        if has_moved or prompt is Prompt.DELETION:
            self._removal.note_sign(now)
        elif has_changed and self._footing.ledger().has_lost_something():
            self._removal.note_first_sign(now)
        return self._removal.seconds_left(self.desk.project, now)

    def _got_in_a_removers_way(self) -> bool:
        """One that began an instant before we made the runtime folder knows nothing of it."""
        return self.desk.has_runtime_folder() and activity.removal_under_way(self.desk.project)

    def _has_marker_to_answer(self) -> bool:
        """The stamps are compared anew: only a comparison after the claim covers all that the marker stands for."""
        if not self.desk.inbox.cause():
            return False
        return not self._footing.rests_on_stamps_alone() or self._footing.has_changed()

    def _await_a_plan(self) -> float:
        project = self.desk.project
        if self.desk.is_attended and os.path.isdir(project.planning):
            report, _ = in_background(project, "")  # It takes our `state.json` away.
            if report and report.is_busy():
                return pacing.BUSY
        self.desk.leave()
        self.desk.inbox.hand_back()
        ledger = Ledger()
        note_outline(ledger, project)
        self._footing = Footing(ledger)
        came_meanwhile = project.has_plan()
        return 0.0 if came_meanwhile else math.inf

    def _publish(self, prompt: Prompt) -> None:
        project = self.desk.project
        started = self._loop.clock()
        report, failure = in_background(
            project, self.desk.inbox.cause(), hurried=not self._is_busy, closed=prompt is Prompt.SAVE
        )
        self._is_busy = report is not None and self._must_try_again(report)
        if self._is_busy:
            self._footing.expires_at = self._loop.clock() + pacing.BUSY
        elif report:
            self._absorb(report, cost=self._loop.clock() - started)
        else:  # Nothing was read, so any file of the plan's folder may be the one that gets mended.
            ledger = Ledger()
            note_folder(ledger, project.planning)
            self._fail([failure] if failure else [], ledger)

    def _must_try_again(self, report: PublishReport) -> bool:
        return report.is_busy() or footing.was_overwritten(report) or self._news.is_premature(self.desk.project, report)

    def _absorb(self, report: PublishReport, cost: float) -> None:
        self._notices.say_what_is_held(report)
        self._news.tell(self.desk.project, report)
        if failures := report.failures():
            self._fail(report.warnings + failures, report.ledger)
            return
        self._notices.update(report.warnings)
        self._retry = 0.0
        self._footing = Footing(report.ledger)
        if footing.rests_on_more_than_files(report):
            self._footing.expires_at = self._loop.clock() + pacing.volatile_pause(cost=cost, projects=len(self._loop))

    def _fail(self, notices: list[Error], ledger: Ledger) -> float:
        """Gives the seconds until the next try. A change to what the ledger holds brings it sooner."""
        self._notices.update(notices)
        self._retry = pacing.next_retry(self._retry)
        self._footing = Footing(ledger, expires_at=self._loop.clock() + self._retry)
        return self._retry
