#include "coordinator/cli/numbers.h"

#include "common/human.h"
#include "common/text.h"
#include "coordinator/cli/nearest.h"

#include <ctype.h>

// `digits` times 10 to the power `exponent`, which keeps 1.1k exact.
typedef struct {
    uint64_t digits;
    int exponent;
    bool is_huge;
    Str unit; // whatever follows the number
} Decimal;

typedef struct {
    const char *name;
    uint64_t factor;
} Unit;

static const Unit COUNT_UNITS[] = {{"", 1}, {"k", 1000}, {"m", 1000000}, {0}};

// clang-format off
static const Unit BYTE_UNITS[] = {
    {"", 1},              {"b", 1},
    {"k", 1000},          {"kb", 1000},          {"kib", UINT64_C(1) << 10},
    {"m", 1000000},       {"mb", 1000000},       {"mib", UINT64_C(1) << 20},
    {"g", 1000000000},    {"gb", 1000000000},    {"gib", UINT64_C(1) << 30},
    {"t", 1000000000000}, {"tb", 1000000000000}, {"tib", UINT64_C(1) << 40},
    {0},
};
// clang-format on

static size_t count_digits(const char *cursor, const char *end) {
    size_t count = 0;
    while (cursor + count < end && isdigit((unsigned char)cursor[count])) {
        count++;
    }
    return count;
}

static void multiply(Decimal *number, uint64_t factor) {
    number->is_huge |= __builtin_mul_overflow(number->digits, factor, &number->digits);
}

static const char *take_digits(const char *cursor, const char *end, Decimal *number) {
    for (; cursor < end && isdigit((unsigned char)*cursor); cursor++) {
        multiply(number, 10);
        number->is_huge |= __builtin_add_overflow(number->digits, *cursor - '0', &number->digits);
    }
    return cursor;
}

// A comma must part thousands, so that 1,5k is not taken for 15k.
static bool is_separator(const char *cursor, const char *end) {
    size_t digits = cursor < end ? count_digits(cursor + 1, end) : 0;
    return digits > 0 && (*cursor == '_' || (*cursor == ',' && digits == 3));
}

static const char *take_exponent(const char *cursor, const char *end, Decimal *number) {
    if (end - cursor < 2 || tolower((unsigned char)*cursor) != 'e') {
        return cursor;
    }
    const char *first = cursor + 1 + (cursor[1] == '+' || cursor[1] == '-');
    Decimal power = {0};
    const char *after = take_digits(first, end, &power);
    if (after == first || after - first > 3) {
        return cursor;
    }
    number->exponent += cursor[1] == '-' ? -(int)power.digits : (int)power.digits;
    return after;
}

static bool read_decimal(Str text, Decimal *number) {
    enum { LONGEST_NUMBER = 64 };
    *number = (Decimal){0};
    const char *end = text.data + text.length;
    const char *cursor = take_digits(text.data, end, number);
    bool has_digits = cursor > text.data;
    while (has_digits && is_separator(cursor, end)) {
        cursor = take_digits(cursor + 1, end, number);
    }
    if (cursor < end && *cursor == '.') {
        number->exponent = -(int)count_digits(cursor + 1, end);
        has_digits |= number->exponent < 0;
        cursor = take_digits(cursor + 1, end, number);
    }
    cursor = take_exponent(cursor, end, number);
    number->unit = str_between(cursor + (cursor < end && *cursor == ' '), end);
    return has_digits && text.length <= LONGEST_NUMBER;
}

static bool apply_unit(Decimal *number, const Unit *units) {
    while (units->name && !nearest_is_exact(number->unit, units->name)) {
        units++;
    }
    multiply(number, units->factor);
    return units->name != NULL;
}

// Brings the exponent to 0. False if that drops a fraction.
static bool make_whole(Decimal *number) {
    bool is_exact = true;
    for (; number->exponent > 0; number->exponent--) {
        multiply(number, 10);
    }
    for (; number->exponent < 0; number->exponent++) {
        is_exact &= number->digits % 10 == 0;
        number->digits /= 10;
    }
    return is_exact;
}

bool numbers_read_decimal(Str text, int places, uint64_t *value) {
    Decimal number;
    bool is_number = read_decimal(text, &number) && number.unit.length == 0;
    number.exponent += places;
    bool is_exact = make_whole(&number);
    *value = number.digits;
    return is_number && is_exact && !number.is_huge;
}

static bool is_in_range(const Option *option, const Decimal *number) {
    return !number->is_huge && number->digits >= option->minimum &&
           number->digits <= option->maximum;
}

bool numbers_parse_u64(const Option *option, const char *text, void *field, Error *error) {
    Decimal number;
    bool is_number =
        read_decimal(text_trim(str_from(text)), &number) && apply_unit(&number, COUNT_UNITS);
    if (is_number && number.exponent == -3 && number.unit.length == 0 && strchr(text, '.')) {
        return error_set(error, "'%s' could be a fraction or thousands; write it without the point",
                         text);
    }
    if (!is_number || !make_whole(&number) || !is_in_range(option, &number)) {
        return error_set(error, "'%s' is not a whole number from %s to %s", text,
                         human_count(option->minimum).text, human_count(option->maximum).text);
    }
    *(uint64_t *)field = number.digits;
    return true;
}

bool numbers_parse_u32(const Option *option, const char *text, void *field, Error *error) {
    uint64_t value = 0;
    if (!numbers_parse_u64(option, text, &value, error)) {
        return false;
    }
    *(uint32_t *)field = (uint32_t)value;
    return true;
}

bool numbers_parse_bytes(const Option *option, const char *text, void *field, Error *error) {
    Decimal number;
    if (!read_decimal(text_trim(str_from(text)), &number) || !apply_unit(&number, BYTE_UNITS)) {
        return error_set(error, "'%s' is not a size such as 200MB or 1.5GiB", text);
    }
    make_whole(&number);
    if (!is_in_range(option, &number)) {
        return error_set(error, "'%s' is not a size from %s to %s", text,
                         human_bytes(option->minimum).text, human_bytes(option->maximum).text);
    }
    *(uint64_t *)field = number.digits;
    return true;
}
