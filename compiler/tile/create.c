// Tiles that are made from nothing, or from a value of each thread.
#include "compiler/tile/rules.h"
#include "compiler/tile/tile.h"

Value *tile_filled(RuleCall *call) {
    Value *value = rule_argument(call, "value");
    Type element = rule_dtype(call, value ? type_loaded(value->type) : type_scalar(SCALAR_FLOAT32));
    Dimensions shape = rule_shape(call);
    if (rule_is(call, "tile_ones")) {
        tile_refuse_structs(call, element);
    }
    if (value && call->lowering->target->converts_tile_values) {
        rule_instantiate_type(call, element);
    } else {
        rule_instantiate_dtype(call);
    }
    rule_instantiate_sizes(call, shape.sizes, shape.rank);
    rule_pass_all(call, VALUES(value, rule_argument(call, "thread_idx")));
    return rule_finish(call, tile_in_storage(call, element, shape));
}

static void pass_limit(RuleCall *call, const char *name) {
    const Value *limit = rule_argument(call, name);
    if (limit && !limit->constant) {
        rule_reject(call, "needs a constant for `%s`", name);
    }
    if (limit) {
        rule_pass(call, lowering_loose_constant(call->lowering, *limit->constant));
    }
}

Value *tile_random(RuleCall *call) {
    Dimensions shape = rule_shape(call);
    rule_instantiate_sizes(call, shape.sizes, shape.rank);
    rule_pass(call, rule_argument(call, "rng"));
    pass_limit(call, "min");
    pass_limit(call, "max");
    if (call->passed_count > 1 && !(number_real(call->passed[1]->constant->number) <
                                    number_real(call->passed[2]->constant->number))) {
        rule_reject(call, "needs a `max` above its `min`");
    }
    Scalar scalar = rule_is(call, "tile_randi") ? SCALAR_INT32 : SCALAR_FLOAT32;
    return rule_finish(call, tile_in_storage(call, type_scalar(scalar), shape));
}

// The components of a vector or matrix get axes of their own, before that of the threads.
Value *tile_of_threads(RuleCall *call) {
    Value *value = rule_argument(call, "x");
    Type element = value->type;
    if (element.is_reference) {
        rule_reject(call, "cannot take an array's element or a field: assign it to a name first");
    }
    Dimensions shape = {0};
    bool is_spread = !rule_flag(call, "preserve_type") && type_is_composite(element);
    if (is_spread) {
        shape = element.kind == TYPE_MATRIX ? (Dimensions){2, {element.rows, element.columns}}
                                            : (Dimensions){1, {element.rows}};
        element = type_scalar(element.scalar);
    }
    rule_instantiate_sizes(call, shape.sizes, shape.rank == 2 ? 2 : 0);
    rule_instantiate_type(call, element);
    rule_instantiate_sizes(call, shape.sizes, shape.rank == 1);
    shape.sizes[shape.rank++] = call->lowering->program->settings->block_dim;
    rule_pass(call, value);
    return rule_finish(call, tile_in_registers(call, element, shape));
}

Value *tile_to_threads(RuleCall *call) {
    const Tile *tile = tile_given(call, 0);
    const Dimensions *shape = &tile->shape;
    unsigned block_dim = call->lowering->program->settings->block_dim;
    if (shape->sizes[shape->rank - 1] != block_dim) {
        rule_reject(call, "needs a tile whose last extent is the block's size, %u: see --block-dim",
                    block_dim);
    }
    Type type = tile->element;
    if (shape->rank > 1) {
        if (shape->rank > 3 || type.kind != TYPE_SCALAR || shape->sizes[0] > PROGRAM_MAX_LENGTH ||
            shape->sizes[shape->rank - 2] > PROGRAM_MAX_LENGTH) {
            UNSUPPORTED(call->lowering, call->where, "a tile that makes no vector or matrix");
        }
        type = shape->rank == 2
                   ? type_vector(type.scalar, (int)shape->sizes[0])
                   : type_matrix(type.scalar, (int)shape->sizes[0], (int)shape->sizes[1]);
    }
    rule_pass_all(call, call->given);
    return rule_finish(call, type);
}

Value *tile_of_hits(RuleCall *call) {
    Dimensions shape = {1, {call->lowering->program->settings->block_dim}};
    rule_pass_all(call, call->given);
    return rule_finish(call, tile_in_registers(call, type_scalar(SCALAR_INT32), shape));
}
