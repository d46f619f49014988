PYTHON ?= python3
NEWEST_PYTHON ?= 3.14
VENV ?= .venv
BIN = $(VENV)/bin
# A file's tests stay on one worker, so that they share their fixtures and compiled code.
PYTEST = pytest -q -n auto --maxprocesses 4 --dist loadfile

.PHONY: demo check test lint warm-up bounds-checked test-lowest test-newest results networks

demo: $(VENV)/.installed
	$(BIN)/onirim run expert --games 1M

# A quick verdict, without the tests that are marked slow.
check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(MAKE) --no-print-directory warm-up
	$(BIN)/$(PYTEST) -m "not slow"

test: $(VENV)/.installed-dev
	$(BIN)/python -m compileall -q sim strategies
	$(MAKE) --no-print-directory -j 3 warm-up bounds-checked lint
	$(BIN)/$(PYTEST)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

warm-up: $(VENV)/.installed-dev
	$(BIN)/python -m tests.warm_up

bounds-checked: $(VENV)/.installed-dev
	$(BIN)/python -m tests.bounds_checked

# The tests again, on the oldest version of each dependency that pyproject.toml allows.
test-lowest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)-lowest
	$(BIN)/uv pip install --quiet --python $(VENV)-lowest --resolution lowest-direct --editable '.[test]'
	$(VENV)-lowest/bin/python -m tests.warm_up
	$(VENV)-lowest/bin/$(PYTEST)

# The tests again, on the newest Python, which uv finds or fetches. NEWEST_PYTHON may also be a path.
test-newest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(NEWEST_PYTHON) $(VENV)-newest
	$(BIN)/uv pip install --quiet --python $(VENV)-newest --editable '.[test]'
	$(VENV)-newest/bin/python -m tests.warm_up
	$(VENV)-newest/bin/$(PYTEST)

# The published report stays in place until the new one is finished.
results: $(VENV)/.installed-dev
	rm -rf results/next
	mkdir -p results/next
	cd results/next && $(abspath $(BIN))/onirim report --seed 2026 --out results/balance
	cd results/next && $(abspath $(BIN))/onirim compare master learned -n 20k --seed 2026 --out results/master
	rm -rf results/balance results/master
	mv results/next/results/* results/
	rm -r results/next
	$(BIN)/python scripts/readme_table.py
	$(BIN)/python scripts/reference.py
	$(BIN)/python scripts/notebooks.py

# The shipped networks are trained on, which takes some hours. NETWORKS takes the script's options.
networks: $(VENV)/.installed
	$(BIN)/python scripts/networks.py $(NETWORKS)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
