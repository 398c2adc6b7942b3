# Each target sets up what it needs in .venv, from Python 3.14 or later.
PYTHON ?= $(shell python3.14 -c "" 2>/dev/null && echo python3.14 || echo python3)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test test-bounds coverage test-kafka test-deploy test-docs soak kafka lint bench install clean

demo: .venv/run.stamp
	$(BIN)/wirescreen demo $(ARGS)

install: .venv/run.stamp

test: .venv/dev.stamp
	$(BIN)/python -m pytest $(ARGS)

# Kernels write to unchecked buffers, so the quick tests also run with every index checked.
test-bounds: .venv/dev.stamp
	NUMBA_BOUNDSCHECK=1 $(BIN)/python -m pytest $(ARGS)

coverage: .venv/dev.stamp
	$(BIN)/python -m pytest --cov=wirescreen --cov-report=term:skip-covered $(ARGS)

test-kafka: .venv/dev.stamp
	$(BIN)/python -m pytest -m "kafka and not soak" $(ARGS)

test-deploy: .venv/dev.stamp
	$(BIN)/python -m pytest -m deploy $(ARGS)

test-docs: .venv/dev.stamp
	$(BIN)/python -m pytest -m docs $(ARGS)

soak: .venv/dev.stamp
	$(BIN)/python -m pytest -m soak
	$(BIN)/python -m benchmarks.soak $(ARGS)

kafka: .venv/dev.stamp
	$(BIN)/python -m support.kafka_broker

lint: .venv/dev.stamp
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/dev.stamp
	$(BIN)/python -m benchmarks.bench $(ARGS)

clean:
	rm -rf .venv .kafka build stream/*.egg-info *.egg-info

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 14) and "wirescreen needs Python 3.14 or later: make PYTHON=...")'
	$(PYTHON) -m venv .venv

.venv/run.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/dev.stamp: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/run.stamp
