# make example-compositor   runs a wlroots compositor, checks it, and writes target/examples/compositor.png

COMPOSITOR := examples-c/compositor
COMPOSITOR_PACKAGES := wlroots wayland-server pixman-1 libdrm

.PHONY: example-compositor lint-compositor

lint: lint-compositor

lint-compositor:
	$(VENV)/bin/clang-format --dry-run --Werror $(COMPOSITOR)/*.[ch]

$(BIN)/xdg-shell-protocol.h: | $(BIN)
	wayland-scanner server-header "$$(pkg-config --variable=pkgdatadir wayland-protocols)/stable/xdg-shell/xdg-shell.xml" $@

# Wayland's listeners have parameters that few of them use.
$(BIN)/compositor: $(COMPOSITOR)/compositor.c $(COMPOSITOR)/desktop.h $(BIN)/xdg-shell-protocol.h include/touchup.h \
		| $(LIB)/libtouchup.so
	$(COMPILE_C) -std=gnu11 -Wno-unused-parameter -DWLR_USE_UNSTABLE -isystem $(BIN) $(LINK_SHARED) \
		$$(pkg-config --cflags --libs $(COMPOSITOR_PACKAGES))

example-compositor: $(BIN)/compositor $(LIB)/libtouchup.so $(FONTS)/DejaVuSans.ttf $(PYTHON_TOOLS)
	$(VENV)/bin/python $(COMPOSITOR)/check.py $< $(FONTS)/DejaVuSans.ttf target/examples/compositor.png
