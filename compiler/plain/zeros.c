#include "compiler/plain/zeros.h"

static void mark(const Printer *printer, const Node *node);

// A change in place, or a store, may bring a value from anywhere in the function.
static void mark_origins(const Printer *printer, Variable *variable) {
    variable->shows_zero_sign = true;
    if (variable->is_changed || variable_root(variable)->is_stored) {
        mark(printer, routine_body(printer->routine));
    }
    for (const Assignment *each = variable->assignments; each; each = each->next) {
        mark(printer, each->value ? each->value : each->statement);
    }
}

static void mark(const Printer *printer, const Node *node) {
    Note *note = note_of(printer, node);
    if (note->shows_zero_sign) {
        return;
    }
    note->shows_zero_sign = true;
    Variable *variable = variable_of(printer, node);
    if (variable && !variable->shows_zero_sign) {
        mark_origins(printer, variable);
    }
    FOR_EACH_CHILD(child, node) {
        mark(printer, child);
    }
}

static void mark_calls(const Printer *printer, const Node *node) {
    if (calls_builtin(printer, node, "atan2") || calls_builtin(printer, node, "copysign")) {
        mark(printer, node);
    }
    FOR_EACH_CHILD(child, node) {
        mark_calls(printer, child);
    }
}

void zeros_mark(const Printer *printer) {
    if (printer->routine->tells_zeros_apart) {
        mark_calls(printer, routine_body(printer->routine));
    }
}
