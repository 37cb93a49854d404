# Checks on this repository's own commits: `make hooks`. The hooks that we offer are in .pre-commit-hooks.yaml.
# They run through make, so the lock file is the only place that names a tool's version.
repos:
  - repo: local
    hooks:
      - id: format
        name: make format
        entry: make --silent format
        language: system
        types: [python]
        pass_filenames: false
      - id: check
        name: make check
        entry: make --silent check
        language: system
        always_run: true
        pass_filenames: false
