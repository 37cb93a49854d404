"""Wiring a project up: git hooks, a pre-commit entry and agents' hooks.

Each kind works out a list of `Edit`s and changes nothing itself, so `--dry-run` shows exactly what
would happen. We edit only our own entries.
"""
