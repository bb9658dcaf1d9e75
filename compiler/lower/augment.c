#include "compiler/lower/augment.h"

#include "compiler/lower/access.h"
#include "compiler/lower/adjoint.h"
#include "compiler/lower/assign.h"
#include "compiler/lower/call.h"
#include "compiler/lower/expression.h"
#include "compiler/lower/operator.h"
#include "compiler/lower/place.h"
#include "compiler/lower/subscript.h"
#include "compiler/tile/index.h"

// An operator that needs no separate read and write.
typedef struct {
    TokenKind op;
    Str name;
    Str atomic;
    Callee in_place;
} Update;

static const Update *find_update(TokenKind op) {
    static const Update UPDATES[] = {
        {TOKEN_PLUS, STR_INIT("add"), STR_INIT("atomic_add"), {.name = STR_INIT("add_inplace")}},
        {TOKEN_MINUS, STR_INIT("sub"), STR_INIT("atomic_sub"), {.name = STR_INIT("sub_inplace")}},
        {TOKEN_AMPERSAND,
         STR_INIT("and"),
         STR_INIT("atomic_and"),
         {.name = STR_INIT("bit_and_inplace"), .flags = CALL_NO_ADJOINT}},
        {TOKEN_BAR,
         STR_INIT("or"),
         STR_INIT("atomic_or"),
         {.name = STR_INIT("bit_or_inplace"), .flags = CALL_NO_ADJOINT}},
        {TOKEN_CARET,
         STR_INIT("xor"),
         STR_INIT("atomic_xor"),
         {.name = STR_INIT("bit_xor_inplace"), .flags = CALL_NO_ADJOINT}},
    };
    for (size_t i = 0; i < COUNT_OF(UPDATES); i++) {
        if (UPDATES[i].op == op) {
            return &UPDATES[i];
        }
    }
    return NULL;
}

static bool lacks_atomics(const Lowering *lowering, Type element) {
    return type_is_numeric(element) && scalar_is_integer(element.scalar) &&
           (scalar_size(element.scalar) < sizeof(int32_t) ||
            (element.scalar == SCALAR_INT64 && !lowering->target->atomic_int64));
}

static Value *lower_operand(Lowering *lowering, const Node *statement) {
    return expression_variable(lowering, statement->child->next);
}

// `operand` is NULL if it has not been lowered yet.
static bool update_subscript(Lowering *lowering, const Node *statement, Subscript subscript,
                             Value *operand) {
    const Update *update = find_update(statement->op);
    Type type = subscript.owner->type;
    if (type.kind == TYPE_TILE) {
        if (update) {
            tile_update(lowering, statement, update->in_place, subscript,
                        operand ? operand : lower_operand(lowering, statement));
        }
        return update;
    }
    if (!type_is_array(type) && !type_is_composite(type)) {
        REJECT(lowering, statement, "a part of %s cannot be assigned to",
               TYPE_NAME(lowering, type));
    }
    if (!update ||
        (type_is_array(type) ? lacks_atomics(lowering, type_element(type))
                             : type.is_reference && lowering->target->writes_through_slots)) {
        return false;
    }
    operand = operand ? operand : lower_operand(lowering, statement);
    if (type_is_array(type)) {
        call_builtin(lowering, statement, update->atomic,
                     subscript_arguments(lowering, subscript.owner, subscript.indices, operand));
    } else {
        subscript_update(lowering, statement, update->in_place, subscript, operand);
    }
    return true;
}

static bool update_tile(Lowering *lowering, const Node *statement, Value *tile, Value *operand) {
    return tile->type.kind == TYPE_TILE && operand->type.kind == TYPE_TILE &&
           update_subscript(lowering, statement, (Subscript){.owner = tile}, operand);
}

// The older Warp lowers both sides to see what they are. Unless it can update the target, it then
// starts again with `x = x + e`.
static void augment_by_rewriting(Lowering *lowering, const Node *statement) {
    const Node *target = statement->child;
    Value *operand = lower_operand(lowering, statement);
    if (target->kind == NODE_SUBSCRIPT && !adjoint_is_named(target) &&
        update_subscript(lowering, statement, subscript_target(lowering, target), operand)) {
        return;
    }
    if (target->kind == NODE_NAME &&
        update_tile(lowering, statement, expression_variable(lowering, target), operand)) {
        return;
    }
    assign_to(lowering, target, operator_binary(lowering, statement));
}

static bool update_slot(Lowering *lowering, const Node *statement, const Slot *slot) {
    const Update *update = find_update(statement->op);
    Scalar scalar = slot->type.scalar;
    bool is_arithmetic = statement->op == TOKEN_PLUS || statement->op == TOKEN_MINUS;
    if (!update || !type_is_numeric(slot->type) ||
        (scalar_is_float(scalar) ? !is_arithmetic : scalar_size(scalar) < sizeof(int32_t))) {
        return false;
    }
    slot_write(lowering, statement, slot, update->name, lower_operand(lowering, statement));
    return true;
}

static Value *compute(Lowering *lowering, const Node *statement, const Value *owner,
                      Value *current) {
    Value *result =
        operator_apply(lowering, statement, current, lower_operand(lowering, statement));
    if (owner->slot && access_is_differentiable(result->type) && !lowering->body->without_adjoint) {
        lowering->body->without_adjoint = statement;
    }
    return result;
}

static void augment_subscript(Lowering *lowering, const Node *statement) {
    Subscript subscript = subscript_target(lowering, statement->child);
    if (update_subscript(lowering, statement, subscript, NULL)) {
        return;
    }
    Value *owner = subscript.owner;
    Values indices = subscript.indices;
    lowering_load_all(lowering, indices);
    Slot slot;
    bool has_slot = slot_of_indices(lowering, owner, indices, &slot);
    if (has_slot && update_slot(lowering, statement, &slot)) {
        return;
    }
    bool is_element = type_is_array(owner->type) && !owner->type.is_reference;
    Value *current = is_element ? subscript_address(lowering, statement, owner, indices)
                     : owner->type.kind == TYPE_TILE
                         ? tile_read(lowering, statement, subscript)
                         : subscript_extract(lowering, statement, owner, indices);
    if (current->type.kind == TYPE_TILE) {
        REJECT(lowering, statement, "Warp cannot update a view of a tile: assign to it instead");
    }
    Value *result = compute(lowering, statement, owner, current);
    if (has_slot) {
        slot_write(lowering, statement, &slot, STR(""), result);
    } else {
        subscript_write(lowering, statement, owner, indices, result);
    }
}

static void augment_attribute(Lowering *lowering, const Node *statement) {
    const Node *target = statement->child;
    Value *owner = access_field_owner(lowering, target->child);
    Slot slot;
    bool has_slot = slot_of_attribute(lowering, target, owner, &slot);
    if (has_slot && update_slot(lowering, statement, &slot)) {
        return;
    }
    Value *current =
        expression_require_variable(lowering, target, access_attribute(lowering, target, owner));
    Value *result = compute(lowering, statement, owner, current);
    if (has_slot) {
        slot_write(lowering, statement, &slot, STR(""), result);
    } else {
        access_write(lowering, target, owner, result);
    }
}

void augment_lower(Lowering *lowering, const Node *statement) {
    const Node *target = statement->child;
    if (!lowering->target->augmented_runs_once) {
        augment_by_rewriting(lowering, statement);
    } else if (target->kind == NODE_NAME) {
        Value *operand = lower_operand(lowering, statement);
        Value *current = expression_variable(lowering, target);
        if (!update_tile(lowering, statement, current, operand)) {
            assign_to(lowering, target, operator_apply(lowering, statement, current, operand));
        }
    } else if (adjoint_is_named(target)) {
        adjoint_write(lowering, target, operator_binary(lowering, statement));
    } else if (operator_redefinition(lowering, statement->op)) {
        UNSUPPORTED(lowering, statement,
                    "a redefined operator that updates an element, a component or a field");
    } else if (target->kind == NODE_SUBSCRIPT) {
        augment_subscript(lowering, statement);
    } else if (target->kind == NODE_ATTRIBUTE) {
        augment_attribute(lowering, statement);
    } else {
        refuse_construct(lowering->program, target);
    }
}
