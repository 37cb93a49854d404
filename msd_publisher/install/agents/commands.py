"""The command lines in an agent's hooks, and how we know our own again.

Each is silent and succeeds, also where this package is missing: output reaches the model, and
exit status 2 replaces a tool's result. None uses a variable of the environment by its plain name,
since Gemini CLI expands those first, and then warns of a changed hook.
"""

import os
import re
import shlex
from pathlib import Path
from typing import NamedTuple

from msd_publisher.install import preload
from msd_publisher.install.agents.catalog import AGENTS, Agent
from msd_publisher.system import programs

# A relative entry of PATH would lead into the repository.
_FIND_IN_SH = (
    "IFS=:; for msd_mark in ${PATH-}; do msd_mark=$msd_mark/msd-mark;"
    ' case $msd_mark in /*/*) [ -f "$msd_mark" ] && break ;; esac; msd_mark=; done; unset IFS'
)
_DROP_RELATIVE_PATH_ENTRIES = (
    "[Environment]::SetEnvironmentVariable('PATH', [Environment]::GetEnvironmentVariable('PATH')"
    r" -split [IO.Path]::PathSeparator -match '^([a-z]:)?[\\/]' -join [IO.Path]::PathSeparator)"
)
# What the user's shell has set for their own Python would break ours.
_OWN_PYTHON = "; ".join(f"[Environment]::SetEnvironmentVariable('{name}', '')" for name in ("PYTHONPATH", "PYTHONHOME"))
_SH_WORD = r"""(?:[^\s;'"]|'[^']*'|"[^"]*")+"""
_POWERSHELL_QUOTES = "'‘’‚‛"
# What release 0.1.0 wrote.
_FIRST_FORM = re.compile(
    r'(?:PATH=(?P<scripts>.*):"\$PATH" msd-mark|".*msd-publish" --marker) (?P<arguments>.*--agent)'
    r"(?: >/dev/null 2>&1 \|\| true)?",
    re.DOTALL,
)


class Call(NamedTuple):
    """How one agent's hooks reach the marker."""

    agent: Agent
    file: Path  # that holds the hooks
    plan: str  # the project's folder, seen from where the agent works
    scripts: str  # the folder of our commands
    is_shared: bool  # Teammates get the file too, so it may hold no path of this machine.
    is_in_project: bool

    def variables(self) -> dict[str, str]:
        """What the preload needs in the agent's commands, beside NODE_OPTIONS."""
        if self.agent.has_sandbox:
            return preload.variables(self.scripts, hook_file=str(self.file))
        return preload.variables(self.scripts)


def in_sh(call: Call, function: str = "msd_agent") -> str:
    """The marker is sourced, which saves the start of a second shell."""
    steps = [_sh_label(call.plan)]
    if call.agent.uses_login_shell:
        steps.append('[ -z "${ZSH_VERSION-}" ] || emulate sh')
    if call.is_in_project and call.agent.also_read_by:
        steps.append(_leave_it_to(AGENTS[call.agent.also_read_by]))
    mark = f"{function} {_sh_quote(call.plan)}"
    if call.is_shared:
        steps += ["msd_mark=", _FIND_IN_SH]
        # A teammate's release may be older than the function.
        older = f'"$msd_mark" -C {_sh_quote(call.plan)} --agent'
        mark = f"if command -v {function} >/dev/null; then {mark}; else {older}; fi"
    else:
        steps.append(f"msd_mark={_sh_quote(os.path.join(call.scripts, 'msd-mark'))}")
    steps.append(f'[ -r "$msd_mark" ] && . "$msd_mark" && {mark}')
    return _sh_group(steps)


def in_powershell(call: Call) -> str:
    arguments = f"--marker -C {_powershell_quote(call.plan)} --agent"
    if call.is_shared:
        mark = f"{_DROP_RELATIVE_PATH_ENTRIES}; msd-publish {arguments}"
    else:
        mark = f"& {_powershell_quote(os.path.join(call.scripts, 'msd-publish'))} {arguments}"
    return f"{_powershell_label(call.plan)} {_OWN_PYTHON}; try {{ {mark} *>&1 | Out-Null }} catch {{}}; exit 0"


def exporting_preload(call: Call) -> str:
    """For Claude Code, which runs the lines in $CLAUDE_ENV_FILE before each command."""
    add_option = f'export NODE_OPTIONS="${{NODE_OPTIONS:+$NODE_OPTIONS }}"{shlex.quote(preload.option())}'
    add_if_readable = f"if [ -r {shlex.quote(preload.file())} ]; then {add_option}; fi"
    lines = [f'case "${{NODE_OPTIONS-}}" in *{shlex.quote(preload.option())}*) ;; *) {add_if_readable} ;; esac']
    lines += [f"export {name}={shlex.quote(value)}" for name, value in call.variables().items()]
    write = f"printf '%s\\n' {shlex.join(lines)} 2>/dev/null >>\"$CLAUDE_ENV_FILE\""
    return _sh_group([_sh_label(call.plan), f'[ -n "${{CLAUDE_ENV_FILE-}}" ] && {write}'])


def is_ours(command: str, plan: str) -> bool:
    """Whether this or an earlier release wrote a command, for the project at `plan`."""
    if command.startswith((f"{{ {_sh_label(plan)};", _powershell_label(plan))):
        return True
    first_form = _FIRST_FORM.fullmatch(command)
    return first_form is not None and first_form["arguments"] == _first_arguments(plan)


def has_label(text: str) -> bool:
    """Whether a file's text holds a command of ours, for any project."""
    return "{ : msd-publisher " in text or "[void]'msd-publisher " in text


def finds_marker(command: str) -> bool:
    """Whether the program that one of our commands names is still there."""
    is_on_path = programs.locate("msd-publish") is not None
    if _FIND_IN_SH in command or _DROP_RELATIVE_PATH_ENTRIES in command:
        return is_on_path
    if named := re.search(rf"; msd_mark=({_SH_WORD});", command):
        return os.path.isfile(shlex.split(named[1])[0])
    if named := re.search(r"try \{ & '((?:[^']|'')*)'", command):
        return programs.locate(named[1].replace("''", "'")) is not None
    first_form = _FIRST_FORM.fullmatch(command)
    if first_form and first_form["scripts"]:
        scripts = first_form["scripts"].replace('"$HOME"', shlex.quote(str(Path.home())), 1)
        return is_on_path or Path(*shlex.split(scripts), "msd-mark").is_file()
    return False


def _leave_it_to(other: Agent) -> str:
    """Stop when the hook was started by another agent, which has a hook of its own."""
    folder = f"{other.name.upper()}_PROJECT_DIR"
    return f'[ ! -f "${{{folder}:-/dev/null}}/{other.project_file}" ] || exit 0'


def _first_arguments(plan: str) -> str:
    if plan == ".":
        return "--agent"
    return shlex.join(["-C", plan, "--agent"])


def _sh_group(steps: list[str]) -> str:
    """In braces, since Cursor appends its payload as a heredoc."""
    return "{ " + "; ".join([*steps, "true"]) + "; }"


def _sh_label(plan: str) -> str:
    return f": msd-publisher {_sh_quote(plan)}"


def _sh_quote(word: str) -> str:
    """The empty quotes keep Gemini CLI from taking what follows a $ for a variable."""
    return shlex.quote(word).replace("$", "$''")


def _powershell_label(plan: str) -> str:
    return f"[void]{_powershell_quote(f'msd-publisher {plan}')};"


def _powershell_quote(word: str) -> str:
    return "'" + re.sub(f"[{_POWERSHELL_QUOTES}]", r"\g<0>\g<0>", word) + "'"
