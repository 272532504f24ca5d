REPO ?= .

ifeq ($(OS),Windows_NT)
PYTHON ?= python
VENV_PYTHON := .venv/Scripts/python
else
PYTHON ?= python3
VENV_PYTHON := .venv/bin/python
endif

INSTALL := $(VENV_PYTHON) -m pip install --quiet --constraint requirements.lock
TOUCH := $(VENV_PYTHON) -c "import sys; open(sys.argv[1], 'w').close()"

.PHONY: run test lint lock

run: .venv/installed
	@$(VENV_PYTHON) -m faultcast scan "$(REPO)"

test: .venv/installed-dev
	$(VENV_PYTHON) -m pytest --numprocesses auto --maxprocesses 4

lint: .venv/installed-dev
	$(VENV_PYTHON) -m ruff check .
	$(VENV_PYTHON) -m ruff format --check .
	$(VENV_PYTHON) -m mypy
	$(dir $(VENV_PYTHON))lint-imports

# Needs uv. The lock holds names and versions only, so it works with any package index.
lock:
	uv pip compile pyproject.toml --all-extras --universal --python-version 3.14 --upgrade \
		--no-header --no-annotate --quiet --output-file requirements.lock

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	$(INSTALL) --editable .
	@$(TOUCH) $@

.venv/installed-dev: pyproject.toml requirements.lock | .venv/pyvenv.cfg
	$(INSTALL) --editable ".[dev]"
	@$(TOUCH) $@
