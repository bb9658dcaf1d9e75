#include "compiler/module/refusal.h"

const Flaw *flaw_create(const Program *program, DiagnosticKind kind, const Node *where,
                        const char *message) {
    Flaw *flaw = ARENA_NEW(program->arena, Flaw);
    *flaw = (Flaw){kind, where, message};
    return flaw;
}

static _Noreturn void refuse(const Program *program, const Flaw *flaw) {
    if (flaw->kind == DIAGNOSTIC_ERROR) {
        refuse_wrong(program, flaw->where, "%s", flaw->message);
    }
    refuse_unsupported(program, flaw->where, "%s", flaw->message);
}

void refuse_if_flawed(const Program *program, const Flaw *flaw) {
    if (flaw) {
        refuse(program, flaw);
    }
}

const Flaw *flaw_of_object(const Program *program, const Node *node, const Object *object,
                           const char *wanted) {
    const char *name = refusal_describe(program, node);
    if (!object) {
        return flaw_wrong(program, node, "%s is not defined", name);
    }
    switch (object->kind) {
    case OBJECT_FLAWED:
        return object->flaw;
    case OBJECT_UNSUPPORTED:
        return flaw_unsupported(program, node, "%s: %s", name, object->feature);
    case OBJECT_UNKNOWN:
        if (object->cause.length == 0) {
            return flaw_unsupported(program, node,
                                    "%s depends on host code, which farm does not run", name);
        }
        return flaw_unsupported(program, node,
                                "%s depends on %.*s, which only running Python would give: if it "
                                "is a constant, add --define %.*s=VALUE",
                                name, STR_ARGS(object->cause), STR_ARGS(object->cause));
    default:
        return flaw_wrong(program, node, "%s is not %s", name, wanted);
    }
}

void refuse_object(const Program *program, const Node *node, const Object *object,
                   const char *wanted) {
    refuse(program, flaw_of_object(program, node, object, wanted));
}

static const char *construct_name(const Node *node) {
    switch (node->kind) {
    case NODE_LIST:
        return "a list (use a vector, such as wp.vec3)";
    case NODE_DICTIONARY:
        return "a dictionary or set";
    case NODE_COMPREHENSION:
        return "a comprehension";
    case NODE_ANNOTATED:
        return "an annotated assignment (write `x = float(0.0)`)";
    case NODE_CLASS:
        return "a class";
    case NODE_IMPORT:
    case NODE_IMPORT_FROM:
        return "an import";
    case NODE_GLOBAL:
        return "'global'";
    case NODE_NONE:
        return "None";
    case NODE_STARRED:
        return "unpacking with a star";
    case NODE_OTHER_STATEMENT:
    case NODE_OTHER_EXPRESSION:
        return node->text->data;
    default:
        return "this construct";
    }
}

void refuse_construct(const Program *program, const Node *node) {
    if (node->kind == NODE_FUNCTION) {
        refuse_unsupported(program, node, "a function inside a kernel or function");
    }
    refuse_wrong(program, node, "Warp does not allow %s in a kernel or function",
                 construct_name(node));
}

const char *refusal_describe(const Program *program, const Node *node) {
    const Node *root = node->kind == NODE_CALL || node->kind == NODE_SUBSCRIPT ? node->child : node;
    if (root->kind != NODE_NAME && root->kind != NODE_ATTRIBUTE) {
        return "this";
    }
    bool is_dotted = root->kind == NODE_ATTRIBUTE && root->child->kind == NODE_NAME;
    Str owner = is_dotted ? root->child->name->text : STR("");
    const char *rest = root == node ? "" : node->kind == NODE_CALL ? "(...)" : "[...]";
    return program_format(program, "'%.*s%s%.*s%s'", STR_ARGS(owner), is_dotted ? "." : "",
                          STR_ARGS(root->name->text), rest)
        .data;
}
