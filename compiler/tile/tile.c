#include "compiler/tile/tile.h"

#include "compiler/lower/function.h"

Tile *tile_given_shared(const RuleCall *call, size_t position) {
    Tile *tile = tile_given(call, position);
    tile->is_shared = true;
    return tile;
}

static void mark_tiled(const Program *program, Type element) {
    Struct *definition = type_is(element, TYPE_STRUCT) ? program_struct(program, element) : NULL;
    if (!definition || definition->is_tiled || !program->target->tiled_struct_helpers) {
        return;
    }
    definition->is_tiled = true;
    for (size_t i = 0; i < definition->fields.parameter_count; i++) {
        mark_tiled(program, signature_type(&definition->fields, i));
    }
}

static Type add(Lowering *lowering, Tile tile) {
    if (dimensions_volume(&tile.shape) > LAYOUT_MAX_ELEMENTS) {
        UNSUPPORTED(lowering, lowering->node, "a tile of more than %d elements",
                    LAYOUT_MAX_ELEMENTS);
    }
    if (!type_is_numeric(tile.element) && !type_is(tile.element, TYPE_STRUCT)) {
        UNSUPPORTED(lowering, lowering->node, "a tile of %s", TYPE_NAME(lowering, tile.element));
    }
    mark_tiled(lowering->program, tile.element);
    lowering_spend(lowering, sizeof tile);
    return program_tile_type(lowering->program, lowering->node, tile);
}

static Type add_packed(const RuleCall *call, Type element, Dimensions shape, bool is_shared) {
    Tile tile = {.element = element, .shape = shape, .is_shared = is_shared};
    if (dimensions_volume(&shape) <= LAYOUT_MAX_ELEMENTS) {
        tile_pack(&tile);
    }
    return add(call->lowering, tile);
}

Type tile_in_registers(const RuleCall *call, Type element, Dimensions shape) {
    return add_packed(call, element, shape, false);
}

Type tile_in_shared_memory(const RuleCall *call, Type element, Dimensions shape) {
    return add_packed(call, element, shape, true);
}

Type tile_laid_out_like(const RuleCall *call, Tile layout) {
    layout.is_shared = true;
    layout.is_view = false;
    return add(call->lowering, layout);
}

Type tile_in_storage(const RuleCall *call, Type element, Dimensions shape) {
    static const char *const STORAGES[] = {"register", "shared", NULL};
    return add_packed(call, element, shape, rule_choice(call, "storage", STORAGES) == 1);
}

Type tile_alike(const RuleCall *call, const Tile *tile) {
    return add_packed(call, tile->element, tile->shape, tile->is_shared);
}

Type tile_viewing(const RuleCall *call, Tile layout) {
    layout.is_shared = layout.is_view = true;
    return add(call->lowering, layout);
}

Type tile_either_type(Lowering *lowering, Type first, Type second) {
    const Layouts *layouts = &lowering->program->layouts;
    bool prefers_second =
        layouts_tile(layouts, first)->is_shared && !layouts_tile(layouts, second)->is_shared;
    Type type = prefers_second ? second : first;
    Tile layout = *layouts_tile(layouts, type);
    if (!layout.is_view) {
        return type;
    }
    layout.is_view = false;
    return program_tile_type(lowering->program, lowering->node, layout);
}

void tile_refuse_structs(const RuleCall *call, Type element) {
    if (type_is(element, TYPE_STRUCT) && call->lowering->target->tiled_struct_helpers) {
        rule_reject(call, "does not take tiles of structs");
    }
}

void tile_require_element(const RuleCall *call, const Tile *tile, Type type) {
    if (!type_fits(tile->element, type)) {
        rule_reject(call, "cannot combine %s with a tile of %s", TYPE_NAME(call->lowering, type),
                    TYPE_NAME(call->lowering, tile->element));
    }
}

void tile_require_alike(const RuleCall *call, const Tile *a, const Tile *b) {
    tile_require_element(call, a, b->element);
    if (!dimensions_equal(&a->shape, &b->shape)) {
        rule_reject(call, "needs tiles of the same shape");
    }
}

static void lead_with(RuleCall *call, Str space, Str name) {
    Lowering *lowering = call->lowering;
    Str *texts = ARENA_ARRAY(lowering->program->arena, Str, 2);
    texts[0] = lowering_text(lowering, STR("$0$1, "), WORDS(space, name));
    texts[1] = lowering_text(lowering, STR("$0adj_$1, "), WORDS(space, name));
    call->callee.leading = texts;
}

// Warp does not always check, and leaves the error to the C++ compiler.
static _Noreturn void refuse_op(const RuleCall *call, Str name, const Arguments *arguments) {
    UNSUPPORTED(call->lowering, call->where, "'%.*s' as an `op`: it does not take %zu of %s",
                STR_ARGS(name), arguments->values.count,
                TYPE_NAME(call->lowering, arguments->values.items[0]->type));
}

static Type pass_builtin(RuleCall *call, const Builtin *builtin, const Arguments *arguments) {
    Match match;
    if (!overload_find_builtin(call->lowering, builtin, arguments, &match)) {
        refuse_op(call, builtin->name, arguments);
    }
    const BuiltinOverload *row = match.overload;
    if (row->form != FORM_PLAIN || row->rule || row->signature.result_count != 1 ||
        row->signature.parameter_count != arguments->values.count) {
        UNSUPPORTED(call->lowering, call->where, "'%.*s' as the `op` of a tile",
                    STR_ARGS(builtin->name));
    }
    lead_with(call, STR("wp::"), row->spelling);
    if (call->lowering->target->maps_return_tiles) {
        call->callee.flags |= row->flags & CALL_NO_ADJOINT;
    }
    return match.results[0];
}

// The function that an operation applies is noted on the name of that operation.
static Fact *fact_of_callee(const RuleCall *call) {
    return instance_fact(call->lowering->instance, call->where->child);
}

static Type pass_users(RuleCall *call, Overloads *overloads, const Arguments *arguments) {
    // A reduction takes the first overload, whatever its types.
    bool is_resolved = rule_is(call, "tile_map");
    if (!is_resolved && (overloads->count > 1 || overloads->functions[0]->is_generic)) {
        UNSUPPORTED(call->lowering, call->where, "reducing by a generic or overloaded function");
    }
    Instance *instance = function_select(call->lowering, overloads, arguments);
    if (!instance) {
        refuse_op(call, overloads->key, arguments);
    }
    Values results = function_use(call->lowering, call->where, instance)->results;
    const Function *function = instance->function;
    if (results.count != 1 || function->replay || function->snippets.replay ||
        (function->gradient && !call->lowering->target->maps_return_tiles)) {
        UNSUPPORTED(call->lowering, call->where,
                    "an `op` that gives no value or several, or has a replay or a gradient");
    }
    fact_of_callee(call)->callee = instance;
    lead_with(call, STR(""), function->symbol);
    return results.items[0]->type;
}

Type tile_pass_function(RuleCall *call, Values operands) {
    Lowering *lowering = call->lowering;
    Arguments arguments = {call->where, lowering_keep_values(lowering, operands), NULL, 0};
    for (size_t i = 0; i < operands.count; i++) {
        const Value *operand = operands.items[i];
        if (type_is(operand->type, TYPE_TILE)) {
            arguments.values.items[i] =
                lowering_alias(lowering, operand->label, tile_of(lowering, operand)->element);
        }
    }
    const Object *op = rule_argument(call, "op")->object;
    if (object_is(op, OBJECT_BUILTIN)) {
        fact_of_callee(call)->builtin = op->builtin;
        return pass_builtin(call, op->builtin, &arguments);
    }
    if (!object_is(op, OBJECT_FUNCTION)) {
        rule_reject(call, "needs a built-in function or a @wp.func for `op`");
    }
    return pass_users(call, op->function, &arguments);
}
