PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo docs pictures test lint

demo: .venv/.installed
	@$(BIN)/python examples/demo.py

docs: .venv/.installed
	$(BIN)/sayso rules --format markdown --output docs/rules.md
	$(BIN)/python docs/generate.py

pictures: .venv/.installed-dev
	$(BIN)/python examples/pictures.py docs/images

test: .venv/.installed-dev
	$(BIN)/pytest -q -n auto

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check --editable '.[dev]'
	@touch $@ .venv/.installed
