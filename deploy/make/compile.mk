# Compiles farm in four variants, each in a folder of its own.
#
#   release   build/farm            what users run
#   debug     build/debug/farm      quick to build, with fault points; the unit tests link against it
#   sanitize  build/sanitize/farm   debug under ASan and UBSan
#   fuzz      build/fuzz/fuzz_*     sanitize with libFuzzer's instrumentation

VARIANT ?= release
FUZZ_CC ?= clang

# $(call once,NAME,COMMAND) runs COMMAND when NAME is first used: after set-up, and only once.
once = $(eval $1 := $$(shell $2))$($1)
LIBRARIES = libuv libzstd zlib libcjson libcrypto libxxhash libseccomp yaml-0.1 libutf8proc \
	$(shell pkg-config --exists msgpack-c && echo msgpack-c || echo msgpack)
LIBRARY_CFLAGS = $(call once,LIBRARY_CFLAGS,pkg-config --cflags $(LIBRARIES))
LIBRARY_LIBS = $(call once,LIBRARY_LIBS,pkg-config --libs $(LIBRARIES))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla \
	$(if $(WERROR),-Werror)
FARM_CPPFLAGS = -I. -D_GNU_SOURCE $(patsubst -I%,-isystem %,$(LIBRARY_CFLAGS)) $(CPPFLAGS)
# Fused multiply-add would make folded constants differ between processors.
FARM_CFLAGS := -std=c11 -ffp-contract=off -g $(WARNINGS)
FARM_LIBS = $(LIBRARY_LIBS) -lm $(LDLIBS)

SANITIZERS := -DFARM_SANITIZED -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
COMPILE_release = $(CC) $(FARM_CFLAGS) -O2 -flto=auto $(CFLAGS)
COMPILE_debug := $(CC) $(FARM_CFLAGS) -Og -DFARM_FAULT_POINTS $(CFLAGS)
COMPILE_sanitize := $(CC) $(FARM_CFLAGS) -O1 -DFARM_FAULT_POINTS $(SANITIZERS) $(CFLAGS)
COMPILE_fuzz := $(FUZZ_CC) $(FARM_CFLAGS) -O1 $(SANITIZERS) -fsanitize=fuzzer-no-link $(CFLAGS)

OUT_release := $(BUILD)
OUT_debug := $(BUILD)/debug
OUT_sanitize := $(BUILD)/sanitize
OUT_fuzz := $(BUILD)/fuzz

# Every top-level folder that has C or assembly directly in it is a part of farm.
SOURCE_FOLDERS := $(filter-out $(BUILD)/ data/ examples/ tests/,$(sort $(dir $(wildcard */*.[chS]))))
# The program in which kernels run is built apart, and farm carries it.
HOST_SOURCES := $(wildcard runner/host/*.c)
RUNNER_EMBEDDER := runner/embedded.S
PRELUDES := $(sort $(wildcard runner/prelude/*.hpp))
SOURCES := $(filter-out $(HOST_SOURCES),$(sort $(shell find $(SOURCE_FOLDERS) -name '*.[cS]')))
MAIN := coordinator/main.c
EMBEDDER := coordinator/verify/scripts.S
VERIFY_SCRIPTS := $(sort $(wildcard verifier/*.py verifier/*/*.py))
LIBRARY_EMBEDDER := generator/library.S
PLAIN_EMBEDDER := compiler/plain/header.S
GRAMMARS := $(sort $(wildcard generator/library/*/*.grammar))
RECIPES := $(sort $(wildcard generator/library/*/*.recipe))
# $(call objects,VARIANT,SOURCES)
objects = $(patsubst %,$(OUT_$1)/objects/%.o,$(basename $2))
# $(call unit_tests,VARIANT)
unit_tests = $(patsubst tests/unit/%.c,$(OUT_$1)/unit/%,$(wildcard tests/unit/test_*.c))

# $(call remember,TEXT) rewrites the target only if TEXT has changed. Objects thus follow a change
# of compiler or flags, and programs the removal of a source file.
remember = @mkdir -p $(@D); echo '$1' | cmp -s - $@ || echo '$1' > $@
.PHONY: always
$(BUILD)/sources: always
	$(call remember,$(SOURCES))

define variant_rules
$(OUT_$1)/flags: always | $(call packages,build)
	$$(call remember,$$(COMPILE_$1) $$(CPPFLAGS) $$(LDFLAGS))

$(OUT_$1)/objects/%.o: %.c $(OUT_$1)/flags
	$$(call say,CC,$$<$(if $(filter release,$1),, [$1]))
	@mkdir -p $$(@D)
	$(Q)$$(COMPILE_$1) $$(FARM_CPPFLAGS) -MMD -MP -c -o $$@ $$<

$(call objects,$1,$(EMBEDDER)): $(EMBEDDER) $(VERIFY_SCRIPTS) $(OUT_$1)/flags
	$$(call say,EMBED,verifier$(if $(filter release,$1),, [$1]))
	@mkdir -p $$(@D)
	$(Q)$(CC) -DVERIFY_SCRIPT_PATHS='$(VERIFY_SCRIPTS:verifier/%="%")' -c -o $$@ $$<

$(call objects,$1,$(LIBRARY_EMBEDDER)): $(LIBRARY_EMBEDDER) $(GRAMMARS) $(RECIPES) $(OUT_$1)/flags
	$$(call say,EMBED,$$(<D)/library$(if $(filter release,$1),, [$1]))
	@mkdir -p $$(@D)
	$(Q)$(CC) -DSYNTH_LIBRARY_PATHS='$(GRAMMARS:generator/library/%="%")' \
		-DSYNTH_RECIPE_PATHS='$(RECIPES:generator/library/%="%")' -c -o $$@ $$<

$(OUT_$1)/kernel-host: $(HOST_SOURCES) $(wildcard runner/host/*.h) common/half.h $(OUT_$1)/flags
	$$(call say,LINK,$$@)
	$(Q)$(CC) $(FARM_CFLAGS) -O2 -flto -s -I. -D_GNU_SOURCE -fvisibility=hidden -rdynamic \
		-o $$@ $(HOST_SOURCES) -Wl,-z,now,--no-as-needed -lm -ldl

$(call objects,$1,$(RUNNER_EMBEDDER)): $(RUNNER_EMBEDDER) $(OUT_$1)/kernel-host $(PRELUDES)
	$$(call say,EMBED,runner/prelude$(if $(filter release,$1),, [$1]))
	@mkdir -p $$(@D)
	$(Q)$(CC) -DHOST_PATH='"$(OUT_$1)/kernel-host"' \
		-DPRELUDE_NAMES='$(PRELUDES:runner/prelude/%="%")' -c -o $$@ $$<

$(call objects,$1,$(PLAIN_EMBEDDER)): $(PLAIN_EMBEDDER) $(wildcard compiler/plain/*.cuh) $(OUT_$1)/flags
	$$(call say,EMBED,compiler/plain$(if $(filter release,$1),, [$1]))
	@mkdir -p $$(@D)
	$(Q)$(CC) -c -o $$@ $$<

$(OUT_$1)/farm: $(call objects,$1,$(SOURCES)) $(BUILD)/sources
	$$(call say,LINK,$$@)
	$(Q)$$(COMPILE_$1) $$(LDFLAGS) -o $$@ $$(filter %.o,$$^) $$(FARM_LIBS)

$(OUT_$1)/libfarm.a: $(call objects,$1,$(filter-out $(MAIN),$(SOURCES))) $(BUILD)/sources
	$(Q)rm -f $$@ && $(AR) rcs $$@ $$(filter %.o,$$^)

$(OUT_$1)/unit/%: $(OUT_$1)/objects/tests/unit/%.o $(OUT_$1)/libfarm.a
	$$(call say,LINK,$$@)
	@mkdir -p $$(@D)
	$(Q)$$(COMPILE_$1) $$(LDFLAGS) -o $$@ $$^ $$(FARM_LIBS) $$(shell pkg-config --libs cmocka)

$(patsubst $(OUT_$1)/unit/%,$(OUT_$1)/objects/tests/unit/%.o,$(call unit_tests,$1)): \
	| $(call packages,test)

-include $(shell find $(OUT_$1)/objects -name '*.d' 2>/dev/null)
endef
$(foreach variant,release debug sanitize fuzz,$(eval $(call variant_rules,$(variant))))

$(OUT_fuzz)/flags: | $(call packages,fuzz)
$(OUT_fuzz)/fuzz_%: $(OUT_fuzz)/objects/tests/fuzz/fuzz_%.o $(OUT_fuzz)/libfarm.a
	$(call say,LINK,$@)
	$(Q)$(COMPILE_fuzz) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(FARM_LIBS)
