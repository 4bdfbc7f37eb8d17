# make test-dmabuf  real dma-bufs and fences, in an emulated machine: see tests/dmabuf/README.md

DMABUF := target/dmabuf/$(PROFILE)
DMABUF_SOURCES := $(filter-out %/pending_layer.c,$(wildcard tests/dmabuf/*.[ch]))

.PHONY: test-dmabuf run-dmabuf-tests lint-dmabuf

$(DMABUF)/test-dmabuf: $(DMABUF_SOURCES) tests/c/harness.c tests/c/harness.h include/touchup.h \
		| $(LIB)/libtouchup.so $(DMABUF)
	$(COMPILE_C) -D_GNU_SOURCE -Itests/c $(LINK_SHARED)

$(DMABUF)/libpending_layer.so: tests/dmabuf/pending_layer.c tests/dmabuf/vgem.c tests/dmabuf/vgem.h | $(DMABUF)
	$(COMPILE_C) -D_GNU_SOURCE -shared -fPIC -fvisibility=hidden -pthread

$(DMABUF)/pending_layer.json: tests/dmabuf/pending_layer.json | $(DMABUF)
	cp $< $@

$(DMABUF):
	mkdir -p $@

test-dmabuf:
	$(MAKE) PROFILE=debug run-dmabuf-tests

run-dmabuf-tests: $(LIB)/libtouchup.so $(addprefix $(DMABUF)/,test-dmabuf libpending_layer.so pending_layer.json)
	tests/dmabuf/vm.sh tests/dmabuf/run.sh $(DMABUF) $(SUITES)

lint: lint-dmabuf

lint-dmabuf:
	$(VENV)/bin/clang-format --dry-run --Werror tests/dmabuf/*.[ch]
	shellcheck tests/dmabuf/*.sh tests/dmabuf/init
