#include "compiler/lower/assign.h"

#include "compiler/lower/access.h"
#include "compiler/lower/adjoint.h"
#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/place.h"
#include "compiler/lower/pointer.h"
#include "compiler/lower/subscript.h"

static void check_rebinding(Lowering *lowering, const Node *target, Type type) {
    const Value *old = scope_find(&lowering->scope, target->name);
    Str name = target->name->text;
    if (old && old->object) {
        REJECT(lowering, target, "'%.*s' holds a function, and cannot be given a value",
               STR_ARGS(name));
    }
    if (old && old->type.is_reference) {
        REJECT(lowering, target,
               "'%.*s' was unpacked straight from an array element or field, so it is a reference "
               "and cannot be assigned again",
               STR_ARGS(name));
    }
    if (old && type.is_reference) {
        REJECT(
            lowering, target,
            "Warp cannot unpack an array element or field into '%.*s', which has a value already",
            STR_ARGS(name));
    }
    if (old && !type_fits(old->type, type)) {
        REJECT(lowering, target, "'%.*s' has type %s and cannot be given a value of type %s",
               STR_ARGS(name), TYPE_NAME(lowering, old->type), TYPE_NAME(lowering, type));
    }
}

static Value *copied(Lowering *lowering, Value *value) {
    Value *copy = lowering_copy(lowering, value);
    copy->place = type_is_array(copy->type) ? value->place : NULL;
    return copy;
}

void assign_to(Lowering *lowering, const Node *target, Value *value) {
    if (adjoint_is_named(target)) {
        adjoint_write(lowering, target, value);
        return;
    }
    lowering_keep_type(lowering, target, value);
    const Value *old =
        target->kind == NODE_NAME ? scope_find(&lowering->scope, target->name) : NULL;
    if (pointer_is_parameter(lowering, old)) {
        pointer_write(lowering, target, old, value);
        return;
    }
    if (value->type.is_reference &&
        (target->kind == NODE_NAME || lowering->target->copies_before_store)) {
        value = copied(lowering, value);
    }
    Slot slot;
    if (target->kind == NODE_NAME) {
        check_rebinding(lowering, target, value->type);
        scope_bind(&lowering->scope, target->name, value);
    } else if (target->kind == NODE_SUBSCRIPT) {
        Subscript subscript = subscript_target(lowering, target);
        if (slot_of_indices(lowering, subscript.owner, subscript.indices, &slot)) {
            slot_write(lowering, target, &slot, STR(""), value);
        } else {
            subscript_write(lowering, target, subscript.owner, subscript.indices, value);
        }
    } else if (target->kind == NODE_ATTRIBUTE) {
        Value *owner = access_field_owner(lowering, target->child);
        if (slot_of_attribute(lowering, target, owner, &slot)) {
            slot_write(lowering, target, &slot, STR(""), value);
        } else {
            access_write(lowering, target, owner, value);
        }
    } else {
        refuse_construct(lowering->program, target);
    }
}

static Values unpack(Lowering *lowering, const Node *node, size_t count) {
    if (node->kind == NODE_TUPLE) {
        return expression_children(lowering, node);
    }
    Value *value = node->kind == NODE_CALL ? expression_call(lowering, node, count)
                                           : expression_lower(lowering, node);
    if (!type_is(value->type, TYPE_TUPLE)) {
        return value->parts.count > 0 ? value->parts
                                      : lowering_keep_values(lowering, VALUES(value));
    }
    size_t length = program_tuple(lowering->program, value->type).count;
    Values elements = lowering_reserve_values(lowering, length);
    for (; elements.count < length; elements.count++) {
        elements.items[elements.count] = subscript_extract(
            lowering, node, value, VALUES(lowering_int(lowering, elements.count)));
    }
    return elements;
}

// Nothing is copied here, so a name may be bound to a reference.
static void assign_several(Lowering *lowering, const Node *targets, const Node *source) {
    size_t count = node_child_count(targets);
    if (count < 2) {
        UNSUPPORTED(lowering, targets, "unpacking into fewer than two names");
    }
    Values values = unpack(lowering, source, count);
    if (values.count != count) {
        REJECT(lowering, targets, "%zu names cannot take %zu value%s", count, values.count,
               values.count == 1 ? "" : "s");
    }
    Value **value = values.items;
    FOR_EACH_CHILD(target, targets) {
        if (target->kind != NODE_NAME) {
            REJECT(lowering, target, "Warp unpacks only into plain names");
        }
        if (pointer_is_parameter(lowering, scope_find(&lowering->scope, target->name))) {
            UNSUPPORTED(lowering, target, "unpacking into a parameter that is a reference");
        }
        check_rebinding(lowering, target, (*value)->type);
        scope_bind(&lowering->scope, target->name, lowering_keep_type(lowering, target, *value++));
    }
}

static void bind_function(Lowering *lowering, const Node *target, Value *function) {
    const Value *old = scope_find(&lowering->scope, target->name);
    const Object *object = function->object;
    bool is_same = old && object->kind != OBJECT_DERIVATIVE &&
                   object_is(old->object, object->kind) &&
                   (object->kind == OBJECT_BUILTIN ? old->object->builtin == object->builtin
                                                   : old->object->function == object->function);
    if (old && !is_same) {
        UNSUPPORTED(lowering, target, "a function for a name that has another value");
    }
    if (!old) {
        scope_bind(&lowering->scope, target->name, function);
    }
}

void assign_lower(Lowering *lowering, const Node *statement) {
    const Node *target = statement->child;
    const Node *source = target->next;
    if (source->next) {
        REJECT(lowering, source, "Warp does not allow one value to be assigned to several targets");
    }
    if (target->kind == NODE_TUPLE) {
        assign_several(lowering, target, source);
        return;
    }
    Value *value = expression_lower(lowering, source);
    if (target->kind == NODE_NAME && lowering->target->function_values &&
        (object_is(value->object, OBJECT_FUNCTION) || object_is(value->object, OBJECT_BUILTIN) ||
         object_is(value->object, OBJECT_DERIVATIVE))) {
        bind_function(lowering, target, value);
        return;
    }
    if (target->kind == NODE_NAME && !value_is_variable(value) && value->parts.count > 0) {
        value = expression_tuple(lowering, source, value->parts);
    }
    expression_require_variable(lowering, source, value);
    bool is_renaming = target->kind == NODE_NAME && source->kind == NODE_NAME &&
                       !pointer_is_parameter(lowering, scope_find(&lowering->scope, target->name));
    assign_to(lowering, target, is_renaming ? copied(lowering, value) : value);
}
