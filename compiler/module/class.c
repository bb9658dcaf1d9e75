#include "compiler/module/class.h"

#include "compiler/module/evaluate.h"

struct Member {
    Name *name;
    const Object *value;
    const Object *hidden; // the module's own meaning of the name, while the class is being read
    Member *earlier;
};

static bool is_special(const Name *name) {
    return name->text.data[0] == '_';
}

// The name that a statement assigns, if it does nothing else.
static Name *assigned_name(const Node *statement) {
    bool assigns = statement->kind == NODE_ANNOTATED ||
                   (statement->kind == NODE_ASSIGN && node_child_count(statement) == 2);
    return assigns && statement->child->kind == NODE_NAME ? statement->child->name : NULL;
}

static bool is_simple(const Node *body, bool is_enumeration) {
    FOR_EACH_CHILD(statement, body) {
        const Name *name = statement->kind == NODE_FUNCTION ? statement->definition->name
                                                            : assigned_name(statement);
        if (name ? is_enumeration && is_special(name)
                 : statement->kind != NODE_PASS && !node_is_docstring(statement)) {
            return false;
        }
    }
    return true;
}

// `auto()` counts on from the largest value so far, or for flags takes the next bit.
static const Object *next_value(Module *module, const Member *members, bool are_flags) {
    Integer next = 1;
    for (const Member *member = members; member; member = member->earlier) {
        if (!evaluate_is_int(member->value, 0, INT32_MAX)) {
            return object_unknown();
        }
        Integer value = number_integer(member->value->constant.number);
        while (next <= value) {
            next = are_flags ? 2 * next : value + 1;
        }
    }
    return module_object(
        module, (Object){.kind = OBJECT_CONSTANT, .constant = constant_plain(number_int(next))});
}

static const Object *member_value(Module *module, const Node *statement, const Object *base,
                                  const Member *earlier) {
    if (statement->kind == NODE_FUNCTION) {
        return object_unknown();
    }
    const Node *node = node_child(statement, node_child_count(statement) - 1);
    if (base && node->kind == NODE_CALL &&
        object_is_helper(evaluate(module, node->child), HELPER_AUTO)) {
        return next_value(module, earlier, base->helper == HELPER_INT_FLAG);
    }
    const Object *value = node->kind == NODE_LIST ? NULL : evaluate(module, node);
    return value && (!base || evaluate_is_int(value, INT32_MIN, INT32_MAX)) ? value
                                                                            : object_unknown();
}

// A member may be computed from earlier ones, so they are bound as the module's names meanwhile.
static Member *read_members(Module *module, const Node *body, const Object *base) {
    Member *members = NULL;
    FOR_EACH_CHILD(statement, body) {
        Name *name = statement->kind == NODE_FUNCTION ? statement->definition->name
                                                      : assigned_name(statement);
        if (name) {
            module_count_definition(module, statement);
            Member *member = ARENA_NEW(module->arena, Member);
            *member = (Member){name, member_value(module, statement, base, members), name->global,
                               members};
            name->global = member->value;
            members = member;
        }
    }
    for (Member *member = members; member; member = member->earlier) {
        member->name->global = member->hidden;
        if (base && member->value->kind == OBJECT_CONSTANT) {
            member->value = module_object(
                module, (Object){.kind = OBJECT_ENUMERATOR, .constant = member->value->constant});
        }
    }
    return members;
}

const Object *class_load(Module *module, const Node *node) {
    const Node *parent = node->child->child;
    const Object *base = parent ? evaluate(module, parent) : NULL;
    bool is_enumeration =
        object_is_helper(base, HELPER_INT_ENUM) || object_is_helper(base, HELPER_INT_FLAG);
    const Node *body = node_child(node, 1);
    if ((parent && (parent->next || !is_enumeration)) || node_child(node, 2)->child ||
        !is_simple(body, is_enumeration)) {
        return NULL;
    }
    return module_object(
        module, (Object){.kind = OBJECT_CLASS, .members = read_members(module, body, base)});
}

const Object *class_member(const Object *owner, const Name *name) {
    const Member *member = owner->members;
    while (member && member->name != name) {
        member = member->earlier;
    }
    return member ? member->value : object_unknown();
}
