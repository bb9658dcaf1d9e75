#include "compiler/lower/subscript.h"

#include "compiler/lower/access.h"
#include "compiler/lower/adjoint.h"
#include "compiler/lower/construct.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/place.h"
#include "compiler/lower/slice.h"
#include "compiler/tile/index.h"

// Four for an array, and two for the matrix in it. Views of views could use more.
enum { MAX_INDICES = 12 };

// The indices of `a[i, j][k]`, which Warp reads as one list.
typedef struct {
    const Node *nodes[MAX_INDICES];
    bool ends_brackets[MAX_INDICES];
    size_t count;
    size_t taken;
} Chain;

Values subscript_arguments(Lowering *lowering, Value *owner, Values indices, Value *value) {
    Values arguments = lowering_reserve_values(lowering, indices.count + 2);
    arguments.items[arguments.count++] = owner;
    for (size_t i = 0; i < indices.count; i++) {
        arguments.items[arguments.count++] = indices.items[i];
    }
    arguments.items[arguments.count] = value;
    arguments.count += value != NULL;
    return arguments;
}

static inline void require_index_count(Lowering *lowering, const Node *where, Type owner,
                                       size_t count, size_t least, size_t most) {
    if (count < least || count > most) {
        REJECT(lowering, where, "%s takes %zu %s here, not %zu", TYPE_NAME(lowering, owner), most,
               most == 1 ? "index" : "indices", count);
    }
}

static size_t count_slices(Lowering *lowering, const Node *where, Values indices) {
    size_t count = 0;
    for (size_t i = 0; i < indices.count; i++) {
        Type type = indices.items[i]->type;
        if (!type_is_integer(type) && type.kind != TYPE_SLICE) {
            REJECT(lowering, where, "an index must be an integer, not %s",
                   TYPE_NAME(lowering, type));
        }
        count += type.kind == TYPE_SLICE;
    }
    return count;
}

static void require_element(Lowering *lowering, const Node *where, Type array, Values indices) {
    require_index_count(lowering, where, array, indices.count, array.dimensions, array.dimensions);
    if (count_slices(lowering, where, indices) > 0) {
        REJECT(lowering, where, "a slice of an array cannot be assigned to");
    }
}

Value *subscript_address(Lowering *lowering, const Node *where, Value *array, Values indices) {
    require_element(lowering, where, array->type, indices);
    Type type = type_reference(type_element(array->type));
    return lowering_call(lowering, (Callee){.name = STR("address")},
                         subscript_arguments(lowering, array, indices, NULL), &type, 1);
}

static Value *read_element(Lowering *lowering, const Node *where, Subscript subscript,
                           bool is_target) {
    Value *array = subscript.owner;
    if (!lowering->target->loads_name_array) {
        return subscript_address(lowering, where, array, subscript.indices);
    }
    lowering_load_all(lowering, subscript.indices);
    Type type = type_element(array->type);
    const Place *place =
        type.kind == TYPE_STRUCT || type.kind == TYPE_NATIVE
            ? place_step(lowering, array,
                         (Place){.kind = PLACE_ELEMENT, .indices = subscript.indices})
            : NULL;
    if (is_target && type.kind != TYPE_SCALAR && type_is_strided(array->type)) {
        return slot_reference(lowering, (Slot){array, subscript.indices, STR(""), type}, place);
    }
    array = lowering_load(lowering, array);
    Value *element = subscript_address(lowering, where, array, subscript.indices);
    element->array = array;
    element->place = place;
    return element;
}

static Value *read_view(Lowering *lowering, const Node *where, Subscript subscript,
                        size_t slice_count) {
    Values indices = subscript.indices;
    Type type = type_loaded(subscript.owner->type);
    bool takes_integers = lowering->target->views_take_integers || !type_is_strided(type);
    for (size_t i = 0; i < indices.count; i++) {
        Value **index = &indices.items[i];
        if ((*index)->type.kind != TYPE_SLICE) {
            *index = takes_integers ? lowering_load(lowering, *index)
                                    : slice_of_one(lowering, where, *index);
        }
    }
    type.array_kind = type.array_kind == ARRAY_INDEXED ? ARRAY_INDEXED : ARRAY_PLAIN;
    type.detail = type.kind == TYPE_SCALAR ? NAMED_BY_WARP : type.detail;
    type.dimensions -= indices.count - slice_count;
    Value *view =
        lowering_call(lowering, (Callee){.name = STR("view")},
                      subscript_arguments(lowering, subscript.owner, indices, NULL), &type, 1);
    view->place =
        place_step(lowering, subscript.owner, (Place){.kind = PLACE_VIEW, .indices = indices});
    return view;
}

// What the indices pick from a vector or matrix. Sliced, the C++ function needs to be told its
// size.
static Type part_type(Lowering *lowering, const Node *where, Type owner, Values indices,
                      Str *instance) {
    size_t rank = owner.kind == TYPE_MATRIX ? 2 : 1;
    require_index_count(lowering, where, owner, indices.count, 1, rank);
    int lengths[2];
    size_t kept = 0;
    for (size_t i = 0; i < rank; i++) {
        lengths[kept] = i < indices.count ? indices.items[i]->slice_length : owner.columns;
        kept += lengths[kept] > 0;
    }
    Type part = kept == 0   ? type_scalar(owner.scalar)
                : kept == 1 ? type_vector(owner.scalar, lengths[0])
                            : type_matrix(owner.scalar, lengths[0], lengths[1]);
    bool is_sliced =
        indices.items[0]->slice_length > 0 || indices.items[indices.count - 1]->slice_length > 0;
    *instance = is_sliced ? construct_instance(lowering, part, INSTANCE_LENGTHS) : STR("");
    return part;
}

static Value *extract_from_tuple(Lowering *lowering, const Node *where, Value *tuple,
                                 const Value *index) {
    TupleType type = program_tuple(lowering->program, tuple->type);
    Integer position =
        index->constant ? number_integer(index->constant->number) : (Integer)type.count;
    if (position >= (Integer)type.count) {
        REJECT(lowering, where, "the index of a tuple must be a constant below its length, %zu",
               type.count);
    }
    if (position < 0 || !index->constant->is_plain) {
        UNSUPPORTED(lowering, where, "a negative or typed constant as the index of a tuple");
    }
    Str instance =
        lowering_text(lowering, STR("<$0>"), WORDS(lowering_int_text(lowering, position)));
    return lowering_call(
        lowering, (Callee){.name = STR("extract"), .flags = CALL_NO_ADJOINT, .instance = instance},
        VALUES(tuple), (Type[]){type_warps(type.elements[position])}, 1);
}

Value *subscript_extract(Lowering *lowering, const Node *where, Value *owner, Values indices) {
    Callee callee = {.name = STR("extract")};
    Type part = type_scalar(SCALAR_INT32);
    if (type_is_composite(owner->type)) {
        part = part_type(lowering, where, owner->type, indices, &callee.instance);
    } else if (type_is(owner->type, TYPE_SHAPE) || type_is(owner->type, TYPE_TUPLE)) {
        require_index_count(lowering, where, owner->type, indices.count, 1, 1);
        if (!type_fits(indices.items[0]->type, part)) {
            REJECT(lowering, where, "this index must be an int32, not %s",
                   TYPE_NAME(lowering, indices.items[0]->type));
        }
        if (owner->type.kind == TYPE_TUPLE) {
            return extract_from_tuple(lowering, where, owner, indices.items[0]);
        }
        callee.flags = lowering->target->prunes_integer_adjoints ? CALL_NO_ADJOINT : 0;
    } else {
        REJECT(lowering, where, "%s cannot be indexed here", TYPE_NAME(lowering, owner->type));
    }
    return lowering_call(lowering, callee, subscript_arguments(lowering, owner, indices, NULL),
                         &part, 1);
}

static Value *apply(Lowering *lowering, const Node *where, Subscript subscript, bool is_target) {
    Type type = subscript.owner->type;
    Slot slot;
    if (type_is_array(type)) {
        size_t slice_count = count_slices(lowering, where, subscript.indices);
        bool is_element = slice_count == 0 && subscript.indices.count == type.dimensions;
        return is_element ? read_element(lowering, where, subscript, is_target)
                          : read_view(lowering, where, subscript, slice_count);
    }
    if (type.kind == TYPE_TILE) {
        return tile_read(lowering, where, subscript);
    }
    if (is_target && slot_of_indices(lowering, subscript.owner, subscript.indices, &slot)) {
        return slot_reference(lowering, slot, NULL);
    }
    return subscript_extract(lowering, where, subscript.owner, subscript.indices);
}

// Returns what stands before the first brackets.
static const Node *collect(Lowering *lowering, const Node *node, Chain *chain) {
    if (node->kind != NODE_SUBSCRIPT || adjoint_is_named(node)) {
        return node;
    }
    const Node *base = collect(lowering, node->child, chain);
    const Node *inside = node->child->next;
    const Node *index = inside->kind == NODE_TUPLE ? inside->child : inside;
    if (!index) {
        REJECT(lowering, inside, "an empty tuple is not an index");
    }
    for (; index; index = index->next) {
        if (chain->count == MAX_INDICES) {
            UNSUPPORTED(lowering, index, "more than %d indices in a row", MAX_INDICES);
        }
        chain->ends_brackets[chain->count] = !index->next;
        chain->nodes[chain->count++] = index;
    }
    return base;
}

static Subscript take_indices(Lowering *lowering, Value *owner, Chain *chain, size_t count) {
    Values indices = lowering_reserve_values(lowering, count);
    for (; indices.count < count && chain->taken < chain->count; indices.count++) {
        const Node *node = chain->nodes[chain->taken++];
        if (owner->type.kind == TYPE_TILE) {
            indices.items[indices.count] = tile_index(lowering, node, owner, indices.count);
            continue;
        }
        bool picks_components = node->kind == NODE_SLICE && type_is_composite(owner->type);
        int length = indices.count == 0 ? owner->type.rows : owner->type.columns;
        indices.items[indices.count] = picks_components
                                           ? slice_of_components(lowering, node, length)
                                           : expression_variable(lowering, node);
    }
    return (Subscript){owner, indices};
}

static bool has_slice(const Chain *chain) {
    bool has = false;
    for (size_t i = chain->taken; i < chain->count; i++) {
        has |= chain->nodes[i]->kind == NODE_SLICE;
    }
    return has;
}

// Where a tile is sliced, each pair of brackets but the last makes a view.
static Value *view_by_brackets(Lowering *lowering, const Node *node, Value *tile, Chain *chain) {
    for (size_t end = chain->taken + 1; end < chain->count && tile->type.kind == TYPE_TILE; end++) {
        if (chain->ends_brackets[end - 1]) {
            tile =
                tile_read(lowering, node, take_indices(lowering, tile, chain, end - chain->taken));
        }
    }
    return tile;
}

static Subscript lower_chain(Lowering *lowering, const Node *node, bool is_target) {
    Chain chain;
    chain.count = chain.taken = 0;
    const Node *base = collect(lowering, node, &chain);
    Value *owner =
        is_target ? access_target_owner(lowering, base) : expression_lower(lowering, base);
    expression_require_variable(lowering, base, owner);
    while (type_is_array(owner->type) && chain.count - chain.taken > owner->type.dimensions) {
        size_t rank = owner->type.dimensions;
        if (!chain.ends_brackets[chain.taken + rank - 1]) {
            require_index_count(lowering, node, owner->type, chain.count - chain.taken, 1, rank);
        }
        owner = apply(lowering, node, take_indices(lowering, owner, &chain, rank), is_target);
    }
    if (owner->type.kind == TYPE_TILE && has_slice(&chain)) {
        owner = view_by_brackets(lowering, node, owner, &chain);
    }
    return take_indices(lowering, owner, &chain, chain.count - chain.taken);
}

Value *subscript_read(Lowering *lowering, const Node *node) {
    return apply(lowering, node, lower_chain(lowering, node, false), false);
}

Subscript subscript_target(Lowering *lowering, const Node *node) {
    return lower_chain(lowering, node, lowering->target->writes_through_slots);
}

Value *subscript_target_owner(Lowering *lowering, const Node *node) {
    return apply(lowering, node, lower_chain(lowering, node, true), true);
}

void subscript_update(Lowering *lowering, const Node *where, Callee callee, Subscript subscript,
                      Value *value) {
    Type type = subscript.owner->type;
    Type part = part_type(lowering, where, type, subscript.indices, &callee.instance);
    bool is_checked = type.kind != TYPE_MATRIX || str_is(callee.name, "assign_inplace");
    if (is_checked && type.is_reference) {
        REJECT(lowering, where,
               "Warp %s cannot update a component inside an array or struct: change a local copy",
               lowering->target->version);
    }
    if (is_checked) {
        access_require_storable(lowering, where, value, part);
    } else {
        callee.instance = STR("");
    }
    lowering_call(lowering, callee,
                  subscript_arguments(lowering, subscript.owner, subscript.indices, value), NULL,
                  0);
}

static Value *point_at_part(Lowering *lowering, const Node *where, Value *owner, Values indices) {
    Callee callee = {.name = STR("indexref"),
                     .flags = CALL_TAKES_ADDRESS | CALL_NOT_REPLAYED | CALL_NO_ADJOINT};
    Type part = type_reference(part_type(lowering, where, owner->type, indices, &callee.instance));
    bool is_possible = count_slices(lowering, where, indices) == 0;
    for (size_t i = 0; i < indices.count && !lowering->target->writes_through_slots; i++) {
        is_possible &= part.kind == TYPE_SCALAR && indices.items[i]->type.scalar == SCALAR_INT32;
    }
    if (!is_possible) {
        REJECT(lowering, where,
               "Warp %s cannot write this part of a value inside an array or struct: change a "
               "local copy",
               lowering->target->version);
    }
    return lowering_call(lowering, callee, subscript_arguments(lowering, owner, indices, NULL),
                         &part, 1);
}

void subscript_write(Lowering *lowering, const Node *where, Value *owner, Values indices,
                     Value *value) {
    if (!type_is_array(owner->type) && str_starts_with(owner->label, STR(BARE_LABEL))) {
        UNSUPPORTED(lowering, where, "assigning to a component of wp.adjoint[...]");
    }
    if (type_is_array(owner->type)) {
        require_element(lowering, where, owner->type, indices);
        access_require_storable(lowering, where, value, type_element(owner->type));
        Callee store = {.name = STR("array_store"), .flags = CALL_NOT_REPLAYED};
        lowering_call(lowering, store, subscript_arguments(lowering, owner, indices, value), NULL,
                      0);
    } else if (owner->type.kind == TYPE_TILE) {
        tile_write(lowering, where, (Subscript){owner, indices}, value);
    } else if (!type_is_composite(owner->type)) {
        REJECT(lowering, where, "a part of %s cannot be assigned to",
               TYPE_NAME(lowering, owner->type));
    } else if (owner->type.is_reference) {
        access_store(lowering, where, point_at_part(lowering, where, owner, indices), value);
    } else {
        subscript_update(lowering, where, (Callee){.name = STR("assign_inplace")},
                         (Subscript){owner, indices}, value);
    }
}

Values subscript_unpack(Lowering *lowering, const Node *starred) {
    const Node *node = starred->child;
    const Node *slice = node->kind == NODE_SUBSCRIPT && node->child->next->kind == NODE_SLICE
                            ? node->child->next
                            : NULL;
    Value *owner = lowering->target->starred_arguments && starred->op == TOKEN_STAR
                       ? expression_variable(lowering, slice ? node->child : node)
                       : NULL;
    bool is_array = owner && slice && owner->type.dimensions == 1 && type_is_strided(owner->type);
    if (!is_array && (!owner || !type_is_composite(owner->type))) {
        UNSUPPORTED(
            lowering, starred,
            "a star before anything but a vector, a matrix, or a slice of one or of an array");
    }
    Span span = slice ? slice_unpacked(lowering, slice, is_array ? 0 : owner->type.rows)
                      : (Span){0, 1, owner->type.rows};
    Values parts = lowering_reserve_values(lowering, (size_t)span.length);
    for (int64_t i = 0; i < span.length; i++) {
        Values index = VALUES(lowering_int(lowering, span.start + i * span.step));
        parts.items[parts.count++] = is_array ? subscript_address(lowering, starred, owner, index)
                                              : subscript_extract(lowering, starred, owner, index);
    }
    return parts;
}
