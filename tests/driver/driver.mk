# make test-drivers           windows, recovery and large images under the test driver: see tests/driver/README.md
# make test-engine-minimum    the engine's tests at Vulkan's minimum limits. `make test-rust` runs them so too.
# make test-engine-truncating the engine's tests on a driver that rounds towards zero

DRIVER := target/driver
DRIVER_FILES := $(DRIVER)/libtest_driver.so $(DRIVER)/layer.json
WITH_DRIVER := VK_ADD_LAYER_PATH='$(CURDIR)/$(DRIVER)' VK_INSTANCE_LAYERS=VK_LAYER_TOUCHUP_test_driver

# The tests that need more than the minimum limits: for stock vello, for a target of over 4,096 px, or for wgpu's
# default limits.
ABOVE_MINIMUM := oracle:: vello_scenes:: limits::target_size a_very_large_target_is_filled a_device_needs_what_is_required
AT_MINIMUM := $(WITH_DRIVER) TOUCHUP_DRIVER=minimum

.PHONY: test-drivers run-driver-tests test-engine-minimum test-engine-truncating lint-driver

$(DRIVER)/libtest_driver.so: $(wildcard tests/driver/*.[ch]) | $(DRIVER)
	$(CC) -std=c11 $(WARNINGS) $(CFLAGS) -shared -fPIC -fvisibility=hidden $(filter %.c,$^) -o $@ -lm -pthread

$(DRIVER)/layer.json: tests/driver/layer.json | $(DRIVER)
	cp $< $@

$(DRIVER):
	mkdir -p $@

test-drivers:
	$(MAKE) PROFILE=debug run-driver-tests

run-driver-tests: stage-python $(PYTHON_TOOLS) $(DRIVER_FILES)
	$(WITH_DRIVER) PYTHONPATH="$(CURDIR)/$(STAGED_PYTHON):$(CURDIR)/bindings/python/tests" \
		$(VENV)/bin/python -m pytest -q tests/driver $(PYTEST_FLAGS)

test-rust: $(DRIVER_FILES)

test-engine-minimum: $(DRIVER_FILES)
	$(AT_MINIMUM) $(CARGO) test --test engine -- $(ABOVE_MINIMUM:%=--skip %)

test-engine-truncating: $(DRIVER_FILES)
	$(WITH_DRIVER) TOUCHUP_DRIVER=truncating $(CARGO) test --test engine

lint: lint-driver

lint-driver:
	$(VENV)/bin/clang-format --dry-run --Werror tests/driver/*.[ch]
