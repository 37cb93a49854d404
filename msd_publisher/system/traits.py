"""How this system differs, for code that has no call of its own to make there."""

import sys

# Git brings a sh to Windows. But that has pids of its own, and coding agents use PowerShell there.
HAS_OWN_SH = sys.platform != "win32"
# Windows replaces no file that anyone has open, and may keep a deleted one's name until it is closed.
READERS_HINDER_WRITERS = sys.platform == "win32"
SERVICE_MANAGER = {"darwin": "launchd", "win32": "startup folder"}.get(sys.platform, "systemd")
