# make example-imgui   checks its pixels, and leaves target/examples/imgui.png
# make test-imgui      tests the Dear ImGui back end against the debug library, and runs the example
# make bench-imgui     times it against ImGui's OpenGL back end. BENCH_IMGUI_FLAGS="--profile" adds Touchup's phases.
# They use conda-forge's Dear ImGui, or the copy that IMGUI_SOURCE or IMGUI_PREFIX names: see docs/imgui.md.

export IMGUI_PREFIX
ifdef IMGUI_SOURCE
override IMGUI_SOURCE := $(abspath $(IMGUI_SOURCE))
export IMGUI_SOURCE
IMGUI_CMAKE_FLAG := -DCMAKE_PROJECT_INCLUDE=$(CURDIR)/bindings/imgui/from-source.cmake
else
IMGUI_CMAKE_FLAG := -Dimgui_ROOT=$(abspath $(or $(IMGUI_PREFIX),target/peers/imgui))
endif

# CMake remembers the copy that it found, so each copy has its own folder.
IMGUI_BUILD := $(BIN)/imgui$(subst /,-,$(IMGUI_SOURCE)$(IMGUI_PREFIX))

# Usage: $(call build-imgui,PROJECT,COMPILER_FLAGS). Against an installed Touchup, as a user's project is.
build-imgui = cmake -S bindings/imgui/$1 -B $(IMGUI_BUILD)/$1 --log-level=WARNING '$(IMGUI_CMAKE_FLAG)' \
	-DCMAKE_PREFIX_PATH='$(CURDIR)/$(IMGUI_BUILD)/prefix' -DCMAKE_CXX_FLAGS='$(WARNINGS) $2 $(IMGUI_CXXFLAGS)' && \
	cmake --build $(IMGUI_BUILD)/$1

.PHONY: fetch-imgui stage-imgui example-imgui test-imgui run-imgui-tests build-imgui-bench bench-imgui lint-imgui

fetch-imgui:
	bindings/imgui/fetch.sh

stage-imgui: fetch-imgui
	$(MAKE) install PREFIX='$(CURDIR)/$(IMGUI_BUILD)/prefix' LIBDIR=lib INCLUDEDIR=include DESTDIR=

example-imgui: stage-imgui
	$(call build-imgui,example)
	mkdir -p target/examples
	$(IMGUI_BUILD)/example/example target/examples/imgui.png

test-imgui:
	$(MAKE) PROFILE=debug run-imgui-tests

run-imgui-tests: example-imgui
	$(call build-imgui,tests)
	bindings/imgui/tests/run.sh $(IMGUI_BUILD)/tests

build-imgui-bench: stage-imgui
	$(call build-imgui,bench,-O2)

bench-imgui: build-imgui-bench
	$(IMGUI_BUILD)/bench/bench $(BENCH_IMGUI_FLAGS)

lint: lint-imgui

lint-imgui:
	$(VENV)/bin/clang-format --dry-run --Werror bindings/imgui/*.h bindings/imgui/*.cpp bindings/imgui/*/*.[ch]pp \
		bindings/peers/*.hpp tests/install/components/*.cpp
	shellcheck bindings/imgui/*.sh bindings/imgui/tests/*.sh
