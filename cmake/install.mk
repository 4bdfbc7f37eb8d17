# make install [PREFIX=/usr/local] [LIBDIR=lib] [INCLUDEDIR=include] [DESTDIR=]
# make test-install    builds programs outside the checkout, in each way that docs/install.md describes

PREFIX ?= /usr/local
LIBDIR ?= lib
INCLUDEDIR ?= include
NOTICE := target/THIRD-PARTY-NOTICES.txt

.PHONY: install test-install run-install-tests lint-install

all: $(NOTICE)

$(NOTICE): Cargo.lock Cargo.toml scripts/third-party-notice.py
	python3 scripts/third-party-notice.py $@

# Under sudo, cargo is seldom on the PATH. Then this installs what `make` has built.
install install-wlroots: export PREFIX := $(PREFIX)
install install-wlroots: export LIBDIR := $(LIBDIR)
install install-wlroots: export INCLUDEDIR := $(INCLUDEDIR)
install install-wlroots: export DESTDIR := $(DESTDIR)
install: $(if $(shell command -v $(CARGO)),all)
	scripts/install.sh $(LIB) $(NOTICE)

lint: lint-install

lint-install:
	shellcheck tests/install/*.sh

test-install:
	$(MAKE) PROFILE=debug run-install-tests

run-install-tests: all fetch-imgui
	CC='$(CC)' CXX='$(CXX)' IMGUI_CMAKE_FLAG='$(IMGUI_CMAKE_FLAG)' tests/install/run.sh
