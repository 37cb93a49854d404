"""The built package, installed as users install it, and what it promises to keep."""

import os
import re
import shutil
import sys
import zipfile

import pytest

import msd_publisher
from msd_publisher import loops
from tests import needs
from tests.support import CHECKOUT, commit, finish_phase, git, is_fresh, run, script, settle, wait_for, write

COMMANDS = ("msd-hooks", "msd-loop", "msd-mark", "msd-publish", "msd-run", "msd-state", "msd-watch")


@pytest.fixture(scope="session")
def built(source, tmp_path_factory):
    """The sdist, and the wheel that is built from it."""
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "build", "--outdir", folder, source, timeout=900)
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{source.as_uri()}",
    }


@pytest.mark.parametrize(
    ("installer", "form"),
    [*((installer, form) for installer in ("pip", "pipx", "uv") for form in ("wheel", "sdist")), ("pip", "git")],
)
@needs.sh
def test_every_command_works_from_an_install(built, installer, form, tmp_path, repository, watch):
    scripts = tmp_path / "my tools/bin"
    places = {
        "PIPX_HOME": tmp_path / "pipx",
        "UV_TOOL_DIR": tmp_path / "uv",
        "PIPX_BIN_DIR": scripts,
        "UV_TOOL_BIN_DIR": scripts,
    }
    commands = {
        "pip": [[sys.executable, "-m", "venv", scripts.parent], [scripts / "pip", "install", built[form]]],
        "pipx": [["pipx", "install", built[form]]],
        "uv": [["uv", "tool", "install", "--python", sys.executable, built[form]]],
    }
    for command in commands[installer]:
        run(*command, env=os.environ | {name: str(path) for name, path in places.items()}, timeout=900)
    system = [folder for folder in os.get_exec_path() if not os.path.exists(f"{folder}/msd-mark")]
    options = {"cwd": repository, "env": os.environ | {"PATH": os.pathsep.join([str(scripts), *system])}}

    for name in COMMANDS:
        assert run(name, "--version", **options).stdout == f"{name} {msd_publisher.__version__}\n"
        assert run(name, "--help", **options).stdout.startswith(f"usage: {name}")
    run("msd-hooks", "install", **options)
    finish_phase(repository)
    git(repository, "commit", "-qam", "done", env=os.environ | {"PATH": os.pathsep.join(system)})
    settle(repository)
    assert is_fresh(repository)
    assert "2 of 2 phases" in run("msd-state", **options).stdout
    assert "host-preload.cjs" in run("msd-run", "sh", "-c", 'echo "$NODE_OPTIONS"', **options).stdout
    assert "seed" in run("msd-loop", "init", "a", "--goal", "g", "--dir", tmp_path, **options).stdout
    assert " watching" in wait_for(watch(**options).out)


def test_the_wheel_ships_types_schemas_and_hooks(built):
    names = {name.rpartition("/")[2] for name in zipfile.ZipFile(built["wheel"]).namelist()}
    schemas = {f"{name}.schema.json" for name in ("state-1.0", "state-1.1", "loop-state-2")}
    assert names >= {"py.typed", "msd-mark", "host-preload.cjs", "LICENSE", *schemas}


def test_the_public_names_are_the_documented_ones():
    manual = "".join((CHECKOUT / "docs" / page).read_text("utf-8") for page in ("build-on-it.md", "loops.md"))
    for package in (msd_publisher, loops):
        for name in package.__all__:
            assert getattr(package, name).__name__ == name
            assert re.search(rf"`{name}\b", manual), name
    assert {name for name in msd_publisher.__all__ if name.islower()} == {"build", "inspect", "mark", "publish", "read"}


def test_importing_the_package_loads_nothing_else():
    probe = "import sys; before = set(sys.modules); import msd_publisher; print(*set(sys.modules) - before)"
    assert run(sys.executable, "-c", probe).stdout == "msd_publisher\n"


def test_hooks_as_the_first_release_installed_them_still_work_and_uninstall(repository):
    """These bytes are on users' disks. Never edit them to make this pass."""
    mark = shutil.which("msd-mark")
    hook = script(
        repository / ".git/hooks/post-commit",
        "# Written by msd-hooks, which takes its own lines out again on uninstall.\n"
        f'msd_mark={mark}; [ -r "$msd_mark" ] && . "$msd_mark" && msd_leave . post-commit || : # msd-hooks .',
    )
    entry = r'{"command": "PATH=/opt/bin:\"$PATH\" msd-mark --agent >/dev/null 2>&1 || true", "timeout": 10}'
    config = write(repository / ".cursor/hooks.json", f'{{"version": 1, "hooks": {{"afterFileEdit": [{entry}]}}}}')
    commit(repository)
    wait_for(lambda: is_fresh(repository))
    run("msd-hooks", "uninstall", repository)
    assert not hook.exists()
    assert "msd-mark" not in config.read_text()  # The file stays, since it is tracked by now.
