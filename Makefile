PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/bin
comma := ,
# Named after the extras, so that asking for more installs again.
INSTALLED := .venv/installed-$(subst $(comma),-,$(EXTRAS))

.PHONY: demo test lint install

demo: $(INSTALLED)
	$(BIN)/multifact score examples/answers.jsonl --source examples/articles.jsonl --out runs/demo --overwrite

test: $(INSTALLED)
	$(BIN)/python -m pytest $(PYTEST_ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "multifact needs Python 3.11 or newer: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@
