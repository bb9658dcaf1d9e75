#include "compiler/host/container.h"

#include "language/generic.h"
#include "language/native.h"

static const Object *refusal(const Object *element) {
    static const Object UNSUPPORTED = {.kind = OBJECT_UNSUPPORTED,
                                       .feature = "this form of a tile's or an array's type"};
    return object_is(element, OBJECT_UNSUPPORTED) || object_is(element, OBJECT_UNKNOWN) ||
                   object_is(element, OBJECT_FLAWED)
               ? element
               : &UNSUPPORTED;
}

static bool is_element(const Object *object) {
    return object_is(object, OBJECT_TYPE) &&
           (type_is_numeric(object->type) || type_is(object->type, TYPE_STRUCT));
}

static bool is_any(const Object *object) {
    return object_is(object, OBJECT_TYPE) &&
           type_equal(object->type, (Type){.kind = TYPE_SCALAR, .scalar = GENERIC_ANY});
}

static bool read_sizes(const Object *const *sizes, size_t count, Dimensions *extents) {
    bool fits = count > 0 && count <= LAYOUT_MAX_RANK;
    for (extents->rank = 0; fits && extents->rank < count; extents->rank++) {
        const Object *size = sizes[extents->rank];
        fits = object_is_int(size, 1, LAYOUT_MAX_ELEMENTS);
        extents->sizes[extents->rank] = fits ? (int64_t)size->constant.number.magnitude : 0;
    }
    return fits && dimensions_volume(extents) <= LAYOUT_MAX_ELEMENTS;
}

static bool read_shape(const Object *shape, Dimensions *extents) {
    return object_is(shape, OBJECT_SEQUENCE)
               ? read_sizes(shape->items->items, shape->items->count, extents)
               : read_sizes(&shape, 1, extents);
}

static const Object *fixed_array(Program *program, const Object *element, const Object *shape) {
    Dimensions extents;
    Type array = read_shape(shape, &extents)
                     ? layouts_fix_array(&program->layouts, program->arena,
                                         type_array(element->type, (int)extents.rank),
                                         dimensions_volume(&extents))
                     : (Type){0};
    return array.kind == TYPE_VOID ? refusal(element)
                                   : object_type(program, array, SPELLED_IN_WARP);
}

const Object *container_array(Program *program, const Object *factory, const Object *element,
                              const Object *rank, const Object *shape) {
    Type form = factory->array;
    if (!is_element(element) || (rank && !object_is_int(rank, 1, LAYOUT_MAX_RANK))) {
        return refusal(element);
    }
    if (form.array_kind == ARRAY_FIXED) {
        return fixed_array(program, element, shape);
    }
    // A fabric array keeps Python's own name for its elements, all through the C++.
    Type array =
        type_array(form.array_kind == ARRAY_INDEXED ? element->type : object_named_type(element),
                   rank ? (int)rank->constant.number.magnitude : form.dimensions);
    array.array_kind = form.array_kind;
    return object_type(program, array, SPELLED_IN_WARP);
}

static const Object *tile_type(Program *program, const Node *where, Type element,
                               Dimensions shape) {
    bool is_generic = shape.rank == 0;
    if (generic_is(element) || (is_generic && !program->target->tile_templates)) {
        return refusal(NULL);
    }
    Tile tile = {.element = element, .shape = shape};
    tile_pack(&tile);
    Type type = program_tile_type(program, where, tile);
    type.scalar = is_generic ? GENERIC_ANY : type.scalar;
    return object_type(program, type, SPELLED_IN_WARP);
}

const Object *container_tile(Program *program, const Node *where, const Object *element,
                             const Object *shape, size_t argument_count) {
    Dimensions extents = {0};
    return argument_count == 2 && is_element(element) &&
                   (is_any(shape) || read_shape(shape, &extents))
               ? tile_type(program, where, element->type, extents)
               : refusal(element);
}

const Object *container_rank(const Object *factory, const Object **index) {
    bool takes_rank = factory->helper == HELPER_ARRAY ||
                      (factory->helper == HELPER_OTHER_ARRAY && factory->array.dimensions == 1);
    const Objects *pair = object_is(*index, OBJECT_SEQUENCE) ? (*index)->items : NULL;
    if (!takes_rank || !pair || pair->count != 2 ||
        !object_is_int(pair->items[1], 1, LAYOUT_MAX_RANK)) {
        return NULL;
    }
    *index = pair->items[0];
    return pair->items[1];
}

const Object *container_subscripted(Program *program, const Node *where, const Object *factory,
                                    const Object *index, const Object *rank) {
    if (factory->helper == HELPER_OTHER_ARRAY) {
        // In brackets, `float` is only a name for Warp's type.
        const Object *named =
            is_element(index) ? object_type(program, index->type, SPELLED_IN_WARP) : index;
        return container_array(program, factory, named, rank, NULL);
    }
    if (factory->helper == HELPER_REFERENCE_TYPE) {
        return is_element(index) && !generic_is(index->type)
                   ? object_type(program, type_reference(object_named_type(index)), SPELLED_IN_WARP)
                   : refusal(index);
    }
    if (is_element(index)) {
        return tile_type(program, where, index->type, (Dimensions){0});
    }
    const Object *element = object_is(index, OBJECT_SEQUENCE) && index->items->count > 1
                                ? index->items->items[0]
                                : NULL;
    Dimensions extents;
    return is_element(element) &&
                   read_sizes(index->items->items + 1, index->items->count - 1, &extents)
               ? tile_type(program, where, element->type, extents)
               : refusal(element);
}

const Object *container_grid_query(Program *program, Type query, const Object *precision) {
    static const Str NAMES[SCALAR_COUNT] = {[SCALAR_FLOAT16] = STR_INIT("HashGridQueryH"),
                                            [SCALAR_FLOAT32] = STR_INIT("HashGridQuery"),
                                            [SCALAR_FLOAT64] = STR_INIT("HashGridQueryD")};
    Type plain;
    Type type;
    bool is_known = program->target->query_families &&
                    native_from_name(NAMES[SCALAR_FLOAT32], &plain) && type_equal(query, plain) &&
                    is_element(precision) && !generic_is(precision->type) &&
                    precision->type.kind == TYPE_SCALAR && NAMES[precision->type.scalar].data &&
                    native_from_name(NAMES[precision->type.scalar], &type);
    return is_known ? object_type(program, type, SPELLED_IN_WARP) : refusal(precision);
}
