"""The coding agents that we know: where the hooks of each go, and in what form. `sessions.dialects` has its events."""

import os
from enum import Enum, auto
from pathlib import Path

from msgspec import Struct

from msd_publisher.sessions.dialects import DIALECTS, Hook


class HookList(Enum):
    """How an agent's file lists its hooks."""

    GROUPED = auto()  # {EVENT: [{"matcher": …, "hooks": [HOOK]}]}
    FLAT = auto()  # {EVENT: [HOOK]}, with a "version" beside it
    PLUGIN = auto()  # a JavaScript module of our own


class UserFolder(Struct, frozen=True):
    """`~/parent/name`, unless a variable names the folder or its parent."""

    name: str
    parent: str = ""
    variable: str = ""
    parent_variable: str = ""

    def path(self) -> Path:
        if chosen := os.environ.get(self.variable):
            return Path(chosen).absolute()
        parent = os.environ.get(self.parent_variable) or Path.home() / self.parent
        return Path(parent, self.name).absolute()


class Agent(Struct, frozen=True):
    name: str
    title: str
    signs: tuple[str, ...]  # A project that has one of these uses the agent.
    project_file: str
    user_folder: UserFolder
    user_file: str
    shape: HookList = HookList.GROUPED
    fields: tuple[tuple[str, object], ...] = ()  # what a hook has beside its command
    sh_key: str = "command"
    powershell_key: str = ""  # where a hook can have a second command, for Windows
    picks_shell: bool = False  # On Windows, a hook can ask for PowerShell. The others use it anyway.
    uses_login_shell: bool = False  # which may be zsh
    wraps_command: bool = False  # Its payload comes as a heredoc, or down a PowerShell pipeline.
    also_read_by: str = ""  # another agent that runs the hooks in the project's file
    sets_path: bool = False  # A hook can add the folder of our gsd_run to the PATH of its commands.
    project_advice: str = ""  # what the user must do before a project's hooks run
    user_advice: str = ""

    @property
    def hooks(self) -> tuple[Hook, ...]:
        return DIALECTS[self.name].hooks


_TRUST_IN_CODEX = "Codex skips a new or changed hook until you trust it there."
_AGENTS = (
    Agent(
        name="claude",
        title="Claude Code",
        signs=(".claude",),
        project_file=".claude/settings.local.json",
        user_folder=UserFolder(".claude", variable="CLAUDE_CONFIG_DIR"),
        user_file="settings.json",
        fields=(("type", "command"), ("timeout", 10)),
        picks_shell=True,
        also_read_by="copilot",
        sets_path=True,
    ),
    Agent(
        name="codex",
        title="Codex",
        signs=(".codex",),
        project_file=".codex/hooks.json",
        user_folder=UserFolder(".codex", variable="CODEX_HOME"),
        user_file="hooks.json",
        fields=(("type", "command"), ("timeout", 10)),
        powershell_key="commandWindows",
        uses_login_shell=True,
        project_advice=_TRUST_IN_CODEX,
        user_advice=_TRUST_IN_CODEX,
    ),
    Agent(
        name="gemini",
        title="Gemini CLI",
        signs=(".gemini",),
        project_file=".gemini/settings.json",
        user_folder=UserFolder(".gemini", parent_variable="GEMINI_CLI_HOME"),
        user_file="settings.json",
        fields=(("type", "command"), ("timeout", 10_000)),
    ),
    Agent(
        name="cursor",
        title="Cursor",
        signs=(".cursor",),
        project_file=".cursor/hooks.json",
        user_folder=UserFolder(".cursor"),
        user_file="hooks.json",
        shape=HookList.FLAT,
        fields=(("timeout", 10),),
        uses_login_shell=True,
        wraps_command=True,
    ),
    Agent(
        name="copilot",
        title="Copilot CLI",
        # Nearly every repository has `.github/`, so that alone is no sign of Copilot.
        signs=(".github/hooks", ".github/copilot", ".github/copilot-instructions.md", ".github/gsd-core", ".copilot"),
        project_file=".github/hooks/msd-publisher.json",
        user_folder=UserFolder(".copilot", variable="COPILOT_HOME"),
        user_file="hooks/msd-publisher.json",
        shape=HookList.FLAT,
        fields=(("type", "command"), ("timeoutSec", 10)),
        sh_key="bash",
        powershell_key="powershell",
        project_advice="Copilot CLI skips a project's hooks until you trust the repository's top folder there.",
    ),
    Agent(
        name="opencode",
        title="OpenCode",
        signs=(".opencode", "opencode.json", "opencode.jsonc"),
        project_file=".opencode/plugins/msd-publisher.js",
        user_folder=UserFolder(
            "opencode", parent=".config", variable="OPENCODE_CONFIG_DIR", parent_variable="XDG_CONFIG_HOME"
        ),
        user_file="plugins/msd-publisher.js",
        shape=HookList.PLUGIN,
        sets_path=True,
    ),
    Agent(
        name="qwen",
        title="Qwen Code",
        signs=(".qwen",),
        project_file=".qwen/settings.json",
        user_folder=UserFolder(".qwen", variable="QWEN_HOME"),
        user_file="settings.json",
        # No timeout: some releases count it in seconds, and others in milliseconds.
        fields=(("type", "command"),),
        picks_shell=True,
    ),
)
AGENTS = {agent.name: agent for agent in _AGENTS}
