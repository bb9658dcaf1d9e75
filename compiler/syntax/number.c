#include "compiler/syntax/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// A positive value: digits times ten to the exponent.
typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

double number_power_of_ten(int exponent) {
    static const double POWERS[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                    1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    return POWERS[exponent];
}

// A decimal of at most 15 digits that reads back as the value is the only such one, and so the
// shortest. That covers nearly every number that people write, without going through text.
static bool find_short_decimal(double value, Decimal *decimal) {
    for (int places = 0; places <= 22; places++) {
        double scaled = value * number_power_of_ten(places);
        if (scaled >= 1e15) {
            break;
        }
        *decimal = (Decimal){(uint64_t)(scaled + 0.5), -places};
        if ((double)decimal->digits / number_power_of_ten(places) == value) {
            return true;
        }
    }
    return false;
}

static bool reads_back(Decimal decimal, double value) {
    char text[40];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", decimal.digits, decimal.exponent);
    return strtod(text, NULL) == value;
}

static Decimal rounded(double value, int precision) {
    char text[40];
    snprintf(text, sizeof text, "%.*e", precision, value);
    Decimal decimal = {0};
    const char *cursor = text;
    for (; *cursor != 'e'; cursor++) {
        decimal.digits = *cursor == '.' ? decimal.digits : decimal.digits * 10 + (*cursor - '0');
    }
    decimal.exponent = (int)strtol(cursor + 1, NULL, 10) - precision;
    return decimal;
}

static Decimal find_long_decimal(double value) {
    // A normal double that needs fewer than 15 digits shows them, followed by zeros.
    for (int precision = isnormal(value) ? 14 : 0;; precision++) {
        Decimal decimal = rounded(value, precision);
        if (reads_back(decimal, value)) {
            return decimal;
        }
        // Above a power of two doubles lie further apart, so the next decimal up may still do.
        decimal.digits++;
        if (reads_back(decimal, value)) {
            return decimal;
        }
    }
}

static void insert_point(Buffer *out, size_t position) {
    buffer_append_char(out, '.');
    memmove(out->data + position + 1, out->data + position, out->length - position - 1);
    out->data[position] = '.';
}

static void append_scientific(Buffer *out, uint64_t digits, int exponent) {
    size_t start = out->length;
    buffer_append_unsigned(out, digits);
    if (digits >= 10) {
        insert_point(out, start + 1);
    }
    buffer_append(out, exponent < 0 ? STR("e-") : STR("e+"));
    buffer_append_repeated(out, '0', abs(exponent) < 10);
    buffer_append_unsigned(out, abs(exponent));
}

static void append_decimal(Buffer *out, Decimal decimal) {
    for (; decimal.digits % 10 == 0; decimal.digits /= 10) {
        decimal.exponent++;
    }
    int whole_digits = decimal.exponent;
    for (uint64_t rest = decimal.digits; rest > 0; rest /= 10) {
        whole_digits++;
    }
    if (whole_digits > 16 || whole_digits < -3) {
        append_scientific(out, decimal.digits, whole_digits - 1);
        return;
    }
    size_t start = out->length;
    if (whole_digits <= 0) {
        buffer_append(out, (Str){"0.000", 2 - whole_digits});
    }
    buffer_append_unsigned(out, decimal.digits);
    if (decimal.exponent >= 0) {
        buffer_append_repeated(out, '0', decimal.exponent);
        BUFFER_LITERAL(out, ".0");
    } else if (whole_digits > 0) {
        insert_point(out, start + whole_digits);
    }
}

static void append_float(Buffer *out, double value) {
    if (isnan(value)) {
        BUFFER_LITERAL(out, "nan");
        return;
    }
    if (signbit(value)) {
        buffer_append_char(out, '-');
        value = -value;
    }
    Decimal decimal;
    if (value == 0 || isinf(value)) {
        buffer_append(out, value == 0 ? STR("0.0") : STR("inf"));
    } else {
        append_decimal(out,
                       find_short_decimal(value, &decimal) ? decimal : find_long_decimal(value));
    }
}

void number_append(Buffer *out, Number number) {
    switch (number.kind) {
    case NUMBER_BOOL:
        buffer_append(out, number.magnitude ? STR("True") : STR("False"));
        break;
    case NUMBER_INT:
        if (number.is_negative) {
            buffer_append_char(out, '-');
        }
        buffer_append_unsigned(out, number.magnitude);
        break;
    case NUMBER_FLOAT:
        append_float(out, number.real);
        break;
    }
}
