#include "compiler/lower/adjoint.h"

#include "compiler/lower/access.h"
#include "compiler/lower/expression.h"
#include "compiler/module/excerpt.h"

// A name, or a field of one that is reached without a pointer.
static Value *lower_primal(Lowering *lowering, const Node *node) {
    if (node->kind == NODE_NAME) {
        return expression_variable(lowering, node);
    }
    const Value *owner = node->kind == NODE_ATTRIBUTE ? lower_primal(lowering, node->child) : NULL;
    if (!owner || !type_is(owner->type, TYPE_STRUCT) || owner->type.is_reference) {
        UNSUPPORTED(lowering, node, "wp.adjoint of anything but a name or a struct's field");
    }
    return lowering_alias(
        lowering, lowering_text(lowering, STR("$0.$1"), WORDS(owner->label, node->name->text)),
        access_attribute_type(lowering, node, owner->type));
}

// The newer Warp spells a field that is an array from its root.
static void append_path(Buffer *out, const Node *node, Str root) {
    if (node->kind == NODE_NAME) {
        template_append(out, STR("adj_$0"), &root);
        return;
    }
    buffer_append_char(out, '(');
    append_path(out, node->child, root);
    template_append(out, STR(").$0"), &node->name->text);
}

Value *adjoint_read(Lowering *lowering, const Node *node) {
    const Node *index = node->child->next;
    if (lowering->function->kind != FUNCTION_GRADIENT ||
        str_contains(excerpt_of(lowering->program, lowering->function->node),
                     STR("var_" BARE_LABEL))) {
        UNSUPPORTED(lowering, node, "wp.adjoint outside a function under @wp.func_grad");
    }
    const Value *primal = lower_primal(lowering, index);
    const Node *root = index;
    while (root->kind == NODE_ATTRIBUTE) {
        root = root->child;
    }
    const Value *variable = scope_find(&lowering->scope, root->name);
    bool is_spelled_out = type_is_array(primal->type) && lowering->target->field_paths;
    if (primal->type.is_reference || primal->constant ||
        (is_spelled_out && !str_equal(variable->label, root->name->text))) {
        UNSUPPORTED(lowering, index, "wp.adjoint of a constant, a reference or a local array");
    }
    Buffer *label = lowering_begin_text(lowering);
    BUFFER_LITERAL(label, BARE_LABEL);
    if (is_spelled_out) {
        append_path(label, index, variable->label);
    } else {
        template_append(label, STR("adj_$0"), &primal->label);
    }
    return lowering_alias(lowering, lowering_end_text(lowering), primal->type);
}

void adjoint_write(Lowering *lowering, const Node *node, const Value *value) {
    ADD_INSTRUCTION(lowering, OP_MOVE, adjoint_read(lowering, node)->label, value->label);
}
