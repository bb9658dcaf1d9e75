#include "common/human.h"

#include "common/memory.h"

#include <inttypes.h>
#include <stdio.h>

HumanText human_count(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    HumanText result = {{0}};
    char *out = result.text;
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) {
            *out++ = ',';
        }
        *out++ = digits[i];
    }
    return result;
}

HumanText human_bytes(uint64_t bytes) {
    static const char *const UNITS[] = {"B", "kB", "MB", "GB", "TB", "PB"};
    double amount = (double)bytes;
    size_t unit = 0;
    for (; amount >= 999.95 && unit + 1 < COUNT_OF(UNITS); unit++) {
        amount /= 1000;
    }
    HumanText result;
    snprintf(result.text, sizeof result.text, "%.*f %s", unit > 0, amount, UNITS[unit]);
    return result;
}

HumanText human_duration(double seconds) {
    HumanText result;
    unsigned whole = seconds < 1e9 ? (unsigned)seconds : 1000000000U;
    if (whole < 60) {
        snprintf(result.text, sizeof result.text, "%.*f s", whole < 1 ? 2 : 1, seconds);
    } else if (whole < 3600) {
        snprintf(result.text, sizeof result.text, "%u min %02u s", whole / 60, whole % 60);
    } else {
        snprintf(result.text, sizeof result.text, "%u h %02u min", whole / 3600, whole / 60 % 60);
    }
    return result;
}
