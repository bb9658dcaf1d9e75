#include "common/human.h"
#include "common/memory.h"
#include "common/random.h"
#include "coordinator/cli/mixes.h"
#include "coordinator/cli/nearest.h"
#include "coordinator/cli/numbers.h"
#include "proto/settings.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

typedef struct {
    const char *text;
    uint64_t value;
} Spelling;

static const Option ANY_NUMBER = {.name = "number", .maximum = UINT64_MAX};

static void assert_reads(OptionParser *parse, Spelling spelling) {
    uint64_t value = 0;
    Error error;
    if (!parse(&ANY_NUMBER, spelling.text, &value, &error)) {
        fail_msg("%s", error.message);
    }
    assert_int_equal(value, spelling.value);
}

static void assert_refuses(OptionParser *parse, const char *text) {
    uint64_t field[2];
    Error error;
    if (parse(&ANY_NUMBER, text, field, &error)) {
        fail_msg("'%s' was accepted", text);
    }
    assert_non_null(strstr(error.message, text));
}

static void counts_are_read_as_people_type_them(void **state) {
    (void)state;
    static const Spelling COUNTS[] = {
        {"0", 0},          {"007", 7},          {"100k", 100000},
        {"100K", 100000},  {"100_000", 100000}, {"1,000,000", 1000000},
        {"1.1k", 1100},    {"1.500k", 1500},    {".5k", 500},
        {"2.5M", 2500000}, {"1e5", 100000},     {"1.5E+3", 1500},
        {"1000.0", 1000},  {" 60 k\r", 60000},  {"18446744073709551615", UINT64_MAX},
    };
    for (size_t i = 0; i < COUNT_OF(COUNTS); i++) {
        assert_reads(numbers_parse_u64, COUNTS[i]);
    }
}

static void doubtful_counts_are_refused(void **state) {
    (void)state;
    static const char *const WRONG[] = {
        "",        "k",     ".",       "-1",   "1.5",
        "100.000", "1,5k",  "10,00",   "1_",   "_1",
        "1__0",    "0x10",  "1.0001k", "10kb", "1e",
        "1e-1",    "1e999", "1 000",   "1..0", "18446744073709551616",
    };
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_refuses(numbers_parse_u64, WRONG[i]);
    }
}

static void every_count_that_farm_prints_reads_back(void **state) {
    (void)state;
    Random random = random_seeded(1, 0);
    for (int i = 0; i < 10000; i++) {
        uint64_t value = random_next(&random) >> random_below(&random, 64);
        assert_reads(numbers_parse_u64, (Spelling){human_count(value).text, value});
    }
}

static void sizes_take_decimal_and_binary_units(void **state) {
    (void)state;
    static const Spelling SIZES[] = {
        {"200MB", 200000000},   {"200 mb", 200000000}, {"200M", 200000000},    {"512", 512},
        {"1.5GiB", 1610612736}, {"0.1KiB", 102},       {"2TB", 2000000000000}, {"7B", 7},
    };
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        assert_reads(numbers_parse_bytes, SIZES[i]);
    }
    assert_refuses(numbers_parse_bytes, "MB");
    assert_refuses(numbers_parse_bytes, "1,5GB");
    assert_refuses(numbers_parse_bytes, "200MBs");
    assert_refuses(numbers_parse_bytes, "99999999999TB");
}

static void shares_are_percentages_fractions_or_named(void **state) {
    (void)state;
    static const struct {
        const char *text;
        uint32_t shares[SPLIT_COUNT];
    } SPLITS[] = {
        {"98/1/1", {9800, 100, 100}},        {"98%,1%,1%", {9800, 100, 100}},
        {"0.8/.1/0.1", {8000, 1000, 1000}},  {"99.5,/,0,/,0.5", {9950, 0, 50}},
        {"test:2,train=98", {9800, 0, 200}}, {"1/0/0", {10000, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(SPLITS); i++) {
        uint32_t shares[SPLIT_COUNT];
        Error error;
        assert_true(mixes_parse_shares(NULL, SPLITS[i].text, shares, &error));
        assert_memory_equal(shares, SPLITS[i].shares, sizeof shares);
    }
    static const char *const WRONG[] = {"",         "90/10",     "98/1/2",
                                        "97/1/1/1", "a/b/c",     "99.998/0.001/0.001",
                                        "101/-1/0", "98,test:2", "test:50,test:50"};
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        assert_refuses(mixes_parse_shares, WRONG[i]);
    }
}

static void equal_mixes_come_out_equal(void **state) {
    (void)state;
    static const char *const SPELLINGS[] = {"vector,math:3", "MATH=6 vector=2",
                                            "math:0.75,vector:0.25", "all:0,math:3,vector,vector",
                                            "math:3,vector,atomic:0,"};
    for (size_t i = 0; i < COUNT_OF(SPELLINGS); i++) {
        CategoryMix mix;
        Error error;
        SynthCatalog catalog;
        assert_true(synth_read_catalog("", &catalog, &error));
        assert_true(mixes_read_categories(&catalog, SPELLINGS[i], &mix, &error));
        assert_int_equal(mix.count, 2);
        assert_string_equal(mix.items[0].name, "vector");
        assert_int_equal(mix.items[0].weight, 1);
        assert_string_equal(mix.items[1].name, "math");
        assert_int_equal(mix.items[1].weight, 3);
    }
}

static const char *nearest_to(const char *word) {
    static const char *const NAMES[] = {"seed", "size", "batch-size", "output", "categories"};
    Nearest nearest = {.word = str_from(word)};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        nearest_consider(&nearest, NAMES[i]);
    }
    return nearest.name ? nearest.name : "none";
}

static void only_close_names_are_suggested(void **state) {
    (void)state;
    assert_string_equal(nearest_to("sede"), "seed");
    assert_string_equal(nearest_to("batchsize"), "batch-size");
    assert_string_equal(nearest_to("batch"), "batch-size");
    assert_string_equal(nearest_to("OUTPUT_DIR"), "output");
    assert_string_equal(nearest_to("category"), "categories");
    assert_string_equal(nearest_to("verbose"), "none");
    assert_string_equal(nearest_to(""), "none");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_read_as_people_type_them),
        cmocka_unit_test(doubtful_counts_are_refused),
        cmocka_unit_test(every_count_that_farm_prints_reads_back),
        cmocka_unit_test(sizes_take_decimal_and_binary_units),
        cmocka_unit_test(shares_are_percentages_fractions_or_named),
        cmocka_unit_test(equal_mixes_come_out_equal),
        cmocka_unit_test(only_close_names_are_suggested),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
