"""Running msd-hooks, and what it leaves."""

import json
import os
import shutil

from tests.support import contents, run, script, write

FIRST_HEADER = "# Written by msd-hooks, which takes its own lines out again on uninstall."
FIRST_EVENTS = ("post-commit", "post-checkout", "post-merge", "post-rewrite", "post-index-change", "pre-push")


def hooks(folder, *words, **options):
    return run("msd-hooks", *words, cwd=folder, **options)


def covered(folder, *words):
    """The text of each thing that `status` claims, by its name."""
    items = json.loads(hooks(folder, "status", "--json", *words).stdout)["coverage"]
    return {item["name"]: item["text"] for item in items if item["covered"]}


def hook_names(project):
    return sorted(path.name for path in (project / ".git/hooks").iterdir() if path.suffix != ".sample")


def wire_as_the_first_release(project, places=(".",)):
    """These bytes are on users' disks. Never edit them to make a test pass."""
    mark = shutil.which("msd-mark")
    for event in FIRST_EVENTS:
        hook = project / ".git/hooks" / event
        if hook.exists():
            first, rest = hook.read_text().split("\n", 1)
            lines = [f"{mark} -C {at} {event} </dev/null >/dev/null 2>&1 || : # msd-hooks {at}" for at in places]
            write(hook, "\n".join([first, *lines, rest]))
        else:
            load = f'msd_mark={mark}; [ -r "$msd_mark" ] && . "$msd_mark"'
            lines = [f"{load} && msd_leave {at} {event} || : # msd-hooks {at}" for at in places]
            script(hook, "\n".join([FIRST_HEADER, *lines]))


def copy_of_our_commands(folder):
    """An install that a test may break."""
    folder.mkdir(parents=True)
    for name in ("msd-hooks", "msd-mark", "msd-publish", "msd-watch"):
        shutil.copy(shutil.which(name), folder)
    return folder


def path_without_us():
    return os.pathsep.join(folder for folder in os.get_exec_path() if not os.path.exists(f"{folder}/msd-mark"))


def whole(folder):
    """Every file's bytes and mode, every link, and every folder."""
    return contents(folder), sorted(path for path in folder.rglob("*") if path.is_dir())
