# make bench [FONT=Roboto-Regular.ttf] [BENCH_FLAGS="--paced --cases caret,card"]

BENCH_FONTS := ../shared/data/fonts/Roboto-Regular.ttf \
               /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF/Roboto-Regular.ttf
FONT ?= $(firstword $(wildcard $(BENCH_FONTS)))

.PHONY: bench

bench:
	$(if $(FONT),,$(error Pass FONT=path/to/Roboto-Regular.ttf, or apt-get install fonts-roboto-unhinted))
	$(CARGO) run --release --locked --package touchup-bench -- "$(FONT)" $(BENCH_FLAGS)
