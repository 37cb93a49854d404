"""Real git through every command that changes a plan."""

from tests.support import git, is_fresh, published, roadmap, settle, state, write


def tell_the_story(project, scratch, *, plain_hooks=False, push=False, tracked=False):
    """No command may fail or lose unstaged work. An untracked snapshot is fresh after each."""

    def step(*words, at=project):
        git(at, *words)
        settle(scratch)
        assert tracked or is_fresh(at), words

    def edit(count):
        write(project / ".planning/ROADMAP.md", roadmap(*["Complete"] * count))
        git(project, "add", ".planning/ROADMAP.md")

    edit(3)
    unstaged = roadmap(*["In Progress"] * 9)
    write(project / ".planning/ROADMAP.md", unstaged)
    step("commit", "-qm", "with unstaged edits")
    assert (project / ".planning/ROADMAP.md").read_text(encoding="utf-8") == unstaged
    assert len(published(project)["phases"]) == (2 if tracked else 9)
    step("commit", "-qa", "--amend", "--no-edit")
    step("switch", "-qc", "side", "HEAD~")
    write(project / ".planning/STATE.md", state("planning"))
    git(project, "add", ".planning/STATE.md")
    git(project, "commit", "-qm", "side")
    settle(scratch)
    step("rebase", "-q", "main")
    step("switch", "-q", "main")
    step("merge", "-q", "side")
    git(scratch, "init", "-q", "--bare", "remote")
    git(project, "push", "-qu", scratch / "remote", "main")
    git(project, "reset", "-q", "--hard", "HEAD~2")
    step("switch", "-q", "main")
    step("pull", "-q", "--ff-only")
    step("worktree", "add", "-q", scratch / "linked", "side", at=project)
    assert tracked or is_fresh(scratch / "linked")
    if plain_hooks:
        edit(5)
        step("stash", "-q")
        step("stash", "pop", "-q")
        step("reset", "-q", "--hard")
    if push:
        git(project, "remote", "add", "origin", scratch / "remote")
        step("push", "-qu", "origin", "main")
        write(project / ".planning/STATE.md", state("ready"))
        step("commit", "-qam", "ready")
        assert published(project)["next"]["command"] == "/gsd:ship"
        step("push", "-q")
        assert published(project)["next"]["command"] != "/gsd:ship"
    assert git(project, "status", "--porcelain") == ""
