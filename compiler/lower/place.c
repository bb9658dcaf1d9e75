#include "compiler/lower/place.h"

#include "compiler/lower/access.h"

static const Place *keep(Lowering *lowering, Place place) {
    return memcpy(arena_take(lowering->program->arena, sizeof place), &place, sizeof place);
}

const Place *place_of_variable(Lowering *lowering, const Value *variable) {
    return keep(lowering, (Place){.kind = PLACE_VARIABLE,
                                  .name = variable->label,
                                  .is_pointer = variable->type.is_reference});
}

static const Place *place_of(Lowering *lowering, const Value *value) {
    if (value->type.is_reference || (type_is_array(value->type) && value->place)) {
        return value->place;
    }
    return scope_holds(value) ? place_of_variable(lowering, value) : value->place;
}

const Place *place_step(Lowering *lowering, const Value *owner, Place step) {
    step.parent = lowering->target->field_paths ? place_of(lowering, owner) : NULL;
    size_t length = 0;
    for (const Place *place = step.parent; place; place = place->parent) {
        if (++length > LOWERING_MAX_DEPTH) {
            UNSUPPORTED(lowering, lowering->node, "views nested more than %d deep",
                        LOWERING_MAX_DEPTH);
        }
    }
    return step.parent ? keep(lowering, step) : NULL;
}

static void append_indices(Buffer *out, Values indices) {
    for (size_t i = 0; i < indices.count; i++) {
        template_append(out, i > 0 ? STR(", var_$0") : STR("var_$0"), &indices.items[i]->label);
    }
}

static void open_step(Buffer *out, const Place *step) {
    buffer_append_cstring(out, step->kind == PLACE_FIELD  ? "("
                               : step->kind == PLACE_VIEW ? "wp::view("
                                                          : "(*wp::address(");
}

static void close_step(Buffer *out, const Place *step) {
    if (step->kind == PLACE_FIELD) {
        template_append(out, STR(").$0"), &step->name);
        return;
    }
    BUFFER_LITERAL(out, ", ");
    append_indices(out, step->indices);
    buffer_append_cstring(out, step->kind == PLACE_VIEW ? ")" : "))");
}

static void append_place(Buffer *out, const Place *place) {
    if (place->kind == PLACE_VARIABLE) {
        template_append(out, place->is_pointer ? STR("*(var_$0)") : STR("var_$0"), &place->name);
        return;
    }
    open_step(out, place);
    append_place(out, place->parent);
    close_step(out, place);
}

Str place_text(Lowering *lowering, const Place *place) {
    append_place(lowering_begin_text(lowering), place);
    return lowering_end_text(lowering);
}

static void append_stage(Buffer *out, const char *before, size_t number) {
    buffer_append_cstring(out, before);
    BUFFER_LITERAL(out, "slot_adj_");
    buffer_append_unsigned(out, number);
}

// Follows the place among the adjoints, any of whose arrays may be missing. Returns its last stage.
static size_t append_adjoint_stages(Buffer *out, const Place *place) {
    if (place->kind == PLACE_VARIABLE) {
        template_append(out, STR("auto slot_adj_0 = adj_$0;"), &place->name);
        return 0;
    }
    size_t stage = append_adjoint_stages(out, place->parent);
    if (place->kind != PLACE_FIELD) {
        append_stage(out, " if (!", stage);
        BUFFER_LITERAL(out, ".data) return {};");
    }
    append_stage(out, " auto ", stage + 1);
    BUFFER_LITERAL(out, " = ");
    open_step(out, place);
    append_stage(out, "", stage);
    close_step(out, place);
    buffer_append_char(out, ';');
    return stage + 1;
}

static Str adjoint_of_array(Lowering *lowering, const Value *array) {
    const Place *place = place_of(lowering, array);
    if (!place || place->kind == PLACE_VARIABLE) {
        return lowering_text(lowering, STR("adj_$0"), place ? &place->name : &array->label);
    }
    Buffer *text = lowering_begin_text(lowering);
    BUFFER_LITERAL(text, "([&]() -> ");
    spelling_append_cpp(text, lowering->program, type_loaded(array->type));
    BUFFER_LITERAL(text, " { ");
    append_stage(text, " return ", append_adjoint_stages(text, place));
    BUFFER_LITERAL(text, "; }())");
    return lowering_end_text(lowering);
}

static Str array_text(Lowering *lowering, const Slot *slot) {
    return lowering_text(lowering,
                         slot->array->type.is_reference ? STR("*(var_$0)") : STR("var_$0"),
                         &slot->array->label);
}

static Str indices_text(Lowering *lowering, Values indices) {
    append_indices(lowering_begin_text(lowering), indices);
    return lowering_end_text(lowering);
}

Value *slot_reference(Lowering *lowering, Slot slot, const Place *place) {
    Value *reference = lowering_variable(lowering, type_reference(slot.type));
    reference->slot = memcpy(arena_take(lowering->program->arena, sizeof slot), &slot, sizeof slot);
    reference->place = place;
    Str array = array_text(lowering, &slot);
    Str indices = indices_text(lowering, slot.indices);
    Str part =
        lowering_text(lowering, STR("wp::index($0, $1)$2"), WORDS(array, indices, slot.access));
    ADD_INSTRUCTION(lowering, OP_POINT_AT, reference->label, part);
    return reference;
}

static bool narrow(Lowering *lowering, const Value *owner, Str access, Str detail, Type type,
                   Slot *slot) {
    *slot = *owner->slot;
    slot->access = lowering_text(lowering, access, WORDS(slot->access, detail));
    slot->type = type;
    return true;
}

bool slot_of_attribute(Lowering *lowering, const Node *attribute, const Value *owner, Slot *slot) {
    if (!owner->slot || type_is(owner->type, TYPE_SCALAR) || type_is(owner->type, TYPE_MATRIX)) {
        return false;
    }
    Type part = access_attribute_type(lowering, attribute, owner->type);
    if (type_is(owner->type, TYPE_VECTOR) || type_is(owner->type, TYPE_QUATERNION)) {
        Value *index = access_component_index(lowering, attribute, owner->type);
        return narrow(lowering, owner, STR("$0.component_ref(var_$1)"), index->label, part, slot);
    }
    return !type_is_array(part) &&
           narrow(lowering, owner, STR("$0.$1"), attribute->name->text, part, slot);
}

bool slot_of_indices(Lowering *lowering, const Value *owner, Values indices, Slot *slot) {
    Type type = type_loaded(owner->type);
    if (!owner->slot || !type_is_composite(type) ||
        indices.count > (type.kind == TYPE_MATRIX ? 2U : 1U)) {
        return false;
    }
    Values loaded = lowering_keep_values(lowering, indices);
    bool are_integers = true;
    for (size_t i = 0; i < loaded.count; i++) {
        loaded.items[i] = lowering_load(lowering, loaded.items[i]);
        are_integers &= type_is_integer(loaded.items[i]->type);
    }
    bool is_row = type.kind == TYPE_MATRIX && loaded.count == 1;
    Str access = is_row                     ? STR("$0.row_ref($1)")
                 : type.kind == TYPE_MATRIX ? STR("$0.element_ref($1)")
                                            : STR("$0.component_ref($1)");
    Type part = is_row ? type_vector(type.scalar, type.columns) : type_scalar(type.scalar);
    return are_integers &&
           narrow(lowering, owner, access, indices_text(lowering, loaded), part, slot);
}

void slot_write(Lowering *lowering, const Node *where, const Slot *slot, Str operation,
                Value *value) {
    value = value->type.is_reference ? lowering_copy(lowering, value) : value;
    access_require_storable(lowering, where, value, slot->type);
    Str array = array_text(lowering, slot);
    Str indices = indices_text(lowering, slot->indices);
    Str adjoint = adjoint_of_array(lowering, slot->array);
    ADD_INSTRUCTION(lowering, operation.length > 0 ? OP_UPDATE_SLOT : OP_STORE_SLOT, array, indices,
                    slot->access, value->label, adjoint, operation);
}
