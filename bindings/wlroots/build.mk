# Builds the library and its tests against this machine's wlroots 0.18. wlroots.mk runs it, from the checkout's root.

# The folders of libtouchup.so and touchup.h, and the one to build in.
TOUCHUP_LIB ?= target/lib/release
TOUCHUP_INCLUDE ?= include
OUT ?= target/wlroots/release
CFLAGS ?= -O2 -g
# As in the main Makefile.
SANITIZE ?= -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer -no-pie

HERE := bindings/wlroots
PACKAGES := wlroots-0.18 wayland-server pixman-1 libdrm
ifneq ($(shell pkg-config --exists $(PACKAGES) && echo found),found)
$(error pkg-config does not find wlroots-0.18. On Debian 13, install libwlroots-0.18-dev)
endif

MAJOR := $(shell sed -n 's/^\#define TOUCHUP_VERSION_MAJOR //p' $(TOUCHUP_INCLUDE)/touchup.h)
SONAME := libtouchup-wlroots.so.$(MAJOR)
SOURCES := $(wildcard $(HERE)/src/*.c)
HEADERS := $(HERE)/src/internal.h $(HERE)/touchup-wlroots.h $(TOUCHUP_INCLUDE)/touchup.h
PROTOCOLS = $(shell pkg-config --variable=pkgdatadir wayland-protocols)

COMPILE = $(CC) -std=gnu11 -Wall -Wextra -Werror -Wshadow -D_GNU_SOURCE -DWLR_USE_UNSTABLE $(CPPFLAGS) $(CFLAGS) \
	-I$(HERE) -I$(TOUCHUP_INCLUDE) -isystem $(OUT) $(shell pkg-config --cflags $(PACKAGES)) $(filter %.c,$^) -o $@ $(LDFLAGS)
# libtouchup is looked for beside the library, since a compositor's own run path would not serve.
LINK := -L$(TOUCHUP_LIB) -ltouchup -Wl,-rpath,'$$ORIGIN' $(shell pkg-config --libs $(PACKAGES)) -lm -pthread

.PHONY: library desktop tests
.DELETE_ON_ERROR:

library: $(OUT)/libtouchup-wlroots.so
desktop: $(OUT)/compositor $(OUT)/client
tests: desktop $(OUT)/unseeded.so $(OUT)/passes $(OUT)/passes-sanitized

$(OUT):
	mkdir -p $@
	ln -sr $(TOUCHUP_LIB)/libtouchup.so.$(MAJOR) $@

$(OUT)/libtouchup-wlroots.so: $(SOURCES) $(HEADERS) $(HERE)/src/exports.map | $(OUT)
	$(COMPILE) -shared -fPIC -Wl,-soname,$(SONAME),--version-script,$(HERE)/src/exports.map,-z,defs $(LINK)
	ln -sf libtouchup-wlroots.so $(OUT)/$(SONAME)

$(OUT)/xdg-shell-protocol.h: | $(OUT)
	wayland-scanner server-header $(PROTOCOLS)/stable/xdg-shell/xdg-shell.xml $@

$(OUT)/xdg-shell.c: | $(OUT)
	wayland-scanner client-header $(PROTOCOLS)/stable/xdg-shell/xdg-shell.xml $(OUT)/xdg-shell.h
	wayland-scanner private-code $(PROTOCOLS)/stable/xdg-shell/xdg-shell.xml $@

# Wayland's listeners have parameters that few of them use.
$(OUT)/compositor: $(HERE)/tests/compositor.c $(OUT)/xdg-shell-protocol.h $(OUT)/libtouchup-wlroots.so
	$(COMPILE) -Wno-unused-parameter -L$(OUT) -ltouchup-wlroots $(LINK)

$(OUT)/client: $(HERE)/tests/client.c $(OUT)/xdg-shell.c
	$(COMPILE) -Wno-unused-parameter -lwayland-client

$(OUT)/unseeded.so: $(HERE)/tests/unseeded.c | $(OUT)
	$(COMPILE) -shared -fPIC

$(OUT)/passes: $(wildcard $(HERE)/tests/passes/*) $(OUT)/libtouchup-wlroots.so
	$(COMPILE) -Wno-unused-parameter -O1 -L$(OUT) -ltouchup-wlroots $(LINK) -lwayland-client -llcms2

# Only the CPU's tests use this, since sanitizers would slow down lavapipe's compiler.
$(OUT)/passes-sanitized: $(wildcard $(HERE)/tests/passes/*) $(SOURCES) $(HEADERS) | $(OUT)
	$(COMPILE) -Wno-unused-parameter -O1 $(SANITIZE) $(LINK) -lwayland-client -llcms2
