#include "compiler/plain/loop.h"

#include "compiler/plain/assign.h"
#include "compiler/plain/comments.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/order.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/study.h"

// The head of a loop, as it is put together.
typedef struct {
    const Node *body;
    Code counter;
    Str declarations;
} Head;

// Python evaluates a range once, and C++ its test in every round.
static bool is_steady(const Printer *printer, const Node *node, const Node *body) {
    Variable *variable = variable_of(printer, node);
    if (variable) {
        return !study_changes(printer, body, variable);
    }
    if (note_of(printer, node)->has_effect || fact_of(printer, node)->callee) {
        return false;
    }
    if (node->kind == NODE_ATTRIBUTE && str_is(node->name->text, "shape") &&
        node->child->kind == NODE_NAME) {
        return true;
    }
    const Node *child = flow_first_operand(node);
    while (child && is_steady(printer, child, body)) {
        child = child->next;
    }
    return !child;
}

static Code print_bound(Printer *printer, Head *head, const Node *node, Str suffix) {
    Code code = expression_print(printer, node);
    if (is_steady(printer, node, head->body)) {
        return code;
    }
    Str name = names_fresh(printer, FORMAT(printer, "$0$1", head->counter.text, suffix));
    head->declarations = FORMAT(printer, "$0, $1 = $2", head->declarations, name, code.text);
    return code_atom(name);
}

static Code compare(Printer *printer, Code left, Str relation, Code right) {
    return code_binary(printer, left, relation, LEVEL_COMPARISON, right);
}

// 0 if it is only known at run time.
static int direction_of(const Printer *printer, const Node *step) {
    const Fact *fact = step ? fact_of(printer, step) : NULL;
    if (fact && (!fact->constant || fact->varies)) {
        return 0;
    }
    return !fact                                ? 1
           : fact->constant->number.is_negative ? -1
                                                : fact->constant->number.magnitude > 0;
}

// A step of zero makes no rounds.
static Code print_test(Printer *printer, const Node *step, Code counter, Code stop, Code stride) {
    int direction = direction_of(printer, step);
    if (direction < 0 && str_is(stop.text, "-1")) {
        return compare(printer, counter, STR(">="), code_atom(STR("0")));
    }
    if (direction != 0) {
        return compare(printer, counter, direction > 0 ? STR("<") : STR(">"), stop);
    }
    Code zero = code_atom(STR("0"));
    Code falls = code_binary(printer, compare(printer, stride, STR("<"), zero), STR("&&"),
                             LEVEL_AND, compare(printer, counter, STR(">"), stop));
    return code_conditional(printer, compare(printer, stride, STR(">"), zero),
                            compare(printer, counter, STR("<"), stop), falls);
}

static Str print_advance(Printer *printer, const Node *step, Str counter, Code stride) {
    if (str_is_listed(stride.text, " 1 -1 ")) {
        return FORMAT(printer, stride.text.length == 1 ? "++$0" : "--$0", counter);
    }
    return step && node_is_negative_literal(step)
               ? FORMAT(printer, "$0 -= $1", counter,
                        (Str){stride.text.data + 1, stride.text.length - 1})
               : FORMAT(printer, "$0 += $1", counter, stride.text);
}

static Str print_range(Printer *printer, Head *head, const Node *first) {
    const Node *stop = first->next ? first->next : first;
    const Node *step = stop->next;
    Code start = first->next ? expression_print(printer, first) : code_atom(STR("0"));
    head->declarations = FORMAT(printer, "int $0 = $1", head->counter.text, start.text);
    Code end = print_bound(printer, head, stop, STR("_end"));
    Code stride = step ? print_bound(printer, head, step, STR("_step")) : code_atom(STR("1"));
    return FORMAT(printer, "for ($0; $1; $2)", head->declarations,
                  print_test(printer, step, head->counter, end, stride).text,
                  print_advance(printer, step, head->counter.text, stride));
}

static Str print_reversed(Printer *printer, Head *head, const Node *first) {
    const Node *stop = first->next ? first->next : first;
    if (stop->next || note_of(printer, first)->has_effect) {
        printer_refuse(printer, first, "a reversed range with a step or a side effect");
    }
    Code last = code_binary(printer, expression_print(printer, stop), STR("-"), LEVEL_SUM,
                            code_atom(STR("1")));
    head->declarations = FORMAT(printer, "int $0 = $1", head->counter.text, last.text);
    Code end = first->next ? print_bound(printer, head, first, STR("_end")) : code_atom(STR("0"));
    return FORMAT(printer, "for ($0; $1; --$2)", head->declarations,
                  compare(printer, head->counter, STR(">="), end).text, head->counter.text);
}

static bool is_range(const Printer *printer, const Node *node) {
    if (node->kind != NODE_CALL || !node->child->next || node_child_count(node) > 4) {
        return false;
    }
    for (const Node *bound = node->child->next; bound; bound = bound->next) {
        if (bound->kind == NODE_KEYWORD) {
            return false;
        }
    }
    return calls_builtin(printer, node, "range") ||
           (node->child->kind == NODE_NAME && str_is(node->child->name->text, "range"));
}

static bool holds(const Node *node, const Node *part) {
    const Node *child = node->child;
    while (child && !holds(child, part)) {
        child = child->next;
    }
    return child || node == part;
}

Str loop_name_counter(Printer *printer, const Node *loop) {
    Routine *routine = printer->routine;
    if (!routine->counting_loop) {
        routine->counter = names_either(printer, STR("iter"), STR("repeat"));
    } else if (holds(routine->counting_loop, loop)) {
        return names_short(printer, STR("inner_iter"));
    }
    routine->counting_loop = loop;
    return routine->counter;
}

// Python's counter is given a new value in each round, whatever the body has done to it.
void loop_open(Printer *printer, const Node *loop, Str remark) {
    const Node *target = loop->child;
    bool is_reversed = calls_builtin(printer, target->next, "reversed");
    const Node *range = is_reversed ? target->next->child->next : target->next;
    if (!is_range(printer, range)) {
        printer_refuse(printer, range, "a loop over anything but a call of range");
    }
    Variable *variable = variable_of(printer, target);
    bool is_own = variable->declared_by == target && variable_is_constant(variable);
    if (is_own && !variable->is_read && str_is(variable->spelling, "_")) {
        variable->spelling = loop_name_counter(printer, loop);
    }
    Head head = {
        node_child(loop, 2),
        code_atom(is_own ? variable->spelling
                         : names_fresh(printer, FORMAT(printer, "next_$0", variable->spelling))),
        {0}};
    order_plan(printer, range, NULL);
    lines_open(printer,
               (is_reversed ? print_reversed : print_range)(printer, &head, range->child->next));
    comments_remark(printer, remark);
    if (is_own) {
        sign_declare(printer, variable);
    } else {
        assign_name(printer, target, head.counter);
    }
}
