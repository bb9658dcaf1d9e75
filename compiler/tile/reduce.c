// Operations that combine the elements of a tile with each other: reductions, scans and sorting.
#include "compiler/tile/rules.h"
#include "compiler/tile/tile.h"

#include <math.h>

static const Dimensions SINGLE = {1, {1}};

static Dimensions without_axis(const RuleCall *call, Dimensions shape, int64_t axis) {
    if (axis < 0 || axis >= (int64_t)shape.rank) {
        rule_reject(call, "needs an `axis` from 0 to %zu", shape.rank - 1);
    }
    for (size_t i = (size_t)axis; i + 1 < shape.rank; i++) {
        shape.sizes[i] = shape.sizes[i + 1];
    }
    return --shape.rank > 0 ? shape : SINGLE;
}

static Number extreme_of(Scalar scalar, bool is_largest) {
    if (scalar_is_float(scalar)) {
        return number_float(is_largest ? INFINITY : -INFINITY);
    }
    bool is_signed = scalar_name(scalar).data[0] == 'i';
    Integer end = (Integer)1 << (8 * scalar_size(scalar) - is_signed);
    return number_int(is_largest ? end - 1 : is_signed ? -end : 0);
}

// Passes the value that the operation leaves others unchanged by, and whether there is one.
static void pass_identity(RuleCall *call, Type element) {
    const Object *op = rule_argument(call, "op")->object;
    Str name = op->kind == OBJECT_BUILTIN ? op->builtin->name : STR("none");
    if (element.kind != TYPE_SCALAR || element.scalar == SCALAR_BOOL) {
        UNSUPPORTED(call->lowering, call->where, "reducing a tile of %s along an axis",
                    TYPE_NAME(call->lowering, element));
    }
    Number identity = str_is_listed(name, " min max ")
                          ? extreme_of(element.scalar, str_is(name, "min"))
                          : number_int(str_is(name, "mul"));
    Number is_known = number_bool(str_is_listed(name, " add mul min max "));
    rule_pass(call, lowering_loose_constant(call->lowering,
                                            (Constant){.type = element, .number = identity}));
    rule_pass(call, lowering_loose_constant(call->lowering, constant_plain(is_known)));
}

Value *tile_reduce(RuleCall *call) {
    Value *operand = rule_argument(call, "a");
    Tile *tile = tile_of(call->lowering, operand);
    bool has_function = rule_argument(call, "op");
    if (has_function &&
        !type_fits(tile_pass_function(call, VALUES(operand, operand)), tile->element)) {
        tile_refuse_structs(call, tile->element);
    }
    rule_pass_all(call, has_function ? call->given : VALUES(operand));
    if (!rule_argument(call, "axis")) {
        return rule_finish(call, tile_in_registers(call, tile->element, SINGLE));
    }
    int64_t axis = rule_dimensions(call, "axis").sizes[0];
    Dimensions shape = without_axis(call, tile->shape, axis);
    tile->is_shared = true;
    if (!has_function) {
        rule_instantiate_sizes(call, &axis, 1);
    } else if (call->lowering->target->reduces_from_identity) {
        pass_identity(call, tile->element);
    }
    return rule_finish(call, tile_in_registers(call, tile->element, shape));
}

Value *tile_extreme(RuleCall *call) {
    Type element = tile_given(call, 0)->element;
    tile_refuse_structs(call, element);
    if (element.kind != TYPE_SCALAR || element.scalar == SCALAR_BOOL) {
        UNSUPPORTED(call->lowering, call->where, "the extreme of a tile of anything but numbers");
    }
    bool is_position = str_starts_with(call->signature->name, STR("tile_arg"));
    rule_pass_all(call, call->given);
    return rule_finish(
        call, tile_in_registers(call, is_position ? type_scalar(SCALAR_INT32) : element, SINGLE));
}

Value *tile_dot(RuleCall *call) {
    const Tile *tile = tile_given(call, 0);
    tile_require_alike(call, tile, tile_given(call, 1));
    if (!type_is_numeric(tile->element)) {
        rule_reject(call, "cannot multiply structs");
    }
    rule_pass_all(call, call->given);
    return rule_finish(call, tile_in_registers(call, type_scalar(tile->element.scalar), SINGLE));
}

Value *tile_scan(RuleCall *call) {
    const Tile *tile = tile_given(call, 0);
    Type element = tile->element;
    if (element.kind != TYPE_SCALAR || scalar_size(element.scalar) != sizeof(int32_t)) {
        UNSUPPORTED(call->lowering, call->where, "a scan of %s",
                    TYPE_NAME(call->lowering, element));
    }
    rule_pass_all(call, call->given);
    return rule_finish(call, tile_in_registers(call, element, tile->shape));
}

Value *tile_sort(RuleCall *call) {
    const Tile *keys = tile_given_shared(call, 0);
    if (!dimensions_equal(&keys->shape, &tile_given_shared(call, 1)->shape)) {
        rule_reject(call, "needs as many values as keys");
    }
    if (keys->element.kind != TYPE_SCALAR || scalar_size(keys->element.scalar) < sizeof(int32_t)) {
        rule_reject(call, "cannot order keys of %s", TYPE_NAME(call->lowering, keys->element));
    }
    rule_pass_all(call, call->given);
    return rule_finish(call, (Type){0});
}
