"""Draws the README's pictures from real output, on invented projects: `make pictures`, or `draw.py FOLDER`."""

import io
import os
import pty
import subprocess
import sys
import sysconfig
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

from rich.console import Console
from rich.terminal_theme import TerminalTheme
from rich.text import Text

from msd_publisher.sessions import agent_process, events

HERE = Path(__file__).resolve().parent
# Rich's own page fetches a font from the web.
PAGE = """\
<svg viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg">
<style>
.{unique_id}-matrix {{ font-family: Menlo, Consolas, "DejaVu Sans Mono", monospace; font-size: {char_height}px }}
{styles}
</style>
<defs>{lines}</defs>
{chrome}
<g transform="translate({terminal_x}, {terminal_y})" class="{unique_id}-matrix">{backgrounds}{matrix}</g>
</svg>
"""
THEME = TerminalTheme(
    background=(24, 27, 33),
    foreground=(220, 224, 230),
    normal=[
        (24, 27, 33),
        (255, 123, 114),
        (86, 211, 100),
        (227, 179, 65),
        (121, 192, 255),
        (210, 168, 255),
        (86, 212, 221),
        (220, 224, 230),
    ],
)


@dataclass(frozen=True, kw_only=True)
class Invented:
    name: str
    milestone: str
    phases: str  # with commas between
    done: int
    idle: timedelta  # since the plan last changed, and since its agent last did
    files: dict[str, str] = field(default_factory=dict)  # in the folder of the first open phase
    agents: tuple[tuple[str, str], ...] = ()  # each with what its last event meant


def plan_file(objective: str, wave: int, *, autonomous: bool = True) -> str:
    return f"---\nwave: {wave}\nautonomous: {str(autonomous).lower()}\n---\n\n<objective>\n{objective}\n</objective>\n"


EXECUTED = {"01-PLAN.md": "", "01-SUMMARY.md": ""}
CHECK = "---\nstatus: human_needed\nhuman_verification:\n  - test: Print a tag\n---\n"
PROJECTS = [
    Invented(
        name="ferry-tickets",
        milestone="v2.0 Payments",
        phases="Fares, Passes, Card payments, Refunds, Gate scanner",
        done=2,
        idle=timedelta(minutes=2),
        files={
            "01-PLAN.md": plan_file("Take a card at the checkout.", wave=1),
            "01-SUMMARY.md": "",
            "02-PLAN.md": plan_file("Send a receipt for each payment.", wave=1),
            "03-PLAN.md": plan_file("Pay once with the bank's test card.", wave=2, autonomous=False),
        },
        agents=(("claude", "permission"),),
    ),
    Invented(
        name="seed-library",
        milestone="v1.2 Lending",
        phases="Catalogue, Members, Loans, Seed tags, Reminders",
        done=3,
        idle=timedelta(hours=2),
        files=EXECUTED | {"VERIFICATION.md": CHECK},
    ),
    Invented(
        name="bird-count",
        milestone="v1.0 Survey",
        phases="Species, Sightings, Map, Export",
        done=1,
        idle=timedelta(minutes=14),
        files={"01-PLAN.md": ""},
        agents=(("codex", "working"),),
    ),
    Invented(
        name="kiln-log",
        milestone="v0.3 Glazes",
        phases="Recipes, Firings, Photos, Search, Sharing, Backup",
        done=2,
        idle=timedelta(minutes=6),
        files={"CONTEXT.md": ""},
        agents=(("codex", "done"),),
    ),
    *(
        Invented(name=name, milestone="v1.0", phases="Sketch, Build", done=1, idle=timedelta(days=60))
        for name in ("choir-rota", "allotment-map", "bell-ringing")
    ),
]


def make(project: Invented, parent: Path) -> None:
    plan = parent / project.name / ".planning"
    plan.mkdir(parents=True)
    subprocess.run(["git", "init", "--quiet", "--initial-branch", "main", plan.parent], check=True)
    roadmap = f"# Roadmap\n\n## 🚧 {project.milestone}\n\n"
    for number, name in enumerate(project.phases.split(", "), 1):
        is_done = number <= project.done
        roadmap += f"- [{'x' if is_done else ' '}] **Phase {number}: {name}**\n"
        folder = plan / "phases" / f"{number:02}-{name.lower().replace(' ', '-')}"
        if is_done:
            write_phase(folder, EXECUTED | {"VERIFICATION.md": "---\nstatus: passed\n---\n"})
        elif number == project.done + 1:
            write_phase(folder, project.files)
    (plan / "ROADMAP.md").write_text(roadmap, encoding="utf-8")
    (plan / "config.json").write_text('{"runtime": "claude"}', encoding="utf-8")
    (plan / "STATE.md").write_text(state(project), encoding="utf-8")
    for agent in project.agents:
        open_session(plan.parent, *agent, ago=project.idle)


def open_session(project: Path, agent: str, meaning: str, *, ago: timedelta) -> None:
    """The event that the agent's hook would have left. This process stands in for the agent's."""
    pid, at = os.getpid(), time.time() - ago.total_seconds()
    place = dict.fromkeys(("folder", "project", "work_tree", "repository"), str(project.resolve()))
    session = events.Session(agent=agent, id=project.name, pid=pid, birth=agent_process.look_up(pid).birth, **place)
    events.store(events.Event(session=session, meaning=meaning, at=at, name=events.name_for(at, pid)))


def write_phase(folder: Path, files: dict[str, str]) -> None:
    folder.mkdir(parents=True)
    for name, text in files.items():
        (folder / f"{folder.name[:2]}-{name}").write_text(text, encoding="utf-8")


def state(project: Invented) -> str:
    moment = (datetime.now(UTC) - project.idle).strftime("%Y-%m-%dT%H:%M:%SZ")
    return f"---\nmilestone: {project.milestone.split()[0]}\nlast_updated: '{moment}'\n---\n\n# Project State\n"


def in_terminal(command: str, folder: Path, environment: dict[str, str]) -> str:
    ours, theirs = pty.openpty()
    printed = b""
    with subprocess.Popen(command.split(), cwd=folder, env=environment, stdout=theirs) as process:
        os.close(theirs)
        with open(ours, "rb", buffering=0) as screen, suppress(OSError):  # Linux ends a terminal with an error.
            while chunk := screen.read(4096):
                printed += chunk
    if process.returncode:
        sys.exit(f"{command} failed")
    return printed.decode().replace("\r\n", "\n").rstrip()


def on_the_screen(command: str, folder: Path, environment: dict[str, str], *, width: int, height: int) -> str:
    """What a live view shows, once it has drawn its last line."""

    def tmux(*words: str) -> str:
        call = ["tmux", "-u", "-f", os.devnull, "-S", "socket", *words]
        return subprocess.run(call, cwd=folder, env=environment, check=True, capture_output=True, text=True).stdout

    tmux("new-session", "-d", f"-x{width}", f"-y{height}", *command.split())
    try:
        while "quits" not in (screen := tmux("capture-pane", "-p", "-e", "-N")):
            time.sleep(0.05)
    finally:
        tmux("kill-server")
    return screen.rstrip("\n")


def draw(picture: Path, command: str, printed: str, width: int) -> None:
    console = Console(record=True, width=width, file=io.StringIO())
    console.print(Text.assemble(("$ ", "dim"), command))
    console.print(Text.from_ansi(printed))
    svg = console.export_svg(title="", theme=THEME, code_format=PAGE, unique_id="t")
    picture.write_text("".join(line.strip() + "\n" for line in svg.splitlines() if line.strip()), encoding="utf-8")


def main(target: Path) -> None:
    with tempfile.TemporaryDirectory() as home:
        path = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
        environment = {"HOME": home, "PATH": path, "TERM": "xterm", "PYTHONUTF8": "1"}
        environment["XDG_STATE_HOME"] = os.environ["XDG_STATE_HOME"] = str(Path(home, "state"))
        code = Path(home, "code")
        for project in PROJECTS:
            make(project, code)
        shown = code / "ferry-tickets"
        subprocess.run(["msd-publish", shown], env=environment, check=True, capture_output=True)
        board = "msd-state projects --follow"
        draw(target / "board.svg", board, on_the_screen(board, code, environment, width=104, height=11), width=104)
        printed = in_terminal("msd-state", shown, environment | {"COLUMNS": "100"})
        draw(target / "state.svg", "msd-state", printed, width=100)


if __name__ == "__main__":
    main(Path(*sys.argv[1:]) if sys.argv[1:] else HERE)
