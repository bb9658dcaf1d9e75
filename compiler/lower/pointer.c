#include "compiler/lower/pointer.h"

#include "compiler/lower/access.h"
#include "compiler/module/excerpt.h"

// The C++ of a pointer to a local, an element or a field.
static Str pointer_to(Lowering *lowering, const Arguments *arguments, const Value *value) {
    size_t position = 0;
    while (position < arguments->values.count && arguments->values.items[position] != value) {
        position++;
    }
    const Node *node = position < arguments->values.count && arguments->nodes
                           ? arguments->nodes[position]
                           : arguments->where;
    node = node->kind == NODE_KEYWORD ? node->child : node;
    bool is_local = node->kind == NODE_NAME && !value->constant;
    if (type_is_array(value->type) || (!is_local && !value->type.is_reference)) {
        UNSUPPORTED(lowering, node, "a reference to anything but a local, an element or a field");
    }
    return lowering_text(lowering, value->type.is_reference ? STR("var_$0") : STR("&(var_$0)"),
                         &value->label);
}

void pointer_pass(Lowering *lowering, const Instance *callee, const Arguments *arguments,
                  Values bound) {
    for (size_t i = 0; i < bound.count; i++) {
        if (signature_type(&callee->signature, i).is_reference) {
            if (str_contains(excerpt_of(lowering->program, lowering->function->node),
                             STR("var_" BARE_LABEL))) {
                UNSUPPORTED(lowering, arguments->where,
                            "a reference in a function that quotes `var_" BARE_LABEL "`");
            }
            Str pointer = pointer_to(lowering, arguments, bound.items[i]);
            bound.items[i] =
                lowering_alias(lowering, lowering_text(lowering, STR(BARE_LABEL "$0"), &pointer),
                               type_scalar(SCALAR_UINT64));
            lowering->body->passes_reference = arguments->where;
        }
    }
}

bool pointer_is_parameter(const Lowering *lowering, const Value *value) {
    Values parameters = lowering->body->parameters;
    for (size_t i = 0; value && value->type.is_reference && i < parameters.count; i++) {
        if (parameters.items[i] == value) {
            return true;
        }
    }
    return false;
}

void pointer_write(Lowering *lowering, const Node *where, const Value *parameter, Value *value) {
    access_require_storable(lowering, where, value, parameter->type);
    ADD_INSTRUCTION(lowering, OP_WRITE_THROUGH, parameter->label,
                    lowering_load(lowering, value)->label);
}

Value *pointer_address_of(Lowering *lowering, const Arguments *arguments) {
    if (arguments->values.count != 1 || arguments_has_names(arguments)) {
        REJECT(lowering, arguments->where, "wp.address_of takes one place");
    }
    Str pointer = pointer_to(lowering, arguments, arguments->values.items[0]);
    Value *address = lowering_variable(lowering, type_scalar(SCALAR_UINT64));
    ADD_INSTRUCTION(lowering, OP_SET, address->label,
                    lowering_text(lowering, STR("(wp::uint64)($0)"), &pointer));
    return address;
}
