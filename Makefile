PYTHON ?= python3
BIN := .venv/bin
export PATH := $(PATH):$(CURDIR)/.venv/tools/bin:/usr/sbin
# The tests start hundreds of processes, which should not each compile the source.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint bench faults soak properties contracts lock

demo: .venv/installed
	$(BIN)/rollbook serve --demo

test: lint
	$(BIN)/pytest -n 3 --dist loadfile

lint: .venv/installed node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npx biome ci
	node_modules/typescript-latest/bin/tsc

bench: .venv/installed tests/bench/peers/node_modules/.package-lock.json
	$(BIN)/uv pip install --quiet --python $(BIN)/python --group bench --constraints requirements.lock
	$(BIN)/python -m tests.bench $(PARTS)

faults soak: .venv/installed
	$(BIN)/python -m tests.operations.$@

properties: .venv/installed
	PROPERTY_RUNS=$(or $(RUNS),100) $(BIN)/pytest -n 2 tests/service/properties

contracts: .venv/installed
	$(BIN)/python -m tests.contract.samples
	$(BIN)/python -m rollbook.api.contract

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --upgrade --no-header --no-annotate \
		--group dev pyproject.toml --output-file requirements.lock

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet uv

.venv/installed: pyproject.toml requirements.lock | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
		--requirement requirements.lock --editable .
	touch $@

.venv/has-tools: tests/tools.py | .venv/installed
	$(BIN)/python -m tests.tools
	touch $@

node_modules/.package-lock.json: package-lock.json | .venv/has-tools
	npm ci --silent

tests/bench/peers/node_modules/.package-lock.json: tests/bench/peers/package-lock.json | .venv/has-tools
	npm ci --silent --prefix tests/bench/peers
