# `make help` lists the targets; docs/development.md explains them.

define HELP
make              build build/farm, optimised
make run          build, then make a dataset in data/production (ARGS="-n 100k" passes options)
make test         run the tests (TESTS="tests/verify -k run" chooses some)
make test-all     the same, with the slow ones too
make sanitize     run the tests under ASan and UBSan
make test-finetune  train a tiny model for a few steps with examples/finetune (installs PyTorch)
make test-kills   kill -9 workers and coordinators 200 times, and compare the data
make pin          record the digest of a seeded run, after raising the generator's version
make examples     rewrite docs/examples.md, after a change to the generator
make test-slurm   test deploy/slurm on a private one-node Slurm (needs root)
make bench        measure farm against real Warp and zstd (ARGS="--count 20000 --rounds 1" is quick)
make lint         clang-format, clang-tidy, ruff, mypy and shellcheck (FILES="..." chooses files)
make format       rewrite the sources in the project's style (FILES too)
make fuzz         run each fuzzer for FUZZ_SECONDS (FUZZERS="name ..." chooses some)
make install      install under PREFIX (default /usr/local) and DESTDIR; make uninstall undoes it
make deb          build a Debian package in build/
make clean        remove what was built, but keep the virtual environments
endef

BUILD ?= build
FARM_VENVS ?= $(BUILD)/venvs
export FARM_VENVS := $(abspath $(FARM_VENVS))

MAKEFLAGS += --no-builtin-rules --no-print-directory
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell nproc)
endif

# A step prints one short line; V=1 shows the commands instead.
Q := $(if $(V),,@)
say = $(if $(V),,@printf '  %-6s %s\n' '$1' '$2')

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all run help clean

include deploy/make/setup.mk deploy/make/compile.mk deploy/make/check.mk deploy/make/install.mk deploy/make/slurm.mk
include deploy/make/dataset.mk

all: $(OUT_$(VARIANT))/farm

run: $(BUILD)/farm
	$(BUILD)/farm $(ARGS)

help:
	@: $(info $(HELP))

clean:
	rm -rf $(filter-out $(BUILD)/venvs,$(wildcard $(BUILD)/*))
