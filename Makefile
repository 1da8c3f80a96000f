# Each target first sets up .venv, if it has to.
PYTHON ?= python3
BIN = .venv/bin
# The release of torch that the tests run on, so that `make test` keeps the one of `make demo`.
TORCH = $(shell grep -o 'torch==[0-9.]*' pyproject.toml)

.PHONY: demo test lint

demo: .venv/has-package
	$(BIN)/chempipe annotate sample_data --corpus demo/corpus --out demo/annotations
	$(BIN)/chempipe show 990000001 --corpus demo/corpus

test: .venv/has-dev
	$(BIN)/pytest

lint: .venv/has-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/has-package: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet $(TORCH) --editable .
	touch $@

.venv/has-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@ .venv/has-package
