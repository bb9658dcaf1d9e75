#include "compiler/plain/order.h"

#include "compiler/plain/flow.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/spellings.h"
#include "compiler/plain/study.h"
#include "compiler/plain/types.h"

bool order_is_effect(const Printer *printer, const Node *node) {
    const Fact *fact = fact_of(printer, node);
    if (!note_of(printer, node)->has_effect) {
        return false;
    }
    if (fact->callee) {
        return study_routine((Printer *)printer, fact->callee)->has_effect;
    }
    return fact->builtin && spellings_effect(printer, node, fact->builtin).changed;
}

// Counts the effects that C++ might make out of order. One that it might skip or repeat counts
// twice.
static unsigned count_effects(const Printer *printer, const Node *node, const Node *outermost) {
    if (!note_of(printer, node)->has_effect) {
        return 0;
    }
    bool is_sequenced = node->kind == NODE_BOOLEAN || node->kind == NODE_CONDITIONAL;
    unsigned count = 0;
    for (const Node *child = flow_first_operand(node); child; child = child->next) {
        unsigned own = count_effects(printer, child, outermost);
        count = is_sequenced ? MAX(count, own) : count + own;
    }
    bool is_uneven = calls_builtin(printer, node, "where") ||
                     (node->kind == NODE_COMPARE && node_child_count(node) > 2);
    return (is_uneven ? 2 * MIN(count, 1) : count) +
           (node != outermost && order_is_effect(printer, node));
}

// Nothing beside the effects may read what one of them changes.
static void check_reads(const Printer *printer, const Node *node, const Node *scope) {
    for (const Node *child = flow_first_operand(node); child; child = child->next) {
        Variable *variable = variable_of(printer, child);
        if (order_is_effect(printer, child)) {
            check_reads(printer, child, child);
        } else if (variable && !note_of(printer, child)->is_written &&
                   study_changes(printer, scope, variable)) {
            for (const Node *part = flow_first_operand(scope); part; part = part->next) {
                if (note_of(printer, part)->has_effect && study_changes(printer, part, variable)) {
                    printer_refuse(printer, child,
                                   "reading what another part of the statement changes");
                }
            }
        } else if (child->kind != NODE_ATTRIBUTE || !str_is(child->name->text, "shape")) {
            check_reads(printer, child, scope);
        }
    }
}

void order_plan(Printer *printer, const Node *scope, const Node *outermost) {
    printer->outermost = outermost;
    printer->hoists = count_effects(printer, scope, outermost) > 1;
    if (note_of(printer, scope)->has_effect) {
        check_reads(printer, scope, scope);
    }
}

Code order_keep(Printer *printer, const Node *where, Type type, Code code, Str stem) {
    if (printer->is_conditional) {
        printer_refuse(printer, where,
                       "side effects whose order C++ leaves open, under a condition");
    }
    Str name = names_short(printer, stem);
    LINE(printer, "const $0 $1 = $2;", types_spell(printer, where, type), name, code.text);
    return code_atom(name);
}

Code order_place(Printer *printer, const Node *call, Code code) {
    if (!printer->hoists || call == printer->outermost || !order_is_effect(printer, call)) {
        return code;
    }
    const Builtin *builtin = fact_of(printer, call)->builtin;
    Str stem = !builtin                                        ? STR("result")
               : str_starts_with(builtin->name, STR("atomic")) ? STR("old")
                                                               : STR("draw");
    return order_keep(printer, call, types_of(printer, call), code, stem);
}
