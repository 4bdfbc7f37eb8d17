# make wheel         the Python wheel, in dist/
# make test-python   the Python package's tests. PYTEST_FLAGS="-k 'not wheel'" picks some.
# make gallery       draws the README's picture, docs/gallery.png
# make svg-suite     scores each back end on the resvg test suite in SVG_SUITE: see docs/svg.md
# make svg-browser   compares each SVG below SVG_FOLDER with Chromium: see docs/svg.md
# make export-compare  compares exports, as poppler and Chromium draw them, with Touchup's pictures: see docs/export.md
# make bench-export  times exports against skia-python's
# make bench-scaling measures how time and memory grow with size: see docs/errors.md
# make bench-python  times it against C, pycairo, skia-python and Agg. pycairo builds against libcairo2-dev.

PYTHON_TOOLS := $(VENV)/python-requirements.txt
PYTHON_PEERS := target/python/peers
STAGED_PYTHON := target/python/$(PROFILE)

.PHONY: wheel stage-python test-python run-python-tests lint-python bench-python bench-scaling gallery

wheel: | $(VENV)/bin/pip
	$(VENV)/bin/pip wheel --disable-pip-version-check --no-deps --wheel-dir dist .

$(VENV)/bin/pip:
	python3 -m venv $(VENV)

$(PYTHON_TOOLS): bindings/python/requirements.txt | $(VENV)/bin/pip
	$(VENV)/bin/pip install --quiet --disable-pip-version-check -r $<
	cp $< $@

lint: lint-python

# ruff and mypy run over the whole tree, and mypy reads these tools' types.
lint-python: $(PYTHON_TOOLS)
	$(VENV)/bin/clang-format --dry-run --Werror benches/python_twin.c

# The package as a wheel lays it out, made of links, for PYTHONPATH.
stage-python: $(LIB)/libtouchup.so
	rm -rf $(STAGED_PYTHON)
	mkdir -p $(STAGED_PYTHON)/touchup
	ln -s "$(CURDIR)"/bindings/python/touchup/*.py "$(CURDIR)/bindings/python/touchup/matplotlib" "$(CURDIR)/$<" $(STAGED_PYTHON)/touchup

test-python:
	$(MAKE) PROFILE=debug run-python-tests

run-python-tests: stage-python $(PYTHON_TOOLS) $(FONTS)/DejaVuSans.ttf
	CC='$(CC)' PYTHONPATH="$(CURDIR)/$(STAGED_PYTHON)" $(VENV)/bin/python -m pytest -q $(PYTEST_FLAGS)

gallery: stage-python $(PYTHON_TOOLS)
	PYTHONPATH=$(STAGED_PYTHON) $(VENV)/bin/python examples-python/gallery.py docs/gallery.png

$(BIN)/python_twin.so: benches/python_twin.c include/touchup.h | $(LIB)/libtouchup.so $(BIN)
	$(COMPILE_C) -shared -fPIC $(LINK_SHARED)

$(PYTHON_PEERS)/installed: bindings/python/python.mk
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --disable-pip-version-check matplotlib numpy pycairo skia-python
	touch $@

# numpy's idle threads spin, which would count as CPU time.
bench-python: stage-python $(BIN)/python_twin.so $(PYTHON_PEERS)/installed
	export PYTHONPATH=$(STAGED_PYTHON) OPENBLAS_NUM_THREADS=1; \
	$(PYTHON_PEERS)/bin/python benches/python_bench.py $(BIN)/python_twin.so; first=$$?; \
	$(PYTHON_PEERS)/bin/python benches/matplotlib_bench.py && exit $$first

bench-scaling: stage-python $(PYTHON_TOOLS) $(FONTS)/DejaVuSans.ttf
	PYTHONPATH=$(STAGED_PYTHON) $(VENV)/bin/python benches/scaling.py
	PYTHONPATH=$(STAGED_PYTHON) $(VENV)/bin/python benches/growth.py

SVG_SUITE ?= ../shared/svg-suite
SVG_BACKENDS ?= cpu gpu

.PHONY: svg-suite $(SVG_BACKENDS:%=svg-suite-%)

ifeq ($(wildcard $(SVG_SUITE)/judge.py),)
svg-suite:
	@echo "skipped: there is no suite in $(SVG_SUITE); set SVG_SUITE"
else
svg-suite: $(SVG_BACKENDS:%=svg-suite-%)
endif

$(SVG_BACKENDS:%=svg-suite-%): svg-suite-%: stage-python $(PYTHON_TOOLS)
	rm -rf target/svg-suite/$*
	PYTHONPATH=$(STAGED_PYTHON) $(VENV)/bin/python scripts/svg_suite.py "$(SVG_SUITE)" target/svg-suite/$* $*
	$(VENV)/bin/python "$(SVG_SUITE)/judge.py" target/svg-suite/$* --list

.PHONY: svg-browser

svg-browser: stage-python $(PYTHON_TOOLS)
	rm -rf target/svg-browser/pictures
	PYTHONPATH=$(STAGED_PYTHON) $(VENV)/bin/python scripts/svg_browser.py "$(or $(SVG_FOLDER),$(error set SVG_FOLDER))" \
		--cache target/svg-browser/cache --pictures target/svg-browser/pictures

.PHONY: export-compare bench-export

export-compare: stage-python $(PYTHON_TOOLS)
	rm -rf target/export-compare
	PYTHONPATH=$(STAGED_PYTHON) $(VENV)/bin/python scripts/export_compare.py --pictures target/export-compare $(EXPORT_FLAGS)

bench-export: stage-python $(PYTHON_PEERS)/installed
	PYTHONPATH=$(STAGED_PYTHON) OPENBLAS_NUM_THREADS=1 $(PYTHON_PEERS)/bin/python benches/export_bench.py
