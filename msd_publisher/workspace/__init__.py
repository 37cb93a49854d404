"""A project and its planning roots: git, settings, the GSD install, and what we remember."""
