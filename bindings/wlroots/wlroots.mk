# make wlroots           the renderer for this machine's wlroots 0.18, in target/wlroots/release
# make install-wlroots   installs it, and Touchup. It takes the variables of `make install`.
# make test-wlroots      tests it against the debug library. Without wlroots 0.18, this and the next use Debian 13's.
# make bench-wlroots     times it against pixman. BENCH_WLROOTS_FLAGS="--cases small whole" picks frames.

WLROOTS := bindings/wlroots
WLROOTS_BUILD := target/wlroots/$(PROFILE)
MAKE_WLROOTS = $(MAKE) -f $(WLROOTS)/build.mk TOUCHUP_LIB=$(LIB) OUT=$(WLROOTS_BUILD)

.PHONY: wlroots install-wlroots test-wlroots run-wlroots-tests bench-wlroots test-wlroots-dmabuf \
	run-wlroots-dmabuf-tests lint-wlroots

wlroots: all
	+$(MAKE_WLROOTS) library

install-wlroots: $(if $(shell command -v $(CARGO)),wlroots) install
	scripts/install-wlroots.sh $(WLROOTS_BUILD)

test-wlroots:
	$(MAKE) PROFILE=debug run-wlroots-tests

run-wlroots-tests: all $(PYTHON_TOOLS)
	+scripts/debian13.sh run $(MAKE_WLROOTS) -j2 tests
	$(WLROOTS)/tests/run.sh $(WLROOTS_BUILD) $(VENV)/bin/python $(LIB)

bench-wlroots: $(LIB)/libtouchup.so
	+scripts/debian13.sh run $(MAKE_WLROOTS) desktop
	python3 $(WLROOTS)/tests/bench.py $(WLROOTS_BUILD) $(BENCH_WLROOTS_FLAGS)

test-dmabuf: test-wlroots-dmabuf

test-wlroots-dmabuf:
	$(MAKE) PROFILE=debug run-wlroots-dmabuf-tests

run-wlroots-dmabuf-tests: $(LIB)/libtouchup.so
	+scripts/debian13.sh run $(MAKE_WLROOTS) $(WLROOTS_BUILD)/passes
	tests/dmabuf/vm.sh sh -c '$(WLROOTS_BUILD)/passes cpu dmabuf && $(WLROOTS_BUILD)/passes gpu dmabuf'

lint: lint-wlroots

lint-wlroots:
	$(VENV)/bin/clang-format --dry-run --Werror $(WLROOTS)/*.h $(WLROOTS)/src/*.[ch] $(WLROOTS)/tests/*.c \
		$(WLROOTS)/tests/passes/*.[ch]
	shellcheck $(WLROOTS)/tests/*.sh
