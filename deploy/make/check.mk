# Tests, benchmarks, fuzzers and linters.

.PHONY: test test-all sanitize bench fuzz lint format

TEST_NEEDS := $(VENVS) $(call packages,test)
TEST_JOBS ?= auto
PYTEST = $(TOOLS)/python -m pytest --numprocesses=$(TEST_JOBS) --dist=loadfile --no-loadscope-reorder \
	$(TESTS)

test: CHOSEN := -m 'not thorough'
test test-all: $(OUT_release)/farm $(OUT_debug)/farm $(call unit_tests,debug) $(TEST_NEEDS)
	$(Q)$(PYTEST) --farm=$(OUT_release)/farm --debug-build=$(OUT_debug) $(CHOSEN)

sanitize: $(OUT_sanitize)/farm $(call unit_tests,sanitize) $(TEST_NEEDS)
	$(Q)$(PYTEST) --farm=$(OUT_sanitize)/farm --debug-build=$(OUT_sanitize) \
		-m 'not release_only and not thorough'

# Its environment has PyTorch, which takes gigabytes.
.PHONY: test-finetune
test-finetune: $(OUT_release)/farm venv-tools venv-training $(call packages,test)
	$(Q)$(TOOLS)/python -m pytest tests/finetune/with_torch.py --farm=$<

.PHONY: examples
examples: $(OUT_$(VARIANT))/farm
	$(Q)python3 tests/synth/write_examples.py $< > $(BUILD)/examples.md && mv $(BUILD)/examples.md docs/

bench: $(OUT_release)/farm $(WARP_VERSIONS:%=venv-warp-%) $(call packages,test)
	$(Q)"$$(deploy/setup/python.sh)" tests/bench/bench.py --farm=$< --venvs=$(FARM_VENVS) \
		--warps $(WARP_VERSIONS) $(ARGS)

# tests/fuzz/fuzz_NAME.c starts from the files in tests/fuzz/seeds/NAME/ and in FUZZ_SEEDS_NAME, and
# uses the dictionary tests/fuzz/NAME.dict, where these exist.
FUZZERS ?= $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ_SECONDS ?= 60
FUZZ_SEEDS_compiler := tests/plain/kernels \
	tests/compiler/kernels/ladder tests/compiler/kernels/rejected \
	tests/compiler/kernels/features tests/compiler/kernels/special/modules

# A frame of `zstd --long=31` reserves 2 GiB and a few blocks. Memory in use keeps the usual limit.
FUZZ_LIMITS := -timeout=10 -malloc_limit_mb=2050

fuzz: $(FUZZERS:%=fuzz-%)
fuzz-%: $(OUT_fuzz)/fuzz_% always
	$(call say,FUZZ,$* for $(FUZZ_SECONDS) s)
	@mkdir -p $(OUT_fuzz)/corpus/$*
	$(Q)$< -max_total_time=$(FUZZ_SECONDS) $(FUZZ_LIMITS) -artifact_prefix=$(OUT_fuzz)/$*- \
		$(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) $(OUT_fuzz)/corpus/$* \
		$(wildcard tests/fuzz/seeds/$* $(FUZZ_SEEDS_$*)) 2> $(OUT_fuzz)/$*.log \
		|| { tail -n 60 $(OUT_fuzz)/$*.log; exit 1; }
	@echo "         $*: $$(tail -n 1 $(OUT_fuzz)/$*.log)"

# FILES may name files and folders. Kernels that tests compile are data: their layout is under test.
FILES ?= .
LINTED = $(call once,LINTED,find $(FILES) \( -path ./$(BUILD) -o -path ./data -o -name .git \
	-o -name kernels -o -name fixtures -o -name seeds \) -prune -o -type f -print | sed 's|^\./||')
C_FILES = $(filter %.c %.h %.hpp,$(LINTED))
PYTHON_FILES = $(filter %.py,$(LINTED))
TYPED_FILES = $(filter-out $(filter-out tests/bench/%,$(filter tests/%,$(PYTHON_FILES))),$(PYTHON_FILES))
SHELL_FILES = $(filter %.sh %.bash %.sbatch .ci/run,$(LINTED))
# $(call on,FILES,COMMAND) skips a tool that has nothing to look at.
on = $(Q)$(if $1,$2 $1,:)

# Releases of clang-format disagree, so the one that the sources follow is preferred.
clang_tool = $(firstword $(shell command -v $1-14) $1)

.PHONY: lint-format lint-includes lint-tidy lint-python lint-shell
lint: lint-format lint-includes lint-python lint-shell lint-tidy

lint-includes:
	$(call say,LINT,includes)
	$(Q)deploy/make/check_includes.sh

lint-format: $(call packages,lint)
	$(call say,LINT,clang-format)
	$(call on,$(C_FILES),$(call clang_tool,clang-format) --dry-run --Werror)

# Nearly all its time goes to following paths. ANALYZER_STEPS lowers the limit for one function.
lint-tidy: $(call packages,build) $(call packages,test) $(call packages,lint)
	$(call say,LINT,clang-tidy)
	$(Q)printf '%s\n' $(filter %.c,$(C_FILES)) | xargs -r -P "$$(nproc)" -I{} \
		$(call clang_tool,clang-tidy) --quiet {} -- $(FARM_CPPFLAGS) $(FARM_CFLAGS) \
		-DFARM_FAULT_POINTS -fno-caret-diagnostics \
		$(if $(ANALYZER_STEPS),-Xclang -analyzer-config -Xclang max-nodes=$(ANALYZER_STEPS))

lint-python: venv-tools
	$(call say,LINT,ruff and mypy)
	$(call on,$(PYTHON_FILES),$(TOOLS)/ruff format --quiet --diff)
	$(call on,$(PYTHON_FILES),$(TOOLS)/ruff check --quiet)
	$(call on,$(TYPED_FILES),$(TOOLS)/mypy --no-error-summary)

lint-shell: $(call packages,lint)
	$(call say,LINT,shellcheck)
	$(call on,$(SHELL_FILES),shellcheck --external-sources)

format: $(call packages,lint) venv-tools
	$(call on,$(C_FILES),$(call clang_tool,clang-format) -i)
	$(call on,$(PYTHON_FILES),$(TOOLS)/ruff check --quiet --fix-only)
	$(call on,$(PYTHON_FILES),$(TOOLS)/ruff format --quiet)
