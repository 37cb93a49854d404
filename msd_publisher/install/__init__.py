"""Setting up a project or a machine: git's hooks, hook runners, agents' hooks and the watcher's service.

Each kind works out a list of `Edit`s and changes nothing itself, so `--dry-run` shows exactly what
would happen. We edit only our own entries.
"""
