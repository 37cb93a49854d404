"""How this system differs, for the code that writes commands for others to run."""

import sys

# Git brings a sh to Windows. But that has pids of its own, and coding agents use PowerShell there.
HAS_OWN_SH = sys.platform != "win32"
SERVICE_MANAGER = {"darwin": "launchd", "win32": "startup folder"}.get(sys.platform, "systemd")
