#include "compiler/plain/statement.h"

#include "compiler/plain/access.h"
#include "compiler/plain/assign.h"
#include "compiler/plain/block.h"
#include "compiler/plain/call.h"
#include "compiler/plain/comments.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/loop.h"
#include "compiler/plain/order.h"
#include "compiler/plain/shortcut.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/study.h"
#include "compiler/plain/threads.h"
#include "compiler/plain/types.h"

static void print_statements(Printer *printer, const Node *block, Proof **proofs);

static const Node *last_kept(const Printer *printer, const Node *block) {
    const Node *last = NULL;
    FOR_EACH_CHILD(statement, block) {
        last = flow_is_kept(printer, statement) ? statement : last;
    }
    return last;
}

static bool always_jumps(const Printer *printer, const Node *block);

// Whether the statement after it is never reached.
static bool jumps(const Printer *printer, const Node *statement) {
    if (!flow_is_kept(printer, statement) || statement->kind != NODE_IF) {
        return statement->kind == NODE_RETURN || statement->kind == NODE_BREAK ||
               statement->kind == NODE_CONTINUE;
    }
    const Node *settled = flow_settled_part(printer, statement);
    return settled ? always_jumps(printer, settled)
                   : always_jumps(printer, node_child(statement, 2)) &&
                         always_jumps(printer, node_child(statement, 1));
}

static bool always_jumps(const Printer *printer, const Node *block) {
    const Node *statement = block->child;
    while (statement && !jumps(printer, statement)) {
        statement = statement->next;
    }
    return statement != NULL;
}

// The block is entered if `test`, which may be NULL, is `holds`.
static void print_block(Printer *printer, const Node *block, const Node *test, bool holds,
                        bool repeats) {
    Proof *proofs = NULL;
    if (test) {
        sign_assume(printer, test, holds, &proofs);
    }
    const Memory *before = block_enter(printer);
    print_statements(printer, block, &proofs);
    block_leave(printer, before, repeats);
    sign_forget(proofs);
    lines_close(printer);
}

static void print_results(Printer *printer, const Node *value) {
    const Routine *routine = printer->routine;
    size_t count = routine->instance->body->results.count;
    if (value->kind != NODE_TUPLE) {
        LINE(printer, "$0;",
             call_print_into(printer, value, code_list(printer, routine->results, count)).text);
        return;
    }
    const Str *result = routine->results;
    FOR_EACH_CHILD(part, value) {
        LINE(printer, "$0 = $1;", *result++, expression_print(printer, part).text);
    }
}

static void print_return(Printer *printer, const Node *statement) {
    const Node *value = statement->child;
    const Instance *instance = printer->routine->instance;
    size_t count = instance->body->results.count;
    if (value->kind == NODE_ABSENT && count > 0) {
        printer_refuse(printer, statement, "a return without the function's result");
    }
    order_plan(printer, value, value);
    if (count == 1) {
        LINE(printer, "return $0;", expression_print(printer, value).text);
        return;
    }
    if (count > 1) {
        print_results(printer, value);
    }
    if (statement != last_kept(printer, node_child(instance->function->node, 1))) {
        lines_add(printer, STR("return;"));
    }
}

// Warp reads an element or a field anew at each use of the condition, even after the branch.
static Code print_test(Printer *printer, const Node *statement) {
    const Node *test = statement->child;
    Variable *holder = node_is_path(test) ? variable_of(printer, node_root(test)) : NULL;
    if (holder && !type_is_array(types_of(printer, test)) && statement->kind == NODE_IF &&
        (access_array_element(printer, test) || holder->type.kind == TYPE_STRUCT) &&
        study_changes(printer, statement, holder)) {
        printer_refuse(printer, test, "a branch that changes the element on which it depends");
    }
    order_plan(printer, test, test);
    return expression_condition(printer, test);
}

// `if (done) return;`
static Str lone_jump(const Printer *printer, const Node *branch) {
    const Node *only = node_child(branch, 1)->child;
    if (only->next || node_child(branch, 2)->child || !flow_is_kept(printer, only) ||
        comments_precede(printer, only) || (printer->routine->block && only->kind != NODE_RETURN)) {
        return STR("");
    }
    bool is_bare = only->kind == NODE_RETURN && only->child->kind == NODE_ABSENT &&
                   printer->routine->instance->body->results.count == 0;
    return is_bare                       ? STR("return;")
           : only->kind == NODE_BREAK    ? STR("break;")
           : only->kind == NODE_CONTINUE ? STR("continue;")
                                         : STR("");
}

// The `elif` that is all of a block, if it can stand on the line of the `else`.
static const Node *chained_branch(const Printer *printer, const Node *block) {
    const Node *only = block->child;
    bool is_chained = only && !only->next && only->kind == NODE_IF && flow_is_kept(printer, only) &&
                      !flow_settled_part(printer, only) &&
                      !note_of(printer, only->child)->has_effect &&
                      !note_of(printer, only)->flow->ahead && !printer->routine->block;
    return is_chained ? only : NULL;
}

static void print_alternatives(Printer *printer, const Node *branch) {
    Proof *proofs = NULL;
    for (const Node *next; (next = chained_branch(printer, node_child(branch, 2))); branch = next) {
        sign_assume(printer, branch->child, false, &proofs);
        lines_reopen(printer, FORMAT(printer, "else if ($0)", print_test(printer, next).text));
        comments_remark(printer, comments_reach(printer, next));
        print_block(printer, node_child(next, 1), next->child, true, false);
    }
    if (last_kept(printer, node_child(branch, 2))) {
        lines_reopen(printer, STR("else"));
        print_block(printer, node_child(branch, 2), branch->child, false, false);
    }
    sign_forget(proofs);
}

static void print_branch(Printer *printer, const Node *branch, Str remark, Proof **proofs) {
    Code test = print_test(printer, branch);
    Str head = FORMAT(printer, "if ($0)", test.text);
    Str jump = lone_jump(printer, branch);
    if (str_is(jump, "return;") && remark.length == 0 && threads_extend_guard(printer, test)) {
        comments_skip(printer, branch);
    } else if (jump.length > 0 && lines_fits(printer, head.length + 1 + jump.length)) {
        LINE(printer, "$0 $1", head, jump);
        comments_remark(printer, remark);
        comments_skip(printer, branch);
    } else {
        lines_open(printer, head);
        comments_remark(printer, remark);
        print_block(printer, node_child(branch, 1), branch->child, true, false);
        print_alternatives(printer, branch);
    }
    if (always_jumps(printer, node_child(branch, 1))) {
        sign_assume(printer, branch->child, false, proofs);
    }
}

static void print_loop(Printer *printer, const Node *loop, Str remark, size_t start) {
    bool is_for = loop->kind == NODE_FOR;
    if (node_child(loop, is_for ? 3 : 2)->child) {
        printer_refuse(printer, loop, "the `else` of a loop, which Warp leaves out");
    }
    if (is_for) {
        loop_open(printer, loop, remark);
    } else {
        printer->is_conditional = true;
        lines_open(printer, FORMAT(printer, "while ($0)", print_test(printer, loop).text));
        printer->is_conditional = false;
        comments_remark(printer, remark);
    }
    size_t head_end = printer->body->length;
    printer->loop_depth++;
    print_block(printer, node_child(loop, is_for ? 2 : 1), is_for ? NULL : loop->child, true, true);
    printer->loop_depth--;
    if (is_for) {
        block_note_loop(printer, start, head_end);
    }
}

static void print_discarded(Printer *printer, const Node *value) {
    order_plan(printer, value, value);
    Code code = expression_print(printer, value);
    const Fact *fact = fact_of(printer, value);
    bool is_call = fact->callee || (fact->builtin && note_of(printer, value)->has_effect);
    LINE(printer, is_call ? "$0;" : "static_cast<void>($0);", code.text);
}

// A macro would split its argument at a comma in braces.
static void print_assert(Printer *printer, const Node *statement) {
    if (note_of(printer, statement)->has_effect) {
        printer_refuse(printer, statement, "a side effect in an assertion");
    }
    Str test = expression_condition(printer, statement->child).text;
    printer->includes |= INCLUDE_ASSERT;
    LINE(printer,
         str_has(test, '{') || str_contains(test, STR(">(")) ? "assert(($0));" : "assert($0);",
         test);
}

static void print_simple(Printer *printer, const Node *statement) {
    // clang-format off
    switch (statement->kind) {
    case NODE_ASSIGN:     assign_print(printer, statement); break;
    case NODE_AUGMENTED:  assign_print_update(printer, statement); break;
    case NODE_EXPRESSION: print_discarded(printer, statement->child); break;
    case NODE_RETURN:     print_return(printer, statement); break;
    case NODE_ASSERT:     print_assert(printer, statement); break;
    case NODE_BREAK:      lines_add(printer, STR("break;")); break;
    case NODE_CONTINUE:   lines_add(printer, STR("continue;")); break;
    default:              printer_refuse(printer, statement, "this statement");
    }
    // clang-format on
}

// Such a statement may become many lines, so its comment goes before them.
static bool print_with_tiles(Printer *printer, const Node *statement, Str *remark) {
    if (statement->kind == NODE_BREAK || statement->kind == NODE_CONTINUE) {
        printer_refuse(printer, statement, "a jump in a kernel with tiles");
    }
    comments_add(printer, *remark);
    *remark = STR("");
    return tiling_print_statement(printer, statement);
}

static void print_statement(Printer *printer, const Node *statement, Proof **proofs) {
    size_t start = printer->body->length;
    Str remark = comments_reach(printer, statement);
    if (printer->routine->block && print_with_tiles(printer, statement, &remark)) {
        return;
    }
    shortcut_declare(printer, statement);
    if (statement->kind != NODE_IF && statement->kind != NODE_FOR &&
        statement->kind != NODE_WHILE) {
        print_simple(printer, statement);
        comments_remark(printer, remark);
        return;
    }
    for (Variable *each = note_of(printer, statement)->flow->ahead; each; each = each->next_ahead) {
        (each->type.kind == TYPE_TILE ? tiling_declare : assign_declare)(printer, statement, each);
    }
    if (statement->kind == NODE_IF) {
        print_branch(printer, statement, remark, proofs);
    } else {
        print_loop(printer, statement, remark, start);
    }
}

static void print_settled(Printer *printer, const Node *branch, const Node *taken, Proof **proofs) {
    if (last_kept(printer, taken)) {
        comments_reach(printer, branch);
        if (taken != node_child(branch, 1)) {
            comments_skip(printer, node_child(branch, 1));
        }
        print_statements(printer, taken, proofs);
    }
    comments_skip(printer, branch);
}

// What follows a jump is left out, since compilers warn of it.
static void print_statements(Printer *printer, const Node *block, Proof **proofs) {
    FOR_EACH_CHILD(statement, block) {
        const Node *settled =
            flow_is_kept(printer, statement) ? flow_settled_part(printer, statement) : NULL;
        if (!flow_is_kept(printer, statement) || statement == printer->routine->moved_statement) {
            comments_skip(printer, statement);
        } else if (settled) {
            print_settled(printer, statement, settled, proofs);
        } else {
            print_statement(printer, statement, proofs);
        }
        if (statement->next && jumps(printer, statement)) {
            comments_skip(printer, block);
            return;
        }
    }
}

// Warp returns zero from a function that runs off its end.
void statement_print_body(Printer *printer) {
    const Instance *instance = printer->routine->instance;
    const Node *block = node_child(instance->function->node, 1);
    Proof *proofs = NULL;
    print_statements(printer, block, &proofs);
    if (instance->body->results.count > 0 && !always_jumps(printer, block)) {
        for (size_t i = 0; instance->body->results.count > 1 && i < instance->body->results.count;
             i++) {
            LINE(printer, "$0 = {};", printer->routine->results[i]);
        }
        if (instance->body->results.count == 1) {
            lines_add(printer, STR("return {};"));
        }
    }
}
