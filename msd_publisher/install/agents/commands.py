"""The command lines in an agent's hooks, and how we know our own again.

Each is silent and succeeds, also where this package is missing: output reaches the model, and
exit status 2 replaces a tool's result. None uses a variable of the environment by its plain name,
since Gemini CLI expands those first, and then warns of a changed hook.
"""

import json
import re
import shlex
from pathlib import Path

from msgspec import Struct

from msd_publisher.install import preload, sites, upgrade
from msd_publisher.install.agents.catalog import AGENTS, Agent
from msd_publisher.system import paths, traits

_IN_HOME = "~/"

_SH_HOME = '"${HOME-}"'
# A relative entry of PATH would lead into the repository.
_SH_SEARCH = (
    "IFS=:; for msd_mark in ${PATH-}; do msd_mark=$msd_mark/msd-mark;"
    ' case $msd_mark in /*/*) [ -f "$msd_mark" ] && break ;; esac; msd_mark=; done; unset IFS'
)

_POWERSHELL_HOME = "[Environment]::GetEnvironmentVariable('USERPROFILE') + "
_POWERSHELL_QUOTES = "'‘’‚‛"
_POWERSHELL_PATH = "[Environment]::GetEnvironmentVariable('PATH')"
_ONLY_ABSOLUTE_ENTRIES = r"-split [IO.Path]::PathSeparator -match '^([a-z]:)?[\\/]' -join [IO.Path]::PathSeparator"
# What the user's shell has set for their own Python would break ours.
_OWN_PYTHON = "; ".join(f"[Environment]::SetEnvironmentVariable('{name}', '')" for name in ("PYTHONPATH", "PYTHONHOME"))


class MarkerCall(Struct, frozen=True):
    """How one agent's hooks reach the marker: where it is now, else through PATH."""

    agent: Agent
    file: Path  # that holds the hooks
    plan: str  # the project's folder, seen from where the agent works
    scripts: Path  # the folder of our commands
    is_in_project: bool
    is_shared: bool = False  # Other machines get the file too, so it may hold no path of this one.

    def spelled(self, path: Path) -> str | None:
        """How the file may name a path: `~/…`, in full, or not at all."""
        if self.is_shared and self.is_in_project:
            return None
        if (below := sites.below_home(path, Path.home())) is not None:
            return _IN_HOME + below
        return None if self.is_shared else str(path)

    def shipped_hooks(self) -> str | None:
        """The same for the folder in which our package has `bin/gsd_run`. None where the agent cannot use that."""
        return self.spelled(paths.shipped("bin").parent) if self.agent.sets_path else None


def in_sh(call: MarkerCall, meaning: str = "") -> str:
    """The marker is sourced, which saves the start of a second shell."""
    steps = [_sh_label(call.plan)]
    if call.agent.uses_login_shell:
        steps.append('[ -z "${ZSH_VERSION-}" ] || emulate sh')
    if call.is_in_project and call.agent.also_read_by:
        steps.append(_leave_it_to(AGENTS[call.agent.also_read_by]))
    mark = f"msd_agent {_sh_quote(call.plan)}{_event_words(call, meaning)}"
    return _sh_group([*steps, f"{_sourcing_marker(call)} && {mark}"])


def in_powershell(call: MarkerCall, meaning: str = "") -> str:
    """A block, since Cursor puts a command at the end of a pipeline, where no expression may stand."""
    mark = f"msd-publish --marker -C {_powershell_quote(call.plan)} --agent{_event_words(call, meaning)}"
    if call.agent.wraps_command:
        mark = f"$input | {mark}"
    steps = [_powershell_label(call.plan), _OWN_PYTHON, _setting_powershells_path(call)]
    steps.append(f"try {{ {mark} *>&1 | Out-Null }} catch {{}}")
    return "& { " + "; ".join(steps) + " }; exit 0"


def offering_gsd_run(call: MarkerCall, hooks: str) -> str:
    """For Claude Code, which runs the lines in $CLAUDE_ENV_FILE before each command."""
    offer = f'msd_offer_to_claude "$msd_bin" {_sh_quote(marker_for_preload(call))} >>"$CLAUDE_ENV_FILE"'
    is_asked = '[ -n "${CLAUDE_ENV_FILE-}" ]'
    return _sh_group(
        [_sh_label(call.plan), f"{is_asked} && {{ {_sourcing_gsd_at_home(call, hooks)} && {offer}; }} 2>/dev/null"]
    )


def checking_gsd_at_home(call: MarkerCall, hooks: str) -> str:
    """sh that takes the agent's own folder. It succeeds if our gsd_run may stand in for GSD, and else says why not."""
    check = 'msd_may_stand_in "$1" "$msd_bin"'
    return f'{_sourcing_gsd_at_home(call, hooks)} && {check} || {{ printf %s "${{msd_obstacle-}}"; false; }}'


def marker_for_preload(call: MarkerCall) -> str:
    """What the preload runs to leave a marker, as JSON."""
    if not traits.HAS_OWN_SH:
        return json.dumps(preload.marker_command(call.scripts))
    return json.dumps(["/bin/sh", "-c", f'{_sourcing_marker(call)} && msd_leave "$@"', "sh"])


def wrapped_as_by_cursor(command: str, payload: str) -> str:
    if traits.HAS_OWN_SH:
        return f"{command} <<'END'\n{payload}\nEND"
    return f"{_powershell_quote(payload)} | & {{ $input | {command} }}"


def is_ours(command: str, plan: str) -> bool:
    """Whether this or an earlier release wrote a command, for the project at `plan`."""
    is_sh = command.startswith(f"{{ {_sh_label(plan)};")
    is_powershell = command.removeprefix("& { ").startswith(f"{_powershell_label(plan)};")
    return is_sh or is_powershell or upgrade.is_unlabelled_agent_hook(command, plan)


def has_label(text: str) -> bool:
    """Whether a file's text holds a command of ours, for any project."""
    return "{ : msd-publisher " in text or "[void]'msd-publisher " in text


def _event_words(call: MarkerCall, meaning: str) -> str:
    return f" {call.agent.name} {meaning}" if meaning else ""


def _sourcing_marker(call: MarkerCall) -> str:
    finding = f"msd_mark=; {_SH_SEARCH}"
    if marker := call.spelled(call.scripts / "msd-mark"):
        finding = f'msd_mark={_sh_path(marker)}; [ -f "$msd_mark" ] || {{ {finding}; }}'
    return f'{finding}; [ -r "$msd_mark" ] && . "$msd_mark"'


def _sourcing_gsd_at_home(call: MarkerCall, hooks: str) -> str:
    """It also sets $msd_bin, as this sh spells it: on Windows a drive's colon would split PATH."""
    script = _sh_path(f"{hooks}/gsd-at-home.sh")
    resolve = f"msd_resolve {_sh_path(f'{hooks}/bin')} && msd_bin=$msd_path"
    return f"{_sourcing_marker(call)} && [ -r {script} ] && . {script} && {resolve}"


def _setting_powershells_path(call: MarkerCall) -> str:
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


def _sh_quote(word: str) -> str:
    """The empty quotes keep Gemini CLI from taking what follows a $ for a variable."""
    return shlex.quote(word).replace("$", "$''")


def _powershell_label(plan: str) -> str:
    return f"[void]{_powershell_quote(f'msd-publisher {plan}')}"


def _powershell_quote(word: str) -> str:
    return "'" + re.sub(f"[{_POWERSHELL_QUOTES}]", r"\g<0>\g<0>", word) + "'"
