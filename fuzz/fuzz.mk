# make fuzz [FUZZ_SECONDS=900] [FUZZ_FLAGS=...]       runs each fuzz target; `make -j4 fuzz` runs them at once
# make fuzz-calls, fuzz-scene, fuzz-svg, fuzz-vello   runs one

FUZZ_SECONDS ?= 900
FUZZ_TARGETS := calls scene svg vello
FUZZ := target/fuzz
FUZZ_INPUTS_calls := -max_len=1024
FUZZ_INPUTS_scene := -max_len=8192
FUZZ_INPUTS_svg := -max_len=2048 -dict=fuzz/svg.dict fuzz/seeds/svg
FUZZ_INPUTS_vello := -max_len=1024

.PHONY: fuzz build-fuzz lint-fuzz $(FUZZ_TARGETS:%=fuzz-%)

fuzz: $(FUZZ_TARGETS:%=fuzz-%)

# `cargo fuzz` would instrument every dependency.
build-fuzz:
	RUSTC_WORKSPACE_WRAPPER=$(CURDIR)/fuzz/instrument.sh $(CARGO) build --profile fuzz --package touchup-fuzz

$(FUZZ_TARGETS:%=fuzz-%): fuzz-%: build-fuzz $(FONTS)/DejaVuSans.ttf
	mkdir -p fuzz/corpus/$* fuzz/artifacts/$*
	TOUCHUP_FUZZ_SEEDS=fuzz/corpus/$* $(FUZZ)/$* fuzz/corpus/$* $(FUZZ_INPUTS_$*) \
		-artifact_prefix=fuzz/artifacts/$*/ -max_total_time=$(FUZZ_SECONDS) -timeout=60 -report_slow_units=2 \
		-print_final_stats=1 $(FUZZ_FLAGS)

lint: lint-fuzz

lint-fuzz:
	shellcheck fuzz/*.sh
