#include "compiler/lower/function.h"

#include "compiler/lower/place.h"
#include "compiler/lower/statement.h"

void function_use_struct(Module *module, Type type) {
    Struct *definition = type.kind == TYPE_STRUCT ? module_struct(module, type) : NULL;
    if (!definition || definition->is_used) {
        return;
    }
    definition->is_used = true;
    for (size_t i = 0; i < definition->fields.parameter_count; i++) {
        function_use_struct(module, signature_type(&definition->fields, i));
    }
    *(module->last_used_struct ? &module->last_used_struct->next_used : &module->used_structs) =
        definition;
    module->last_used_struct = definition;
}

static void bind_parameters(Lowering *lowering) {
    const Signature *signature = &lowering->function->signature;
    Values *parameters = &lowering->body->parameters;
    *parameters = lowering_reserve_values(lowering, signature->parameter_count);
    FOR_EACH_CHILD(node, lowering->function->node->child) {
        Value *parameter = lowering_alias(lowering, node->name->text,
                                          signature_type(signature, parameters->count));
        if (type_is_array(parameter->type) && lowering->target->field_paths) {
            parameter->place = place_of_variable(lowering, parameter);
        }
        parameters->items[parameters->count++] = parameter;
        scope_bind(&lowering->scope, node->name, parameter);
    }
}

static void check_return_type(Lowering *lowering) {
    Type annotated = lowering->function->returns;
    Values results = lowering->body->results;
    if (annotated.kind == TYPE_VOID || results.count == 0) {
        return;
    }
    const Node *where = node_child(lowering->function->node, 3);
    TupleType wanted = annotated.kind == TYPE_TUPLE ? module_tuple(lowering->module, annotated)
                                                    : (TupleType){&annotated, 1};
    if (wanted.count != results.count) {
        REJECT(lowering, where, "the annotation names %zu results, but the function returns %zu",
               wanted.count, results.count);
    }
    for (size_t i = 0; i < results.count; i++) {
        if (!type_fits(wanted.elements[i], results.items[i]->type)) {
            REJECT(lowering, where, "the annotation says %s, but the function returns %s",
                   TYPE_NAME(lowering, wanted.elements[i]),
                   TYPE_NAME(lowering, results.items[i]->type));
        }
    }
}

static void lower_function(Module *module, Function *function) {
    Body *body = function->body = ARENA_NEW(module->arena, Body);
    Lowering lowering = {.module = module,
                         .target = module->target,
                         .function = function,
                         .body = body,
                         .scope = {.arena = module->arena},
                         .block = &body->code,
                         .values_end = &body->values};
    lowering_enter(&lowering, function->node, LOWERING_CALL_DEPTH);
    bind_parameters(&lowering);
    bool ends_in_return = false;
    FOR_EACH_CHILD(statement, node_child(function->node, 1)) {
        if (!node_is_docstring(statement)) {
            statement_lower(&lowering, statement);
        }
        ends_in_return = statement->kind == NODE_RETURN;
    }
    if (body->results.count == 1 && !ends_in_return) {
        lowering_add(&lowering, OP_RETURN_ZERO);
    }
    check_return_type(&lowering);
    for (size_t i = 0; i < body->parameters.count; i++) {
        function_use_struct(module, body->parameters.items[i]->type);
    }
    lowering_leave(&lowering, LOWERING_CALL_DEPTH);
    body->is_complete = true;
}

// The older Warp does not look again into a function that it has already lowered.
static void need_adjoint(const Target *target, Function *function) {
    if (function->has_adjoint) {
        return;
    }
    function->has_adjoint = true;
    const CalledFunction *callee =
        function->body && target->adjoints_follow_calls ? function->body->callees : NULL;
    for (; callee; callee = callee->next) {
        need_adjoint(target, callee->function);
    }
}

const Body *function_use(Lowering *caller, const Node *where, Function *function) {
    Module *module = caller->module;
    if (function->body && !function->body->is_complete) {
        REJECT(caller, where, "Warp does not allow recursion");
    }
    if (caller->function->has_adjoint) {
        need_adjoint(module->target, function);
    }
    if (!function->body) {
        lower_function(module, function);
        scope_resume(&caller->scope);
        *(module->last_used_function ? &module->last_used_function->next_used
                                     : &module->used_functions) = function;
        module->last_used_function = function;
    }
    CalledFunction *callee = ARENA_NEW(module->arena, CalledFunction);
    *callee = (CalledFunction){function, caller->body->callees};
    caller->body->callees = callee;
    return function->body;
}

static void check_adjoint(const Module *module, const Function *function) {
    if (function->has_adjoint && function->body->without_adjoint) {
        source_reject(module->source, function->body->without_adjoint->offset,
                      "Warp cannot differentiate this operator on a part of an array's element: "
                      "change a local copy, or leave out --backward");
    }
}

// The older Warp decides on a function's adjoint from the kernel's own option and the module's
// separately, so a kernel's option can turn one off but not on.
void function_lower_kernels(Module *module) {
    bool follows_calls = module->target->adjoints_follow_calls;
    for (Function *kernel = module->kernels; kernel; kernel = kernel->next) {
        bool is_backward =
            kernel->backward == OPTION_UNSET ? module->backward : kernel->backward == OPTION_ON;
        kernel->has_adjoint = is_backward && (follows_calls || module->backward);
        lower_function(module, kernel);
        kernel->has_adjoint = is_backward;
        check_adjoint(module, kernel);
    }
    for (const Function *function = module->used_functions; function;
         function = function->next_used) {
        check_adjoint(module, function);
    }
}
