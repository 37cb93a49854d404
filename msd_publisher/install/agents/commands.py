"""The command lines in an agent's hooks, and how we know our own again.

Each is silent and succeeds, also where this package is missing: output reaches the model, and
exit status 2 replaces a tool's result. None uses a variable of the environment by its plain name,
since Gemini CLI expands those first, and then warns of a changed hook.
"""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

from msd_publisher.install import preload, sites
from msd_publisher.install.agents import legacy
from msd_publisher.install.agents.catalog import AGENTS, Agent
from msd_publisher.system import programs, traits

_IN_HOME = "~/"

_SH_HOME = '"${HOME-}"'
_SH_WORD = r"""(?:[^\s;'"]|'[^']*'|"[^"]*")+"""
# A relative entry of PATH would lead into the repository.
_SH_SEARCH = (
    "IFS=:; for msd_mark in ${PATH-}; do msd_mark=$msd_mark/msd-mark;"
    ' case $msd_mark in /*/*) [ -f "$msd_mark" ] && break ;; esac; msd_mark=; done; unset IFS'
)

_POWERSHELL_HOME = "[Environment]::GetEnvironmentVariable('USERPROFILE') + "
_POWERSHELL_QUOTES = "'‘’‚‛"
_POWERSHELL_WORD = r"'((?:[^']|'')*)'"
_POWERSHELL_PATH = "[Environment]::GetEnvironmentVariable('PATH')"
_ONLY_ABSOLUTE_ENTRIES = r"-split [IO.Path]::PathSeparator -match '^([a-z]:)?[\\/]' -join [IO.Path]::PathSeparator"
# What the user's shell has set for their own Python would break ours.
_OWN_PYTHON = "; ".join(f"[Environment]::SetEnvironmentVariable('{name}', '')" for name in ("PYTHONPATH", "PYTHONHOME"))


@dataclass(frozen=True)
class Call:
    """How one agent's hooks reach the marker."""

    agent: Agent
    file: Path  # that holds the hooks
    plan: str  # the project's folder, seen from where the agent works
    scripts: Path  # the folder of our commands
    home: Path | None = None  # only for the user's own hooks
    is_shared: bool = False  # Other machines get the file too, so it may hold no path of this one.

    @property
    def is_in_project(self) -> bool:
        return self.home is None

    @property
    def searches_path(self) -> bool:
        """The user's own file always does: a tool for dotfiles may copy it with no sign that we could see."""
        return self.is_shared or not self.is_in_project

    def spelled(self, path: Path) -> str | None:
        """How the file may name a path: `~/…`, in full, or not at all."""
        if self.home and (below := sites.below_home(path, self.home)) is not None:
            return _IN_HOME + below
        return None if self.is_shared else str(path)

    def preload_file(self) -> str | None:
        """The same for the preload. On Windows its variables name our Python, which is this machine's."""
        if traits.HAS_OWN_SH:
            return self.spelled(preload.file())
        return None if self.is_shared else str(preload.file())

    def fixed_variables(self) -> dict[str, str]:
        """What the preload needs in the agent's commands, beside NODE_OPTIONS, by this machine's paths."""
        return preload.variables(self.scripts, hook_file=self.file if self.agent.has_sandbox else None)


def in_sh(call: Call, meaning: str = "", function: str = "msd_agent") -> str:
    """The marker is sourced, which saves the start of a second shell."""
    steps = [_sh_label(call.plan)]
    if call.agent.uses_login_shell:
        steps.append('[ -z "${ZSH_VERSION-}" ] || emulate sh')
    if call.is_in_project and call.agent.also_read_by:
        steps.append(_leave_it_to(AGENTS[call.agent.also_read_by]))
    mark = f"{function} {_sh_quote(call.plan)}{event_words(call, meaning)}"
    if call.searches_path:  # The release that is found there may be older than the function.
        older = f'"$msd_mark" -C {_sh_quote(call.plan)} --agent'
        mark = f"if command -v {function} >/dev/null; then {mark}; else {older}; fi"
    return _sh_group([*steps, _finding_marker(call), f'[ -r "$msd_mark" ] && . "$msd_mark" && {mark}'])


def in_powershell(call: Call, meaning: str = "") -> str:
    """A block, since Cursor puts a command at the end of a pipeline, where no expression may stand."""
    steps = [_powershell_label(call.plan), _OWN_PYTHON]
    if call.searches_path:
        steps.append(_setting_powershells_path(call))
        program = "msd-publish"
    else:
        program = f"& {_powershell_quote(str(call.scripts / 'msd-publish'))}"
    mark = f"{program} --marker -C {_powershell_quote(call.plan)} --agent{event_words(call, meaning)}"
    if call.agent.wraps_command:
        mark = f"$input | {mark}"
    steps.append(f"try {{ {mark} *>&1 | Out-Null }} catch {{}}")
    return "& { " + "; ".join(steps) + " }; exit 0"


def exporting_preload(call: Call) -> str:
    """For Claude Code, which runs the lines in $CLAUDE_ENV_FILE before each command."""
    file = call.preload_file() or ""
    option = _sh_option(file)
    add = f'if [ -r {_sh_path(file)} ]; then export NODE_OPTIONS="${{NODE_OPTIONS:+$NODE_OPTIONS }}"{option}; fi'
    if file.startswith(_IN_HOME):  # Node would need these two characters escaped.
        add = f'case {_SH_HOME} in *[\\"\\\\]*) ;; *) {add} ;; esac'
    lines = [f'case "${{NODE_OPTIONS-}}" in *{option}*) ;; *) {add} ;; esac']
    lines += [f"export {name}={shlex.quote(value)}" for name, value in preload_variables(call).items()]
    write = f"printf '%s\\n' {shlex.join(lines)} 2>/dev/null >>\"$CLAUDE_ENV_FILE\""
    return _sh_group([_sh_label(call.plan), f'[ -n "${{CLAUDE_ENV_FILE-}}" ] && {write}'])


def preload_variables(call: Call) -> dict[str, str]:
    """`fixed_variables`, but the user's own hooks find the marker as they do themselves."""
    if call.is_in_project or not traits.HAS_OWN_SH:
        return call.fixed_variables()

    def calling(function: str) -> list[str]:
        return ["/bin/sh", "-c", f'{_finding_marker(call)}; . "$msd_mark" && {function} "$@"', "sh"]

    variables = {preload.MARKER_VARIABLE: json.dumps(calling("msd_leave"))}
    if call.agent.has_sandbox and (hook_file := call.spelled(call.file)):
        variables[preload.HOOK_VARIABLE] = json.dumps({"file": hook_file, "ask": calling("msd_is_followed")})
    return variables


def wrapped_as_by_cursor(command: str, payload: str) -> str:
    if traits.HAS_OWN_SH:
        return f"{command} <<'END'\n{payload}\nEND"
    return f"{_powershell_quote(payload)} | & {{ $input | {command} }}"


def is_ours(command: str, plan: str) -> bool:
    """Whether this or an earlier release wrote a command, for the project at `plan`."""
    is_sh = command.startswith(f"{{ {_sh_label(plan)};")
    is_powershell = command.removeprefix("& { ").startswith(f"{_powershell_label(plan)};")
    return is_sh or is_powershell or legacy.is_ours(command, plan)


def has_label(text: str) -> bool:
    """Whether a file's text holds a command of ours, for any project."""
    return "{ : msd-publisher " in text or "[void]'msd-publisher " in text


def finds_marker(command: str) -> bool:
    """Whether a program that one of our commands looks for is there."""
    searches_path = _SH_SEARCH in command or _ONLY_ABSOLUTE_ENTRIES in command
    if searches_path and programs.locate("msd-publish") is not None:
        return True
    if named := re.search(rf"; msd_mark=({_SH_WORD});", command):
        word = named[1].replace(_SH_HOME, shlex.quote(str(Path.home())), 1)
        return Path(shlex.split(word)[0]).is_file()
    if named := re.search(rf"& {_POWERSHELL_WORD} --marker", command):
        return programs.locate(named[1].replace("''", "'")) is not None
    if named := re.search(rf"'PATH', ({re.escape(_POWERSHELL_HOME)})?{_POWERSHELL_WORD}", command):
        home = str(Path.home()) if named[1] else ""
        return programs.locate(str(Path(home + named[2].replace("''", "'"), "msd-publish"))) is not None
    return legacy.finds_marker(command)


def event_words(call: Call, meaning: str) -> str:
    """The markers of earlier releases pass them by."""
    return f" {call.agent.name} {meaning}" if meaning else ""


def _finding_marker(call: Call) -> str:
    """sh that sets $msd_mark."""
    marker = call.spelled(call.scripts / "msd-mark")
    if marker is None:
        return f"msd_mark=; {_SH_SEARCH}"
    if call.searches_path:
        return f'msd_mark={_sh_path(marker)}; [ -f "$msd_mark" ] || {{ msd_mark=; {_SH_SEARCH}; }}'
    return f"msd_mark={_sh_path(marker)}"


def _setting_powershells_path(call: Call) -> str:
    entries = _POWERSHELL_PATH
    if scripts := call.spelled(call.scripts):
        first = _powershell_quote(scripts.removeprefix("~"))
        if scripts.startswith(_IN_HOME):
            first = _POWERSHELL_HOME + first
        entries = f"{first} + [IO.Path]::PathSeparator + {entries}"
    return f"[Environment]::SetEnvironmentVariable('PATH', {entries} {_ONLY_ABSOLUTE_ENTRIES})"


def _leave_it_to(other: Agent) -> str:
    """Stop when the hook was started by another agent, which has a hook of its own."""
    folder = f"{other.name.upper()}_PROJECT_DIR"
    return f'[ ! -f "${{{folder}:-/dev/null}}/{other.project_file}" ] || exit 0'


def _sh_group(steps: list[str]) -> str:
    """In braces, since Cursor appends its payload as a heredoc."""
    return "{ " + "; ".join([*steps, "true"]) + "; }"


def _sh_label(plan: str) -> str:
    return f": msd-publisher {_sh_quote(plan)}"


def _sh_path(spelled: str) -> str:
    if spelled.startswith(_IN_HOME):
        return _SH_HOME + _sh_quote(spelled.removeprefix("~"))
    return _sh_quote(spelled)


def _sh_option(spelled: str) -> str:
    """Node's option for the preload, as one word."""
    option = preload.option(spelled)
    if spelled.startswith(_IN_HOME):
        before, _, after = option.partition("~")
        return shlex.quote(before) + _SH_HOME + shlex.quote(after)
    return shlex.quote(option)


def _sh_quote(word: str) -> str:
    """The empty quotes keep Gemini CLI from taking what follows a $ for a variable."""
    return shlex.quote(word).replace("$", "$''")


def _powershell_label(plan: str) -> str:
    return f"[void]{_powershell_quote(f'msd-publisher {plan}')}"


def _powershell_quote(word: str) -> str:
    return "'" + re.sub(f"[{_POWERSHELL_QUOTES}]", r"\g<0>\g<0>", word) + "'"
