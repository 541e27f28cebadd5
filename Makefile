PYTHON ?= python3
BIN := .venv/bin
# uv does not read pip's settings, so a local wheel folder is passed on.
INSTALL := $(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python \
	$(foreach links,$(PIP_FIND_LINKS),--find-links $(links))
BENCHMARKS ?= extraction mining building first_build budget entropy ambiguity lexicon grammar constructions metrics command commands growth scale \
	many calibration contrasts comet metricx xcomet decoding exchange review report renderings pass_rates judge critical subset languages

.PHONY: help setup suite demo tutorials test test-slow test-gpu lint bench

help:
	@echo "make setup   install hardset as .venv/bin/hardset"
	@echo "make suite   build a suite; takes PAIR, CORPUS, PARALLEL, SIZE, SEED, RECIPE and ARGS"
	@echo "make demo    build a suite, translate it with three small models, and compare them"
	@echo "make tutorials  follow the tutorials in docs/, and print their log"
	@echo "make test    run the quick tests"
	@echo "make test-slow  run the rest: models, a browser, LibreOffice, LaTeX and Ray"
	@echo "make test-gpu   check every GPU path against the CPU and time it; installs nothing"
	@echo "make lint    run ruff, mypy and import-linter"
	@echo "make bench   measure the figures in docs/; takes BENCHMARKS"

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

.venv/with-%: pyproject.toml constraints.txt | $(BIN)/uv
	$(INSTALL) --constraint constraints.txt --editable '.[$*]'
	$(BIN)/python -m compileall -q src
	touch $@

setup: .venv/with-sample .venv/with-documents .venv/with-figures .venv/with-zh .venv/with-ja .venv/with-ko .venv/with-lemmas .venv/with-meteor

suite: setup
	@$(BIN)/hardset build $(RECIPE) $(addprefix --pair ,$(PAIR)) $(addprefix --corpus ,$(CORPUS)) \
		$(addprefix --parallel ,$(PARALLEL)) $(addprefix --size ,$(SIZE)) $(addprefix --seed ,$(SEED)) $(ARGS)

demo: setup .venv/with-neural
	@PATH="$(abspath $(BIN)):$$PATH" bash examples/demo.sh

tutorials: setup
	@$(BIN)/python examples/tutorials.py $(ARGS)

test: .venv/with-dev
	$(BIN)/pytest -m "not slow" $(ARGS)

test-slow: .venv/with-dev
	$(BIN)/pytest -m slow $(ARGS)

# A machine with a GPU often has its own torch and no network, so this takes the Python that it finds.
test-gpu:
	PYTHONPATH=src:$$PYTHONPATH $(or $(GPU_PYTHON),$(wildcard $(BIN)/python),$(PYTHON)) -m benchmarks.gpu $(ARGS)

lint: .venv/with-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/with-bench .venv/with-dev
	@for name in $(BENCHMARKS); do echo "== $$name"; $(BIN)/python -m benchmarks.$$name || exit 1; done
