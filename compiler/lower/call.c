#include "compiler/lower/call.h"

#include "compiler/lower/construct.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/function.h"
#include "compiler/lower/rule.h"
#include "compiler/module/library.h"

#include <math.h>

enum { PRINTF_MAX_VALUES = 32 };

static Value *default_argument(Lowering *lowering, const SignatureParameter *parameter) {
    if (isnan(parameter->default_value)) {
        return NULL;
    }
    if (type_equal(parameter->pattern.type, type_scalar(SCALAR_BOOL))) {
        return lowering_loose_constant(lowering,
                                       constant_plain(number_bool(parameter->default_value != 0)));
    }
    if (type_is_integer(parameter->pattern.type) && parameter->pattern.type.scalar < SCALAR_COUNT) {
        return lowering_loose_constant(
            lowering, (Constant){.type = parameter->pattern.type,
                                 .number = number_int((int)parameter->default_value)});
    }
    return lowering_loose_constant(lowering,
                                   constant_plain(number_float(parameter->default_value)));
}

Value *call_row(Lowering *lowering, const Builtin *builtin, const Arguments *arguments) {
    Match match;
    if (!overload_find_builtin(lowering, builtin, arguments, &match)) {
        overload_reject(lowering, builtin->name, arguments);
    }
    const Signature *signature = &match.overload->signature;
    for (size_t i = signature->required_count; i < signature->parameter_count; i++) {
        if (!match.arguments.items[i]) {
            match.arguments.items[i] = default_argument(lowering, &signature->parameters[i]);
        }
    }
    if (match.overload->rule) {
        return rule_apply(lowering, arguments->where, &match);
    }
    Callee callee = {.name = match.overload->spelling, .flags = match.overload->flags};
    return lowering_call(lowering, callee, match.arguments, match.results, signature->result_count);
}

Value *call_builtin(Lowering *lowering, const Node *where, Str name, Values arguments) {
    return call_row(lowering, builtins_find(lowering->module->builtins, name),
                    &(Arguments){.where = where, .values = arguments});
}

Value *call_overloaded(Lowering *lowering, Function *first, const Arguments *arguments) {
    Function *function = overload_find_function(lowering, first, arguments);
    if (!function) {
        overload_reject(lowering, first->signature.name, arguments);
    }
    Values bound;
    overload_bind(lowering, &function->signature, arguments, &bound);
    for (size_t i = 0; i < bound.count; i++) {
        if (!bound.items[i]) {
            bound.items[i] = lowering_loose_constant(lowering, *function->defaults[i]);
        }
    }
    Values results = function_use(lowering, arguments->where, function)->results;
    Type *types = arena_take(lowering->module->arena, results.count * sizeof *types);
    for (size_t i = 0; i < results.count; i++) {
        types[i] = results.items[i]->type;
    }
    // An annotation says more of a query or a tile than whether the value fits it.
    if (results.count == 1 && function->returns.kind >= TYPE_NATIVE) {
        types[0] = function->returns;
    }
    return lowering_call(lowering, (Callee){.name = function->symbol, .flags = CALL_NO_NAMESPACE},
                         bound, types, results.count);
}

// A constant that is cast to 64 bits is written out as such, and keeps all its digits.
static Value *call_cast(Lowering *lowering, const Builtin *builtin, const Arguments *arguments) {
    Match match;
    bool is_wide = lowering->target->wide_literals &&
                   overload_find_builtin(lowering, builtin, arguments, &match) &&
                   scalar_size(match.results[0].scalar) == sizeof(uint64_t);
    Value *operand = is_wide ? match.arguments.items[0] : NULL;
    if (!operand || !operand->constant || !value_is_variable(operand) ||
        isnan(number_real(operand->constant->number))) {
        return call_row(lowering, builtin, arguments);
    }
    Type type = match.results[0];
    Constant wide = construct_converted(lowering, arguments->where, operand->constant, type.scalar);
    const Node *written =
        arguments_has_names(arguments) ? arguments->nodes[0]->child : arguments->nodes[0];
    Value *result = written->kind == NODE_NUMBER || node_is_negative_literal(written)
                        ? operand
                        : lowering_variable(lowering, type);
    result->type = type;
    result->constant = NULL;
    spelling_append_constant(lowering_begin_text(lowering), lowering->target, &wide);
    ADD_INSTRUCTION(lowering, OP_SET, result->label, lowering_end_text(lowering));
    return result;
}

static Value *call_thread_index(Lowering *lowering, const Builtin *builtin,
                                const Arguments *arguments) {
    if (!lowering->function->is_kernel) {
        REJECT(lowering, arguments->where,
               "wp.tid() may be called only in a kernel: pass the index to the function");
    }
    lowering->body->uses_single_index |= arguments->expected_results < 2;
    return call_row(lowering, builtin, arguments);
}

static Value *call_length(Lowering *lowering, const Builtin *builtin, const Arguments *arguments) {
    Type type = arguments->values.count == 1 && !arguments_has_names(arguments)
                    ? arguments->values.items[0]->type
                    : (Type){0};
    if (type_is(type, TYPE_TUPLE)) {
        return lowering_int(lowering, module_tuple(lowering->module, type).count);
    }
    if (type_is_composite(type) && type.scalar == SCALAR_BOOL) {
        UNSUPPORTED(lowering, arguments->where, "len() of a vector or matrix of booleans");
    }
    return type_is_composite(type) ? lowering_int(lowering, type.rows)
                                   : call_row(lowering, builtin, arguments);
}

static Value *call_printf(Lowering *lowering, const Builtin *builtin, const Arguments *arguments) {
    Values values = arguments->values;
    bool fits = values.count > 0 && values.count <= PRINTF_MAX_VALUES + 1 &&
                !arguments_has_names(arguments);
    for (size_t i = 0; fits && i < values.count; i++) {
        fits = !values.items[i]->object;
    }
    if (!fits) {
        REJECT(lowering, arguments->where, "wp.printf takes a format and up to %d values",
               PRINTF_MAX_VALUES);
    }
    return lowering_call(
        lowering,
        (Callee){.name = builtin->overloads->spelling, .flags = builtin->overloads->flags}, values,
        NULL, 0);
}

// `named` is the type by whose name the built-in is called, as in `wp.vec3(...)`, or NULL.
static Value *call_form(Lowering *lowering, const Builtin *builtin, const Type *named,
                        Arguments *arguments) {
    switch (builtin->overloads->form) {
    case FORM_PLAIN:
        return call_row(lowering, builtin, arguments);
    case FORM_CAST:
        return call_cast(lowering, builtin, arguments);
    case FORM_THREAD_INDEX:
        return call_thread_index(lowering, builtin, arguments);
    case FORM_LENGTH:
        return call_length(lowering, builtin, arguments);
    case FORM_PRINTF:
        return call_printf(lowering, builtin, arguments);
    default:
        return construct_call(lowering, builtin, named, arguments);
    }
}

// Warp evaluates an argument, and then prefers what the same words mean outside the function. So a
// bare `pi` is understood, and `wp.pi` gets two variables.
static Value *lower_argument(Lowering *lowering, const Node *node) {
    bool is_undefined =
        node->kind == NODE_NAME && !node->name->global && !scope_find(&lowering->scope, node->name);
    if (is_undefined) {
        lowering_visit(lowering, node);
        return expression_from_object(lowering, node, expression_static(lowering, node));
    }
    Value *value = expression_lower(lowering, node);
    const Object *outside = node->kind == NODE_ATTRIBUTE ? expression_static(lowering, node) : NULL;
    if (outside && !value->object && !value->constant && outside->kind != OBJECT_CONSTANT &&
        outside->kind != OBJECT_UNKNOWN) {
        REJECT(lowering, node,
               "in an argument, Warp %s takes the field '%.*s' for the function or global of that "
               "name: assign it to a local first",
               lowering->target->version, STR_ARGS(node->name->text));
    }
    if (outside) {
        return expression_from_object(lowering, node, outside);
    }
    return value->object || value->constant ? value
                                            : expression_require_variable(lowering, node, value);
}

static Arguments lower_arguments(Lowering *lowering, const Node *call, size_t expected_results) {
    size_t count = node_child_count(call) - 1;
    Arguments arguments = {call, lowering_reserve_values(lowering, count),
                           arena_take(lowering->module->arena, count * sizeof(Node *)),
                           expected_results};
    for (const Node *node = call->child->next; node; node = node->next) {
        if (node->kind == NODE_STARRED) {
            UNSUPPORTED(lowering, node, "arguments unpacked with a star");
        }
        arguments.nodes[arguments.values.count] = node;
        arguments.values.items[arguments.values.count++] =
            lower_argument(lowering, node->kind == NODE_KEYWORD ? node->child : node);
    }
    return arguments;
}

static Str constructor_name(const Object *object) {
    static const Str COMPOSITES[] = {[TYPE_VECTOR] = STR_INIT("vector"),
                                     [TYPE_MATRIX] = STR_INIT("matrix"),
                                     [TYPE_QUATERNION] = STR_INIT("quaternion"),
                                     [TYPE_TRANSFORM] = STR_INIT("transformation")};
    if (object->kind == OBJECT_HELPER &&
        (object->helper == HELPER_VECTOR_TYPE || object->helper == HELPER_MATRIX_TYPE)) {
        return COMPOSITES[object->helper == HELPER_VECTOR_TYPE ? TYPE_VECTOR : TYPE_MATRIX];
    }
    if (object->kind != OBJECT_TYPE || !type_is_numeric(object->type)) {
        return STR("");
    }
    if (object->type.kind != TYPE_SCALAR) {
        return COMPOSITES[object->type.kind];
    }
    Scalar scalar = object->type.scalar;
    bool is_pythons = object->spelling == SPELLED_IN_PYTHON && scalar != SCALAR_BOOL;
    return !is_pythons ? scalar_name(scalar) : scalar == SCALAR_INT32 ? STR("int") : STR("float");
}

// Whatever is not one of Warp's functions is looked up by its last name: `float`, `math.sin`.
static const Builtin *find_builtin(Lowering *lowering, const Node *callee, const Object *object) {
    Module *module = lowering->module;
    if (object->kind == OBJECT_BUILTIN) {
        return object->builtin;
    }
    if (object->kind == OBJECT_UNKNOWN || object->kind == OBJECT_UNSUPPORTED) {
        module_reject_object(module, callee, object, "");
    }
    if (object->kind == OBJECT_LIBRARY && object->library == LIBRARY_WARP &&
        !library_meanings(module, callee->name)->builtin) {
        module_reject_object(module, callee, library_unknown_member(module, callee->name), "");
    }
    Str name = callee->name->text;
    const Builtin *builtin = library_meanings(module, callee->name)->builtin;
    builtin = builtin ? builtin : builtins_find(module->builtins, constructor_name(object));
    if (builtin) {
        return builtin;
    }
    const char *feature = library_unsupported_function(module, name);
    if (feature) {
        UNSUPPORTED(lowering, callee, "%s: %s", module_describe(module, callee), feature);
    }
    REJECT(lowering, callee, "%s is neither a built-in function of Warp %s nor marked @wp.func",
           module_describe(module, callee), lowering->target->version);
}

static const Object *find_callee(Lowering *lowering, const Node *callee) {
    const Object *object = expression_static(lowering, callee);
    object = object ? object : expression_lower(lowering, callee)->object;
    if (!object || (callee->kind != NODE_NAME && callee->kind != NODE_ATTRIBUTE)) {
        REJECT(lowering, callee, "%s is not a function", module_describe(lowering->module, callee));
    }
    return object;
}

Value *call_lower(Lowering *lowering, const Node *node, size_t expected_results) {
    const Object *object = find_callee(lowering, node->child);
    const Type *named = object->kind == OBJECT_TYPE ? &object->type : NULL;
    bool is_struct = named && type_is(*named, TYPE_STRUCT);
    if (is_struct) {
        function_use_struct(lowering->module, *named);
    }
    const Builtin *builtin = is_struct || object->kind == OBJECT_FUNCTION
                                 ? NULL
                                 : find_builtin(lowering, node->child, object);
    Arguments arguments = lower_arguments(lowering, node, expected_results);
    if (builtin) {
        return call_form(lowering, builtin, named, &arguments);
    }
    return is_struct ? construct_struct(lowering, *named, &arguments)
                     : call_overloaded(lowering, object->function, &arguments);
}
