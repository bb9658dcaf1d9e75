// Operations that treat each element of a tile alike.
#include "compiler/tile/rules.h"
#include "compiler/tile/tile.h"

static bool is_tile(const Value *value) {
    return type_is(value->type, TYPE_TILE);
}

// Of a product or quotient: one side is a number, and the other gives the type.
static Type scaled_element(const RuleCall *call, Type a, Type b) {
    if (!type_is_numeric(a) || !type_is_numeric(b) ||
        (a.kind != TYPE_SCALAR && b.kind != TYPE_SCALAR) || a.scalar != b.scalar ||
        a.scalar == SCALAR_BOOL) {
        UNSUPPORTED(call->lowering, call->where, "'%.*s' of %s and %s in a tile",
                    STR_ARGS(call->signature->name), TYPE_NAME(call->lowering, a),
                    TYPE_NAME(call->lowering, b));
    }
    return type_loaded(a.kind == TYPE_SCALAR ? b : a);
}

Value *tile_operator(RuleCall *call) {
    const Tile *left = tile_given(call, 0);
    Tile right = *tile_given(call, call->given.count - 1);
    Type element = left->element;
    if (rule_is(call, "mul") || rule_is(call, "div")) {
        element = scaled_element(call, left->element, right.element);
        right.element = left->element;
    }
    if (call->given.count == 1) {
        tile_refuse_structs(call, element);
    }
    tile_require_alike(call, left, &right);
    if (str_starts_with(call->signature->name, STR("bit_")) &&
        !(type_is_numeric(element) && scalar_is_integer(element.scalar))) {
        UNSUPPORTED(call->lowering, call->where, "an operator on the bits of a tile of floats");
    }
    rule_pass_all(call, call->given);
    return rule_finish(call, tile_in_registers(call, element, left->shape));
}

Value *tile_scaled(RuleCall *call) {
    Value **operands = call->given.items;
    size_t position = is_tile(operands[0]) ? 0 : 1;
    const Tile *tile = tile_given(call, position);
    Value *factor = operands[1 - position];
    Type element = scaled_element(call, tile->element, factor->type);
    if (!call->lowering->target->more_tiles) {
        tile_require_element(call, tile, factor->type);
    }
    bool tile_goes_first = call->lowering->target->more_tiles && rule_is(call, "mul");
    rule_pass_all(call, tile_goes_first ? VALUES(operands[position], factor) : call->given);
    return rule_finish(call, tile_in_registers(call, element, tile->shape));
}

Value *tile_convert(RuleCall *call) {
    const Tile *tile = tile_given(call, 0);
    Type element = rule_dtype(call, (Type){0});
    if (element.kind != TYPE_SCALAR || tile->element.kind != TYPE_SCALAR) {
        UNSUPPORTED(call->lowering, call->where, "converting a tile of anything but numbers");
    }
    Type type = tile_in_registers(call, element, tile->shape);
    rule_instantiate_type(call, type);
    rule_pass_all(call, call->given);
    return rule_finish(call, type);
}

Value *tile_map(RuleCall *call) {
    Lowering *lowering = call->lowering;
    const Dimensions *shape = &tile_given(call, 1)->shape;
    rule_pass_all(call, call->given);
    for (size_t i = 0; i < call->passed_count; i++) {
        if (is_tile(call->passed[i]) &&
            !dimensions_equal(shape, &tile_of(lowering, call->passed[i])->shape)) {
            rule_reject(call, "needs tiles of the same shape");
        }
    }
    Type element = tile_pass_function(call, (Values){call->passed, call->passed_count});
    Type type = tile_in_registers(call, element, *shape);
    if (!lowering->target->maps_return_tiles) {
        rule_pass(call, lowering_alias(lowering, STR(""), type));
    }
    return rule_finish(call, type);
}

Value *tile_axpy(RuleCall *call) {
    const Tile *source = tile_given(call, 1);
    tile_require_alike(call, source, tile_given(call, 2));
    Type factor = call->given.items[0]->type;
    if (!type_is_numeric(source->element) ||
        !type_fits(factor, type_scalar(source->element.scalar))) {
        rule_reject(call, "cannot scale a tile of %s by %s",
                    TYPE_NAME(call->lowering, source->element), TYPE_NAME(call->lowering, factor));
    }
    rule_pass_all(call, call->given);
    return rule_finish(call, (Type){0});
}
