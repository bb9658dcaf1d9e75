#include "compiler/module/evaluate.h"

#include "common/simd.h"
#include "compiler/module/arithmetic.h"
#include "compiler/module/class.h"
#include "compiler/module/container.h"
#include "compiler/module/library.h"

#include <float.h>
#include <math.h>

// The arguments of a call, as objects.
typedef struct {
    const Node *call;
    const Object **positional;
    size_t count;
    size_t keyword_count;
} Arguments;

static const Object *constant_object(Module *module, Constant constant) {
    return module_object(module, (Object){.kind = OBJECT_CONSTANT, .constant = constant});
}

static const Object *number_object(Module *module, Number number) {
    return constant_object(module, constant_plain(number));
}

static const Object *type_object(Module *module, Type type, TypeSpelling spelling) {
    return module_object(module, (Object){.kind = OBJECT_TYPE, .type = type, .spelling = spelling});
}

bool evaluate_is_int(const Object *object, int low, int high) {
    if (!object_is_plain_number(object) || object->constant.number.kind != NUMBER_INT) {
        return false;
    }
    Integer value = number_integer(object->constant.number);
    return value >= low && value <= high;
}

// A failure keeps its reason on its way outwards.
static const Object *failure(const Object *part) {
    return object_is(part, OBJECT_UNSUPPORTED) ? part : object_unknown();
}

const Object *evaluate_binary(Module *module, TokenKind op, const Object *left,
                              const Object *right) {
    Number result;
    bool known = object_is_plain_number(left) && object_is_plain_number(right) &&
                 arithmetic_binary(op, left->constant.number, right->constant.number, &result);
    return known ? number_object(module, result) : object_unknown();
}

static const Object *evaluate_unary(Module *module, const Node *node) {
    const Object *operand = evaluate(module, node->child);
    Number result;
    bool known = object_is_plain_number(operand) &&
                 arithmetic_unary(node->op, operand->constant.number, &result);
    return known ? number_object(module, result) : object_unknown();
}

static const Object *evaluate_conditional(Module *module, const Node *node) {
    const Object *test = evaluate(module, node->child);
    return object_is_plain_number(test)
               ? evaluate(module, node_child(node, number_is_true(test->constant.number) ? 1 : 2))
               : object_unknown();
}

static const Object *evaluate_sequence(Module *module, const Node *node) {
    Object sequence = {.kind = OBJECT_SEQUENCE};
    sequence.items = ARENA_ARRAY(module->arena, const Object *, node_child_count(node));
    FOR_EACH_CHILD(item, node) {
        if (item->kind == NODE_STARRED) {
            return object_host();
        }
        sequence.items[sequence.item_count++] = evaluate(module, item);
    }
    return module_object(module, sequence);
}

// The argument in that position or with that keyword, or NULL.
static const Object *argument(Module *module, const Arguments *arguments, size_t position,
                              Str keyword) {
    FOR_EACH_CHILD(node, arguments->call) {
        if (node->kind == NODE_KEYWORD && simd_words_equal(node->name->text, keyword)) {
            const Object *value = evaluate(module, node->child);
            if (!value && !str_equal(keyword, STR("data"))) {
                module_reject_object(module, node->child, NULL, "");
            }
            return value;
        }
    }
    return position < arguments->count ? arguments->positional[position] : NULL;
}

static const Object *array_type(Module *module, const Object *element, int dimensions) {
    bool is_element = object_is(element, OBJECT_TYPE) &&
                      (type_is_numeric(element->type) || type_is(element->type, TYPE_STRUCT) ||
                       type_is(element->type, TYPE_NATIVE));
    return is_element ? type_object(module, type_array(element->type, dimensions), SPELLED_IN_WARP)
                      : failure(element);
}

static const Object *call_array(Module *module, const Arguments *arguments, int dimensions) {
    static const Object UNTYPED = {.kind = OBJECT_UNSUPPORTED, .feature = "generics"};
    const Object *element = argument(module, arguments, SIZE_MAX, STR("dtype"));
    const Object *rank = argument(module, arguments, SIZE_MAX, STR("ndim"));
    if (arguments->count > 0 || arguments->keyword_count > (size_t) !!element + !!rank) {
        return object_host(); // an array with data, not an annotation
    }
    if (rank && dimensions == 1) {
        if (!evaluate_is_int(rank, 1, 4)) {
            return object_unknown();
        }
        dimensions = (int)rank->constant.number.magnitude;
    }
    return element ? array_type(module, element, dimensions) : &UNTYPED;
}

static bool is_length(const Object *object) {
    return evaluate_is_int(object, 1, MODULE_MAX_LENGTH);
}

static const Object *call_type_factory(Module *module, const Arguments *arguments, bool is_matrix) {
    const Object *size = argument(module, arguments, 0, is_matrix ? STR("shape") : STR("length"));
    const Object *element = argument(module, arguments, 1, STR("dtype"));
    if (!object_is(element, OBJECT_TYPE) || !type_is(element->type, TYPE_SCALAR)) {
        return failure(element);
    }
    Scalar scalar = element->type.scalar;
    if (!is_matrix && is_length(size)) {
        return type_object(module, type_vector(scalar, (int)size->constant.number.magnitude),
                           SPELLED_BY_FACTORY);
    }
    if (is_matrix && object_is(size, OBJECT_SEQUENCE) && size->item_count == 2 &&
        is_length(size->items[0]) && is_length(size->items[1])) {
        Type type = type_matrix(scalar, (int)size->items[0]->constant.number.magnitude,
                                (int)size->items[1]->constant.number.magnitude);
        return type_object(module, type, SPELLED_BY_FACTORY);
    }
    return object_unknown();
}

static const Object *call_helper(Module *module, const Object *callee, const Arguments *arguments) {
    const Object *only =
        arguments->count == 1 && arguments->keyword_count == 0 ? arguments->positional[0] : NULL;
    switch (callee->helper) {
    case HELPER_CONSTANT:
        return object_is(only, OBJECT_CONSTANT) ? only : object_unknown();
    case HELPER_ARRAY:
    case HELPER_ARRAY_2D:
    case HELPER_ARRAY_3D:
    case HELPER_ARRAY_4D:
        return call_array(module, arguments, (int)(callee->helper - HELPER_ARRAY) + 1);
    case HELPER_OTHER_ARRAY:
        return container_array(module, callee, argument(module, arguments, SIZE_MAX, STR("dtype")),
                               argument(module, arguments, SIZE_MAX, STR("ndim")),
                               argument(module, arguments, SIZE_MAX, STR("shape")));
    case HELPER_TILE_TYPE:
        return container_tile(module, arguments->call, argument(module, arguments, 0, STR("dtype")),
                              argument(module, arguments, 1, STR("shape")),
                              arguments->count + arguments->keyword_count);
    case HELPER_VECTOR_TYPE:
    case HELPER_MATRIX_TYPE:
        return call_type_factory(module, arguments, callee->helper == HELPER_MATRIX_TYPE);
    case HELPER_MATH: {
        double result = object_is_plain_number(only)
                            ? callee->compute(number_real(only->constant.number))
                            : NAN;
        return isfinite(result) ? number_object(module, number_float(result)) : object_unknown();
    }
    case HELPER_MAKE_HOST_DATA:
        return object_host();
    default:
        return object_unknown();
    }
}

// `float(x)`, `int(x)` and `bool(x)`.
static const Object *call_python_type(Module *module, Scalar scalar, Number number) {
    double real = number_real(number);
    if (scalar != SCALAR_INT32) {
        return number_object(module,
                             scalar == SCALAR_BOOL ? number_bool(real != 0) : number_float(real));
    }
    if (number.kind != NUMBER_FLOAT) {
        return number_object(module, number_int(number_integer(number)));
    }
    return fabs(real) < 0x1p63 ? number_object(module, number_int((int64_t)real))
                               : object_unknown();
}

static const Object *call_scalar_type(Module *module, const Object *callee,
                                      const Arguments *arguments) {
    const Object *only = arguments->count == 1 ? arguments->positional[0] : NULL;
    if (!object_is_plain_number(only)) {
        return object_unknown();
    }
    Number number = only->constant.number;
    if (callee->spelling == SPELLED_IN_PYTHON) {
        return call_python_type(module, callee->type.scalar, number);
    }
    bool agrees =
        scalar_is_float(callee->type.scalar)
            ? number.kind != NUMBER_BOOL
            : number.kind == (callee->type.scalar == SCALAR_BOOL ? NUMBER_BOOL : NUMBER_INT);
    return agrees ? constant_object(module, (Constant){.type = callee->type, .number = number})
                  : object_unknown();
}

static bool fits_integer(Number number, Scalar scalar) {
    bool is_signed = scalar_name(scalar).data[0] == 'i';
    Integer end = (Integer)1 << (8 * scalar_size(scalar) - is_signed);
    return number.kind == NUMBER_INT && number_integer(number) < end &&
           number_integer(number) >= (is_signed ? -end : 0);
}

// A vector's components are stored in its own type, and printed as that rounds them.
static bool convert_component(const Object *object, Scalar scalar, Number *component) {
    if (!object_is_plain_number(object)) {
        return false;
    }
    *component = object->constant.number;
    if (!scalar_is_float(scalar)) {
        return scalar == SCALAR_BOOL ? component->kind == NUMBER_BOOL
                                     : fits_integer(*component, scalar);
    }
    double real = number_real(*component);
    if (scalar == SCALAR_FLOAT16 ||
        (scalar == SCALAR_FLOAT32 && isfinite(real) && fabs(real) > FLT_MAX)) {
        return false;
    }
    *component = number_float(scalar == SCALAR_FLOAT32 ? (float)real : real);
    return true;
}

static const Object *call_composite_type(Module *module, Type type, Arguments arguments) {
    if (arguments.count == 1 && type.kind == TYPE_VECTOR &&
        object_is(arguments.positional[0], OBJECT_SEQUENCE)) {
        arguments.count = arguments.positional[0]->item_count;
        arguments.positional = arguments.positional[0]->items;
        if (arguments.count != type.rows) {
            return object_unknown();
        }
    }
    size_t count = type_component_count(type);
    if (type.kind == TYPE_TRANSFORM || count > MODULE_MAX_PARAMETERS ||
        (arguments.count > 1 && arguments.count != count)) {
        return object_unknown();
    }
    Number *elements = ARENA_ARRAY(module->arena, Number, count);
    const Object *zero =
        number_object(module, type.scalar == SCALAR_BOOL ? number_bool(false) : number_int(0));
    for (size_t i = 0; i < count; i++) {
        const Object *given =
            arguments.count == 0 ? zero : arguments.positional[i % arguments.count];
        if (!convert_component(given, type.scalar, &elements[i])) {
            return object_unknown();
        }
    }
    return constant_object(module, (Constant){.type = type, .elements = elements});
}

static const Object *evaluate_call(Module *module, const Node *call) {
    const Object *callee = evaluate(module, call->child);
    if (!object_is(callee, OBJECT_HELPER) && !object_is(callee, OBJECT_TYPE)) {
        return failure(callee);
    }
    Arguments arguments = {.call = call};
    arguments.positional =
        arena_take(module->arena, node_child_count(call) * sizeof(const Object *));
    for (const Node *node = call->child->next; node; node = node->next) {
        if (node->kind == NODE_KEYWORD) {
            arguments.keyword_count++;
        } else {
            arguments.positional[arguments.count++] = evaluate(module, node);
        }
    }
    if (callee->kind == OBJECT_HELPER) {
        return call_helper(module, callee, &arguments);
    }
    if (!type_is_numeric(callee->type) || arguments.keyword_count > 0) {
        return type_is(callee->type, TYPE_STRUCT) ? object_host() : object_unknown();
    }
    return callee->type.kind == TYPE_SCALAR ? call_scalar_type(module, callee, &arguments)
                                            : call_composite_type(module, callee->type, arguments);
}

static const Object *tuple_type(Module *module, const Node *index) {
    if (index->kind != NODE_TUPLE) {
        return object_unknown();
    }
    Type *elements = ARENA_ARRAY(module->arena, Type, node_child_count(index));
    size_t count = 0;
    FOR_EACH_CHILD(element, index) {
        const Object *object = evaluate(module, element);
        if (!object_is(object, OBJECT_TYPE)) {
            return failure(object);
        }
        elements[count++] = object->type;
    }
    return type_object(module, module_tuple_type(module, index, elements, count),
                       SPELLED_IN_PYTHON);
}

static const char *first_version_with_subscripts(void) {
    size_t index = 0;
    while (!target_at(index)->subscript_annotations) {
        index++;
    }
    return target_at(index)->version;
}

static const Object *evaluate_subscript(Module *module, const Node *node) {
    const Object *base = evaluate(module, node->child);
    const Node *index = node->child->next;
    if (object_is_helper(base, HELPER_TUPLE_TYPE)) {
        return tuple_type(module, index);
    }
    if (!object_is(base, OBJECT_HELPER) || base->helper < HELPER_ARRAY ||
        base->helper > HELPER_TILE_TYPE) {
        return failure(base);
    }
    if (!module->target->subscript_annotations) {
        source_reject(module->source, node->offset,
                      "Warp %s does not accept `wp.array[...]`: add --warp %s, or write "
                      "`wp.array(dtype=...)`",
                      module->target->version, first_version_with_subscripts());
    }
    const Object *element = evaluate(module, index);
    if (!element) {
        module_reject_object(module, index, NULL, "");
    }
    if (base->helper > HELPER_ARRAY_4D) {
        return container_subscripted(module, node, base, element);
    }
    return array_type(module, element, (int)(base->helper - HELPER_ARRAY) + 1);
}

// A name that is bound to an enumerator is no plain number to Warp, so those stay unknown.
static const Object *evaluate_attribute(Module *module, const Node *node) {
    const Object *owner = evaluate(module, node->child);
    if (object_is(owner, OBJECT_LIBRARY)) {
        const Object *member = library_member(module, owner->library, node->name);
        return member ? member : library_unknown_member(module, node->name);
    }
    const Object *member =
        object_is(owner, OBJECT_CLASS) ? class_member(owner, node->name) : object_unknown();
    return !owner ? NULL : member->kind == OBJECT_ENUMERATOR ? object_unknown() : member;
}

const Object *evaluate(Module *module, const Node *node) {
    switch (node->kind) {
    case NODE_NAME:
        return node->name->global ? node->name->global
                                  : library_meanings(module, node->name)->in_python;
    case NODE_NUMBER:
        return number_object(module, *node->number);
    case NODE_ATTRIBUTE:
        return evaluate_attribute(module, node);
    case NODE_CALL:
        return evaluate_call(module, node);
    case NODE_SUBSCRIPT:
        return evaluate_subscript(module, node);
    case NODE_UNARY:
        return evaluate_unary(module, node);
    case NODE_BINARY:
    case NODE_COMPARE: {
        const Node *right = node->child->next;
        TokenKind op = node->kind == NODE_BINARY ? node->op : right->relation;
        const Object *left = right->next ? NULL : evaluate(module, node->child);
        return evaluate_binary(module, op, left, evaluate(module, right));
    }
    case NODE_CONDITIONAL:
        return evaluate_conditional(module, node);
    case NODE_TUPLE:
    case NODE_LIST:
        return evaluate_sequence(module, node);
    case NODE_STRING:
    case NODE_NONE:
    case NODE_DICTIONARY:
    case NODE_COMPREHENSION:
        return object_host();
    default:
        return object_unknown();
    }
}

Type evaluate_annotation(Module *module, const Node *node) {
    const Object *object = evaluate(module, node);
    if (node->kind == NODE_STRING) {
        source_unsupported(module->source, node->offset, "a type annotation in quotes");
    }
    if (object_is(object, OBJECT_HELPER)) {
        source_unsupported(module->source, node->offset, "%s as a type: generics",
                           module_describe(module, node));
    }
    if (!object_is(object, OBJECT_TYPE)) {
        module_reject_object(module, node, object, "a type that Warp knows");
    }
    return object->type;
}
