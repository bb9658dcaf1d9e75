#include "compiler/lower/construct.h"

#define UNKNOWN_SCALAR SCALAR_COUNT
enum { MOST_WITHOUT_BRACES = 4 };

// A constructor's call. Of its `type`, the lengths are 0 and the scalar unknown until something
// settles them.
typedef struct {
    Lowering *lowering;
    const Builtin *builtin;
    Arguments *arguments;
    Type type;
} Construction;

Constant construct_converted(Lowering *lowering, const Node *where, const Constant *constant,
                             Scalar scalar) {
    if (constant->type.scalar == SCALAR_BOOL || scalar == SCALAR_BOOL || constant->is_numpys) {
        UNSUPPORTED(lowering, where,
                    "a constant converted to or from a boolean, or from numpy's float32, here");
    }
    return (Constant){.type = type_scalar(scalar), .number = constant->number};
}

Str construct_instance(Lowering *lowering, Type type, unsigned parts) {
    Buffer *text = lowering_begin_text(lowering);
    size_t length_count = !(parts & INSTANCE_LENGTHS) ? 0
                          : type.kind == TYPE_MATRIX  ? 2
                                                      : type.kind == TYPE_VECTOR;
    for (size_t i = 0; i < length_count; i++) {
        buffer_append(text, i == 0 ? STR("<") : STR(", "));
        buffer_append_unsigned(text, i == 0 ? type.rows : type.columns);
    }
    if (parts & INSTANCE_SCALAR) {
        buffer_append(text, length_count == 0 ? STR("<") : STR(", "));
        spelling_append_cpp(text, lowering->program, type_scalar(type.scalar));
    }
    buffer_append(text, text->length > 0 ? STR(">") : STR(""));
    return lowering_end_text(lowering);
}

static _Noreturn void reject(const Construction *construction) {
    const Node *callee = construction->arguments->where->child;
    overload_reject(construction->lowering,
                    callee->kind == NODE_CALL ? construction->builtin->name : callee->name->text,
                    construction->arguments);
}

static Value *finish(Construction *construction, Str name, unsigned flags, Values values) {
    Type *type = &construction->type;
    type->scalar = type->scalar == UNKNOWN_SCALAR ? SCALAR_FLOAT32 : type->scalar;
    Callee callee = {.name = name,
                     .flags = flags,
                     .instance = construct_instance(construction->lowering, *type,
                                                    INSTANCE_LENGTHS | INSTANCE_SCALAR)};
    return lowering_call(construction->lowering, callee, values, type, 1);
}

// Takes a named argument or, if `is_last`, one that ends the unnamed ones.
static Value *take(Arguments *arguments, Str keyword, bool is_last) {
    Value *value = arguments_take(arguments, keyword);
    Values *values = &arguments->values;
    return value || !is_last || values->count == 0 || arguments_has_names(arguments)
               ? value
               : values->items[--values->count];
}

static Type require_type(Construction *construction, const Value *value) {
    if (!value || !object_is(value->object, OBJECT_TYPE) || !type_is_numeric(value->object->type)) {
        REJECT(construction->lowering, construction->arguments->where,
               "'dtype' must be a type, such as wp.float32");
    }
    return value->object->type;
}

static uint8_t require_length(Construction *construction, const Value *value) {
    const Constant *constant = value ? value->constant : NULL;
    if (!constant || !type_is_integer(constant->type)) {
        REJECT(construction->lowering, construction->arguments->where,
               "the size must be a constant integer");
    }
    Integer length = number_integer(constant->number);
    if (!constant->is_plain || length < 1 || length > PROGRAM_MAX_LENGTH) {
        UNSUPPORTED(construction->lowering, construction->arguments->where,
                    "a size other than a plain number from 1 to %d", PROGRAM_MAX_LENGTH);
    }
    return (uint8_t)length;
}

static void settle(Construction *construction, uint8_t *part, uint8_t unknown, uint8_t value) {
    if (*part != unknown && *part != value) {
        reject(construction);
    }
    *part = value;
}

static void take_scalar_type(Construction *construction, bool may_be_unnamed) {
    Values values = construction->arguments->values;
    bool is_last = may_be_unnamed && values.count > 0 && values.items[values.count - 1]->object;
    const Value *dtype = take(construction->arguments, STR("dtype"), is_last);
    if (dtype) {
        Type type = require_type(construction, dtype);
        if (type.kind != TYPE_SCALAR) {
            reject(construction);
        }
        if (dtype->object->spelling == SPELLED_IN_PYTHON &&
            construction->type.kind >= TYPE_QUATERNION) {
            construction->type.detail = NAMED_BY_PYTHON;
        }
        settle(construction, &construction->type.scalar, UNKNOWN_SCALAR, type.scalar);
    }
}

static void convert_constants(Construction *construction, bool only_floats) {
    Lowering *lowering = construction->lowering;
    Values values = construction->arguments->values;
    Scalar scalar = construction->type.scalar;
    if (!lowering->target->converts_constants || construction->type.scalar == UNKNOWN_SCALAR) {
        return;
    }
    for (size_t i = 0; i < values.count; i++) {
        const Value *value = values.items[i];
        if (value->constant && type_is(value->type, TYPE_SCALAR) && value->type.scalar != scalar &&
            value_is_variable(value) && (!only_floats || scalar_is_float(value->type.scalar))) {
            values.items[i] = lowering_loose_constant(
                lowering, construct_converted(lowering, construction->arguments->where,
                                              value->constant, scalar));
        }
    }
}

// All the values are made of the result's scalar type and, unless it is void, are of one `kind`.
static void require_components(Construction *construction, TypeKind kind) {
    Values values = construction->arguments->values;
    for (size_t i = 0; i < values.count; i++) {
        Type type = values.items[i]->type;
        if (!type_is_numeric(type) || (kind != TYPE_VOID && type.kind != kind)) {
            reject(construction);
        }
        settle(construction, &construction->type.scalar, UNKNOWN_SCALAR, type.scalar);
    }
}

// A value of the same kind is copied, whatever its scalar type.
static bool copies(Construction *construction) {
    Values values = construction->arguments->values;
    Type *type = &construction->type;
    if (values.count != 1 || !type_is(values.items[0]->type, type->kind)) {
        return false;
    }
    Type source = values.items[0]->type;
    settle(construction, &type->rows, 0, source.rows);
    settle(construction, &type->columns, 0, source.columns);
    type->scalar = type->scalar == UNKNOWN_SCALAR ? source.scalar : type->scalar;
    return true;
}

// No value, one to fill the result with, or one for each component.
static void fill(Construction *construction) {
    size_t count = construction->arguments->values.count;
    if (construction->type.rows == 0 || arguments_has_names(construction->arguments) ||
        (count > 1 && count != type_component_count(construction->type))) {
        reject(construction);
    }
    convert_constants(construction, false);
    require_components(construction, TYPE_SCALAR);
}

static Value *construct_vector(Construction *construction) {
    const Value *length = arguments_take(construction->arguments, STR("length"));
    take_scalar_type(construction, false);
    Values values = construction->arguments->values;
    if (length) {
        settle(construction, &construction->type.rows, 0, require_length(construction, length));
    } else if (construction->type.rows == 0 && values.count > 1) {
        construction->type.rows =
            require_length(construction, lowering_loose_int(construction->lowering, values.count));
    }
    if (!copies(construction)) {
        fill(construction);
    }
    return finish(construction, STR("vec_t"), values.count > MOST_WITHOUT_BRACES ? CALL_BRACED : 0,
                  values);
}

static bool is_small_square(Type matrix) {
    return matrix.rows == matrix.columns && matrix.rows <= MOST_WITHOUT_BRACES;
}

// The values are vectors of one type, and make up the `count` rows or columns of that `length`.
static void require_vectors(Construction *construction, uint8_t *count, uint8_t *length) {
    Values values = construction->arguments->values;
    if (values.count == 0 || values.count > PROGRAM_MAX_LENGTH ||
        arguments_has_names(construction->arguments)) {
        reject(construction);
    }
    require_components(construction, TYPE_VECTOR);
    settle(construction, count, 0, values.count);
    for (size_t i = 0; i < values.count; i++) {
        settle(construction, length, 0, values.items[i]->type.rows);
    }
}

static Value *construct_matrix(Construction *construction) {
    const Value *shape = arguments_take(construction->arguments, STR("shape"));
    take_scalar_type(construction, false);
    Values values = construction->arguments->values;
    Type *type = &construction->type;
    if (shape) {
        bool is_pair = shape->parts.count == 2;
        settle(construction, &type->rows, 0,
               require_length(construction, is_pair ? shape->parts.items[0] : NULL));
        settle(construction, &type->columns, 0,
               require_length(construction, shape->parts.items[1]));
    }
    bool takes_columns =
        type->rows > 0 && values.count > 1 && type_is(values.items[0]->type, TYPE_VECTOR);
    if (takes_columns && construction->lowering->target->matrices_refuse_vectors) {
        REJECT(construction->lowering, construction->arguments->where,
               "a matrix no longer takes vectors: use wp.matrix_from_cols or wp.matrix_from_rows");
    }
    if (takes_columns) {
        require_vectors(construction, &type->columns, &type->rows);
    } else if (!copies(construction)) {
        fill(construction);
    }
    return finish(construction, STR("mat_t"),
                  values.count > 1 && !is_small_square(*type) ? CALL_BRACED : 0, values);
}

static Value *construct_from_vectors(Construction *construction, bool are_columns) {
    Type *type = &construction->type;
    require_vectors(construction, are_columns ? &type->columns : &type->rows,
                    are_columns ? &type->rows : &type->columns);
    unsigned parts =
        INSTANCE_SCALAR | (is_small_square(*type) && type->rows > 1 ? 0 : INSTANCE_LENGTHS);
    Callee callee = {.name = construction->builtin->overloads->spelling,
                     .flags = is_small_square(*type) ? 0 : CALL_BRACED,
                     .instance = construct_instance(construction->lowering, *type, parts)};
    return lowering_call(construction->lowering, callee, construction->arguments->values, type, 1);
}

static Value *construct_by_row(Construction *construction, Str name, const Match *match) {
    if (!copies(construction)) {
        require_components(construction, TYPE_VOID);
    }
    if (construction->type.scalar != UNKNOWN_SCALAR &&
        !scalar_is_float(construction->type.scalar)) {
        reject(construction);
    }
    return finish(construction, name, match->overload->flags, match->arguments);
}

// For the forms whose values the table's rows describe.
static Value *construct_listed(Construction *construction, Str name) {
    take_scalar_type(construction, true);
    if (construction->builtin->overloads->form == FORM_QUATERNION) {
        convert_constants(construction, true);
    }
    Match match;
    if (!overload_find_builtin(construction->lowering, construction->builtin,
                               construction->arguments, &match)) {
        reject(construction);
    }
    return construct_by_row(construction, name, &match);
}

static Value *no_rotation(Lowering *lowering, Scalar scalar) {
    static const Number ELEMENTS[] = {{.kind = NUMBER_FLOAT},
                                      {.kind = NUMBER_FLOAT},
                                      {.kind = NUMBER_FLOAT},
                                      {.kind = NUMBER_FLOAT, .real = 1}};
    return lowering_loose_constant(
        lowering, (Constant){.type = type_quaternion(scalar), .elements = ELEMENTS});
}

static Value *construct_transform(Construction *construction) {
    Lowering *lowering = construction->lowering;
    take_scalar_type(construction, false);
    Values values = construction->arguments->values;
    Match match;
    if (overload_find_builtin(lowering, construction->builtin, construction->arguments, &match)) {
        if (values.count == 1) {
            match.arguments = lowering_keep_values(
                lowering,
                VALUES(values.items[0], no_rotation(lowering, values.items[0]->type.scalar)));
        }
        return construct_by_row(construction, STR("transform_t"), &match);
    }
    if (values.count == 1 && !lowering->target->converts_constants) {
        reject(construction);
    }
    if (copies(construction)) {
        require_components(construction, TYPE_VOID);
    } else {
        fill(construction);
    }
    return finish(construction, STR("transform_t"), values.count > 1 ? CALL_BRACED : 0, values);
}

static Value *construct_identity(Construction *construction) {
    Arguments *arguments = construction->arguments;
    take_scalar_type(construction, true);
    Type *type = &construction->type;
    type->rows = type->columns = require_length(construction, take(arguments, STR("n"), true));
    if (type->scalar == UNKNOWN_SCALAR || arguments->values.count > 0) {
        REJECT(construction->lowering, arguments->where,
               "wp.identity takes a size `n` and a `dtype`");
    }
    Str instance = construct_instance(construction->lowering, type_vector(type->scalar, type->rows),
                                      INSTANCE_LENGTHS | INSTANCE_SCALAR);
    return lowering_call(construction->lowering,
                         (Callee){.name = STR("identity"), .instance = instance}, (Values){0}, type,
                         1);
}

static Value *reinterpret(Construction *construction) {
    Lowering *lowering = construction->lowering;
    const Value *dtype = take(construction->arguments, STR("dtype"), true);
    Type type = require_type(construction, dtype);
    Value *value = take(construction->arguments, STR("a"), true);
    if (!value || value->object || construction->arguments->values.count > 0) {
        REJECT(lowering, construction->arguments->where, "wp.cast takes a value and a `dtype`");
    }
    if (type.kind != TYPE_SCALAR) {
        UNSUPPORTED(lowering, construction->arguments->where,
                    "wp.cast to a type that is not a scalar");
    }
    Callee callee = {.name = STR("cast"),
                     .flags = CALL_NO_ADJOINT,
                     .instance = construct_instance(lowering, type, INSTANCE_SCALAR)};
    if (dtype->object->spelling == SPELLED_IN_PYTHON && type.scalar != SCALAR_BOOL) {
        callee.instance = type.scalar == SCALAR_INT32 ? STR("<int>") : STR("<float>");
    }
    return lowering_call(lowering, callee, VALUES(value), &type, 1);
}

static Type unsettled_type(BuiltinForm form) {
    switch (form) {
    case FORM_VECTOR:
        return type_vector(UNKNOWN_SCALAR, 0);
    case FORM_SPATIAL_VECTOR:
        return type_vector(UNKNOWN_SCALAR, 6);
    case FORM_QUATERNION:
    case FORM_QUATERNION_IDENTITY:
        return type_quaternion(UNKNOWN_SCALAR);
    case FORM_TRANSFORM:
    case FORM_TRANSFORM_IDENTITY:
        return type_transform(UNKNOWN_SCALAR);
    default:
        return type_matrix(UNKNOWN_SCALAR, 0, 0);
    }
}

Value *construct_call(Lowering *lowering, const Builtin *builtin, const Type *named,
                      Arguments *arguments) {
    BuiltinForm form = builtin->overloads->form;
    Construction construction = {lowering, builtin, arguments, unsettled_type(form)};
    if (named && !type_is(*named, construction.type.kind)) {
        UNSUPPORTED(lowering, arguments->where, "a type with the name of a built-in function");
    }
    construction.type = named ? *named : construction.type;
    switch (form) {
    case FORM_VECTOR:
        return construct_vector(&construction);
    case FORM_MATRIX:
        return construct_matrix(&construction);
    case FORM_FROM_COLUMNS:
    case FORM_FROM_ROWS:
        return construct_from_vectors(&construction, form == FORM_FROM_COLUMNS);
    case FORM_QUATERNION:
        return construct_listed(&construction, STR("quat_t"));
    case FORM_SPATIAL_VECTOR:
        return construct_listed(&construction, STR("vec_t"));
    case FORM_TRANSFORM:
        return construct_transform(&construction);
    case FORM_IDENTITY:
        return construct_identity(&construction);
    case FORM_REINTERPRET:
        return reinterpret(&construction);
    default:
        return construct_listed(&construction, builtin->overloads->spelling);
    }
}

Value *construct_struct(Lowering *lowering, Type type, const Arguments *arguments) {
    const Struct *definition = program_struct(lowering->program, type);
    Values fields = {0};
    if (arguments->values.count > 0 &&
        !overload_bind(lowering, &definition->fields, arguments, &fields)) {
        overload_reject(lowering, definition->fields.name, arguments);
    }
    return lowering_call(lowering, (Callee){.name = definition->symbol, .flags = CALL_NO_NAMESPACE},
                         fields, &type, 1);
}
