# Each target sets up what it needs in .venv. To choose the interpreter: make run PYTHON=python3.12
SUPPORTED := import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, 13))
PYTHON ?= $(shell for p in python3 python3.13 python3.12 python3.11 python; do \
	$$p -c '$(SUPPORTED)' 2>/dev/null && echo $$p && break; done)
BIN := .venv/bin

.PHONY: run test lint

run: .venv/app-installed
	PYTHONPATH=core $(BIN)/python -m linklab.cli $(ARGS)

test: .venv/dev-installed
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=core $(BIN)/lint-imports --no-cache

.venv/app-installed: requirements.txt
	@test -n "$(PYTHON)" || { echo "LinkLab needs Python 3.11, 3.12 or 3.13 on the PATH."; exit 1; }
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	@touch $@

.venv/dev-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@
