#include "compiler/lower/expression.h"

#include "compiler/lower/access.h"
#include "compiler/lower/adjoint.h"
#include "compiler/lower/branch.h"
#include "compiler/lower/call.h"
#include "compiler/lower/function.h"
#include "compiler/lower/operator.h"
#include "compiler/lower/slice.h"
#include "compiler/lower/subscript.h"
#include "compiler/module/dotted.h"
#include "compiler/syntax/literal.h"
#include "language/generic.h"

static _Noreturn void reject_as_variable(Lowering *lowering, const Node *node, const Value *value) {
    const char *name = refusal_describe(lowering->program, node);
    if (value->constant || object_is(value->object, OBJECT_FUNCTION) ||
        object_is(value->object, OBJECT_BUILTIN) || object_is(value->object, OBJECT_SEQUENCE)) {
        UNSUPPORTED(lowering, node, "%s as a value of its own", name);
    }
    if (value->object) {
        refuse_object(lowering->program, node, value->object, "a value");
    }
    if (value->parts.count > 0) {
        REJECT(lowering, node, "%s gives %zu values where one is needed", name, value->parts.count);
    }
    REJECT(lowering, node, "%s gives no value", name);
}

Value *expression_require_variable(Lowering *lowering, const Node *node, Value *value) {
    if (!value_is_variable(value)) {
        reject_as_variable(lowering, node, value);
    }
    return value;
}

Value *expression_variable(Lowering *lowering, const Node *node) {
    return expression_require_variable(lowering, node, expression_lower(lowering, node));
}

Values expression_children(Lowering *lowering, const Node *parent) {
    Values values = lowering_reserve_values(lowering, node_child_count(parent));
    FOR_EACH_CHILD(child, parent) {
        values.items[values.count++] = expression_variable(lowering, child);
    }
    return values;
}

static const Object *resolve_path(Lowering *lowering, const Node *node) {
    const Name *root = dotted_root(lowering->program, node);
    return root && !scope_find(&lowering->scope, root)
               ? dotted_resolve(lowering->program, lowering->function, node)
               : NULL;
}

// NULL unless the node is `type(x)`, or an attribute of that.
static const Object *resolve_type_of(Lowering *lowering, const Node *node) {
    if (node->kind == NODE_ATTRIBUTE) {
        const Object *owner = resolve_type_of(lowering, node->child);
        return owner ? access_type_attribute(lowering, node, owner) : NULL;
    }
    if (!expression_is_type_of(node)) {
        return NULL;
    }
    const Node *operand = node->child->next;
    if (!operand || operand->next || operand->kind == NODE_KEYWORD) {
        REJECT(lowering, node, "type() takes one value");
    }
    return object_type(lowering->program, type_loaded(expression_variable(lowering, operand)->type),
                       SPELLED_IN_WARP);
}

const Object *expression_static(Lowering *lowering, const Node *node) {
    const Object *type = resolve_type_of(lowering, node);
    return type ? type : resolve_path(lowering, node);
}

bool expression_is_static_call(Lowering *lowering, const Node *node) {
    return node->kind == NODE_CALL &&
           object_is_helper(resolve_path(lowering, node->child), HELPER_STATIC);
}

static StaticLocal find_local(const void *scope, const Name *name) {
    const Value *value = scope_find(scope, name);
    return value ? (StaticLocal){value->type, value->constant} : (StaticLocal){0};
}

Value *expression_static_call(Lowering *lowering, const Node *node) {
    if (!lowering->instance->has_late_statics) {
        UNSUPPORTED(lowering, node,
                    "wp.static under a name that was not defined above its function");
    }
    return expression_from_object(lowering, node,
                                  statics_evaluate(lowering->program, lowering->instance, node,
                                                   find_local, &lowering->scope,
                                                   &lowering->body->statics));
}

Value *expression_from_object(Lowering *lowering, const Node *node, const Object *object) {
    if (object_is(object, OBJECT_CONSTANT) || object_is(object, OBJECT_ENUMERATOR)) {
        return lowering_constant(lowering, object->constant);
    }
    if (object_is(object, OBJECT_TYPE) && generic_is(object->type)) {
        UNSUPPORTED(lowering, node, "a generic type inside a kernel or function");
    }
    if (!object || object->kind < OBJECT_CONSTANT) {
        refuse_object(lowering->program, node, object,
                      "a constant, type or function that a kernel can use");
    }
    return lowering_object(lowering, object);
}

// A module's constant becomes a local when it is first read.
static Value *lower_global(Lowering *lowering, const Node *node) {
    const Object *global = definition_look_up(lowering->function, node->name);
    if (object_is(global, OBJECT_ENUMERATOR)) {
        UNSUPPORTED(lowering, node, "a name for a member of an enumeration: use `int(...)` of it");
    }
    Value *value = expression_from_object(lowering, node, global);
    if (value->constant) {
        scope_bind(&lowering->scope, node->name, value);
    } else if (global->kind == OBJECT_TYPE && type_is(global->type, TYPE_STRUCT)) {
        function_use_struct(lowering, global->type);
    }
    return value;
}

static void append_string(Lowering *lowering, const Node *node, Buffer *out) {
    const Source *source = program_source(lowering->program, node);
    Str first_line = source_line(source, lowering->function->node->definition->first_line);
    literal_append_escaped(source, *node->text, strspn(first_line.data, " \t"), out);
}

static Value *lower_string(Lowering *lowering, const Node *node) {
    Buffer *text = lowering_begin_text(lowering);
    append_string(lowering, node, text);
    FOR_EACH_CHILD(joined, node) {
        append_string(lowering, joined, text);
    }
    return lowering_constant(lowering, (Constant){.type = {.kind = TYPE_STRING},
                                                  .escaped = lowering_end_text(lowering)});
}

Value *expression_tuple(Lowering *lowering, const Node *node, Values elements) {
    if (elements.count == 0 || elements.count > PROGRAM_MAX_PARAMETERS) {
        UNSUPPORTED(lowering, node, "a tuple of no elements, or of more than %d",
                    PROGRAM_MAX_PARAMETERS);
    }
    Type *types = ARENA_ARRAY(lowering->program->arena, Type, elements.count);
    for (size_t i = 0; i < elements.count; i++) {
        types[i] = type_loaded(elements.items[i]->type);
        if (!type_is_numeric(types[i]) && !type_is(types[i], TYPE_STRUCT)) {
            UNSUPPORTED(lowering, node, "a tuple that holds an array or a tuple");
        }
    }
    Type type = program_tuple_type(lowering->program, node, types, elements.count);
    Value *tuple = lowering_call(lowering, (Callee){.name = STR("tuple"), .flags = CALL_NO_ADJOINT},
                                 elements, &type, 1);
    tuple->parts = elements;
    return tuple;
}

static Value *lower_compound(Lowering *lowering, const Node *node) {
    switch (node->kind) {
    case NODE_STRING:
        return lower_string(lowering, node);
    case NODE_ATTRIBUTE:
        return access_attribute(lowering, node, expression_lower(lowering, node->child));
    case NODE_SUBSCRIPT:
        return adjoint_is_named(node) ? adjoint_read(lowering, node)
                                      : subscript_read(lowering, node);
    case NODE_SLICE:
        return slice_of_array(lowering, node);
    case NODE_TUPLE:
        return expression_tuple(lowering, node, expression_children(lowering, node));
    case NODE_UNARY:
        return operator_unary(lowering, node);
    case NODE_BINARY:
        return operator_binary(lowering, node);
    case NODE_COMPARE:
        return operator_compare(lowering, node);
    case NODE_BOOLEAN:
        return branch_boolean(lowering, node);
    case NODE_CONDITIONAL:
        return branch_conditional(lowering, node);
    default:
        refuse_construct(lowering->program, node);
    }
}

Value *expression_call(Lowering *lowering, const Node *node, size_t expected_results) {
    lowering_enter(lowering, node, LOWERING_CALL_DEPTH);
    const Object *replacement = statics_replacement(lowering->instance, node);
    Value *value = replacement ? expression_from_object(lowering, node, replacement)
                               : call_lower(lowering, node, expected_results);
    lowering_leave(lowering, LOWERING_CALL_DEPTH);
    return value;
}

static Value *lower_any(Lowering *lowering, const Node *node) {
    if (node->kind == NODE_NAME || node->kind == NODE_NUMBER) {
        lowering_visit(lowering, node);
        if (node->kind == NODE_NUMBER) {
            return lowering_constant(lowering, constant_plain(*node->number));
        }
        Value *local = scope_find(&lowering->scope, node->name);
        return local ? local : lower_global(lowering, node);
    }
    if (node->kind == NODE_CALL) {
        return expression_call(lowering, node, 0);
    }
    unsigned weight = node->kind == NODE_SUBSCRIPT ? LOWERING_CALL_DEPTH : 1;
    lowering_enter(lowering, node, weight);
    Value *value = lower_compound(lowering, node);
    lowering_leave(lowering, weight);
    return value;
}

Value *expression_lower(Lowering *lowering, const Node *node) {
    return lowering_keep_type(lowering, node, lower_any(lowering, node));
}
