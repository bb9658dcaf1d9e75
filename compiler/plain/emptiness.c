#include "compiler/plain/emptiness.h"

#include "compiler/plain/code.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/script.h"

static bool is_product(const Node *node) {
    return node->kind == NODE_TUPLE || node->kind == NODE_LIST ||
           (node->kind == NODE_BINARY && node->op == TOKEN_STAR);
}

bool emptiness_is_positive(Printer *printer, const Node *size) {
    const Variable *variable = script_local(printer, size);
    const Object *global = variable ? NULL : script_global(printer->program, size);
    Number number = {0};
    if (object_is(global, OBJECT_CONSTANT) && global->constant.type.kind == TYPE_SCALAR) {
        number = global->constant.number;
    } else {
        literal_of_node(size, &number);
    }
    bool all = is_product(size);
    for (const Node *part = size->child; all && part; part = part->next) {
        all = emptiness_is_positive(printer, part);
    }
    return all || number_real(number) > 0 || (variable && variable->is_positive);
}

Str emptiness_guard(Printer *printer, const Node *statement) {
    const Node *bound[LAUNCH_ARGUMENTS];
    Code sizes[PLAIN_MAX_RANK];
    if (!script_bind_launch(printer, statement, bound)) {
        return STR("");
    }
    const Node *dim = bound[LAUNCH_DIM];
    const Node *size = dim->kind == NODE_TUPLE || dim->kind == NODE_LIST ? dim->child : dim;
    Str test = STR("");
    for (int axis = 0, rank = script_sizes(printer, dim, sizes); axis < rank; axis++) {
        bool is_tested = false;
        for (int earlier = 0; earlier < axis; earlier++) {
            is_tested |= str_equal(sizes[earlier].text, sizes[axis].text);
        }
        if (!is_tested && !emptiness_is_positive(printer, size)) {
            test = FORMAT(printer, test.length > 0 ? "$0 && $1 > 0" : "$1 > 0", test,
                          sizes[axis].text);
        }
        size = size == dim ? dim : size->next;
    }
    return test;
}

// Whether the launch has no threads unless the name is above zero.
static bool needs_name(Printer *printer, const Node *size, const Name *name) {
    if (size->kind == NODE_BINARY && size->op == TOKEN_STAR) {
        const Node *left = size->child;
        return (needs_name(printer, left, name) && emptiness_is_positive(printer, left->next)) ||
               (needs_name(printer, left->next, name) && emptiness_is_positive(printer, left));
    }
    bool found = size->kind == NODE_NAME && size->name == name;
    for (const Node *part = is_product(size) ? size->child : NULL; part; part = part->next) {
        found |= needs_name(printer, part, name);
    }
    return found;
}

// A name that is not known yet can only be that of a later temporary.
static bool is_temporary(Printer *printer, const Node *array) {
    const Variable *variable = script_local(printer, array);
    return !variable || variable->source;
}

static bool changes_only_temporaries(Printer *printer, const Node *call, const Node *const *bound) {
    const Routine *kernel = script_kernel(printer, bound[LAUNCH_KERNEL]);
    const Node **given = script_arguments(printer, call, kernel, bound);
    bool holds = !(printer->includes & INCLUDE_STDIO);
    for (size_t i = 0; i < kernel->instance->signature.parameter_count; i++) {
        holds &= !kernel->parameters[i]->is_stored || is_temporary(printer, given[i]);
    }
    return holds;
}

bool emptiness_all_need(Printer *printer, const Node *statement, const Name *name) {
    bool all = true;
    for (; all && statement; statement = statement->next) {
        const Node *bound[LAUNCH_ARGUMENTS];
        if (statement->kind == NODE_FOR) {
            all = emptiness_all_need(printer, node_child(statement, 2)->child, name);
        } else if (script_bind_launch(printer, statement, bound)) {
            all = needs_name(printer, bound[LAUNCH_DIM], name) ||
                  changes_only_temporaries(printer, statement->child, bound);
        } else if (script_is_zeroing(statement)) {
            all = is_temporary(printer, statement->child->child->child);
        }
    }
    return all;
}
