#include "compiler/tile/index.h"

#include "compiler/lower/access.h"
#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/slice.h"
#include "compiler/tile/element.h"

#include <stdlib.h>

static Value *count_from_end(Lowering *lowering, const Node *node, Value *index, int64_t size) {
    if (index->constant) {
        Integer position = number_integer(index->constant->number);
        if (position < -size || position >= size) {
            REJECT(lowering, node, "this index is outside a tile's axis of %lld", (long long)size);
        }
        return position < 0 ? lowering_int(lowering, position + size) : index;
    }
    Value *zero = lowering_int(lowering, 0);
    Value *length = lowering_int(lowering, size);
    Value *is_negative = lowering_variable(lowering, type_scalar(SCALAR_BOOL));
    Str loaded = lowering_load(lowering, index)->label;
    ADD_INSTRUCTION(lowering, OP_SET, is_negative->label,
                    lowering_text(lowering, STR("(var_$0 < var_$1)"), WORDS(loaded, zero->label)));
    Value *wrapped = call_builtin(lowering, node, STR("add"), VALUES(index, length));
    return call_builtin(lowering, node, STR("where"), VALUES(is_negative, wrapped, index));
}

Value *tile_index(Lowering *lowering, const Node *node, const Value *tile, size_t axis) {
    Dimensions shape = tile_of(lowering, tile)->shape;
    bool is_flexible = lowering->target->tile_slices && axis < shape.rank;
    if (node->kind == NODE_SLICE && !is_flexible) {
        UNSUPPORTED(lowering, node, "this slice of a tile");
    }
    if (node->kind == NODE_SLICE) {
        return slice_of_tile(lowering, node, shape.sizes[axis]);
    }
    Value *index = expression_variable(lowering, node);
    if (is_flexible && type_is(index->type, TYPE_TILE)) {
        return index;
    }
    if (!type_fits(index->type, type_scalar(SCALAR_INT32))) {
        UNSUPPORTED(lowering, node, "%s as the index of a tile", TYPE_NAME(lowering, index->type));
    }
    return is_flexible ? count_from_end(lowering, node, index, shape.sizes[axis]) : index;
}

// The position of the first index of that kind, or their count.
static size_t find_index(Values indices, TypeKind kind) {
    size_t position = 0;
    while (position < indices.count && !type_is(indices.items[position]->type, kind)) {
        position++;
    }
    return position;
}

static bool has_index(Values indices, TypeKind kind) {
    return find_index(indices, kind) < indices.count;
}

static bool reaches_element(const Lowering *lowering, Subscript subscript) {
    return subscript.indices.count >= tile_of(lowering, subscript.owner)->shape.rank &&
           !has_index(subscript.indices, TYPE_SLICE) && !has_index(subscript.indices, TYPE_TILE);
}

static Value *read_view(Lowering *lowering, const Node *where, Subscript subscript) {
    Tile *tile = tile_of(lowering, subscript.owner);
    if (subscript.indices.count > tile->shape.rank) {
        UNSUPPORTED(lowering, where, "a slice of a tile together with an index into its elements");
    }
    tile->is_shared = true;
    RuleCall call = rule_begin(lowering, where, STR("tile_view"), CALL_NO_ADJOINT);
    rule_pass(&call, subscript.owner);
    Tile view = {.element = tile->element};
    for (size_t axis = 0; axis < tile->shape.rank; axis++) {
        Value *index = axis < subscript.indices.count ? subscript.indices.items[axis] : NULL;
        if (index && index->type.kind != TYPE_SLICE) {
            rule_pass(&call, index);
            continue;
        }
        Span span = index ? *index->span : (Span){0, 1, tile->shape.sizes[axis]};
        rule_pass(&call, lowering_loose_int(lowering, span.start));
        view.strides[view.shape.rank] = tile->strides[axis] * span.step;
        if (llabs(view.strides[view.shape.rank]) > LAYOUT_MAX_ELEMENTS) {
            UNSUPPORTED(lowering, where, "a stride of more than %d elements", LAYOUT_MAX_ELEMENTS);
        }
        view.shape.sizes[view.shape.rank++] = span.length;
    }
    Type type = tile_viewing(&call, view);
    rule_instantiate_type(&call, type);
    return rule_finish(&call, type);
}

// `t[rows, :]`, where `rows` is a tile of indices.
static Value *gather(Lowering *lowering, const Node *where, Subscript subscript, size_t axis) {
    Tile *tile = tile_of(lowering, subscript.owner);
    Tile *picks = tile_of(lowering, subscript.indices.items[axis]);
    bool is_simple = picks->shape.rank == 1 && type_fits(picks->element, type_scalar(SCALAR_INT32));
    for (size_t i = 0; i < subscript.indices.count; i++) {
        const Span *span = subscript.indices.items[i]->span;
        is_simple &= i == axis || (span && span->step == 1 && span->length == tile->shape.sizes[i]);
    }
    if (!is_simple) {
        UNSUPPORTED(lowering, where, "a tile as an index, other than a row of int32 among `:`");
    }
    tile->is_shared = picks->is_shared = true;
    Dimensions shape = tile->shape;
    shape.sizes[axis] = picks->shape.sizes[0];
    RuleCall call = rule_begin(lowering, where, STR("tile_slice_indexed"), 0);
    rule_instantiate_sizes(&call, shape.sizes, shape.rank);
    rule_pass_all(&call, VALUES(subscript.owner, subscript.indices.items[axis],
                                lowering_loose_int(lowering, axis)));
    return rule_finish(&call, tile_in_registers(&call, tile->element, shape));
}

Value *tile_read(Lowering *lowering, const Node *where, Subscript subscript) {
    if (has_index(subscript.indices, TYPE_TILE)) {
        return gather(lowering, where, subscript, find_index(subscript.indices, TYPE_TILE));
    }
    if (!reaches_element(lowering, subscript)) {
        return read_view(lowering, where, subscript);
    }
    RuleCall call = rule_begin(lowering, where, STR("tile_extract"), 0);
    return rule_finish(&call, tile_pass_element(&call, subscript.owner, subscript.indices));
}

static void write_view(Lowering *lowering, const Node *where, Subscript subscript, Value *value) {
    if (!lowering->target->tile_slices || has_index(subscript.indices, TYPE_TILE) ||
        !type_is(value->type, TYPE_TILE)) {
        UNSUPPORTED(lowering, where, "this assignment to several elements of a tile");
    }
    Value *view = read_view(lowering, where, subscript);
    RuleCall call = rule_begin(lowering, where, STR("tile_assign"), 0);
    tile_require_alike(&call, tile_of(lowering, view), tile_of(lowering, value));
    rule_pass_all(&call, VALUES(view, value));
    rule_pass_zeros(&call, tile_of(lowering, view)->shape.rank);
    rule_finish(&call, (Type){0});
}

void tile_write(Lowering *lowering, const Node *where, Subscript subscript, Value *value) {
    if (!reaches_element(lowering, subscript)) {
        write_view(lowering, where, subscript, value);
        return;
    }
    RuleCall call = rule_begin(lowering, where, STR("assign"), 0);
    Type element = tile_pass_element(&call, subscript.owner, subscript.indices);
    if (!type_fits(element, value->type)) {
        UNSUPPORTED(lowering, where, "storing %s in a tile where %s is expected",
                    TYPE_NAME(lowering, value->type), TYPE_NAME(lowering, element));
    }
    rule_pass(&call, value);
    rule_finish(&call, (Type){0});
}

void tile_update(Lowering *lowering, const Node *where, Callee callee, Subscript subscript,
                 Value *value) {
    const Tile *tile = tile_of(lowering, subscript.owner);
    RuleCall call = rule_begin(lowering, where,
                               lowering_text(lowering, STR("tile_$0"), &callee.name), callee.flags);
    const Tile *other = subscript.indices.count == 0 ? tile_of(lowering, value) : NULL;
    bool is_plain =
        other ? dimensions_equal(&tile->shape, &other->shape)
              : reaches_element(lowering, subscript) && subscript.indices.count == tile->shape.rank;
    if (!is_plain || !type_fits(tile->element, other ? other->element : value->type)) {
        UNSUPPORTED(lowering, where,
                    "updating anything but a whole tile or one element, with a value of its type");
    }
    if (str_starts_with(callee.name, STR("bit_"))) {
        tile_refuse_structs(&call, tile->element);
    }
    if (other) {
        rule_pass(&call, subscript.owner);
    } else {
        tile_pass_element(&call, subscript.owner, subscript.indices);
    }
    rule_pass(&call, value);
    rule_finish(&call, (Type){0});
}

Value *tile_attribute(Lowering *lowering, const Node *node, const Value *tile) {
    const Tile *layout = tile_of(lowering, tile);
    if (str_is(node->name->text, "dtype")) {
        return lowering_object(
            lowering, object_create(lowering->program,
                                    (Object){.kind = OBJECT_TYPE, .type = layout->element}));
    }
    if (!str_is(node->name->text, "shape")) {
        UNSUPPORTED(lowering, node, "the attribute '%.*s' of a tile", STR_ARGS(node->name->text));
    }
    Program *program = lowering->program;
    Objects sizes = {0};
    while (sizes.count < layout->shape.rank) {
        objects_add(&sizes, program,
                    object_number(program, number_int(layout->shape.sizes[sizes.count])));
    }
    return lowering_object(lowering, object_sequence(program, SEQUENCE_TUPLE, sizes));
}
