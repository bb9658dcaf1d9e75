#include "compiler/host/warp_types.h"

#include "compiler/host/container.h"
#include "compiler/host/numpy.h"
#include "language/generic.h"

#include <float.h>
#include <math.h>

static bool is_any(const Object *object) {
    return object_is(object, OBJECT_TYPE) && type_is(object->type, TYPE_SCALAR) &&
           object->type.scalar == GENERIC_ANY;
}

static const Object *array_type(Program *program, const Object *element, int dimensions) {
    bool is_element = object_is(element, OBJECT_TYPE) &&
                      (type_is_numeric(element->type) || type_is(element->type, TYPE_STRUCT) ||
                       type_is(element->type, TYPE_NATIVE));
    return is_element ? object_type(program, type_array(element->type, dimensions), SPELLED_IN_WARP)
                      : object_failure(program, element);
}

static const Object *call_array(Program *program, const Invocation *call, int dimensions) {
    const Object *element = host_argument(call, SIZE_MAX, "dtype");
    const Object *rank = host_argument(call, SIZE_MAX, "ndim");
    if (call->positional.count > 0 || call->keyword_count > (size_t) !!element + !!rank) {
        return object_host(); // an array with data, not an annotation
    }
    if (rank && dimensions == 1) {
        if (!object_is_int(rank, 1, PROGRAM_MAX_RANK)) {
            return object_failure(program, rank);
        }
        dimensions = (int)rank->constant.number.magnitude;
    }
    return array_type(
        program,
        element ? element : object_type(program, type_scalar((Scalar)GENERIC_ANY), SPELLED_IN_WARP),
        dimensions);
}

// Both `Any` and 0 leave it open.
static bool read_length(const Object *object, int *length) {
    bool is_number = object_is_int(object, 0, PROGRAM_MAX_LENGTH);
    *length = is_number ? (int)object->constant.number.magnitude : 0;
    return is_number || is_any(object);
}

static const Object *call_type_factory(Program *program, const Invocation *call) {
    Helper helper = call->callee->helper;
    bool has_size = helper == HELPER_VECTOR_TYPE || helper == HELPER_MATRIX_TYPE;
    const Object *size = host_argument(call, 0, helper == HELPER_MATRIX_TYPE ? "shape" : "length");
    const Object *element = host_argument(call, has_size, "dtype");
    if (!object_is(element, OBJECT_TYPE) || !type_is(element->type, TYPE_SCALAR)) {
        return object_failure(program, element);
    }
    Scalar scalar = element->type.scalar;
    Type type = helper == HELPER_QUATERNION_TYPE ? type_quaternion(scalar) : type_transform(scalar);
    int rows = 0;
    int columns = 0;
    if (helper == HELPER_VECTOR_TYPE && read_length(size, &rows)) {
        type = type_vector(scalar, rows);
    } else if (helper == HELPER_MATRIX_TYPE && object_is(size, OBJECT_SEQUENCE) &&
               size->items->count == 2 && read_length(size->items->items[0], &rows) &&
               read_length(size->items->items[1], &columns)) {
        type = type_matrix(scalar, rows, columns);
    } else if (has_size) {
        return object_failure(program, size);
    }
    return object_type(program, type, SPELLED_BY_FACTORY);
}

const Object *warp_make_type(Frame *frame, const Invocation *call) {
    Helper helper = call->callee->helper;
    if (helper == HELPER_OTHER_ARRAY) {
        return container_array(frame->program, call->callee, host_argument(call, SIZE_MAX, "dtype"),
                               host_argument(call, SIZE_MAX, "ndim"),
                               host_argument(call, SIZE_MAX, "shape"));
    }
    if (helper == HELPER_TILE_TYPE) {
        return container_tile(frame->program, call->node, host_argument(call, 0, "dtype"),
                              host_argument(call, 1, "shape"),
                              call->positional.count + call->keyword_count);
    }
    return helper <= HELPER_ARRAY_4D
               ? call_array(frame->program, call, (int)(helper - HELPER_ARRAY) + 1)
               : call_type_factory(frame->program, call);
}

const Object *warp_constant(Frame *frame, const Invocation *call) {
    const Object *only = host_argument(call, 0, "x");
    return object_is(only, OBJECT_CONSTANT) || object_is(only, OBJECT_ENUMERATOR)
               ? only
               : object_failure(frame->program, only);
}

const Object *warp_static(Frame *frame, const Invocation *call) {
    (void)frame;
    return host_only_argument(call) ? host_only_argument(call) : object_unknown();
}

const Object *warp_size_of(Frame *frame, const Invocation *call) {
    const Object *only = host_only_argument(call);
    if (!object_is(only, OBJECT_TYPE) || !type_is_numeric(only->type) || generic_is(only->type)) {
        return object_unknown();
    }
    size_t count = only->type.kind == TYPE_SCALAR ? 1 : type_component_count(only->type);
    return object_number(frame->program, number_int(count * scalar_size(only->type.scalar)));
}

static double compute(const Invocation *call) {
    const Object *only = host_only_argument(call);
    return object_is_number(only) ? call->callee->compute(number_real(only->constant.number)) : NAN;
}

const Object *warp_call_math(Frame *frame, const Invocation *call) {
    double result = compute(call);
    return isfinite(result) ? object_number(frame->program, number_float(result))
                            : object_failure(frame->program, host_only_argument(call));
}

const Object *warp_call_rounding(Frame *frame, const Invocation *call) {
    double result = compute(call);
    return fabs(result) < 0x1p53 ? object_number(frame->program, number_int((int64_t)result))
                                 : object_failure(frame->program, host_only_argument(call));
}

const Object *warp_make_host_data(Frame *frame, const Invocation *call) {
    const Object *launched = host_argument(call, 0, "kernel");
    if (object_is(launched, OBJECT_KERNEL)) {
        host_escape(frame, call->node, launched);
    }
    return object_host();
}

static bool fits_integer(Number number, Scalar scalar) {
    bool is_signed = scalar_name(scalar).data[0] == 'i';
    Integer end = (Integer)1 << (8 * scalar_size(scalar) - is_signed);
    return number.kind == NUMBER_INT && number_integer(number) < end &&
           number_integer(number) >= (is_signed ? -end : 0);
}

// `float(x)`, `int(x)` and `bool(x)`.
static const Object *call_python_type(Program *program, Scalar scalar, Number number) {
    double real = number_real(number);
    if (scalar != SCALAR_INT32) {
        return object_number(program,
                             scalar == SCALAR_BOOL ? number_bool(real != 0) : number_float(real));
    }
    if (number.kind != NUMBER_FLOAT) {
        return object_number(program, number_int(number_integer(number)));
    }
    return fabs(real) < 0x1p63 ? object_number(program, number_int((int64_t)real))
                               : object_unknown();
}

static const Object *call_scalar_type(Program *program, const Object *callee, const Object *only) {
    if (object_is(only, OBJECT_NUMPY_SCALAR)) {
        return callee->spelling == SPELLED_IN_PYTHON
                   ? call_python_type(program, callee->type.scalar, only->constant.number)
                   : numpy_in_warp_type(program, only, callee->type);
    }
    bool is_typed = object_is(only, OBJECT_CONSTANT) && !only->constant.is_plain &&
                    !only->constant.is_numpys && type_is(only->constant.type, TYPE_SCALAR);
    if (!object_is_number(only) && !(is_typed && callee->spelling == SPELLED_IN_PYTHON)) {
        return object_failure(program, only);
    }
    Number number = only->constant.number;
    Scalar scalar = callee->type.scalar;
    if (is_typed && scalar_is_integer(only->constant.type.scalar) &&
        !fits_integer(number, only->constant.type.scalar)) {
        return object_unknown();
    }
    if (callee->spelling == SPELLED_IN_PYTHON) {
        return call_python_type(program, scalar, number);
    }
    bool agrees = scalar_is_float(scalar)
                      ? number.kind != NUMBER_BOOL
                      : number.kind == (scalar == SCALAR_BOOL ? NUMBER_BOOL : NUMBER_INT);
    return agrees && (only->kind == OBJECT_CONSTANT || program->target->hashes_enumerators)
               ? object_constant(program, (Constant){.type = callee->type, .number = number})
               : object_unknown();
}

// A vector's components are stored in its own type, and printed as that rounds them.
static bool convert_component(const Object *object, Scalar scalar, Number *component) {
    bool is_of_type = object->kind == OBJECT_CONSTANT && !object->constant.is_numpys &&
                      type_equal(object->constant.type, type_scalar(scalar));
    if (!object_is_number(object) && !is_of_type &&
        (object->kind != OBJECT_NUMPY_SCALAR || !scalar_is_float(scalar))) {
        return false;
    }
    *component = object->constant.number;
    if (!scalar_is_float(scalar)) {
        return scalar == SCALAR_BOOL ? component->kind == NUMBER_BOOL
                                     : fits_integer(*component, scalar);
    }
    double real = number_real(*component);
    if (scalar == SCALAR_FLOAT16 || scalar == SCALAR_BFLOAT16 ||
        (scalar == SCALAR_FLOAT32 && isfinite(real) && fabs(real) > FLT_MAX)) {
        return false;
    }
    *component = number_float(scalar == SCALAR_FLOAT32 ? (float)real : real);
    return true;
}

// One list of all the components, or for a matrix a list or a vector for each row.
static bool flatten(Program *program, Type type, Objects *given) {
    Objects parts = *given;
    if (parts.count == 1 && parts.items[0]->kind == OBJECT_SEQUENCE &&
        !host_items(program, given->items[0], &parts)) {
        return false;
    }
    bool is_transform = type.kind == TYPE_TRANSFORM;
    bool has_rows =
        parts.count > 0 && (is_transform ? parts.count == 2
                                         : type.kind == TYPE_MATRIX && parts.count == type.rows &&
                                               parts.items[0]->kind == OBJECT_SEQUENCE);
    if (!has_rows) {
        bool fills = given->count <= 1 && parts.items == given->items && !is_transform;
        *given = parts;
        return fills || parts.count == type_component_count(type);
    }
    *given = (Objects){0};
    for (size_t i = 0; i < parts.count; i++) {
        Objects row;
        if (!host_items(program, parts.items[i], &row) ||
            row.count != (is_transform ? 3 + i : type.columns)) {
            return false;
        }
        for (size_t j = 0; j < row.count; j++) {
            objects_add(given, program, row.items[j]);
        }
    }
    return true;
}

static const Object *call_composite_type(Program *program, Type type, Objects given) {
    if (!flatten(program, type, &given)) {
        return object_failure(program, given.count > 0 ? given.items[0] : NULL);
    }
    size_t count = type_component_count(type);
    program->host.steps += count / 8;
    Number *elements = ARENA_ARRAY(program->arena, Number, count);
    const Object *zero =
        object_number(program, type.scalar == SCALAR_BOOL ? number_bool(false) : number_int(0));
    for (size_t i = 0; i < count; i++) {
        const Object *value = given.count == 0 ? zero : given.items[i % given.count];
        if (!convert_component(value, type.scalar, &elements[i])) {
            return object_failure(program, value);
        }
    }
    return object_constant(program, (Constant){.type = type, .elements = elements});
}

static bool has_own_constructor(Program *program, const Object *type) {
    return type->definition &&
           environment_own(type->definition->members, program_name(program, STR("__init__")));
}

const Object *warp_call_type(Program *program, const Invocation *call) {
    const Object *callee = call->callee;
    Type type = callee->type;
    if (!type_is_numeric(type) || generic_is(type) || call->keyword_count > 0 ||
        has_own_constructor(program, callee)) {
        return object_unknown();
    }
    return type.kind == TYPE_SCALAR ? call_scalar_type(program, callee, host_only_argument(call))
                                    : call_composite_type(program, type, call->positional);
}

// Of those that compute, only the square root is sure to be the same on every host.
const Object *warp_call_builtin(Program *program, const Invocation *call) {
    Str name = call->callee->kind == OBJECT_BUILTIN ? call->callee->builtin->name : STR("");
    const Object *only = host_only_argument(call);
    if (str_is(name, "sqrt") && object_is_plain_number(only) &&
        only->constant.number.kind == NUMBER_FLOAT && only->constant.number.real >= 0 &&
        only->constant.number.real <= FLT_MAX) {
        return object_number(program, number_float(sqrtf((float)only->constant.number.real)));
    }
    bool is_transform = str_is(name, "transform_identity");
    if ((!is_transform && !str_is(name, "quat_identity")) ||
        call->positional.count + call->keyword_count > 0) {
        return object_unknown();
    }
    Type type = is_transform ? type_transform(SCALAR_FLOAT32) : type_quaternion(SCALAR_FLOAT32);
    Objects components = {0};
    while (components.count < type.rows) {
        objects_add(&components, program,
                    object_number(program, number_float(components.count + 1 == type.rows)));
    }
    return call_composite_type(program, type, components);
}

static bool holds_tuple(const Program *program, Type type) {
    TupleType tuple = type.kind == TYPE_TUPLE ? program_tuple(program, type) : (TupleType){0};
    for (size_t i = 0; i < tuple.count; i++) {
        if (tuple.elements[i].kind == TYPE_TUPLE) {
            return true;
        }
    }
    return false;
}

static const Object *tuple_type(Program *program, const Node *node, const Object *index) {
    if (index->kind != OBJECT_SEQUENCE || index->items->count > PROGRAM_MAX_PARAMETERS) {
        return object_unknown();
    }
    Type *elements = ARENA_ARRAY(program->arena, Type, index->items->count);
    for (size_t i = 0; i < index->items->count; i++) {
        const Object *element = index->items->items[i];
        if (element->kind != OBJECT_TYPE || holds_tuple(program, element->type)) {
            return object_failure(program, element);
        }
        elements[i] = object_named_type(element);
    }
    return object_type(program, program_tuple_type(program, node, elements, index->items->count),
                       SPELLED_IN_PYTHON);
}

static const char *first_version_with_subscripts(void) {
    size_t index = 0;
    while (!target_at(index)->subscript_annotations) {
        index++;
    }
    return target_at(index)->version;
}

const Object *warp_subscript_type(Program *program, const Node *node, const Object *base,
                                  const Object *index) {
    if (base->helper == HELPER_TUPLE_TYPE) {
        return tuple_type(program, node, index);
    }
    if (base->helper == HELPER_LITERAL) {
        return object_is_int(index, 1, INT32_MAX) ? index : object_unknown();
    }
    if (base->helper < HELPER_ARRAY || base->helper > HELPER_TILE_TYPE) {
        return base->helper == HELPER_EMPTY_BASE ? base : object_unknown();
    }
    if (!program->target->subscript_annotations) {
        return object_flawed(program,
                             flaw_wrong(program, node,
                                        "Warp %s does not accept `wp.array[...]`: add --warp %s, "
                                        "or write `wp.array(dtype=...)`",
                                        program->target->version, first_version_with_subscripts()));
    }
    const Object *rank = container_rank(base, &index);
    if (rank && base->helper == HELPER_ARRAY) {
        return array_type(program, index, (int)rank->constant.number.magnitude);
    }
    return base->helper > HELPER_ARRAY_4D
               ? container_subscripted(program, node, base, index, rank)
               : array_type(program, index, (int)(base->helper - HELPER_ARRAY) + 1);
}
