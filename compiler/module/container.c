#include "compiler/module/container.h"

#include "compiler/module/evaluate.h"

static const Object *refusal(const Object *element) {
    static const Object UNSUPPORTED = {.kind = OBJECT_UNSUPPORTED,
                                       .feature = "this form of a tile's or an array's type"};
    return object_is(element, OBJECT_UNSUPPORTED) || object_is(element, OBJECT_UNKNOWN)
               ? element
               : &UNSUPPORTED;
}

static const Object *type_object(Module *module, Type type) {
    return module_object(module, (Object){.kind = OBJECT_TYPE, .type = type});
}

static bool is_element(const Object *object) {
    return object_is(object, OBJECT_TYPE) &&
           (type_is_numeric(object->type) || type_is(object->type, TYPE_STRUCT));
}

static bool read_sizes(const Object *const *sizes, size_t count, Dimensions *extents) {
    bool fits = count > 0 && count <= LAYOUT_MAX_RANK;
    for (extents->rank = 0; fits && extents->rank < count; extents->rank++) {
        const Object *size = sizes[extents->rank];
        fits = evaluate_is_int(size, 1, LAYOUT_MAX_ELEMENTS);
        extents->sizes[extents->rank] = fits ? (int64_t)size->constant.number.magnitude : 0;
    }
    return fits && dimensions_volume(extents) <= LAYOUT_MAX_ELEMENTS;
}

static bool read_shape(const Object *shape, Dimensions *extents) {
    return object_is(shape, OBJECT_SEQUENCE) ? read_sizes(shape->items, shape->item_count, extents)
                                             : read_sizes(&shape, 1, extents);
}

static const Object *fixed_array(Module *module, const Object *element, const Object *shape) {
    Dimensions extents;
    Type array = read_shape(shape, &extents)
                     ? layouts_fix_array(&module->layouts, module->arena,
                                         type_array(element->type, (int)extents.rank),
                                         dimensions_volume(&extents))
                     : (Type){0};
    return array.kind == TYPE_VOID ? refusal(element) : type_object(module, array);
}

const Object *container_array(Module *module, const Object *factory, const Object *element,
                              const Object *rank, const Object *shape) {
    Type form = factory->array;
    if (!is_element(element) || (rank && !evaluate_is_int(rank, 1, LAYOUT_MAX_RANK))) {
        return refusal(element);
    }
    if (form.array_kind == ARRAY_FIXED) {
        return fixed_array(module, element, shape);
    }
    // A fabric array keeps Python's own name for its elements, all through the C++.
    if (form.array_kind != ARRAY_INDEXED && element->spelling == SPELLED_IN_PYTHON) {
        return refusal(element);
    }
    Type array =
        type_array(element->type, rank ? (int)rank->constant.number.magnitude : form.dimensions);
    array.array_kind = form.array_kind;
    return type_object(module, array);
}

static const Object *tile_type(Module *module, const Node *where, Type element, Dimensions shape) {
    Tile tile = {.element = element, .shape = shape};
    tile_pack(&tile);
    return type_object(module, module_tile_type(module, where, tile));
}

const Object *container_tile(Module *module, const Node *where, const Object *element,
                             const Object *shape, size_t argument_count) {
    Dimensions extents;
    return argument_count == 2 && is_element(element) && read_shape(shape, &extents)
               ? tile_type(module, where, element->type, extents)
               : refusal(element);
}

const Object *container_subscripted(Module *module, const Node *where, const Object *factory,
                                    const Object *index) {
    if (factory->helper == HELPER_OTHER_ARRAY) {
        return container_array(module, factory, index, NULL, NULL);
    }
    const Object *element =
        object_is(index, OBJECT_SEQUENCE) && index->item_count > 1 ? index->items[0] : NULL;
    Dimensions extents;
    return is_element(element) && read_sizes(index->items + 1, index->item_count - 1, &extents)
               ? tile_type(module, where, element->type, extents)
               : refusal(element);
}
