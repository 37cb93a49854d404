"""The job that keeps one project's files fresh, answers its markers, and tells what has changed.

A look compares stamps, and publishes only if the last publish no longer holds. So an event or a marker
that follows no change costs a few `stat` calls.

`rm -rf` fails on a file that appears behind it. So we ask the publisher's guard before we make a file of our
own, and make a deleted one again only when there is something to publish.
"""

import math
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from msd_publisher.answer import contract, overview
from msd_publisher.answer.build import Answer, build
from msd_publisher.answer.stored import Stored
from msd_publisher.errors import Error
from msd_publisher.freshness.claims import DIRTY
from msd_publisher.freshness.ledger import Ledger
from msd_publisher.marker import leaving, liveness
from msd_publisher.marker.inbox import Inbox
from msd_publisher.marker.registration import Registration
from msd_publisher.publisher import guard
from msd_publisher.publisher.activity import Activity
from msd_publisher.publisher.attempts import in_background
from msd_publisher.publisher.report import Outcome, PublishReport
from msd_publisher.system import timing
from msd_publisher.watcher.changes import Plans, PlanState
from msd_publisher.watcher.loop import Cause, Look, WatchLoop
from msd_publisher.watcher.watches import Interest
from msd_publisher.workspace import roots, runtime, tracked
from msd_publisher.workspace.context import Context
from msd_publisher.workspace.project import Project


class WatchedProject:
    """Registering as the project's watcher keeps one file open. Without that, markers start publishers too."""

    def __init__(
        self,
        folder: Path,
        loop: WatchLoop,
        tell: Callable[[Path, Plans], None],
        warn: Callable[[Error], None],
        *,
        may_register: bool,
        tells_beside_a_rival: bool = False,
    ) -> None:
        self._tells_beside_a_rival = tells_beside_a_rival
        self.may_register = may_register
        self._project = Project(folder)
        self._loop = loop
        self._tell = tell
        self._warn = warn
        self._registration = Registration()
        self._inbox = Inbox(self._project.runtime)
        self._is_ours = False  # It has a plan, and no other watcher has it.

        self._ledger = Ledger()  # all that the last publish rests on
        self._expires_at = -math.inf  # when to publish again though the ledger holds, on the loop's clock
        self._published_at = 0.0  # on the wall clock
        self._is_busy = False  # Someone was in the way of the last publish.
        self._pause_for_git = guard.PauseForGit()
        self._put_off_since = math.inf
        self._retry = 0.0  # the pause after the last failure

        self._told: Plans = {}
        self._rows_ledger = Ledger()  # what we tell, and no `state.json` rests on: the branch, and loops
        self._errors_said: set[str] = set()  # those that we have said, and that still stand
        self._notices_said: set[str] = set()

    def look(self, cause: Cause) -> Look:
        if self._pause_for_git.must_wait(self._project, self._loop.clock(), after_an_event=cause is not Cause.TIMER):
            return Look(again_in=timing.LOOK_LATER)
        old_ledger, old_rows_ledger = self._ledger, self._rows_ledger
        try:
            again_in = self._keep_fresh(cause)
        except Error as error:
            has_gone_meanwhile = not self._project.has_plan()
            again_in = self._fail([] if has_gone_meanwhile else [error], old_ledger)
        except Exception as error:  # One project's trouble must not end the watcher.
            again_in = self._fail([Error(f"internal error in {self._project.folder}: {error!r}.")], old_ledger)
        has_read_anew = self._ledger is not old_ledger or self._rows_ledger is not old_rows_ledger
        return Look(again_in=again_in, has_new_interest=has_read_anew)

    def interest(self) -> Interest:
        interest = Interest()
        interest.add_ledger(self._ledger)
        interest.add_ledger(self._rows_ledger)
        interest.add_path(self._project.planning)
        interest.add_arrival_of(self._project.runtime / DIRTY)
        return interest

    def rival(self) -> Error | None:
        """The notice about another watcher that has this project, if there is one."""
        with suppress(Error):  # The first look reports it.
            if self._project.has_plan() and not self._may_be_on_its_way_out():
                return self._register()
        return None

    def leave(self) -> None:
        """Stop answering as alive."""
        self._registration.release()
        self._is_ours = False

    def finish(self) -> None:
        """Stop answering, then do what is pending. What cannot be done now goes to a detached publisher."""
        was_ours = self._is_ours
        self.leave()
        if not was_ours or not self._project.has_plan():
            return
        with suppress(Error):
            self._inbox.collect(self._loop.clock())
        if self._is_busy or self._ledger.has_changed() or self._has_marker_to_answer():
            self._publish(Cause.TIMER)
        for pid, boundary in self._inbox.hand_back():
            leaving.leave(self._project.folder, boundary, pid)
        if self._is_busy:
            leaving.leave(self._project.folder, "msd-watch")

    def _keep_fresh(self, cause: Cause) -> float:
        """Gives the seconds until the next look."""
        self._follow_the_repository()
        if not self._project.has_plan():
            return self._await_a_plan()
        if self._has_lost_its_registration() and self._is_outdated():
            self.leave()
        if not self._is_ours:
            if self._may_be_on_its_way_out():
                return self._put_off()
            if not self._take_charge():
                return self._read_beside_a_rival() if self._tells_beside_a_rival else math.inf
        self._inbox.collect(self._loop.clock())
        if self._is_outdated() or self._has_marker_to_answer():
            self._publish(cause)
        if not self._is_busy:
            self._inbox.answered()
        return self._pause()

    def _follow_the_repository(self) -> None:
        """The runtime folder moves when a repository is made around the project, or is removed."""
        before, self._project = self._project, Project(self._project.folder)
        if self._project.runtime != before.runtime:
            self.leave()
            self._inbox = Inbox(self._project.runtime)

    def _await_a_plan(self) -> float:
        if self._is_ours and not self._project.is_gone():
            report, _ = in_background(
                self._project, "", waits_for_quiet=self._has_patience()
            )  # It takes `state.json` away.
            if report and report.is_busy():
                return self._put_off()
        self.leave()
        self._put_off_since = math.inf
        self._inbox.hand_back()
        self._ledger = ledger_of_roots(self._project)
        self._tell_plans([], self._ledger)
        came_meanwhile = self._project.has_plan()
        return 0.0 if came_meanwhile else math.inf

    def _has_lost_its_registration(self) -> bool:
        return self._is_ours and self.may_register and not self._registration.is_held()

    def _may_be_on_its_way_out(self) -> bool:
        project = self._project
        if liveness.watcher_of(project.runtime):  # Then we will make nothing.
            return False
        is_in_flux = self._has_patience() and guard.is_in_flux(project.roots(), guard.last_ledger(project))
        return is_in_flux or guard.is_being_removed(project)

    def _put_off(self) -> float:
        """Gives the seconds until the next try."""
        self._put_off_since = min(self._put_off_since, self._loop.clock())
        return timing.LOOK_LATER

    def _has_patience(self) -> bool:
        return self._loop.clock() - self._put_off_since < timing.FLUX_PATIENCE

    def _take_charge(self) -> bool:
        """False when another watcher has the project."""
        rival = self._register()
        self._is_ours = rival is None
        if rival is None:
            self._expires_at = -math.inf
        elif not self._tells_beside_a_rival:
            self._say_errors([rival])
            self._ledger = self._rows_ledger = Ledger()
        return self._is_ours

    def _register(self) -> Error | None:
        if self.may_register:
            return self._registration.take(self._project)
        runtime.prepare(self._project)
        return None

    def _is_outdated(self) -> bool:
        clock_was_set_back = time.time() < self._published_at  # So `updated_at` lies in the future.
        has_expired = clock_was_set_back or self._loop.clock() >= self._expires_at
        return has_expired or self._ledger.has_changed() or self._rows_ledger.has_changed()

    def _has_marker_to_answer(self) -> bool:
        """The stamps are compared anew: only a comparison after the claim covers all that the marker stands for."""
        if not self._inbox.cause():
            return False
        rests_on_stamps_alone = self._expires_at == math.inf
        return not rests_on_stamps_alone or self._ledger.has_changed()

    def _pause(self) -> float:
        """No event tells that the process that a marker names has ended."""
        pauses = [self._expires_at - self._loop.clock()]
        if self._inbox.is_waiting():
            pauses.append(timing.LOOK_SOON if self._inbox.is_counting_down() else timing.LOOK_LATER)
        return min(pauses)

    def _publish(self, cause: Cause) -> None:
        started = self._loop.clock()
        report, failure = in_background(
            self._project, self._inbox.cause(), waits_for_quiet=self._has_patience(), save_has_ended=cause is Cause.SAVE
        )
        self._published_at = time.time()
        self._is_busy = report is not None and self._must_try_again(report)
        if self._is_busy:
            self._expires_at = self._loop.clock() + self._put_off()
            return
        self._put_off_since = math.inf
        if report:
            self._absorb(report, cost=self._loop.clock() - started)
        else:
            self._fail([failure] if failure else [], _ledger_of_folder(self._project.planning))

    def _must_try_again(self, report: PublishReport) -> bool:
        if not report.outcomes:  # The plan went after we had seen it, and no ledger would tell of its return.
            return True
        if report.is_busy() or any(map(_was_overwritten, report.outcomes)):
            return True
        return self._may_have_read_a_stashed_plan(report)

    def _may_have_read_a_stashed_plan(self, report: PublishReport) -> bool:
        """A hook runner stashes the user's edits while it runs. A write has checked that for itself.

        The processes come first: once no runner is at work, the stamps show whether one has put edits back.
        """
        if all(outcome.result == "written" or outcome.path not in self._told for outcome in report.outcomes):
            return False
        return Activity(self._project).runner_is_at_work() or report.ledger.has_changed()

    def _absorb(self, report: PublishReport, cost: float) -> None:
        self._say_what_is_left_alone(report)
        self._tell_plans([(outcome.answer, outcome.on_disk()) for outcome in report.outcomes], report.ledger)
        if failures := report.failures():
            self._fail(report.warnings + failures, report.ledger)
            return
        self._say_errors(report.warnings)
        self._retry = 0.0
        self._ledger = report.ledger
        self._expires_at = math.inf
        if _rests_on_more_than_files(report):
            self._expires_at = self._loop.clock() + self._loop.pause_before_asking_git(cost)

    def _fail(self, errors: list[Error], ledger: Ledger) -> float:
        """Gives the seconds until the next try. A change to what the ledger holds brings it sooner."""
        self._say_errors(errors)
        self._retry = next_retry(self._retry)
        self._ledger = ledger
        self._expires_at = self._loop.clock() + self._retry
        return self._retry

    def _tell_plans(self, snapshots: list[tuple[Answer, contract.Content]], ledger: Ledger) -> None:
        """What it reads of open work goes into `ledger`."""
        self._rows_ledger = Ledger()
        usual = roots.meant_without_a_choice(self._project, self._rows_ledger)
        plans = {}
        for answer, snapshot in snapshots:
            row = overview.with_last_change(overview.row_of(answer, usual, self._rows_ledger), self._project)
            plans[answer.sources.stored.path] = PlanState(snapshot=snapshot, overview=row)
            ledger.absorb(answer.sources.ledger)
        if plans != self._told:
            self._told = plans
            self._loop.call(partial(self._tell, self._project.folder, plans))

    def _read_beside_a_rival(self) -> float:
        """The other watcher publishes, and we only tell. Two that write could differ in their settings."""
        if not self._is_outdated():
            return self._pause()
        if self._has_patience() and guard.is_in_flux(self._project.roots(), self._ledger):
            return self._put_off()
        self._put_off_since = math.inf
        ledger = ledger_of_roots(self._project)
        answers = [build(Context(self._project), root) for root in self._project.roots()]
        self._tell_plans([(answer, answer.content) for answer in answers], ledger)
        self._ledger = ledger
        is_volatile = any(answer.sources.is_volatile for answer in answers)
        self._expires_at = self._loop.clock() + timing.WORK_TREE_INTERVAL if is_volatile else math.inf
        return self._pause()

    def _say_errors(self, present: list[Error]) -> None:
        """Each is said once, and again only if it goes and comes back."""
        self._say_unless(self._errors_said, present)
        self._errors_said = set(map(str, present))

    def _say_what_is_left_alone(self, report: PublishReport) -> None:
        """A tracked file is held and let go at each commit, so that is said only once."""
        notices = [tracked.hold_notice(outcome.path) for outcome in report.outcomes if outcome.tracked]
        notices += [outcome.error for outcome in report.outcomes if outcome.result == "held" and outcome.error]
        self._say_unless(self._notices_said, notices)

    def _say_unless(self, said: set[str], notices: list[Error]) -> None:
        for notice in notices:
            if str(notice) not in said:
                said.add(str(notice))
                self._loop.call(partial(self._warn, notice))


def next_retry(last: float) -> float:
    """The pause after a failure. It doubles for as long as they go on."""
    return min(max(2 * last, timing.FIRST_RETRY), timing.LONGEST_RETRY)


def ledger_of_roots(project: Project) -> Ledger:
    """It holds until the project gains or loses its plan, or a planning root."""
    ledger = Ledger()
    ledger.exists(project.planning)
    project.roots(ledger)
    if not project.has_plan():  # Any file makes it one, such as the first in `research/`.
        for name in ledger.names(project.planning):
            ledger.names(project.planning / name)
    return ledger


def _ledger_of_folder(folder: Path) -> Ledger:
    """Where nothing could be read, any file may be the one that gets mended."""
    ledger = Ledger()
    for name in ledger.names(folder):
        ledger.follow(folder / name)
    return ledger


def _rests_on_more_than_files(report: PublishReport) -> bool:
    """Git or the host had a say, or might have had one if it had answered."""
    has_had_a_say = (outcome.answer.sources.is_volatile or outcome.result == "held" for outcome in report.outcomes)
    return any(has_had_a_say) or report.is_unsure


def _was_overwritten(outcome: Outcome) -> bool:
    """The host writes without our lock. If it did so an instant after us, the ledger has its file, not ours."""
    return outcome.is_right() and not contract.same(Stored(outcome.root).content, outcome.on_disk())
