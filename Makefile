PYTHON ?= python3
BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check --editable

DIST ?= dist
PIP ?= $(PYTHON) -m pip

.PHONY: demo archive test test-slow test-spark4 lint docs

demo: .venv/product
	$(BIN)/ttr run examples/corpus.jsonl --workspace build/demo

# For spark-submit --py-files, which takes a wheel only under the name .zip.
archive:
	$(PIP) wheel --quiet --no-deps --wheel-dir $(DIST)/wheel .
	mv $(DIST)/wheel/*.whl $(DIST)/ttr_spark.zip
	rmdir $(DIST)/wheel

test: .venv/tools
	$(BIN)/pytest -q

# Tests of real corpora are skipped unless TTR_DATA names their folder.
test-slow: .venv/tools
	$(BIN)/pytest -q -m slow $(ONLY)

test-spark4: .venv-spark4/tools
	.venv-spark4/bin/pytest -q -m '(spark and not slow) or both_sparks'

lint: .venv/tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/product
	$(BIN)/python docs/render.py

.venv/product: pyproject.toml | .venv/bin/pip
	$(BIN)/python $(INSTALL) '.[spark35]'
	@touch $@

.venv/tools: pyproject.toml | .venv/bin/pip
	$(BIN)/python $(INSTALL) '.[spark-nlp,test,bench,lint]'
	@touch $@ .venv/product

.venv-spark4/tools: pyproject.toml | .venv-spark4/bin/pip
	.venv-spark4/bin/python $(INSTALL) '.[test]'
	@touch $@

.venv/bin/pip .venv-spark4/bin/pip:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("ttr needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(@:/bin/pip=)
