PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint gate bench lowest

# The whole job of a retrain: train Hard fully, judge it against the undertrained Hard that it is to
# replace, and play the ladder with it.
run: .venv/.train runs/first-try/hard.toml
	$(BIN)/ladderproof train hard --replace hard=runs/first-try/hard.toml --out runs/hard

runs/first-try/hard.toml: | .venv/.train
	@echo "First comes a Hard with far too little training, which is rightly judged weak."
	$(BIN)/ladderproof train hard --steps 20000 --no-tournament --no-plots --out runs/first-try

# Every check. CI runs exactly this.
test: .venv/.dev tests/node/node_modules
	$(MAKE) -j2 lint gate
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright
	$(BIN)/lint-imports

# The tests start hundreds of processes. Where Python is told to write no bytecode, each would compile
# the source again, unless that is done here.
gate: .venv/.dev
	$(BIN)/python -m compileall -q agents cli envs evaluation training
	$(BIN)/ladderproof gate --baseline tests/baseline.json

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
