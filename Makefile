# `make` builds build/farm. VARIANT=sanitize builds the same under ASan and UBSan, in build/sanitize.

VARIANT ?= release
MSGPACK := $(shell pkg-config --exists msgpack-c 2>/dev/null && echo msgpack-c || echo msgpack)
PACKAGES := libuv $(MSGPACK) libzstd libcjson nettle libxxhash

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
FLAGS_release := -O2 -g -flto=auto
FLAGS_sanitize := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all
FARM_CPPFLAGS = -I. -D_GNU_SOURCE $(shell pkg-config --cflags $(PACKAGES)) $(CPPFLAGS)
FARM_CFLAGS = -std=c11 -ffp-contract=off $(WARNINGS) $(FLAGS_$(VARIANT)) $(CFLAGS)
FARM_LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm

OUT := $(if $(filter release,$(VARIANT)),build,build/$(VARIANT))
SOURCES := $(sort $(shell find common proto worker coordinator -name '*.c' 2>/dev/null))
OBJECTS := $(SOURCES:%.c=$(OUT)/objects/%.o)
LIBRARY := $(filter-out %/coordinator/main.o,$(OBJECTS))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(OUT)/unit/%,$(wildcard tests/unit/test_*.c))

.PHONY: all unit-tests clean
.SECONDARY:
all: $(OUT)/farm
unit-tests: $(UNIT_TESTS)

$(OUT)/farm: $(OBJECTS)
	$(CC) $(FARM_CFLAGS) $(LDFLAGS) -o $@ $^ $(FARM_LIBS)

$(OUT)/libfarm.a: $(LIBRARY)
	rm -f $@ && $(AR) rcs $@ $^

$(OUT)/unit/%: $(OUT)/objects/tests/unit/%.o $(OUT)/libfarm.a
	@mkdir -p $(@D)
	$(CC) $(FARM_CFLAGS) $(LDFLAGS) -o $@ $^ $(FARM_LIBS) $(shell pkg-config --libs cmocka)

$(OUT)/objects/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(FARM_CPPFLAGS) $(FARM_CFLAGS) -MMD -MP -c -o $@ $<

clean:
	rm -rf build

-include $(shell find $(OUT)/objects -name '*.d' 2>/dev/null)
