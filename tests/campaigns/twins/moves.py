"""What a user does. Each move starts and ends on main, with no merge or rebase under way."""

from dataclasses import replace

from tests.campaigns import edits, quiet
from tests.campaigns.actions import Copy, Pause, Run, Save
from tests.campaigns.sides import Fault
from tests.campaigns.twins.original import WORKSTREAM
from tests.support import roadmap, state


def edit(player):
    player.edit()


def edit_source(player):
    player.without_hook(Save("src/tides.txt", f"{player.chance.random()}\n"))


def half_save(player):
    """An editor truncates the roadmap, and writes it a tenth of a second later."""
    player.edit(edits.of_roadmap)
    player.check()
    with player.unchecked():
        player.without_hook(Save(edits.ROADMAP, ""))
        player.do(Pause(0.1))
        seen = player.pair.wired.published()
    player.edit(edits.of_roadmap)
    if not (seen and seen["phases"]):
        raise Fault("a half-saved roadmap was published")


def look(player):
    player.git(player.chance.choice(("status", "status --short", "diff --stat", "log --oneline -3", "stash list")))


def commit(player):
    player.edit()
    player.commit()


def amend(player):
    player.edit()
    player.git("commit --all --amend --allow-empty -m again")


def reset(player):
    commit(player)
    mode = player.chance.choice(("--hard", "--mixed", "--soft"))
    player.git(f"reset {mode} HEAD~")


def restore(player):
    player.edit(edits.of_roadmap)
    player.git(player.chance.choice(("restore .planning", "checkout -- .planning", "reset --hard")))


def clean(player):
    player.edit(edits.of_phase)
    flags = player.chance.choice(("-fd", "-fdx", "-fdX"))
    player.without_hook(Run(f"git clean --quiet {flags}"))


def _visit(player, branch):
    player.commit()
    if player.either():
        player.do(Run(f"git switch {branch}"), player.moment(), Run("git switch main"))
    else:
        player.git(f"switch {branch}")
        player.git("status --short")
        player.git("switch main")


def visit_the_past(player):
    _visit(player, "--detach HEAD~")


def visit_a_branch_without_a_plan(player):
    _visit(player, "planless")


def visit_a_workstream(player):
    _visit(player, "streams")


def work_in_a_workstream(player):
    player.commit()
    player.git("switch streams")
    player.without_hook(Save(f"{WORKSTREAM}/ROADMAP.md", edits.any_roadmap(player.chance)))
    player.check()
    player.commit()
    player.git("switch main")
    player.check()


def drop_a_workstream(player):
    player.without_hook(Save(".planning/workstreams/trial/ROADMAP.md", edits.any_roadmap(player.chance)))
    player.do(player.moment())
    player.without_hook(player.removal(player.chance.choice(("rm -rf .planning/workstreams", "git clean --quiet -fd"))))


def _diverge(player, start="main"):
    """Commit an edit on the branch `side`, and another on main. About half of such pairs conflict."""
    player.commit()
    player.git(f"switch --no-track -C side {start}")
    player.edit(edits.of_roadmap)
    player.commit()
    player.git("switch main")
    commit(player)


def _end_conflict(player, operation):
    if player.either():
        player.git(f"{operation} --abort")
        return
    player.edit(edits.of_roadmap)
    player.git("add -A")
    if not player.git(f"{operation} --continue"):
        player.git(f"{operation} --abort")


def _join(player, line, operation):
    if not player.git(line):
        _end_conflict(player, operation)


def merge(player):
    _diverge(player)
    _join(player, "merge side", "merge")


def rebase(player):
    _diverge(player)
    _join(player, "rebase side", "rebase")


def cherry_pick(player):
    _diverge(player)
    _join(player, "cherry-pick side", "cherry-pick")


def push(player):
    player.commit()
    player.git("push --force")


def pull(player):
    push(player)
    _diverge(player, start="origin/main")
    player.git("push origin side:main")
    if player.either():
        _join(player, "pull --rebase", "rebase")
    else:
        _join(player, "pull --no-rebase", "merge")


def ship(player):
    """While STATE.md names no step, the advice depends on what git has yet to push.

    Large files are made old first: one from the index's own second counts as changed, since we run no filter.
    """
    player.without_hook(Run("find . -name .git -prune -o -name *.bin -exec touch -t 202601010000 {} +"))
    player.without_hook(Run("rm -rf .planning/phases"))
    player.without_hook(Save(edits.ROADMAP, roadmap("Complete", "In Progress")))
    player.without_hook(Save(".planning/STATE.md", state("ready")))
    push(player)
    player.commit()
    player.check()
    if not player.pair.wired.published()["next"]["command"].endswith("ship"):
        raise Fault("a commit that is not pushed brought no advice to ship")
    player.git("push --force")
    player.check()


def stash(player):
    player.edit()
    save = player.chance.choice(("git stash", "git stash --include-untracked"))
    player.do(Run(save))
    player.git("stash pop")


def stash_all(player):
    player.edit()
    player.without_hook(Save("build/out", "built\n"))
    with player.unchecked():
        player.git("stash --all")
        if player.either():
            quiet.wait(player.pair)
        player.do(player.moment())
    player.git("stash pop --quiet")


def _removal_of_worktree(player):
    if player.either():
        return [player.removal("git worktree remove ../tree")]
    return [player.removal("rm -rf ../tree"), player.removal("git worktree prune")]


def add_and_remove_a_worktree(player):
    player.do(Run("git worktree add --detach ../tree large"), player.moment(), *_removal_of_worktree(player))


def work_in_a_worktree(player):
    branch = player.chance.choice(("main", "main", "streams"))
    player.git(f"worktree add --detach ../tree {branch}")
    player.without_hook(replace(edits.of_plan(player.chance), place="tree"), place="tree")
    player.commit(place="tree")
    player.do(player.moment(), *_removal_of_worktree(player))


def delete_a_copy(player):
    switch = Run("git switch --force large", place="copy")
    player.do(Copy("copy"), switch, player.moment(), player.removal("rm -rf copy", place="."))


def gsd_changes_the_plan(player):
    player.gsd(player.chance.choice(("phase add More", "phase complete 1", "state update-progress")))


def gsd_commits(player):
    player.edit(edits.of_roadmap)
    player.gsd(f"commit 'docs: the plan' --files {edits.ROADMAP}")


def push_a_large_file(player):
    player.without_hook(Run("git lfs track *.bin"))
    player.without_hook(Save("chart.bin", f"{player.chance.random()}\n"))
    push(player)


def install_lfs(player):
    player.git("lfs install")


DECK = {
    edit: 30,
    edit_source: 6,
    half_save: 1,
    look: 16,
    commit: 12,
    amend: 6,
    reset: 6,
    restore: 6,
    clean: 6,
    visit_the_past: 3,
    visit_a_branch_without_a_plan: 3,
    visit_a_workstream: 4,
    work_in_a_workstream: 1,
    drop_a_workstream: 2,
    merge: 3,
    rebase: 3,
    cherry_pick: 1,
    push: 3,
    pull: 2,
    ship: 1,
    stash: 6,
    stash_all: 3,
    add_and_remove_a_worktree: 3,
    work_in_a_worktree: 2,
    delete_a_copy: 1,
    gsd_changes_the_plan: 1,
    gsd_commits: 1,
}
# A tracked file is left as git has it, so it does not follow the advice to ship.
TRACKED_DECK = {move: weight for move, weight in DECK.items() if move is not ship} | {gsd_changes_the_plan: 6}
LFS_DECK = {
    push_a_large_file: 3,
    install_lfs: 2,
    commit: 2,
    reset: 1,
    stash: 1,
    visit_the_past: 1,
    ship: 1,
    work_in_a_worktree: 1,
}
