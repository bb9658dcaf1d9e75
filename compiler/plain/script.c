#include "compiler/plain/script.h"

#include "compiler/plain/access.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/names.h"
#include "compiler/plain/types.h"

_Noreturn void script_refuse(const Printer *printer, const Node *node) {
    printer_refuse(printer, node, "this in a function that launches kernels");
}

const Object *script_global(const Program *program, const Node *node) {
    return node->kind == NODE_NAME ? environment_find(&program->main->globals, node->name) : NULL;
}

bool script_calls_warp(const Program *program, const Node *node, const char *names) {
    const Node *callee = node->kind == NODE_CALL ? node->child : NULL;
    const Object *library =
        callee && callee->kind == NODE_ATTRIBUTE ? script_global(program, callee->child) : NULL;
    return object_is(library, OBJECT_LIBRARY) && library->library == LIBRARY_WARP &&
           str_is_listed(callee->name->text, names);
}

Variable *script_local(Printer *printer, const Node *node) {
    return node->kind == NODE_NAME ? names_mention(printer, node->name)->visible : NULL;
}

Variable *script_array(Printer *printer, const Node *node) {
    Variable *variable = script_local(printer, node);
    if (!variable || !type_is_array(variable->type)) {
        script_refuse(printer, node);
    }
    return variable;
}

static Code print_extent(Printer *printer, const Node *node) {
    const Node *shape = node->child;
    Number axis;
    if (shape->kind != NODE_ATTRIBUTE || !str_is(shape->name->text, "shape") ||
        !literal_of_node(shape->next, &axis) || axis.kind != NUMBER_INT || axis.is_negative ||
        axis.magnitude >= script_array(printer, shape->child)->type.dimensions) {
        script_refuse(printer, node);
    }
    return access_extent(printer, &script_array(printer, shape->child)->view, (int)axis.magnitude);
}

// Python's `//` rounds down, so only a size, which is never negative, may have one.
static Code print_arithmetic(Printer *printer, const Node *node, Type type) {
    bool is_sum = node->op == TOKEN_PLUS || node->op == TOKEN_MINUS;
    bool divides = node->op == TOKEN_DOUBLE_SLASH && printer->indices == PLAIN_INDICES_NONNEGATIVE;
    divides |= node->op == TOKEN_DOUBLE_SLASH && node->child->kind == NODE_SUBSCRIPT &&
               node->child->next->kind != NODE_UNARY;
    if (!is_sum && node->op != TOKEN_STAR && !divides) {
        script_refuse(printer, node);
    }
    Code left = script_value(printer, node->child, type);
    return code_binary(printer, left, divides ? STR("/") : str_from(token_spelling(node->op)),
                       is_sum ? LEVEL_SUM : LEVEL_PRODUCT,
                       script_value(printer, node->child->next, type));
}

Code script_value(Printer *printer, const Node *node, Type type) {
    const Variable *variable = script_local(printer, node);
    const Object *global = variable ? NULL : script_global(printer->program, node);
    bool is_int = type_fits(type, type_scalar(SCALAR_INT32));
    Number number;
    if (variable && type_fits(variable->type, type) && !type_is_array(type)) {
        return code_atom(variable->spelling);
    }
    if (object_is(global, OBJECT_CONSTANT) && type_fits(global->constant.type, type)) {
        return literal_named(printer, node, &global->constant);
    }
    if (type.kind == TYPE_SCALAR && literal_of_node(node, &number) &&
        (number.kind != NUMBER_FLOAT || scalar_is_float(type.scalar))) {
        return literal_scalar(printer, number, type.scalar, node);
    }
    if (!is_int || (node->kind != NODE_SUBSCRIPT && node->kind != NODE_BINARY)) {
        script_refuse(printer, node);
    }
    return node->kind == NODE_BINARY ? print_arithmetic(printer, node, type)
                                     : print_extent(printer, node);
}

Code script_int(Printer *printer, const Node *node) {
    return script_value(printer, node, type_scalar(SCALAR_INT32));
}

int script_sizes(Printer *printer, const Node *node, Code *sizes) {
    int count = 0;
    if (node->kind == NODE_ATTRIBUTE && str_is(node->name->text, "shape")) {
        for (const View *view = &script_array(printer, node->child)->view; count < view->rank;
             count++) {
            sizes[count] = access_extent(printer, view, count);
        }
        return count;
    }
    bool is_listed = node->kind == NODE_TUPLE || node->kind == NODE_LIST;
    for (const Node *item = is_listed ? node->child : node; item;
         item = is_listed ? item->next : NULL) {
        if (count == PLAIN_MAX_RANK) {
            script_refuse(printer, item);
        }
        sizes[count++] = script_int(printer, item);
    }
    return count;
}

void script_bind(const Printer *printer, const Node *call, const char *const *names, size_t count,
                 const Node **bound) {
    size_t position = 0;
    memset(bound, 0, count * sizeof(const Node *));
    for (const Node *argument = call->child->next; argument; argument = argument->next) {
        size_t index = argument->kind == NODE_KEYWORD ? 0 : position++;
        while (argument->kind == NODE_KEYWORD && index < count &&
               !str_is(argument->name->text, names[index])) {
            index++;
        }
        if (index < count) {
            bound[index] = node_argument(argument);
        } else if (argument->kind != NODE_KEYWORD || !str_is(argument->name->text, "device")) {
            script_refuse(printer, argument);
        }
    }
}

bool script_is_zeroing(const Node *statement) {
    const Node *call = statement->kind == NODE_EXPRESSION ? statement->child : NULL;
    return call && call->kind == NODE_CALL && call->child->kind == NODE_ATTRIBUTE &&
           str_is(call->child->name->text, "zero_");
}

bool script_bind_launch(const Printer *printer, const Node *statement, const Node **bound) {
    const Node *call = statement->child;
    if (statement->kind != NODE_EXPRESSION ||
        !script_calls_warp(printer->program, call, " launch launch_tiled ")) {
        return false;
    }
    script_bind(printer, call, (const char *[]){"kernel", "dim", "inputs", "outputs", "block_dim"},
                LAUNCH_ARGUMENTS, bound);
    if (!bound[LAUNCH_KERNEL] || !bound[LAUNCH_DIM]) {
        script_refuse(printer, call);
    }
    return true;
}

const Routine *script_kernel(Printer *printer, const Node *node) {
    const Object *object =
        script_local(printer, node) ? NULL : script_global(printer->program, node);
    for (const Routine *each = printer->routines; object_is(object, OBJECT_KERNEL) && each;
         each = each->next) {
        if (each->instance == &object->kernel->declared) {
            return each;
        }
    }
    script_refuse(printer, node);
}

const Node **script_arguments(Printer *printer, const Node *call, const Routine *kernel,
                              const Node *const *bound) {
    size_t wanted = kernel->instance->signature.parameter_count;
    const Node **given = ARENA_ARRAY(printer->arena, const Node *, wanted + 1);
    const Node *const *lists = bound + LAUNCH_INPUTS;
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        bool is_list = lists[i] && (lists[i]->kind == NODE_LIST || lists[i]->kind == NODE_TUPLE);
        for (const Node *item = is_list ? lists[i]->child : NULL; item && count <= wanted;
             item = item->next) {
            given[count++] = item;
        }
    }
    if (count != wanted) {
        script_refuse(printer, call);
    }
    return given;
}
