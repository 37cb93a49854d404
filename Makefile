# One command for each everyday task. The tools are installed on first use, at the versions in the lock file.

VENV ?= .venv-dev
BIN := $(VENV)/bin
LOCK := requirements-dev.txt
TOOLS := $(VENV)/installed
SHELL_SCRIPTS := hooks/msd-mark hooks/gsd-at-home.sh hooks/bin/gsd_run $(wildcard .ci/*) $(wildcard tests/wine/*)

.PHONY: help types pictures format check test agents wine bench twins faults fuzz coverage dist lock hooks

help: ## list these commands
	@sed -n 's/^\([a-z-]*\):.*## /make \1: /p' Makefile

format: $(TOOLS) ## sort imports and format the code
	$(BIN)/ruff check --select I --fix .
	$(BIN)/ruff format .

check: $(TOOLS) ## lint, types, shell scripts and the order of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	for platform in linux darwin win32; do $(BIN)/mypy --strict --platform $$platform --cache-dir .mypy_cache/$$platform || exit; done
	$(BIN)/shellcheck $(SHELL_SCRIPTS)
	$(BIN)/lint-imports --no-cache

test: $(TOOLS) ## run the tests, or some of them: ARGS=tests/plan
	$(BIN)/pytest -n 3 $(ARGS)

agents: $(TOOLS) ## run six real coding agents against a stand-in model (Linux; needs unshare, ip, tmux and micromamba)
	$(BIN)/pytest tests/agents/real_agents.py tests/agents/real_states.py $(ARGS)

wine: $(TOOLS) ## run the tests under Wine, which it sets up first (Debian or Ubuntu; needs micromamba)
	PATH="$(abspath $(BIN)):$$PATH" tests/wine/run -m pytest -n 2 $(ARGS)

bench: $(TOOLS) ## run the benchmark, or some sections: ARGS=marker
	$(BIN)/python -m bench $(ARGS)

twins: $(TOOLS) ## compare a wired repository with a bare one: ARGS='--steps 10000'
	$(BIN)/python -m tests.campaigns.twins $(ARGS)

faults: $(TOOLS) ## run the fault campaign: ARGS='--steps 10000'
	$(BIN)/python -m tests.campaigns.faults $(ARGS)

fuzz: $(TOOLS) ## fuzz the reader for ten minutes, or less: ARGS='--seconds 60'
	$(BIN)/python -m tests.campaigns.fuzz $(ARGS)

coverage: $(TOOLS) ## run the tests and report branch coverage, subprocesses included
	$(BIN)/coverage erase
	$(BIN)/coverage run -m pytest -n 3 $(ARGS)
	$(BIN)/coverage combine --quiet
	$(BIN)/coverage html --quiet
	$(BIN)/coverage report

types: $(TOOLS) ## make the TypeScript types from the schemas
	$(BIN)/python -m tests.typescript

pictures: $(TOOLS) ## draw the README's pictures from real output
	$(BIN)/python docs/pictures/draw.py

dist: ## build the wheel and the sdist into dist/, and check them
	.ci/dist

lock: $(TOOLS) ## renew the lock file
	$(BIN)/uv pip compile pyproject.toml --quiet --upgrade --all-extras --universal --python-version 3.11 \
		--no-annotate --custom-compile-command 'make lock' --output-file $(LOCK)

hooks: $(TOOLS) ## format and check before each commit
	$(BIN)/pre-commit install

# An editable install copies the marker, so a change to it needs a new install.
$(TOOLS): pyproject.toml $(LOCK) hooks/msd-mark
	python3 -m venv $(VENV)
	$(BIN)/pip install --quiet --constraint $(LOCK) --editable '.[test,lint]'
	touch $@
