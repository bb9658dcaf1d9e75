#include "common/decimal.h"

// clang-format off
#define TEN(lead, zeros) lead "0" zeros lead "1" zeros lead "2" zeros lead "3" zeros lead "4" zeros \
                         lead "5" zeros lead "6" zeros lead "7" zeros lead "8" zeros lead "9" zeros
#define NINETY(lead, zeros) TEN(lead "1", zeros) TEN(lead "2", zeros) TEN(lead "3", zeros) \
                            TEN(lead "4", zeros) TEN(lead "5", zeros) TEN(lead "6", zeros) \
                            TEN(lead "7", zeros) TEN(lead "8", zeros) TEN(lead "9", zeros)
#define HUNDRED(lead) TEN(lead "0", "\0") NINETY(lead, "\0")

const char DECIMAL_DIGITS[] =
    TEN("00", "\2") NINETY("0", "\1") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
    HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9");
// clang-format on

size_t decimal_write_long(char *out, uint64_t value) {
    size_t count = decimal_write(out, value / 1000);
    memcpy(out + count, &DECIMAL_DIGITS[4 * (value % 1000)], 3);
    return count + 3;
}
