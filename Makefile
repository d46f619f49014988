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

# Every shipped network is remade, which takes some hours. If it is stopped, the same command goes on
# from the last checkpoint. Those of the box start from release 1.1.0, which git has.
TRAINING = results/networks
RELEASE = 868e7d3
from = --start learned:weights=$(1)
house = --mix house --rules $(1)
OPTIONS_solo = -n 4M --mix solo --seed 1
OPTIONS_base = -n 1500k $(call from,solo/weights.npz) --seed 3
OPTIONS_promos = -n 500k $(call from,solo/weights.npz) $(call house,promos) --seed 5
OPTIONS_mixed = -n 1600k --mix box --seed 2 --test-games 1k
OPTIONS_all = -n 352k $(call from,mixed/weights.npz) $(call house,all) --seed 4 --test-games 1k
OPTIONS_book = -n 192k $(call from,1.1.0/box.npz) $(call house,book) --seed 6
MODULES = coop towers
$(foreach name,$(MODULES),$(eval OPTIONS_$(name) = \
	-n 576k $(call from,1.1.0/$(name).npz) $(call house,$(name)) --seed 6))
TRAINED = solo base promos all book $(MODULES)
KEPT = box premonitions dreamcatchers

networks: $(TRAINED:%=$(TRAINING)/%/weights.npz) $(KEPT:%=$(TRAINING)/1.1.0/%.npz)
	for name in $(TRAINED); do cp $(TRAINING)/$$name/weights.npz strategies/learned/$$name.npz; done
	cp $(KEPT:%=$(TRAINING)/1.1.0/%.npz) strategies/learned

$(TRAINING)/base/weights.npz $(TRAINING)/promos/weights.npz: $(TRAINING)/solo/weights.npz
$(TRAINING)/all/weights.npz: $(TRAINING)/mixed/weights.npz
$(TRAINING)/book/weights.npz: $(TRAINING)/1.1.0/box.npz
$(MODULES:%=$(TRAINING)/%/weights.npz): $(TRAINING)/%/weights.npz: $(TRAINING)/1.1.0/%.npz

$(TRAINING)/1.1.0/%.npz:
	mkdir -p $(@D)
	git show $(RELEASE):strategies/learned/$*.npz > $@.part
	mv $@.part $@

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
