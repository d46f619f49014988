PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST = pytest -q -n auto --maxprocesses 4

.PHONY: demo check test test-lowest results networks

demo: $(VENV)/.installed
	$(BIN)/onirim run expert --games 1M

# A quick verdict, without the tests that are marked slow.
check: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/python -m tests.warm_up
	$(BIN)/$(PYTEST) -m "not slow"

test: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/python -m tests.warm_up
	$(BIN)/python -m tests.bounds_checked
	$(BIN)/$(PYTEST)

# The tests again, on the oldest version of each dependency that pyproject.toml allows.
test-lowest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(VENV)-lowest
	$(BIN)/uv pip install --quiet --python $(VENV)-lowest --resolution lowest-direct --editable '.[test]'
	$(VENV)-lowest/bin/python -m tests.warm_up
	$(VENV)-lowest/bin/$(PYTEST)

# The published report stays in place until the new one is finished.
results: $(VENV)/.installed
	rm -rf results/next
	mkdir -p results/next
	cd results/next && $(abspath $(BIN))/onirim report --seed 2026 --out results/balance
	cd results/next && $(abspath $(BIN))/onirim compare master learned -n 20k --seed 2026 --out results/master
	rm -rf results/balance results/master
	mv results/next/results/* results/
	rm -r results/next
	$(BIN)/python scripts/readme_table.py

# Every shipped network is trained from nothing, which takes some hours. If it is stopped, the same
# command goes on from the last checkpoint.
TRAINING = results/networks
from = --start learned:weights=$(1)/weights.npz
OPTIONS_solo = -n 4M --mix solo --seed 1
OPTIONS_box = -n 1600k --mix box --seed 2 --test-games 1k
OPTIONS_base = -n 1500k $(call from,solo) --seed 3
OPTIONS_all = -n 600k $(call from,box) --mix house --rules all --seed 4 --test-games 2k
OPTIONS_promos = -n 500k $(call from,solo) --mix house --rules promos --seed 5 --test-games 4k
MODULES = coop towers premonitions dreamcatchers book
$(foreach name,$(MODULES),$(eval OPTIONS_$(name) = \
	-n 400k $(call from,box) --mix house --rules $(name) --seed 6 --test-games 4k))
NETWORKS = solo box base promos all $(MODULES)

networks: $(NETWORKS:%=$(TRAINING)/%/weights.npz)
	for name in $(NETWORKS); do cp $(TRAINING)/$$name/weights.npz strategies/learned/$$name.npz; done

$(patsubst %,$(TRAINING)/%/weights.npz,base promos): $(TRAINING)/solo/weights.npz
$(patsubst %,$(TRAINING)/%/weights.npz,all $(MODULES)): $(TRAINING)/box/weights.npz

$(TRAINING)/%/weights.npz: | $(VENV)/.installed
	mkdir -p $(TRAINING)
	cd $(TRAINING) && $(abspath $(BIN))/onirim \
		$(if $(wildcard $(@D)/manifest.json),resume $*,train $(OPTIONS_$*) --out $*)

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	touch $@ $(VENV)/.installed
