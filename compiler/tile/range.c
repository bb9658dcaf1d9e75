// `wp.tile_arange`, whose length Warp works out while it compiles.
#include "compiler/tile/rules.h"
#include "compiler/tile/tile.h"

#include <float.h>
#include <math.h>

typedef struct {
    Number start, stop, step;
} Progression;

static bool is_whole(Number number, double limit) {
    double real = number_real(number);
    return real == trunc(real) && fabs(real) <= limit;
}

// Whether farm can tell what becomes of the number in that type.
static bool is_representable(Number number, Scalar scalar) {
    bool is_signed = scalar_name(scalar).data[0] == 'i';
    switch (scalar) {
    case SCALAR_BOOL:
        return false;
    case SCALAR_FLOAT16:
        return is_whole(number, 2048);
    case SCALAR_BFLOAT16:
        return is_whole(number, 256);
    case SCALAR_FLOAT32:
        return fabs(number_real(number)) <= FLT_MAX;
    case SCALAR_FLOAT64:
        return isfinite(number_real(number));
    default:
        return is_whole(number, ldexp(1, 8 * (int)scalar_size(scalar) - is_signed) - 1) &&
               (is_signed || number_real(number) >= 0);
    }
}

static Number pass_bound(RuleCall *call, const char *name, int otherwise, Type element) {
    Lowering *lowering = call->lowering;
    Value *bound = rule_argument(call, name);
    Constant constant = {.type = element, .number = number_int(otherwise)};
    if (bound) {
        if (!bound->constant || !type_is(bound->type, TYPE_SCALAR) ||
            bound->type.scalar == SCALAR_BOOL ||
            !is_representable(bound->constant->number, element.scalar)) {
            UNSUPPORTED(lowering, call->where, "a `%s` that is no constant within the range of %s",
                        name, TYPE_NAME(lowering, element));
        }
        constant.number = bound->constant->number;
    }
    bool is_kept =
        bound && (!lowering->target->converts_tile_values || type_equal(bound->type, element));
    rule_pass(call, is_kept ? bound : lowering_loose_constant(lowering, constant));
    return constant.number;
}

static Integer whole(Number number) {
    return number.kind == NUMBER_FLOAT ? (Integer)number.real : number_integer(number);
}

static double count_integers(Progression range) {
    Integer step = whole(range.step);
    Integer distance = whole(range.stop) - whole(range.start);
    Integer count = step == 0 ? 0 : (distance + step + (step > 0 ? -1 : 1)) / step;
    return (double)count;
}

static double rounded(double real, Scalar scalar) {
    return scalar == SCALAR_FLOAT32 && fabs(real) <= FLT_MAX ? (float)real : real;
}

// An int is rounded once, and not by way of a double.
static double converted(Number number, Scalar scalar) {
    bool is_narrowed = number.kind == NUMBER_INT && scalar == SCALAR_FLOAT32;
    return is_narrowed ? (float)number_integer(number) : rounded(number_real(number), scalar);
}

// The quotient is rounded to the tile's type, but a range that is not empty keeps an element.
static double count_floats(Progression range, Scalar scalar) {
    double distance = converted(range.stop, scalar) - converted(range.start, scalar);
    double steps = distance / converted(range.step, scalar);
    return fmax(ceil(rounded(steps, scalar)), steps > 0);
}

static double count_elements(const RuleCall *call, Progression range, Scalar scalar) {
    if (!number_is_true(range.step)) {
        rule_reject(call, "cannot take a `step` of zero");
    }
    if (!call->lowering->target->converts_tile_values) {
        return trunc((number_real(range.stop) - number_real(range.start)) /
                     number_real(range.step));
    }
    return scalar_is_float(scalar) ? count_floats(range, scalar) : count_integers(range);
}

Value *tile_range(RuleCall *call) {
    if (rule_argument(call, "dtype") && !call->has_names) {
        rule_reject(call, "takes its `dtype` only by name");
    }
    Type element = rule_dtype(call, type_scalar(SCALAR_FLOAT32));
    if (element.kind != TYPE_SCALAR) {
        UNSUPPORTED(call->lowering, call->where, "a range of %s",
                    TYPE_NAME(call->lowering, element));
    }
    Progression range;
    range.start = pass_bound(call, "start", 0, element);
    range.stop = pass_bound(call, "stop", 0, element);
    range.step = pass_bound(call, "step", 1, element);
    double count = count_elements(call, range, element.scalar);
    if (!(count >= 1 && count <= LAYOUT_MAX_ELEMENTS)) {
        UNSUPPORTED(call->lowering, call->where, "a range of no elements, or of more than %d",
                    LAYOUT_MAX_ELEMENTS);
    }
    Dimensions shape = {1, {(int64_t)count}};
    rule_instantiate_type(call, element);
    rule_instantiate_sizes(call, shape.sizes, shape.rank);
    return rule_finish(call, tile_in_storage(call, element, shape));
}
