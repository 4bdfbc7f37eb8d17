# make test-cpp    tests the C++ wrapper against the debug library

CXXFLAGS ?= -g1
CPP_HEADERS := include/touchup.h include/touchup.hpp $(wildcard include/touchup/*.hpp)
CPP_TESTS := $(wildcard bindings/cpp/*.cpp)
CPP_WARNINGS := $(WARNINGS) -Wconversion -Wsign-conversion

# The tests are built in both dialects, and one has the sanitizers.
DIALECT_17 := -std=c++17 -fno-exceptions -fno-rtti $(SANITIZE)
DIALECT_20 := -std=c++20

.PHONY: test-cpp run-cpp-tests lint-cpp

lint: lint-cpp

lint-cpp:
	$(VENV)/bin/clang-format --dry-run --Werror $(filter %.hpp,$(CPP_HEADERS)) bindings/cpp/*.[ch]pp examples-c/*.cpp
	shellcheck bindings/cpp/*.sh

test-cpp:
	$(MAKE) PROFILE=debug run-cpp-tests

# As one translation unit, since the standard headers take most of the time.
$(BIN)/test-cpp%: $(CPP_TESTS) tests/c/sanitizers.h bindings/cpp/harness.hpp $(CPP_HEADERS) | $(LIB)/libtouchup.so $(BIN)
	printf '#include "%s"\n' $(CPP_TESTS) | \
		$(CXX) $(DIALECT_$*) $(CPP_WARNINGS) $(CXXFLAGS) -Iinclude -iquote . -x c++ - -o $@ $(LDFLAGS) $(LINK_SHARED)

run-cpp-tests: $(LIB)/libtouchup.so $(BIN)/test-cpp17 $(BIN)/test-cpp20 $(FONTS)/DejaVuSans.ttf
	CXX='$(CXX)' WARNINGS='$(CPP_WARNINGS)' bindings/cpp/run.sh $(LIB) $(BIN) $(FONTS)
