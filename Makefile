# Each target sets up what it needs in .venv. To choose the interpreter: make run PYTHON=python3.12
ANY_PYTHON := $(or $(PYTHON),$(shell for p in python3 python3.13 python3.12 python3.11 python; do \
	command -v $$p && break; done))
BIN := .venv/bin
# Only the checks of assets/web need Node. Debian packages npm apart from it.
NODE := $(shell command -v node)
NPM := $(shell command -v npm)

.PHONY: run test lint test-web lint-web

run: .venv/app-installed
	PYTHONPATH=core $(BIN)/python -m linklab.cli $(ARGS)

test: .venv/dev-installed test-web
	$(BIN)/python -m pytest $(ARGS)

lint: .venv/dev-installed lint-web
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=core $(BIN)/lint-imports --no-cache

ifneq ($(NODE),)
test-web:
	node --test tests/web/*.test.js
else
test-web:
	@echo "Skipping the tests of assets/web: Node is not on the PATH."
endif

ifneq ($(and $(NODE),$(NPM)),)
lint-web: node_modules/.installed
	node_modules/.bin/eslint --max-warnings 0 assets/web tests/web
	node_modules/.bin/tsc
else
lint-web:
	@echo "Skipping ESLint and tsc: they need Node and npm on the PATH."
endif

node_modules/.installed: package.json package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

.venv/app-installed: requirements.txt
	@test -n "$(ANY_PYTHON)" || { echo "LinkLab needs Python 3.11, 3.12 or 3.13 on the PATH."; exit 1; }
	$(ANY_PYTHON) scripts/setup_venv.py
	@touch $@

.venv/dev-installed: .venv/app-installed requirements-dev.txt
	$(BIN)/python -m pip install --quiet -r requirements-dev.txt
	@touch $@
