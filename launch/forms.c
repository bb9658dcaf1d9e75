// Gives drawn values the structure that a launch states: see `form` in docs/launch-contract.md.
#include "common/memory.h"
#include "launch/number.h"
#include "launch/plan.h"

#include <math.h>
#include <stdlib.h>

enum { ROTATION_LENGTH = 4 };

typedef struct {
    double low;
    double high;
    Random *random;
} Bounds;

static int compare_numbers(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Each keeps to the first half of its own share of the range.
static void spread_out(double *row, size_t length, const Bounds *bounds) {
    double share = (bounds->high - bounds->low) / (double)length;
    for (size_t i = 0; i < length; i++) {
        row[i] = bounds->low + share * (double)i + (row[i] - bounds->low) / (double)(2 * length);
    }
}

static void permute(double *row, size_t length, Random *random) {
    for (size_t i = 0; i < length; i++) {
        size_t other = random_below(random, (uint32_t)i + 1);
        row[i] = row[other];
        row[other] = (double)i;
    }
}

static void normalise(double *parts, size_t length) {
    double squares = 0;
    for (size_t i = 0; i < length; i++) {
        squares += parts[i] * parts[i];
    }
    for (size_t i = 0; i < length; i++) {
        parts[i] = squares > 0 ? parts[i] / sqrt(squares) : i + 1 == length;
    }
}

static void mirror(double *matrix, size_t side) {
    for (size_t row = 0; row < side; row++) {
        for (size_t column = 0; column < row; column++) {
            matrix[row * side + column] = matrix[column * side + row];
        }
    }
}

// The diagonal goes from 1 to 2, and the rest of a row adds up to at most a half.
static void let_diagonal_dominate(double *matrix, size_t side, const Bounds *bounds) {
    double largest = fmax(fmax(-bounds->low, bounds->high), 0x1p-20);
    for (size_t i = 0; i < side * side; i++) {
        double share = matrix[i] / largest / 2;
        matrix[i] = i % (side + 1) == 0 ? 1.5 + share : share / (double)(side - 1);
    }
}

static void impose(const Input *input, double *numbers, size_t length, const Bounds *bounds) {
    size_t side = (size_t)lround(sqrt((double)length));
    switch (input->form) {
    case STRUCTURE_SORTED:
    case STRUCTURE_OFFSETS:
        qsort(numbers, length, sizeof *numbers, compare_numbers);
        if (input->form == STRUCTURE_OFFSETS) {
            numbers[length - 1] = floor(bounds->high);
            numbers[0] = ceil(bounds->low);
        }
        break;
    case STRUCTURE_INCREASING:
        spread_out(numbers, length, bounds);
        break;
    case STRUCTURE_PERMUTATION:
        permute(numbers, length, bounds->random);
        break;
    case STRUCTURE_UNIT: {
        size_t first = input->type.kind == TYPE_TRANSFORM ? length - ROTATION_LENGTH : 0;
        normalise(numbers + first, length - first);
        break;
    }
    default:
        mirror(numbers, side);
        if (input->form == STRUCTURE_DEFINITE) {
            let_diagonal_dominate(numbers, side, bounds);
        }
    }
}

// How many values share one instance of the form: a vector or matrix, a row, or a square of rows.
static size_t values_in_group(const Input *input, const Extents *extents) {
    if (input->type.kind != TYPE_SCALAR) {
        return 1;
    }
    size_t row = (size_t)amount_value(&input->shape[input->type.dimensions - 1], extents);
    return input->form == STRUCTURE_SYMMETRIC || input->form == STRUCTURE_DEFINITE ? row * row
                                                                                   : row;
}

void forms_impose(const Input *input, const Extents *extents, Random *random, uint8_t *bytes,
                  size_t count, size_t stride) {
    if (input->form == STRUCTURE_NONE) {
        return;
    }
    Bounds bounds = {amount_value(&input->low, extents), amount_value(&input->high, extents),
                     random};
    LaunchScalar scalar = (LaunchScalar)input->type.scalar;
    size_t group = values_in_group(input, extents);
    size_t length = group * input_scalar_count(input);
    double *numbers = memory_allocate(length, sizeof *numbers);
    for (uint8_t *start = bytes; start < bytes + count * stride; start += group * stride) {
        for (size_t i = 0; i < length; i++) {
            const uint8_t *place = start + i * input->alignment;
            numbers[i] = number_is_float(scalar) ? number_read_float(place, scalar)
                                                 : (double)number_read_integer(place, scalar);
        }
        impose(input, numbers, length, &bounds);
        for (size_t i = 0; i < length; i++) {
            number_write(start + i * input->alignment, scalar, numbers[i]);
        }
    }
    free(numbers);
}
