PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test bench lowest

# Retrain Hard, export it, and play the tournament with it.
run: .venv/.train
	$(BIN)/ladderproof train hard --out runs/hard

# Every check. CI runs exactly this.
test: .venv/.dev tests/node/node_modules
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports
	$(BIN)/ladderproof gate --baseline tests/baseline.json
	$(BIN)/pytest -n auto --dist worksteal

bench: .venv/.dev
	$(BIN)/pip install -q pgx
	$(BIN)/python -m benchmarks

# The lowest versions that pyproject.toml allows must give the same results as the newest.
# Training is left out, since its torch is several GB.
lowest: build/lowest-direct.played build/highest.played
	diff -r build/lowest-direct/results build/highest/results

build/%.played: build/uv/bin/uv FORCE
	rm -rf build/$*
	build/uv/bin/uv venv -q --python $(PYTHON) build/$*
	build/uv/bin/uv pip install -q --python build/$* --resolution $* \
		-e ".[onnx,openspiel,pettingzoo,cluster]"
	build/$*/bin/python tests/lowest/play.py build/$*/results

build/uv/bin/uv:
	$(PYTHON) -m venv build/uv
	build/uv/bin/pip install -q uv

FORCE:

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.train .venv/.dev: .venv/.%: pyproject.toml | $(BIN)/python
	$(BIN)/pip install -q torch==2.13.0 -e ".[$*]"
	touch $@

tests/node/node_modules: tests/node/package.json
	npm install --prefix tests/node --no-package-lock --no-audit --no-fund
	touch $@
