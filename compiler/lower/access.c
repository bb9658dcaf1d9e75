#include "compiler/lower/access.h"

#include "compiler/lower/adjoint.h"
#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/place.h"
#include "compiler/lower/subscript.h"
#include "compiler/module/dotted.h"
#include "compiler/module/library.h"
#include "compiler/tile/index.h"
#include "language/native.h"

static bool has_named_components(Type type) {
    return type_is(type, TYPE_VECTOR) || type_is(type, TYPE_QUATERNION);
}

// Type attributes such as `a.size` and `v.length` lead Warp to Python's own objects.
static _Noreturn void reject_attribute(Lowering *lowering, const Node *node, Type owner) {
    Str name = node->name->text;
    if (type_is_array(owner) || owner.kind >= TYPE_NATIVE || str_is(name, "dtype") ||
        str_is(name, "length")) {
        UNSUPPORTED(lowering, node, "the attribute '%.*s' of %s", STR_ARGS(name),
                    TYPE_NAME(lowering, owner));
    }
    REJECT(lowering, node, "%s has no %s '%.*s'", TYPE_NAME(lowering, owner),
           owner.kind == TYPE_STRUCT ? "field" : "attribute", STR_ARGS(name));
}

// The length of the vector if there is no such component.
static size_t component_position(Str name, Type owner) {
    size_t position = name.length == 1 ? strcspn("xyzw", (char[]){name.data[0], '\0'}) : owner.rows;
    return position < 4 && position < owner.rows ? position : owner.rows;
}

static const Type *find_field(const Lowering *lowering, Type owner, const Name *name) {
    const Signature *fields =
        type_is(owner, TYPE_STRUCT) ? &program_struct(lowering->program, owner)->fields : NULL;
    for (size_t i = 0; fields && i < fields->parameter_count; i++) {
        if (fields->parameters[i].name.data == name->text.data) {
            return &fields->parameters[i].pattern.type;
        }
    }
    return NULL;
}

Type access_attribute_type(Lowering *lowering, const Node *node, Type owner) {
    Str name = node->name->text;
    const Type *field = find_field(lowering, owner, node->name);
    if (field) {
        return *field;
    }
    Type part;
    if (type_is(owner, TYPE_NATIVE) &&
        native_find_field(native_find(lowering->target, owner), name, &part)) {
        return part;
    }
    if (has_named_components(owner) && component_position(name, owner) < owner.rows) {
        return type_scalar(owner.scalar);
    }
    if (type_is(owner, TYPE_TRANSFORM) && (str_is(name, "p") || str_is(name, "q"))) {
        return str_is(name, "p") ? type_vector(owner.scalar, 3) : type_quaternion(owner.scalar);
    }
    if (!type_is_array(owner) || !str_is(name, "shape") || owner.array_kind == ARRAY_FABRIC ||
        owner.array_kind == ARRAY_INDEXED_FABRIC) {
        reject_attribute(lowering, node, owner);
    }
    return (Type){.kind = TYPE_SHAPE};
}

Value *access_component_index(Lowering *lowering, const Node *node, Type owner) {
    access_attribute_type(lowering, node, owner);
    return lowering_int(lowering, component_position(node->name->text, owner));
}

bool access_is_differentiable(Type type) {
    return type_is(type, TYPE_STRUCT) || (type_is_numeric(type) && scalar_is_float(type.scalar));
}

static Value *point_at_field(Lowering *lowering, const Node *node, Value *owner, Type type) {
    Str name = node->name->text;
    Value *field = lowering_variable(lowering, type_reference(type));
    bool is_shape = type_is_array(owner->type);
    field->place =
        is_shape ? NULL : place_step(lowering, owner, (Place){.kind = PLACE_FIELD, .name = name});
    Str text = field->place
                   ? place_text(lowering, field->place)
                   : lowering_text(lowering,
                                   owner->type.is_reference ? STR("var_$0->$1") : STR("var_$0.$1"),
                                   WORDS(owner->label, name));
    ADD_INSTRUCTION(lowering, OP_POINT_AT, field->label, text);
    if (!is_shape || !lowering->target->prunes_integer_adjoints) {
        ADD_INSTRUCTION(
            lowering, access_is_differentiable(type) ? OP_ADD_FIELD_ADJOINT : OP_SET_FIELD_ADJOINT,
            owner->label, name, field->label);
    }
    return field;
}

static Value *point_at_data(Lowering *lowering, const Value *array) {
    Value *pointer = lowering_variable(lowering, type_reference(type_scalar(SCALAR_UINT64)));
    Str address =
        lowering_text(lowering, STR("(wp::uint64*)&(var_$0$1data)"),
                      WORDS(array->label, array->type.is_reference ? STR("->") : STR(".")));
    ADD_INSTRUCTION(lowering, OP_SET, pointer->label, address);
    if (!lowering->target->prunes_integer_adjoints) {
        spelling_append_cpp(lowering_begin_text(lowering), lowering->program,
                            type_reference(type_element(array->type)));
        ADD_INSTRUCTION(lowering, OP_SET_DATA_ADJOINT, array->label, lowering_end_text(lowering),
                        pointer->label);
    }
    return pointer;
}

const Object *access_type_attribute(Lowering *lowering, const Node *node, const Object *owner) {
    Program *program = lowering->program;
    Type type = owner->kind == OBJECT_TYPE ? type_loaded(owner->type) : (Type){0};
    Str name = node->name->text;
    if (str_is(name, "dtype") && (type_is_array(type) || type_is_numeric(type))) {
        return object_type(program,
                           type_is_array(type) ? type_element(type) : type_scalar(type.scalar),
                           SPELLED_IN_WARP);
    }
    if (str_is(name, "ndim") && type_is_array(type)) {
        return object_number(program, number_int(type.dimensions));
    }
    if (!str_is(name, "length") || !type_is_numeric(type)) {
        UNSUPPORTED(lowering, node, "%s: this attribute of a type or function",
                    refusal_describe(program, node));
    }
    return object_number(program,
                         number_int(type.kind == TYPE_SCALAR ? 1 : type_component_count(type)));
}

// A number that Warp finds on a type has no variable.
static Value *type_attribute(Lowering *lowering, const Node *node, const Object *type) {
    const Object *attribute = access_type_attribute(lowering, node, type);
    return attribute->kind == OBJECT_TYPE ? lowering_object(lowering, attribute)
                                          : lowering_loose_constant(lowering, attribute->constant);
}

static Value *object_attribute(Lowering *lowering, const Node *node, const Object *owner) {
    Program *program = lowering->program;
    const Object *member = dotted_member(program, owner, node->name);
    if (owner->kind == OBJECT_LIBRARY || owner->kind == OBJECT_MODULE ||
        owner->kind == OBJECT_CLASS) {
        bool is_missing = !member && owner->kind == OBJECT_LIBRARY;
        return expression_from_object(
            lowering, node, is_missing ? library_unknown_member(program, node->name) : member);
    }
    bool is_subclass = owner->kind == OBJECT_TYPE && type_is_composite(owner->type);
    return member && (is_subclass || member->kind == OBJECT_FUNCTION)
               ? expression_from_object(lowering, node, member)
               : type_attribute(lowering, node, owner);
}

static bool is_of_type(Type type, Str name) {
    return type_is_array(type)
               ? str_is(name, "dtype") || str_is(name, "ndim")
               : type_is_numeric(type) && (str_is(name, "dtype") || str_is(name, "length"));
}

Value *access_attribute(Lowering *lowering, const Node *node, Value *owner) {
    if (owner->object) {
        return object_attribute(lowering, node, owner->object);
    }
    Type type = expression_require_variable(lowering, node->child, owner)->type;
    Str name = node->name->text;
    // Warp takes any attribute of a constant for the constant itself.
    if (owner->constant && !(type_is_composite(type) && lowering->target->constant_components)) {
        return owner;
    }
    if (is_of_type(type, name)) {
        return type_attribute(lowering, node,
                              object_type(lowering->program, type, SPELLED_IN_WARP));
    }
    if (type_is_strided(type) && str_is(name, "ptr")) {
        return point_at_data(lowering, owner);
    }
    if (type.kind == TYPE_TILE) {
        return tile_attribute(lowering, node, owner);
    }
    Type part = access_attribute_type(lowering, node, type);
    if (has_named_components(type)) {
        return subscript_extract(lowering, node, owner,
                                 VALUES(access_component_index(lowering, node, type)));
    }
    if (type_is(type, TYPE_TRANSFORM)) {
        return call_builtin(lowering, node,
                            part.kind == TYPE_VECTOR ? STR("transform_get_translation")
                                                     : STR("transform_get_rotation"),
                            VALUES(owner));
    }
    return point_at_field(lowering, node, owner, part);
}

Value *access_target_owner(Lowering *lowering, const Node *node) {
    if (!lowering->target->writes_through_slots || adjoint_is_named(node) ||
        (node->kind != NODE_ATTRIBUTE && node->kind != NODE_SUBSCRIPT)) {
        return expression_lower(lowering, node);
    }
    if (node->kind == NODE_SUBSCRIPT) {
        return subscript_target_owner(lowering, node);
    }
    Value *owner = access_target_owner(lowering, node->child);
    Slot slot;
    if (!slot_of_attribute(lowering, node, owner, &slot)) {
        return access_attribute(lowering, node, owner);
    }
    return slot_reference(
        lowering, slot,
        place_step(lowering, owner, (Place){.kind = PLACE_FIELD, .name = node->name->text}));
}

// `s.inner.innermost` as a variable of its own, or NULL.
static Value *member_of_local(Lowering *lowering, const Node *node) {
    if (node->kind != NODE_ATTRIBUTE) {
        return NULL;
    }
    const Value *owner = node->child->kind == NODE_NAME ? expression_lower(lowering, node->child)
                                                        : member_of_local(lowering, node->child);
    const Type *field =
        owner && !owner->type.is_reference ? find_field(lowering, owner->type, node->name) : NULL;
    if (!field || !type_is(*field, TYPE_STRUCT)) {
        return NULL;
    }
    return lowering_alias(
        lowering, lowering_text(lowering, STR("$0.$1"), WORDS(owner->label, node->name->text)),
        *field);
}

Value *access_field_owner(Lowering *lowering, const Node *node) {
    Value *member = lowering->target->stores_fields ? member_of_local(lowering, node) : NULL;
    return member
               ? member
               : expression_require_variable(lowering, node, access_target_owner(lowering, node));
}

void access_require_storable(Lowering *lowering, const Node *where, const Value *value,
                             Type wanted) {
    if (!type_fits(value->type, wanted)) {
        REJECT(lowering, where, "a value of type %s cannot be stored where %s is expected",
               TYPE_NAME(lowering, value->type), TYPE_NAME(lowering, wanted));
    }
}

void access_store(Lowering *lowering, const Node *where, Value *reference, Value *value) {
    access_require_storable(lowering, where, value, reference->type);
    Callee store = {.name = STR("store"),
                    .flags = CALL_TAKES_ADDRESS | CALL_NOT_REPLAYED | CALL_NO_ADJOINT};
    lowering_call(lowering, store, VALUES(reference, value), NULL, 0);
}

static void write_local_field(Lowering *lowering, const Node *node, const Value *owner, Type type,
                              const Value *value) {
    access_require_storable(lowering, node, value, type);
    ADD_INSTRUCTION(lowering, OP_SET_FIELD, owner->label, node->name->text, value->label);
    if (access_is_differentiable(type)) {
        ADD_INSTRUCTION(lowering, OP_TAKE_FIELD_ADJOINT, owner->label, node->name->text,
                        value->label);
    }
}

void access_write(Lowering *lowering, const Node *node, Value *owner, Value *value) {
    Type type = owner->type;
    Type part = access_attribute_type(lowering, node, type);
    if (has_named_components(type)) {
        subscript_write(lowering, node, owner, VALUES(access_component_index(lowering, node, type)),
                        value);
    } else if (type_is(type, TYPE_TRANSFORM)) {
        if (type.is_reference) {
            REJECT(lowering, node,
                   "Warp cannot set half of a transform inside an array or struct: change a local "
                   "copy");
        }
        call_builtin(lowering, node,
                     part.kind == TYPE_VECTOR ? STR("transform_set_translation")
                                              : STR("transform_set_rotation"),
                     VALUES(owner, value));
    } else if (!lowering->target->stores_fields) {
        // The owner is evaluated a second time.
        access_store(
            lowering, node,
            point_at_field(lowering, node, expression_variable(lowering, node->child), part),
            value);
    } else if (type_is(type, TYPE_STRUCT) && !type.is_reference) {
        write_local_field(lowering, node, owner, part, value);
    } else {
        access_store(lowering, node, point_at_field(lowering, node, owner, part), value);
    }
}
