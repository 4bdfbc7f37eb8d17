# make example-vulkan   a HUD over a Vulkan engine's frames, in a window and headless
# make example-hud      a game's HUD over that engine, on frames of three formats
# make example-gl       a target as a texture of OpenGL ES
# make example-window   a resizable window, on X11 and on Wayland
# Each checks its pixels, and leaves a screenshot in target/examples.
# make check-windows    type-checks the library for Windows

ENGINE := $(BIN)/engines
ENGINE_EXAMPLES := example-vulkan example-hud example-gl example-window
CHECK_EXAMPLE = $(VENV)/bin/python tests/engines/check_examples.py $(@:example-%=%) $(BIN) $(FONTS)/DejaVuSans.ttf

.PHONY: $(ENGINE_EXAMPLES) build-engine test-engines lint-engines check-windows

$(ENGINE_EXAMPLES): $(LIB)/libtouchup.so $(PYTHON_TOOLS) $(FONTS)/DejaVuSans.ttf

$(BIN)/gl: LINK_SHARED += $(shell pkg-config --cflags --libs egl glesv2)

WINDOW_SOURCES := examples-c/window/main.c examples-c/window/platform.h include/touchup.h
WINDOW_PROTOCOL = $(shell pkg-config --variable=pkgdatadir wayland-protocols)/stable/xdg-shell/xdg-shell.xml

$(BIN)/window-x11: examples-c/window/x11.c $(WINDOW_SOURCES) | $(LIB)/libtouchup.so $(BIN)
	$(COMPILE_C) $(LINK_SHARED) $(shell pkg-config --cflags --libs x11)

$(BIN)/window-wayland: examples-c/window/wayland.c $(WINDOW_SOURCES) | $(LIB)/libtouchup.so $(BIN)
	wayland-scanner client-header $(WINDOW_PROTOCOL) $(BIN)/xdg-shell.h
	wayland-scanner private-code $(WINDOW_PROTOCOL) $(BIN)/xdg-shell.c
	$(COMPILE_C) -I$(BIN) $(BIN)/xdg-shell.c $(LINK_SHARED) $(shell pkg-config --cflags --libs wayland-client)

example-gl: $(BIN)/gl
	$(CHECK_EXAMPLE)

example-window: $(BIN)/window-x11 $(BIN)/window-wayland
	$(CHECK_EXAMPLE)

# Against an installed Touchup, as a user's project is. Vulkan's structs are meant to be left partly zero.
# The HUD's project includes the engine's, so both examples share one build.
build-engine: $(LIB)/libtouchup.so
	$(MAKE) install PREFIX='$(CURDIR)/$(ENGINE)/prefix' LIBDIR=lib INCLUDEDIR=include DESTDIR=
	cmake -S examples-c/hud -B $(ENGINE) -DCMAKE_PREFIX_PATH='$(CURDIR)/$(ENGINE)/prefix' \
		-DCMAKE_CXX_FLAGS='$(WARNINGS) -Wno-missing-field-initializers'
	cmake --build $(ENGINE) --target window_sdl window_none

example-vulkan: build-engine
	cmake --build $(ENGINE) --target engine engine-headless
	$(CHECK_EXAMPLE)

example-hud: build-engine
	cmake --build $(ENGINE) --target hud hud-headless
	$(VENV)/bin/python tests/engines/check_hud.py $(ENGINE) $(FONTS)/DejaVuSans-Bold.ttf

test-engines:
	$(MAKE) PROFILE=debug $(ENGINE_EXAMPLES)

lint: lint-engines

lint-engines:
	$(VENV)/bin/clang-format --dry-run --Werror examples-c/vulkan/*.[ch]pp examples-c/hud/*.[ch]pp \
		examples-c/window/*.[ch]

check-windows:
	scripts/check-target.sh x86_64-pc-windows-msvc
