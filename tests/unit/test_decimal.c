#include "common/decimal.h"

#include <inttypes.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>

#include <cmocka.h>

static void assert_agrees_with_printf(uint64_t value) {
    char expected[DECIMAL_MAX_DIGITS + 1];
    char written[DECIMAL_MAX_DIGITS + 4];
    snprintf(expected, sizeof expected, "%" PRIu64, value);
    written[decimal_write(written, value)] = '\0';
    assert_string_equal(written, expected);
}

static void numbers_of_every_length_are_right(void **state) {
    (void)state;
    for (uint64_t value = 0; value < 12000; value++) {
        assert_agrees_with_printf(value);
    }
    for (uint64_t power = 1; power <= UINT64_MAX / 10; power *= 10) {
        assert_agrees_with_printf(10 * power - 1);
        assert_agrees_with_printf(10 * power);
        assert_agrees_with_printf(10 * power + 7);
    }
    assert_agrees_with_printf(UINT64_MAX);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(numbers_of_every_length_are_right)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
