// Draws the numbers of an argument or an array.
#include "common/memory.h"
#include "launch/number.h"
#include "launch/plan.h"

#include <float.h>
#include <math.h>

// The 64-bit integers stop where a double no longer holds every one.
static const double LIMITS[SCALAR_COUNT][2] = {
    [SCALAR_BOOL] = {0, 1},
    [SCALAR_INT8] = {INT8_MIN, INT8_MAX},
    [SCALAR_UINT8] = {0, UINT8_MAX},
    [SCALAR_INT16] = {INT16_MIN, INT16_MAX},
    [SCALAR_UINT16] = {0, UINT16_MAX},
    [SCALAR_INT32] = {INT32_MIN, INT32_MAX},
    [SCALAR_UINT32] = {0, UINT32_MAX},
    [SCALAR_INT64] = {-0x1p53, 0x1p53},
    [SCALAR_UINT64] = {0, 0x1p53},
    [SCALAR_FLOAT16] = {-65504, 65504},
    [SCALAR_FLOAT32] = {-FLT_MAX, FLT_MAX},
    [SCALAR_FLOAT64] = {-DBL_MAX / 2, DBL_MAX / 2},
};

typedef struct {
    Scalar scalar;
    double low;
    double high;
    bool corners;
    Random *random;
} Source;

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

static double draw_number(const Source *source) {
    uint64_t bits = random_next(source->random);
    if (source->corners && bits & 1) {
        double corners[] = {source->low, clamp(0, source->low, source->high), source->high};
        return corners[(bits >> 1) % COUNT_OF(corners)];
    }
    double fraction = (double)(bits >> 11) * 0x1p-53;
    double width = source->high - source->low;
    double step =
        scalar_is_float(source->scalar) ? fraction * width : floor(fraction * (width + 1));
    return clamp(source->low + step, source->low, source->high);
}

static void store_any_bits(uint8_t *place, const Source *source) {
    uint64_t bits = random_next(source->random);
    if (source->corners && random_percent(source->random, 50)) {
        bits = bits & 1 ? UINT64_MAX : 0;
    }
    bits &= source->scalar == SCALAR_BOOL ? 1 : UINT64_MAX;
    memcpy(place, &bits, scalar_size(source->scalar));
}

static void store_value(uint8_t *place, const Input *input, const Source *source) {
    for (size_t i = input_scalar_count(input); i > 0; i--, place += input->alignment) {
        if (input->is_bounded) {
            number_write(place, (LaunchScalar)source->scalar, draw_number(source));
        } else {
            store_any_bits(place, source);
        }
    }
}

static Source source_of(const Input *input, const Extents *extents, bool corners, Random *random) {
    Scalar scalar = input->type.scalar;
    double low = clamp(amount_value(&input->low, extents), LIMITS[scalar][0], LIMITS[scalar][1]);
    low = scalar_is_float(scalar) ? low : ceil(low);
    double high = clamp(amount_value(&input->high, extents), low, LIMITS[scalar][1]);
    return (Source){scalar, low, scalar_is_float(scalar) ? high : floor(high), corners, random};
}

// One field of many structs at a time, so that its range is worked out once.
static void fill(const Input *input, const Extents *extents, const Source *settings, uint8_t *bytes,
                 size_t count, size_t stride) {
    if (input->type.kind == TYPE_STRUCT) {
        for (const Input *field = input->fields; field < input->fields + input->field_count;
             field++) {
            if (!type_is_array(field->type)) {
                fill(field, extents, settings, bytes + field->offset, count, stride);
            }
        }
        return;
    }
    Source source = source_of(input, extents, settings->corners, settings->random);
    for (size_t i = 0; i < count; i++) {
        store_value(bytes + i * stride, input, &source);
    }
    forms_impose(input, extents, source.random, bytes, count, stride);
}

void values_fill(const Input *input, const Extents *extents, bool corners, Random *random,
                 uint8_t *bytes, size_t count) {
    fill(input, extents, &(Source){.corners = corners, .random = random}, bytes, count,
         input->size);
}
