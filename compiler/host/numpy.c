#include "compiler/host/numpy.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const Object *numpy_scalar(Program *program, Scalar scalar, Number number) {
    return object_create(program, (Object){.kind = OBJECT_NUMPY_SCALAR,
                                           .constant = {type_scalar(scalar), .number = number}});
}

// Fails unless the argument is one of numpy's scalar types.
static bool read_dtype(const Invocation *call, Scalar *scalar) {
    const Object *only = host_only_argument(call);
    bool is_dtype = object_is(only, OBJECT_HELPER) && only->run == numpy_convert;
    *scalar = is_dtype ? only->array.scalar : SCALAR_BOOL;
    return is_dtype;
}

static const Object *record(Program *program, const char *const *names,
                            const Object *const *values) {
    Class *class = ARENA_NEW(program->arena, Class);
    class->members = environment_create(program->arena, NULL);
    class->members->is_open = true;
    Environment *attributes = environment_create(program->arena, NULL);
    for (size_t i = 0; names[i]; i++) {
        environment_bind(attributes, program->arena, program_name(program, str_from(names[i])),
                         values[i]);
    }
    return object_create(
        program, (Object){.kind = OBJECT_INSTANCE, .attributes = attributes, .made_by = class});
}

const Object *numpy_finfo(Frame *frame, const Invocation *call) {
    static const char *const NAMES[] = {"eps", "max", "min", "tiny", NULL};
    static const double LIMITS[][4] = {{FLT_EPSILON, FLT_MAX, -FLT_MAX, FLT_MIN},
                                       {DBL_EPSILON, DBL_MAX, -DBL_MAX, DBL_MIN}};
    Scalar scalar;
    if (!read_dtype(call, &scalar) || (scalar != SCALAR_FLOAT32 && scalar != SCALAR_FLOAT64)) {
        return object_unknown();
    }
    const Object *values[4];
    for (size_t i = 0; NAMES[i]; i++) {
        values[i] =
            numpy_scalar(frame->program, scalar, number_float(LIMITS[scalar == SCALAR_FLOAT64][i]));
    }
    return record(frame->program, NAMES, values);
}

const Object *numpy_iinfo(Frame *frame, const Invocation *call) {
    static const char *const NAMES[] = {"min", "max", NULL};
    Scalar scalar;
    if (!read_dtype(call, &scalar) || !scalar_is_integer(scalar)) {
        return object_unknown();
    }
    bool is_signed = scalar_name(scalar).data[0] == 'i';
    Integer end = (Integer)1 << (8 * scalar_size(scalar) - is_signed);
    const Object *values[] = {object_number(frame->program, number_int(is_signed ? -end : 0)),
                              object_number(frame->program, number_int(end - 1))};
    return record(frame->program, NAMES, values);
}

const Object *numpy_sqrt(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    bool is_known = object_is_plain_number(only) && only->constant.number.kind != NUMBER_BOOL &&
                    number_real(only->constant.number) >= 0;
    return is_known ? numpy_scalar(frame->program, SCALAR_FLOAT64,
                                   number_float(sqrt(number_real(only->constant.number))))
                    : object_unknown();
}

const Object *numpy_convert(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    Scalar scalar = call->callee->array.scalar;
    if (!object_is_plain_number(only) || (scalar != SCALAR_FLOAT32 && scalar != SCALAR_FLOAT64)) {
        return object_unknown();
    }
    double real = number_real(only->constant.number);
    return scalar == SCALAR_FLOAT32 && isfinite(real) && fabs(real) > FLT_MAX
               ? object_unknown()
               : numpy_scalar(frame->program, scalar,
                              number_float(scalar == SCALAR_FLOAT32 ? (float)real : real));
}

// The double that has the fewest digits that still give this float.
static double shortest(float value) {
    char digits[32];
    for (int precision = 0; precision < FLT_DECIMAL_DIG; precision++) {
        snprintf(digits, sizeof digits, "%.*e", precision, (double)value);
        if (strtof(digits, NULL) == value) {
            break;
        }
    }
    return strtod(digits, NULL);
}

// numpy's releases disagree on when a float32 of middling size takes an exponent.
const Object *numpy_in_warp_type(Program *program, const Object *scalar, Type type) {
    double real = scalar->constant.number.real;
    if (scalar->constant.type.scalar == SCALAR_FLOAT64 && scalar_is_float(type.scalar)) {
        return object_constant(program, (Constant){type, .number = number_float(real)});
    }
    double size = fabs(real);
    if (type.scalar != SCALAR_FLOAT32 || !isfinite(real) || (size >= 1e6 && size < 1e17) ||
        (size > 1e-5 && size < 1e-3)) {
        return object_unknown();
    }
    return object_constant(program, (Constant){type, .is_numpys = true,
                                               .number = number_float(shortest((float)real))});
}
