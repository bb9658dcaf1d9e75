#include "compiler/lower/call.h"

#include "compiler/lower/construct.h"
#include "compiler/lower/derivative.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/function.h"
#include "compiler/lower/pointer.h"
#include "compiler/lower/rule.h"
#include "compiler/lower/subscript.h"
#include "compiler/module/library.h"
#include "language/generic.h"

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
        return rule_apply(lowering, arguments, &match);
    }
    Callee callee = {.name = match.overload->spelling, .flags = match.overload->flags};
    return lowering_call(lowering, callee, match.arguments, match.results, signature->result_count);
}

Value *call_builtin(Lowering *lowering, const Node *where, Str name, Values arguments) {
    return call_row(lowering, builtins_find(lowering->program->builtins, name),
                    &(Arguments){.where = where, .values = arguments});
}

static unsigned flags_of(const Target *target, const Function *function, const Body *body) {
    size_t result_count = body->results.count;
    bool has_replay = target->replays_all_results || result_count == 0
                          ? function->replay || function->snippets.replay
                          : function->replay && result_count == 1;
    return CALL_NO_NAMESPACE | (has_replay ? CALL_HAS_OWN_REPLAY : 0) |
           (body->takes_derivative || function->skips_adjoint ? CALL_NO_ADJOINT : 0) |
           (function->gradient ? CALL_HAS_OWN_ADJOINT : 0);
}

Value *call_overloaded(Lowering *lowering, Overloads *overloads, const Arguments *arguments) {
    Instance *instance = function_select(lowering, overloads, arguments);
    if (!instance) {
        overload_reject(lowering, overloads->key, arguments);
    }
    const Function *function = instance->function;
    Values bound;
    overload_bind(lowering, &instance->signature, arguments, &bound);
    for (size_t i = 0; i < bound.count; i++) {
        if (!bound.items[i]) {
            bound.items[i] = lowering_loose_constant(lowering, *function->defaults[i]);
        }
    }
    bound = lowering_keep_values(lowering, bound);
    pointer_pass(lowering, instance, arguments, bound);
    if (function_takes_functions(instance)) {
        instance = function_choose(lowering, arguments->where, instance, &bound);
    }
    Fact *fact = instance_fact(lowering->instance, arguments->where);
    fact->varies |= fact->callee && fact->callee != instance;
    fact->callee = instance;
    const Body *body = function_use(lowering, arguments->where, instance);
    Values results = body->results;
    Type *types = arena_take(lowering->program->arena, results.count * sizeof *types);
    for (size_t i = 0; i < results.count; i++) {
        types[i] = results.items[i]->type;
    }
    // An annotation says more of a query or a tile than whether the value fits it.
    if (results.count == 1 && function->returns.kind >= TYPE_NATIVE && !instance->is_specialised) {
        types[0] = function->returns;
    }
    return lowering_call(lowering,
                         (Callee){.name = instance_symbol(instance),
                                  .flags = flags_of(lowering->target, function, body),
                                  .function = instance},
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
        operand->constant->is_numpys || isnan(number_real(operand->constant->number))) {
        return call_row(lowering, builtin, arguments);
    }
    Type type = match.results[0];
    Constant wide = construct_converted(lowering, arguments->where, operand->constant, type.scalar);
    const Node *written =
        arguments_has_names(arguments) ? arguments->nodes[0]->child : arguments->nodes[0];
    Value *result =
        lowering_signed_literal(lowering, written) ? operand : lowering_variable(lowering, type);
    result->type = type;
    result->constant = NULL;
    spelling_append_constant(lowering_begin_text(lowering), lowering->target, &wide);
    ADD_INSTRUCTION(lowering, OP_SET, result->label, lowering_end_text(lowering));
    return result;
}

static Value *call_thread_index(Lowering *lowering, const Builtin *builtin,
                                const Arguments *arguments) {
    if (lowering->function->kind != FUNCTION_KERNEL && lowering->instance->is_specialised) {
        UNSUPPORTED(lowering, arguments->where, "wp.tid() in a generic function");
    }
    if (lowering->function->kind != FUNCTION_KERNEL) {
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
        return lowering_int(lowering, program_tuple(lowering->program, type).count);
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
    const Node *root = node;
    while (root->kind == NODE_ATTRIBUTE) {
        root = root->child;
    }
    const Object *global = root->kind == NODE_NAME && !scope_find(&lowering->scope, root->name)
                               ? definition_look_up(lowering->function, root->name)
                               : object_host();
    if ((node == root && !global) || expression_is_type_of(root)) {
        lowering_visit(lowering, node);
        return lowering_keep_type(
            lowering, node,
            expression_from_object(lowering, node, expression_static(lowering, node)));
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
        return lowering_keep_type(lowering, node, expression_from_object(lowering, node, outside));
    }
    return value->object || value->constant ? value
                                            : expression_require_variable(lowering, node, value);
}

static Arguments lower_arguments(Lowering *lowering, const Node *call, size_t expected_results) {
    size_t room = 0;
    for (const Node *node = call->child->next; node; node = node->next) {
        room += node->kind == NODE_STARRED ? PROGRAM_MAX_LENGTH : 1;
    }
    lowering_spend(lowering, room);
    Arguments arguments = {call, lowering_reserve_values(lowering, room),
                           arena_take(lowering->program->arena, room * sizeof(Node *)),
                           expected_results};
    for (const Node *node = call->child->next; node; node = node->next) {
        Values values =
            node->kind == NODE_STARRED
                ? subscript_unpack(lowering, node)
                : VALUES(lower_argument(lowering, node->kind == NODE_KEYWORD ? node->child : node));
        for (size_t i = 0; i < values.count; i++) {
            arguments.nodes[arguments.values.count] = node;
            arguments.values.items[arguments.values.count++] = values.items[i];
        }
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
    Program *program = lowering->program;
    if (object->kind == OBJECT_BUILTIN) {
        return object->builtin;
    }
    if (!object_is_known(object) && object->kind != OBJECT_HOST) {
        refuse_object(program, callee, object, "");
    }
    if (object->kind == OBJECT_TYPE && type_equal(object->type, type_handle()) &&
        callee->kind != NODE_CALL) {
        UNSUPPORTED(lowering, callee, "a cast to wp.handle: write wp.uint64");
    }
    if (object->kind == OBJECT_TYPE && generic_is(object->type)) {
        UNSUPPORTED(lowering, callee, "a generic type inside a kernel or function");
    }
    if (callee->kind == NODE_CALL) {
        const Builtin *constructor = builtins_find(program->builtins, constructor_name(object));
        if (!constructor) {
            UNSUPPORTED(lowering, callee, "calling this type");
        }
        return constructor;
    }
    if (object->kind == OBJECT_LIBRARY && object->library == LIBRARY_WARP &&
        !library_meanings(program, callee->name)->builtin) {
        refuse_object(program, callee, library_unknown_member(program, callee->name), "");
    }
    Str name = callee->name->text;
    const Builtin *builtin = library_meanings(program, callee->name)->builtin;
    builtin = builtin ? builtin : builtins_find(program->builtins, constructor_name(object));
    if (builtin) {
        return builtin;
    }
    const char *feature = library_unsupported_function(program, name);
    if (feature) {
        UNSUPPORTED(lowering, callee, "%s: %s", refusal_describe(program, callee), feature);
    }
    REJECT(lowering, callee, "%s is neither a built-in function of Warp %s nor marked @wp.func",
           refusal_describe(program, callee), lowering->target->version);
}

static const Object *find_callee(Lowering *lowering, const Node *callee) {
    const Object *object = statics_replacement(lowering->instance, callee);
    object = object_is(object, OBJECT_FUNCTION) ? object : expression_static(lowering, callee);
    object = object ? object : expression_lower(lowering, callee)->object;
    if (!object || (callee->kind != NODE_NAME && callee->kind != NODE_ATTRIBUTE &&
                    callee->kind != NODE_CALL)) {
        REJECT(lowering, callee, "%s is not a function",
               refusal_describe(lowering->program, callee));
    }
    return object;
}

Value *call_lower(Lowering *lowering, const Node *node, size_t expected_results) {
    const Object *object = find_callee(lowering, node->child);
    if (object_is_helper(object, HELPER_STATIC)) {
        return expression_static_call(lowering, node);
    }
    if (object_is_helper(object, HELPER_GRAD) || object_is_helper(object, HELPER_ADDRESS_OF) ||
        object->kind == OBJECT_DERIVATIVE) {
        Arguments arguments = lower_arguments(lowering, node, 0);
        return object->kind == OBJECT_DERIVATIVE ? derivative_call(lowering, object, &arguments)
               : object->helper == HELPER_GRAD   ? derivative_of(lowering, &arguments)
                                                 : pointer_address_of(lowering, &arguments);
    }
    const Type *named = object->kind == OBJECT_TYPE ? &object->type : NULL;
    bool is_struct = named && type_is(*named, TYPE_STRUCT);
    if (is_struct) {
        function_use_struct(lowering, *named);
    }
    const Builtin *builtin = is_struct || object->kind == OBJECT_FUNCTION
                                 ? NULL
                                 : find_builtin(lowering, node->child, object);
    Fact *fact = instance_fact(lowering->instance, node);
    fact->varies |= fact->builtin && fact->builtin != builtin;
    fact->builtin = builtin;
    Arguments arguments = lower_arguments(lowering, node, expected_results);
    if (builtin) {
        return call_form(lowering, builtin, named, &arguments);
    }
    return is_struct ? construct_struct(lowering, *named, &arguments)
                     : call_overloaded(lowering, object->function, &arguments);
}
