#include "compiler/lower/function.h"

#include "compiler/lower/place.h"
#include "compiler/lower/statement.h"
#include "compiler/module/digest.h"
#include "language/generic.h"
#include "language/native.h"

static void add_need(Lowering *lowering, Need need) {
    Need *added = *lowering->needs_end = ARENA_NEW(lowering->program->arena, Need);
    *added = need;
    lowering->needs_end = &added->next;
}

void function_use_struct(Lowering *lowering, Type type) {
    if (type.kind == TYPE_STRUCT) {
        add_need(lowering, (Need){.structure = program_struct(lowering->program, type)});
    }
}

static void bind_parameters(Lowering *lowering) {
    const Signature *signature = &lowering->instance->signature;
    Values *parameters = &lowering->body->parameters;
    *parameters = lowering_reserve_values(lowering, signature->parameter_count);
    size_t position = 0;
    for (const Node *node = lowering->function->node->child->child; node;
         node = node->next, position++) {
        Type type = signature_type(signature, position);
        if (type.kind == TYPE_FUNCTION) {
            scope_bind(&lowering->scope, node->name,
                       lowering_object(lowering, lowering->instance->callables[position]));
            continue;
        }
        Value *parameter = lowering_alias(lowering, node->name->text, type);
        if ((type_is_array(type) || type.is_reference) && lowering->target->field_paths) {
            parameter->place = place_of_variable(lowering, parameter);
        }
        parameters->items[parameters->count++] = lowering_keep_type(lowering, node, parameter);
        scope_bind(&lowering->scope, node->name, parameter);
    }
}

static void check_return_type(Lowering *lowering) {
    Type annotated = lowering->function->returns;
    Values results = lowering->body->results;
    const Node *where = node_child(lowering->function->node, 3);
    if (annotated.kind == TYPE_VOID ||
        (lowering->instance->is_specialised && lowering->function->is_generic) ||
        lowering->function->kind == FUNCTION_KERNEL) {
        return;
    }
    if (results.count == 0 || generic_is(annotated)) {
        UNSUPPORTED(lowering, where, "an annotated result that is generic, or is never returned");
    }
    TupleType wanted = annotated.kind == TYPE_TUPLE ? program_tuple(lowering->program, annotated)
                                                    : (TupleType){&annotated, 1};
    if (wanted.count != results.count) {
        REJECT(lowering, where, "the annotation names %zu results, but the function returns %zu",
               wanted.count, results.count);
    }
    for (size_t i = 0; i < results.count; i++) {
        if (generic_is(wanted.elements[i])) {
            UNSUPPORTED(lowering, where, "an annotated result that is generic");
        }
        if (!type_fits(wanted.elements[i], results.items[i]->type)) {
            REJECT(lowering, where, "the annotation says %s, but the function returns %s",
                   TYPE_NAME(lowering, wanted.elements[i]),
                   TYPE_NAME(lowering, results.items[i]->type));
        }
    }
    Type first = results.items[0]->type;
    if (type_is_array(annotated) && annotated.array_kind == ARRAY_PLAIN &&
        first.array_kind >= ARRAY_FIXED) {
        REJECT(lowering, where,
               "the annotation says an array, but one from wp.zeros ends with the function");
    }
}

// Warp knows a snippet by the spelling of its decorator. The older one reads its result's too.
static void declare_native_result(Lowering *lowering) {
    const Function *function = lowering->function;
    const Node *decorator = node_child(function->node, 2)->child;
    const Node *annotation = node_child(function->node, 3);
    Type type = function->returns;
    if (type.kind == TYPE_VOID) {
        return;
    }
    bool is_recognised = decorator && !decorator->next && decorator->kind == NODE_CALL &&
                         decorator->child->kind == NODE_ATTRIBUTE &&
                         str_is(decorator->child->name->text, "func_native");
    Type spelled = {0};
    bool is_spelled =
        (annotation->kind == NODE_NAME || annotation->kind == NODE_ATTRIBUTE) &&
        (str_is_listed(annotation->name->text, " float int ") ||
         (type_from_name(annotation->name->text, &spelled) && type_equal(spelled, type)));
    if (!is_recognised || lowering->instance->is_specialised || generic_is(type) ||
        (!type_is_numeric(type) && !type_is_array(type)) ||
        (!is_spelled && !lowering->target->evaluates_native_results)) {
        UNSUPPORTED(lowering, annotation, "this result of a native snippet");
    }
    lowering->body->results =
        lowering_keep_values(lowering, VALUES(lowering_alias(lowering, STR("result"), type)));
}

// A gradient takes the function's arguments, and then the adjoint of each of its results.
static void check_gradient(Lowering *lowering) {
    const Function *original = lowering->function->original;
    const Signature *signature = &lowering->instance->signature;
    Values results = original->declared.body->results;
    size_t first = original->declared.signature.parameter_count;
    bool fits = signature->parameter_count == first + results.count;
    for (size_t i = 0; fits && i < results.count; i++) {
        fits = type_fits(signature_type(signature, first + i), results.items[i]->type);
    }
    if (!fits) {
        REJECT(lowering, lowering->function->node,
               "a gradient takes the arguments of its function, and then one for each result");
    }
}

static void lower_statements(Lowering *lowering) {
    bool ends_in_return = false;
    FOR_EACH_CHILD(statement, node_child(lowering->function->node, 1)) {
        bool is_literal =
            statement->kind == NODE_EXPRESSION &&
            (node_is_literal(statement->child) || lowering_literal(lowering, statement->child));
        if (!is_literal) {
            statement_lower(lowering, statement);
        }
        ends_in_return = statement->kind == NODE_RETURN;
    }
    if (lowering->body->results.count == 1 && !ends_in_return) {
        lowering_add(lowering, OP_RETURN_ZERO);
    }
}

static void check_definition(Program *program, const Function *function) {
    refuse_if_flawed(program, function->flaw);
    if (function->numbering && function->numbering->count > 1) {
        refuse_if_flawed(program, function->doubt);
    }
    if (++program->calls > PROGRAM_MAX_CALL_DEPTH + 1) {
        refuse_unsupported(program, function->node, "calls nested more than %d deep",
                           PROGRAM_MAX_CALL_DEPTH);
    }
}

void function_lower(Program *program, Instance *instance) {
    if (instance->body) {
        return;
    }
    const Function *function = instance->function;
    if (!instance->callables && function_takes_functions(instance)) {
        refuse_unsupported(program, function->node,
                           "a function that takes functions, used in this way");
    }
    check_definition(program, function);
    Body *body = instance->body = ARENA_NEW(program->arena, Body);
    body->facts = ARENA_ARRAY(program->arena, Fact, function_node_count(function));
    Lowering lowering = {.program = program,
                         .target = program->target,
                         .function = function,
                         .instance = instance,
                         .body = body,
                         .scope = {.arena = program->arena},
                         .block = &body->code,
                         .values_end = &body->values,
                         .needs_end = &body->needs,
                         .outer_depth = program->depth};
    lowering_enter(&lowering, function->node, LOWERING_CALL_DEPTH);
    lowering_spend(&lowering, instance->is_specialised ? function_node_count(function) : 0);
    bind_parameters(&lowering);
    lower_statements(&lowering);
    if (function->kind == FUNCTION_NATIVE) {
        declare_native_result(&lowering);
    } else if (function->kind == FUNCTION_GRADIENT) {
        check_gradient(&lowering);
    }
    check_return_type(&lowering);
    for (size_t i = 0; i < body->parameters.count; i++) {
        function_use_struct(&lowering, body->parameters.items[i]->type);
    }
    lowering_leave(&lowering, LOWERING_CALL_DEPTH);
    program->calls--;
    body->is_complete = true;
}

static const Body *use(Lowering *caller, const Node *where, Need need) {
    if (need.callee->body && !need.callee->body->is_complete) {
        REJECT(caller, where, "Warp does not allow recursion");
    }
    function_lower(caller->program, need.callee);
    add_need(caller, need);
    return need.callee->body;
}

const Body *function_use(Lowering *caller, const Node *where, Instance *instance) {
    return use(caller, where, (Need){.callee = instance});
}

const Body *function_use_adjoint(Lowering *caller, const Node *where, Instance *instance) {
    return use(caller, where, (Need){.callee = instance, .is_differentiated = true});
}

Instance *function_choose(Lowering *caller, const Node *where, Instance *instance, Values *bound) {
    Program *program = caller->program;
    const Object **callables = ARENA_ARRAY(program->arena, const Object *, bound->count);
    Values others = lowering_reserve_values(caller, bound->count);
    for (size_t i = 0; i < bound->count; i++) {
        const Object *object = bound->items[i]->object;
        if (signature_type(&instance->signature, i).kind != TYPE_FUNCTION) {
            others.items[others.count++] = bound->items[i];
        } else if (!object_is(object, OBJECT_FUNCTION) &&
                   !(object_is(object, OBJECT_BUILTIN) && !object->builtin->overloads->form)) {
            UNSUPPORTED(caller, where, "this in the place of a function");
        }
        callables[i] = object;
    }
    if (instance->is_specialised || instance->has_late_statics || instance->function->gradient ||
        instance->function->replay) {
        UNSUPPORTED(caller, where,
                    "a function that takes functions, and is generic, has wp.static on locals or "
                    "has an adjoint of its own");
    }
    *bound = others;
    Str symbol = digest_choice(program, instance, callables);
    Instance **choice = &instance->next_choice;
    for (; *choice && !str_equal((*choice)->symbol, symbol); choice = &(*choice)->next_choice) {
        lowering_spend(caller, 1);
    }
    if (!*choice) {
        Instance *added = ARENA_NEW(program->arena, Instance);
        *added = *instance;
        added->callables = callables;
        added->is_specialised = true;
        added->next_choice = NULL;
        added->symbol = symbol;
        *choice = added;
    }
    return *choice;
}

static bool takes(Lowering *caller, const Instance *instance, const Arguments *arguments) {
    Values bound;
    lowering_spend(caller, arguments->values.count + 1);
    if (!overload_bind(caller, &instance->signature, arguments, &bound)) {
        return false;
    }
    // Which of two such calls Warp meets first depends on what it has hashed.
    for (size_t i = 0; instance->is_specialised && i < bound.count; i++) {
        if (bound.items[i] &&
            bound.items[i]->type.dimensions != signature_type(&instance->signature, i).dimensions) {
            UNSUPPORTED(caller, arguments->where,
                        "a generic function that is given arrays of different dimensions");
        }
    }
    return true;
}

static bool can_be_generic(const Target *target, const Value *value) {
    Type type = value->type;
    if (type.kind == TYPE_NATIVE) {
        return native_find(target, type)->code || type.rows > 0;
    }
    return !value->object && type.kind != TYPE_STRING &&
           (type.array_kind < ARRAY_FIXED || target->fixed_array_factories);
}

static bool matches_generic(const Program *program, Type type, Type declared) {
    if (declared.kind != TYPE_TILE) {
        return generic_matches(type, declared);
    }
    return type.kind == TYPE_TILE && type_fits(layouts_tile(&program->layouts, type)->element,
                                               layouts_tile(&program->layouts, declared)->element);
}

// Warp takes the types from the unnamed arguments, and the rest from the defaults.
static Instance *specialise(Lowering *caller, Function *function, const Arguments *arguments) {
    const Signature *declared = &function->declared.signature;
    Type *types = ARENA_ARRAY(caller->program->arena, Type, declared->parameter_count);
    for (size_t i = 0; i < declared->parameter_count; i++) {
        Type wanted = signature_type(declared, i);
        const Value *value = i < arguments->values.count && !arguments_is_named(arguments, i)
                                 ? arguments->values.items[i]
                                 : NULL;
        if (!value && !function->defaults[i]) {
            return NULL;
        }
        if (value && !can_be_generic(caller->target, value)) {
            UNSUPPORTED(caller, arguments->where, "%s as a generic argument",
                        value->object ? "a type or function" : TYPE_NAME(caller, value->type));
        }
        types[i] = value ? type_loaded(value->type) : function->defaults[i]->type;
        if (generic_is(wanted)
                ? !matches_generic(caller->program, types[i], wanted)
                : !type_fits(types[i], wanted) || types[i].dimensions != wanted.dimensions) {
            return NULL;
        }
    }
    Instance *instance = definition_specialise(caller->program, function, types);
    return takes(caller, instance, arguments) ? instance : NULL;
}

Instance *function_select(Lowering *caller, Overloads *overloads, const Arguments *arguments) {
    refuse_if_flawed(caller->program, overloads->flaw);
    for (size_t i = 0; i < overloads->count; i++) {
        Function *function = overloads->functions[i];
        refuse_if_flawed(caller->program, function->flaw);
        if (!function->is_generic && takes(caller, &function->declared, arguments)) {
            return &function->declared;
        }
    }
    for (size_t i = 0; i < overloads->specialised.count; i++) {
        if (takes(caller, overloads->specialised.items[i], arguments)) {
            return overloads->specialised.items[i];
        }
    }
    for (size_t i = 0; i < overloads->count; i++) {
        Function *function = overloads->functions[i];
        Instance *instance = function->is_generic ? specialise(caller, function, arguments) : NULL;
        if (instance) {
            instances_add(&overloads->specialised, caller->program, instance);
            return instance;
        }
    }
    return NULL;
}
