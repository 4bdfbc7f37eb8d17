# make          both libraries, in target/lib/release
# make install  see cmake/install.mk
# make wheel    the Python wheel, in dist/
# make demo     animates a 4K dashboard from C, and writes target/demo.png
# make test     installs what it lacks, then runs every linter and test
# make header   refreshes include/touchup.h, the Python declarations and bindings/ffi after a change to src/ffi
# make abi      adds what is new in the header and the library to tests/abi/baseline.txt
# make fuzz     see fuzz/fuzz.mk
# make bench    see benches/bench.mk

CARGO ?= cargo
OBJCOPY ?= objcopy
CFLAGS ?= -O2 -g
# Cargo's profile, by the name of its folder: release or debug.
PROFILE ?= release

export CARGO
export CARGO_TARGET_DIR := $(CURDIR)/target

SONAME := libtouchup.so.$(shell sed -n 's/^\#define TOUCHUP_VERSION_MAJOR //p' include/touchup.h)
LIB := target/lib/$(PROFILE)
BIN := target/c/$(PROFILE)
FONTS := target/fonts
VENV := .venv

# The debug library is built with the tests, so that both share one build of the dependencies.
CARGO_FLAGS_release := --release --lib
CARGO_FLAGS_debug := --lib --tests

WARNINGS := -Wall -Wextra -Werror -pedantic -Wshadow
COMPILE_C = $(CC) -std=c99 $(WARNINGS) $(CFLAGS) -Iinclude $(filter %.c,$^) -o $@ $(LDFLAGS)
LINK_SHARED = -L$(LIB) -ltouchup -Wl,-rpath,'$$ORIGIN/../../lib/$(PROFILE)' -lm -pthread
LINK_STATIC = $(LIB)/libtouchup.a -lm -ldl -pthread

.PHONY: all demo header abi test test-lane-python test-lane-native setup lint test-rust test-c run-c-tests clean FORCE
.DELETE_ON_ERROR:

all: $(LIB)/libtouchup.so $(LIB)/libtouchup.a

# Cargo knows when to rebuild. What follows is remade only if it did.
target/$(PROFILE)/libtouchup.so: FORCE
	$(CARGO) build $(CARGO_FLAGS_$(PROFILE))

$(LIB)/libtouchup.so: target/$(PROFILE)/libtouchup.so | $(LIB)
	install $< $(LIB)/$(SONAME)
	ln -sf $(SONAME) $@

$(LIB)/libtouchup.a: target/$(PROFILE)/libtouchup.so | $(LIB)
	LD='$(LD)' OBJCOPY='$(OBJCOPY)' AR='$(AR)' scripts/make-archive.sh target/$(PROFILE)/libtouchup.a $@

$(LIB) $(BIN):
	mkdir -p $@

header:
	scripts/copy-header.sh
	python3 bindings/python/generate.py
	python3 bindings/ffi/declare.py

abi:
	$(MAKE) PROFILE=debug target/debug/libtouchup.so
	tests/abi/compare.py --refresh target/debug/libtouchup.so

$(FONTS)/DejaVuSans.ttf:
	scripts/copy-fonts.sh $(FONTS)

$(BIN)/%: examples-c/%.c include/touchup.h | $(LIB)/libtouchup.so $(BIN)
	$(COMPILE_C) $(LINK_SHARED)

demo: $(BIN)/dashboard $(LIB)/libtouchup.so $(FONTS)/DejaVuSans.ttf
	$(BIN)/dashboard $(FONTS) target/demo.png

# Each cargo command already uses every core. The tests after those mostly use one, so they run in two lanes, once all that
# both lanes need has been made.
test:
	$(MAKE) setup
	$(MAKE) lint
	$(MAKE) test-rust
	$(MAKE) PROFILE=debug all $(FONTS)/DejaVuSans.ttf
	$(MAKE) -j2 --output-sync=recurse test-lane-python test-lane-native
	$(MAKE) check-windows

test-lane-python:
	$(MAKE) test-python
	$(MAKE) test-drivers
	$(MAKE) PROFILE=debug example-compositor
	$(MAKE) test-wlroots

test-lane-native:
	$(MAKE) test-c
	$(MAKE) test-cpp
	$(MAKE) test-engines
	$(MAKE) test-imgui
	$(MAKE) test-rmlui
	$(MAKE) test-install

setup:
	scripts/setup.sh $(VENV)

# The three packages share one check of the dependencies. `--no-default-features` drops only libFuzzer's C++: the benchmark
# and the fuzz targets turn Touchup's default features back on.
WORKSPACE := --locked --workspace --no-default-features

lint:
	$(CARGO) fmt --all --check
	$(CARGO) clippy $(WORKSPACE) --all-targets -- -D warnings
	RUSTDOCFLAGS='-D warnings' $(CARGO) doc $(WORKSPACE) --lib --no-deps
	$(CARGO) clippy --all-targets --no-default-features -- -D warnings
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/clang-format --dry-run --Werror examples-c/*.c tests/c/*.[ch] tests/c/*.inc
	shellcheck scripts/*.sh tests/c/*.sh .ci/run

# At Vulkan's minimum limits, except for the few tests that need more.
test-rust:
	$(AT_MINIMUM) $(CARGO) test -- $(ABOVE_MINIMUM:%=--skip %)
	$(CARGO) test -- $(ABOVE_MINIMUM)

test-c:
	$(MAKE) PROFILE=debug run-c-tests

C_TESTS := misuse drawing effects lending text rendering host older zeroed files threads cycles

# `SANITIZE=` turns them off. Without -no-pie, GCC 12's ASan fails at random on kernels that randomise more address bits.
SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -no-pie

$(C_TESTS:%=$(BIN)/test-%): $(BIN)/test-%: tests/c/%.c tests/c/harness.c tests/c/harness.h tests/c/sanitizers.h \
		include/touchup.h | $(LIB)/libtouchup.so $(BIN)
	$(COMPILE_C) -I$(BIN) $(SANITIZE) $(LINK_SHARED)

$(BIN)/test-unload: tests/c/unload.c include/touchup.h | $(BIN)
	$(COMPILE_C) -ldl -pthread

$(BIN)/test-misuse: $(wildcard tests/c/*.inc)

$(BIN)/test-misuse $(BIN)/test-older: $(BIN)/initialisers.h

$(BIN)/initialisers.h: tests/c/initialisers.awk include/touchup.h | $(BIN)
	awk -f $^ >$@

$(BIN)/test-drawing-static: tests/c/drawing.c tests/c/harness.c tests/c/harness.h $(LIB)/libtouchup.a | $(BIN)
	$(COMPILE_C) $(LINK_STATIC)

run-c-tests: all $(C_TESTS:%=$(BIN)/test-%) $(BIN)/test-drawing-static $(BIN)/hello $(BIN)/dashboard \
		$(BIN)/slow_frame $(BIN)/test-unload $(FONTS)/DejaVuSans.ttf
	CC='$(CC)' CXX='$(CXX)' WARNINGS='$(WARNINGS)' tests/c/run.sh $(LIB) $(BIN) $(FONTS) $(C_TESTS)

clean:
	$(CARGO) clean

include benches/bench.mk
include bindings/cpp/cpp.mk
include bindings/imgui/imgui.mk
include bindings/python/python.mk
include bindings/rmlui/rmlui.mk
include bindings/wlroots/wlroots.mk
include cmake/install.mk
include examples-c/engines.mk
include examples-c/compositor/compositor.mk
include fuzz/fuzz.mk
include tests/dmabuf/dmabuf.mk
include tests/driver/driver.mk
