#include "compiler/lower/derivative.h"

#include "compiler/lower/expression.h"
#include "compiler/lower/function.h"

// What is known of a function's adjoint before it is called.
typedef struct {
    Callee callee;
    Values primals;
    Type *parameters; // as the tuple of derivatives spells them
    Type result;
} Adjoint;

Value *derivative_of(Lowering *lowering, const Arguments *arguments) {
    const Object *function = arguments->values.count == 1 && !arguments_has_names(arguments)
                                 ? arguments->values.items[0]->object
                                 : NULL;
    if (!object_is(function, OBJECT_FUNCTION) && !object_is(function, OBJECT_BUILTIN)) {
        UNSUPPORTED(lowering, arguments->where, "wp.grad of anything but a function");
    }
    return lowering_object(
        lowering, object_create(lowering->program,
                                (Object){.kind = OBJECT_DERIVATIVE, .differentiated = function}));
}

static void find_users(Lowering *lowering, Overloads *overloads, const Arguments *arguments,
                       Adjoint *adjoint) {
    Instance *instance = function_select(lowering, overloads, arguments);
    if (!instance) {
        overload_reject(lowering, overloads->key, arguments);
    }
    const Signature *signature = &instance->signature;
    if (instance->function->kind != FUNCTION_PLAIN ||
        signature->parameter_count != arguments->values.count ||
        function_takes_functions(instance)) {
        UNSUPPORTED(
            lowering, arguments->where,
            "wp.grad of a snippet, or of a function whose arguments are missing or are functions");
    }
    const Body *body = function_use_adjoint(lowering, arguments->where, instance);
    if (body->results.count != 1 || body->takes_derivative) {
        UNSUPPORTED(lowering, arguments->where,
                    "wp.grad of a function that uses wp.grad, or does not return one value");
    }
    for (size_t i = 0; i < signature->parameter_count; i++) {
        Type type = signature_type(signature, i);
        // Which name the tuple then has for it depends on where the argument came from.
        if (instance->is_specialised && signature->parameter_count > 1 &&
            type_is(type, TYPE_SCALAR) && scalar_size(type.scalar) == sizeof(float)) {
            UNSUPPORTED(lowering, arguments->where,
                        "wp.grad of a generic function of a float or int");
        }
        adjoint->parameters[i] = signature->parameters[i].is_pythons ? type_pythons(type) : type;
    }
    adjoint->callee.name = lowering_text(lowering, STR("adj_$0"), &instance->function->symbol);
    adjoint->callee.flags |= CALL_NO_NAMESPACE;
    adjoint->result = body->results.items[0]->type;
}

static void find_builtin(Lowering *lowering, const Builtin *builtin, const Arguments *arguments,
                         Adjoint *adjoint) {
    Match match;
    if (!overload_find_builtin(lowering, builtin, arguments, &match)) {
        overload_reject(lowering, builtin->name, arguments);
    }
    const BuiltinOverload *row = match.overload;
    if (row->form != FORM_PLAIN || row->rule || row->flags & ~CALL_ADJOINT_TAKES_RESULT ||
        row->signature.result_count != 1 ||
        row->signature.parameter_count != arguments->values.count) {
        UNSUPPORTED(lowering, arguments->where, "wp.grad of '%.*s'", STR_ARGS(builtin->name));
    }
    Values *primals = &adjoint->primals;
    for (size_t i = 0; i < primals->count; i++) {
        adjoint->parameters[i] = primals->items[i]->type;
    }
    if (row->flags & CALL_ADJOINT_TAKES_RESULT) {
        Callee forward = {.name = row->spelling, .flags = CALL_NO_ADJOINT};
        Value *result = lowering_call(lowering, forward, *primals, match.results, 1);
        primals->items[primals->count++] = result;
    }
    adjoint->callee.name = lowering_text(lowering, STR("adj_$0"), &row->spelling);
    adjoint->result = match.results[0];
}

// A variable that is set to its type's constructor, called with `contents`.
static Value *constructed(Lowering *lowering, Type type, Str contents) {
    Value *value = lowering_variable(lowering, type);
    Buffer *text = lowering_begin_text(lowering);
    spelling_append_cpp(text, lowering->program, type);
    template_append(text, STR("($0)"), &contents);
    ADD_INSTRUCTION(lowering, OP_SET, value->label, lowering_end_text(lowering));
    return value;
}

static Value *gather(Lowering *lowering, const Node *where, Values derivatives, const Type *types) {
    Type tuple = program_tuple_type(lowering->program, where, types, derivatives.count);
    Buffer *text = lowering_begin_text(lowering);
    for (size_t i = 0; i < derivatives.count; i++) {
        template_append(text, i > 0 ? STR(", var_$0") : STR("var_$0"),
                        &derivatives.items[i]->label);
    }
    return constructed(lowering, tuple, lowering_end_text(lowering));
}

Value *derivative_call(Lowering *lowering, const Object *derivative, const Arguments *arguments) {
    size_t count = arguments->values.count;
    if (count == 0 || arguments_has_names(arguments)) {
        UNSUPPORTED(lowering, arguments->where, "a derivative with named arguments, or with none");
    }
    Adjoint adjoint = {.callee.flags = CALL_NO_ADJOINT,
                       .primals = lowering_reserve_values(lowering, 2 * count + 2),
                       .parameters = ARENA_ARRAY(lowering->program->arena, Type, count)};
    Values *passed = &adjoint.primals;
    for (size_t i = 0; i < count; i++) {
        Value *argument =
            expression_require_variable(lowering, arguments->nodes[i], arguments->values.items[i]);
        passed->items[passed->count++] = lowering_load(lowering, argument);
    }
    const Object *function = derivative->differentiated;
    if (function->kind == OBJECT_FUNCTION) {
        find_users(lowering, function->function, arguments, &adjoint);
    } else {
        find_builtin(lowering, function->builtin, arguments, &adjoint);
    }
    Values derivatives = {passed->items + passed->count, count};
    for (size_t i = 0; i < count; i++) {
        Value *zero = lowering_variable(lowering, type_warps(adjoint.parameters[i]));
        ADD_INSTRUCTION(lowering, OP_SET, zero->label, STR("{}"));
        passed->items[passed->count++] = zero;
    }
    passed->items[passed->count++] = constructed(lowering, adjoint.result, STR("1"));
    lowering_call(lowering, adjoint.callee, *passed, NULL, 0);
    lowering->body->takes_derivative = true;
    return count == 1 ? derivatives.items[0]
                      : gather(lowering, arguments->where, derivatives, adjoint.parameters);
}
