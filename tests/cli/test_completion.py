"""Tab completion, loaded as the manual says, in the real shells."""

import shutil
import sys

import pytest

from tests.support import run


def in_shell(shell, text):
    if not shutil.which(shell) or sys.platform == "win32":
        pytest.skip(f"needs {shell}")
    done = run(shell, "-c", text)
    assert done.stderr == ""
    return done.stdout.split()


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("msd-hooks install --gl", "--global"),
        ("msd-hooks install --agent qw", "qwen"),
        ("msd-state proj", "projects"),
        ("msd-publish --expl", "--explain"),
        ("msd-watch --un", "--under"),
        ("msd-loop task from", "from-gaps"),
    ],
)
def test_bash_and_fish_complete_each_command(typed, offered):
    words = typed.split()
    press_tab = f"COMP_WORDS=({typed}); COMP_CWORD={len(words) - 1}; set -- $(complete -p {words[0]}); ${{@: -2:1}}"
    assert in_shell("bash", f'eval "$(msd-hooks completion bash)"; {press_tab}; echo "${{COMPREPLY[@]}}"') == [offered]
    assert in_shell("fish", f"msd-hooks completion fish | source; complete -C '{typed}'")[0] == offered


def test_zsh_has_a_completion_for_each_command():
    load = 'autoload -U compinit; compinit -D -u; eval "$(msd-hooks completion zsh)"'
    first_prompt = "for hook in $precmd_functions; do $hook; done"
    completed = in_shell("zsh", f"{load}; {first_prompt}; print -l ${{(k)_comps[(I)msd-*]}}")
    assert sorted(completed) == ["msd-hooks", "msd-loop", "msd-publish", "msd-state", "msd-watch"]


def test_no_command_loads_the_library_at_start_up():
    commands = "hooks, loop, publish, run, state, watch"
    probe = f"import sys; from msd_publisher.cli import {commands}; print('shtab' in sys.modules)"
    assert run(sys.executable, "-c", probe).stdout == "False\n"
