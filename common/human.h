// Quantities as people read them. The results are values: use `human_count(n).text` as an argument.
#pragma once

#include <stdint.h>

typedef struct {
    char text[32];
} HumanText;

HumanText human_count(uint64_t count);    // 1,234,567
HumanText human_bytes(uint64_t bytes);    // 12.3 MB, in powers of 1,000
HumanText human_duration(double seconds); // 4.2 s, 3 min 05 s, 2 h 10 min

static inline const char *human_plural(uint64_t count, const char *one, const char *many) {
    return count == 1 ? one : many;
}
