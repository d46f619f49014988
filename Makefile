PYTHON ?= python3
NEWEST_PYTHON ?= 3.14
VENV ?= .venv
BIN = $(VENV)/bin
PYTEST = pytest -q -n auto --maxprocesses 4

.PHONY: demo check test test-lowest test-newest results networks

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

# The tests again, on the newest Python, which uv finds or fetches. NEWEST_PYTHON may also be a path.
test-newest: | $(BIN)/python
	$(BIN)/python -m pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(NEWEST_PYTHON) $(VENV)-newest
	$(BIN)/uv pip install --quiet --python $(VENV)-newest --editable '.[test]'
	$(VENV)-newest/bin/python -m tests.warm_up
	$(VENV)-newest/bin/$(PYTEST)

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
# from the last checkpoint. Some start from those of release 1.1.0, which git has.
TRAINING = results/networks
RELEASE = 868e7d3
SHIPPED = solo base promos coop towers premonitions dreamcatchers book all box
house = --mix house --rules $(1)
# A stage of training has a name, the stage that it starts from, and its options.
stage = $(eval OPTIONS_$(1) = $(2:%=--start learned:weights=%/weights.npz) $(3)) \
	$(eval $(TRAINING)/$(1)/weights.npz: $(2:%=$(TRAINING)/%/weights.npz))

networks: $(SHIPPED:%=$(TRAINING)/%/weights.npz)
	for name in $(SHIPPED); do cp $(TRAINING)/$$name/weights.npz strategies/learned/$$name.npz; done

$(call stage,solo,,-n 4M --mix solo --seed 1)
$(call stage,base,solo,-n 1500k --seed 3)
$(call stage,promos-1,solo,-n 500k $(call house,promos) --seed 5)
$(call stage,promos,promos-1,-n 768k $(call house,promos) --expert-every 16 --seed 8)
$(call stage,coop-1,1.1.0/coop,-n 576k $(call house,coop) --seed 6)
$(call stage,coop,coop-1,-n 960k $(call house,coop) --units 256 --expert-every 16 --seed 8)
$(call stage,towers-1,1.1.0/towers,-n 576k $(call house,towers) --seed 6)
$(call stage,towers,towers-1,-n 1280k $(call house,towers) --units 256 --expert-every 16 --seed 8)
$(call stage,premonitions,1.1.0/premonitions,-n 576k $(call house,premonitions) --expert-every 16 --seed 8)
$(call stage,dreamcatchers-1,1.1.0/dreamcatchers,-n 192k $(call house,dreamcatchers) --seed 8)
$(call stage,dreamcatchers,dreamcatchers-1,-n 768k $(call house,dreamcatchers) --expert-every 16 --seed 9)
$(call stage,book-1,1.1.0/box,-n 192k $(call house,book) --seed 6)
$(call stage,book,book-1,-n 448k $(call house,book) --expert-every 16 --seed 8)
$(call stage,all-1,,-n 1600k --mix box --seed 2)
$(call stage,all-2,all-1,-n 352k $(call house,all) --seed 4)
$(call stage,all,all-2,-n 192k $(call house,all) --expert-every 4 --seed 8)
$(call stage,box-1,1.1.0/box,-n 640k --mix box --expert-every 4 --seed 8)
$(call stage,box,box-1,-n 832k --mix box --units 256 --expert-every 8 --seed 9)

$(TRAINING)/1.1.0/%/weights.npz:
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
