// Warp runs only on little-endian machines, where a shorter integer is the first bytes of a longer.
#include "launch/number.h"

#include "common/half.h"
#include "language/type.h"

size_t number_size(LaunchScalar scalar) {
    return scalar_size((Scalar)scalar);
}

double number_read_float(const uint8_t *place, LaunchScalar scalar) {
    if (scalar == LAUNCH_FLOAT32) {
        float value = 0;
        memcpy(&value, place, sizeof value);
        return value;
    }
    if (scalar == LAUNCH_FLOAT64) {
        double value = 0;
        memcpy(&value, place, sizeof value);
        return value;
    }
    return half_value((uint16_t)(place[0] | place[1] << 8));
}

int64_t number_read_integer(const uint8_t *place, LaunchScalar scalar) {
    size_t size = number_size(scalar);
    bool is_signed = scalar == LAUNCH_INT8 || scalar == LAUNCH_INT16 || scalar == LAUNCH_INT32;
    int64_t value = is_signed && place[size - 1] >= 0x80 ? -1 : 0;
    memcpy(&value, place, size);
    return value;
}

void number_write(uint8_t *place, LaunchScalar scalar, double value) {
    if (scalar == LAUNCH_FLOAT32) {
        memcpy(place, &(float){(float)value}, sizeof(float));
    } else if (scalar == LAUNCH_FLOAT64) {
        memcpy(place, &value, sizeof value);
    } else {
        int64_t bits = scalar == LAUNCH_FLOAT16 ? half_from(value) : (int64_t)value;
        memcpy(place, &bits, number_size(scalar));
    }
}
