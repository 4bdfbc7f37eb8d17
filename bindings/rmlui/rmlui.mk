# make example-rmlui   checks its pixels, and leaves target/examples/rmlui.png
# make test-rmlui      tests the RmlUi back end against the debug library, and runs the example
# make bench-rmlui     times it against RmlUi's GL3 back end. BENCH_RMLUI_FLAGS="--profile" adds Touchup's phases.
#
# RMLUI_PREFIX is where RmlUi 6.2 is installed. Without it, each of these says that it skipped.
# RMLUI_SOURCE is RmlUi's source folder, for its GL3 back end and its samples.

RMLUI_BUILD := $(BIN)/rmlui$(subst /,-,$(abspath $(RMLUI_PREFIX)))
RMLUI_DOCUMENT := bindings/rmlui/example/hangar.rml
RMLUI_FONT := $(FONTS)/DejaVuSans.ttf

# Usage: $(call build-rmlui,PROJECT,COMPILER_FLAGS). Against an installed Touchup, as a user's project is.
build-rmlui = cmake -S bindings/rmlui/$1 -B $(RMLUI_BUILD)/$1 --log-level=WARNING --no-warn-unused-cli \
	-DCMAKE_PREFIX_PATH='$(CURDIR)/$(RMLUI_BUILD)/prefix;$(abspath $(RMLUI_PREFIX))' \
	-DRMLUI_SOURCE='$(abspath $(RMLUI_SOURCE))' -DCMAKE_CXX_FLAGS='$(WARNINGS) $2 $(RMLUI_CXXFLAGS)' && \
	cmake --build $(RMLUI_BUILD)/$1

.PHONY: stage-rmlui example-rmlui test-rmlui run-rmlui-tests build-rmlui-bench bench-rmlui lint-rmlui

ifeq ($(RMLUI_PREFIX),)

example-rmlui test-rmlui build-rmlui-bench bench-rmlui:
	@echo "Skipped $@: set RMLUI_PREFIX to where RmlUi 6.2 is installed. See docs/rmlui.md."

else

stage-rmlui: $(RMLUI_FONT)
	$(MAKE) install PREFIX='$(CURDIR)/$(RMLUI_BUILD)/prefix' LIBDIR=lib INCLUDEDIR=include DESTDIR=

example-rmlui: stage-rmlui
	$(call build-rmlui,example)
	mkdir -p target/examples
	$(RMLUI_BUILD)/example/example $(RMLUI_DOCUMENT) $(RMLUI_FONT) target/examples/rmlui.png

test-rmlui:
	$(MAKE) PROFILE=debug run-rmlui-tests

run-rmlui-tests: example-rmlui
	$(call build-rmlui,tests)
	bindings/rmlui/tests/run.sh $(RMLUI_BUILD)/tests $(RMLUI_DOCUMENT) $(RMLUI_FONT) '$(abspath $(RMLUI_SOURCE))'

build-rmlui-bench: stage-rmlui
	$(call build-rmlui,bench,-O2 -DNDEBUG)

bench-rmlui: build-rmlui-bench
	$(RMLUI_BUILD)/bench/bench $(RMLUI_FONT) $(BENCH_RMLUI_FLAGS)

endif

lint: lint-rmlui

lint-rmlui:
	$(VENV)/bin/clang-format --dry-run --Werror $(wildcard $(foreach kind,h hpp cpp,bindings/rmlui/*.$(kind) \
		bindings/rmlui/*/*.$(kind)))
	shellcheck bindings/rmlui/tests/run.sh
