# make example-compositor          runs a wlroots compositor, checks it, and writes target/examples/compositor.png
# make example-compositor-dmabuf   checks its linux-dmabuf buffers, in a virtual machine

COMPOSITOR := examples-c/compositor
COMPOSITOR_GLUE := $(BIN)/compositor-protocols
COMPOSITOR_PROTOCOLS := stable/xdg-shell/xdg-shell stable/viewporter/viewporter stable/linux-dmabuf/linux-dmabuf-v1 \
	staging/fractional-scale/fractional-scale-v1

# Wayland's listeners have parameters that few of them use.
COMPOSITOR_FLAGS := -std=gnu11 -Wno-unused-parameter -isystem $(COMPOSITOR_GLUE)

# The checks use Debian 13's Python, since the machine's may lie under the /usr that this hides. Its packages are not
# configured, so nothing has linked NumPy's libraries into place.
COMPOSITOR_PYTHON := target/debian13/has-pytest
COMPOSITOR_LIBRARIES = /usr/lib/$(shell $(CC) -print-multiarch)
COMPOSITOR_CHECK = env LD_LIBRARY_PATH=$(COMPOSITOR_LIBRARIES)/blas:$(COMPOSITOR_LIBRARIES)/lapack \
	COMPOSITOR_PROGRAMS=$(BIN) COMPOSITOR_FONT=$(FONTS)/DejaVuSans.ttf \
	/usr/bin/python3 -m pytest -q $(COMPOSITOR)/check
COMPOSITOR_NEEDS := $(BIN)/compositor $(BIN)/compositor-client $(LIB)/libtouchup.so $(FONTS)/DejaVuSans.ttf \
	$(COMPOSITOR_PYTHON)

.PHONY: example-compositor example-compositor-dmabuf lint-compositor

lint: lint-compositor

lint-compositor:
	$(VENV)/bin/clang-format --dry-run --Werror $(COMPOSITOR)/*.[ch] $(COMPOSITOR)/check/*.c

$(COMPOSITOR_PYTHON):
	scripts/debian13.sh install python3-pytest python3-numpy python3-pil
	mkdir -p $(@D)
	touch $@

$(COMPOSITOR_GLUE)/xdg-shell-protocol.h: $(COMPOSITOR)/compositor.mk
	mkdir -p $(@D)
	scripts/debian13.sh run sh -ec 'cd $(@D); all=$$(pkg-config --variable=pkgdatadir wayland-protocols); \
		for protocol in $(COMPOSITOR_PROTOCOLS); do \
			wayland-scanner client-header $$all/$$protocol.xml $${protocol##*/}-client.h; \
			wayland-scanner private-code $$all/$$protocol.xml $${protocol##*/}.c; \
		done; \
		wayland-scanner server-header $$all/stable/xdg-shell/xdg-shell.xml $(@F)'

$(BIN)/compositor: $(wildcard $(COMPOSITOR)/*.[ch]) $(COMPOSITOR_GLUE)/xdg-shell-protocol.h include/touchup.h \
		| $(LIB)/libtouchup.so
	scripts/debian13.sh run $(COMPILE_C) $(COMPOSITOR_FLAGS) -DWLR_USE_UNSTABLE $(LINK_SHARED) \
		$$(scripts/debian13.sh run pkg-config --cflags --libs wlroots-0.18 wayland-server pixman-1 libdrm)

$(BIN)/compositor-client: $(COMPOSITOR)/check/client.c $(COMPOSITOR_GLUE)/xdg-shell-protocol.h
	scripts/debian13.sh run $(COMPILE_C) $(COMPOSITOR_FLAGS) $(COMPOSITOR_GLUE)/*.c \
		$$(scripts/debian13.sh run pkg-config --cflags --libs wayland-client libdrm)

example-compositor: $(COMPOSITOR_NEEDS)
	COMPOSITOR_PICTURE=target/examples/compositor.png scripts/debian13.sh run $(COMPOSITOR_CHECK) -k 'not dmabuf'

example-compositor-dmabuf: $(COMPOSITOR_NEEDS)
	tests/dmabuf/vm.sh $(COMPOSITOR_CHECK) -k dmabuf -o cache_dir=/tmp/pytest
