// Prints statements, with their comments and the blank lines between them.
#include "generator/print/printer.h"

// The statements of the longest kernel that is written inside its guard.
enum { MOST_NESTED = 20 };

static const Line *first_kept(const Line *line) {
    while (line && !line->is_kept) {
        line = line->next;
    }
    return line;
}

// `start` is where the statement's text began.
static void print_value(const Printer *printer, const Expr *value, size_t start, int depth) {
    Buffer *out = printer->out;
    size_t mark = out->length;
    print_expr(printer, value, BINDS_TERNARY);
    if (out->length - start + (size_t)depth * INDENT > printer->style->columns) {
        out->length = mark;
        print_wrapped(printer, value, depth);
    }
}

// For `x = x + y`, the addition, if `x += y` may stand for it.
static const Expr *as_update(const Printer *printer, const Line *line) {
    const Expr *value = expr_as_written(line->value);
    if (!printer->style->augments || line->target->kind != EXPR_VARIABLE ||
        value->kind != EXPR_OPERATION || value->count != 2 ||
        value->operation->binding < BINDS_BIT_OR || value->operation->binding > BINDS_PRODUCT) {
        return NULL;
    }
    const Expr *left = expr_as_written(value->operands[0]);
    const Variable *target = line->target->variable;
    bool is_same = left->kind == EXPR_VARIABLE &&
                   (left->variable == target || left->variable == target->heir_of);
    return is_same ? value : NULL;
}

static int loops_around(const Block *block) {
    int count = 0;
    for (; block != block->function->body; block = block->parent) {
        count += block->is_loop;
    }
    return count;
}

// Warp refuses to change a constant in a loop, so such a variable starts as `float(0.0)`. An inner
// loop also changes what it defined on the last trip of an unrolled outer one.
static bool needs_cast(const Line *line) {
    const Expr *value = expr_as_written(line->value);
    return line->kind == LINE_LET && line->target->kind == EXPR_VARIABLE &&
           (line->target->variable->is_looped || loops_around(line->block) > 1) &&
           (value->kind == EXPR_LITERAL ||
            (value->kind == EXPR_VARIABLE && value->variable->kind == VARIABLE_CONSTANT));
}

static void print_assignment(const Printer *printer, const Line *line, int depth) {
    size_t start = printer->out->length;
    const Expr *update = line->operation ? NULL : as_update(printer, line);
    const Operation *operation = update ? update->operation : line->operation;
    const Expr *value = update ? update->operands[1] : line->value;
    print_expr(printer, line->target, BINDS_TERNARY);
    PRINT(printer, " ");
    // Some targets evaluate the right side of `+=` twice, and would draw two random numbers.
    bool spells_out = (value->has_effect && !printer->program->target->augmented_runs_once) ||
                      (!printer->style->augments && line->target->kind == EXPR_VARIABLE);
    if (operation && spells_out) {
        PRINT(printer, "= ");
        print_expr(printer, line->target, BINDS_TERNARY);
        PRINT(printer, " ");
        print_text(printer, operation->symbol);
        PRINT(printer, " ");
        print_expr(printer, value, operation->binding + 1);
        return;
    }
    print_text(printer, operation ? operation->symbol : STR(""));
    PRINT(printer, "= ");
    if (needs_cast(line)) {
        print_type(printer, value->type);
        PRINT(printer, "(");
        print_expr(printer, value, BINDS_TERNARY);
        PRINT(printer, ")");
    } else {
        print_value(printer, value, start, depth);
    }
}

static void print_comment(const Printer *printer, Str comment, int depth) {
    if (comment.length > 0) {
        print_new_line(printer, depth);
        PRINT(printer, "# ");
        print_text(printer, comment);
        if (printer->style->capitalises_comments) {
            capitalise(printer->out->data + printer->out->length - comment.length);
        }
    }
}

static void print_if(const Printer *printer, const Line *line, int depth) {
    size_t start = printer->out->length;
    PRINT(printer, "if ");
    print_value(printer, line->value, start, depth);
    PRINT(printer, ":");
    print_block(printer, line->body, depth + 1);
    if (!line->otherwise) {
        return;
    }
    print_new_line(printer, depth);
    const Line *only = first_kept(line->otherwise->first);
    if (only->kind == LINE_IF && !first_kept(only->next) && only->comment.length == 0) {
        PRINT(printer, "el");
        print_if(printer, only, depth);
    } else {
        PRINT(printer, "else:");
        print_block(printer, line->otherwise, depth + 1);
    }
}

static void print_loop(const Printer *printer, const Line *line, int depth) {
    if (line->kind == LINE_FOR) {
        PRINT(printer, "for ");
        print_text(printer, line->target->variable->is_needed || depth > 1
                                ? line->target->variable->name
                                : STR("_"));
        PRINT(printer, " in range(");
    } else {
        PRINT(printer, "while ");
    }
    print_expr(printer, line->value, BINDS_TERNARY);
    print_text(printer, line->kind == LINE_FOR ? STR("):") : STR(":"));
    print_block(printer, line->body, depth + 1);
}

static void print_line(const Printer *printer, const Line *line, int depth) {
    print_comment(printer, line->comment, depth);
    print_new_line(printer, depth);
    size_t start = printer->out->length;
    switch (line->kind) {
    case LINE_LET:
    case LINE_ASSIGN:
        print_assignment(printer, line, depth);
        break;
    case LINE_RETURN:
        print_text(printer, line->value ? STR("return ") : STR("return"));
        if (line->value) {
            print_value(printer, line->value, start, depth);
        }
        break;
    case LINE_EFFECT:
        print_value(printer, line->value, start, depth);
        break;
    case LINE_IF:
        print_if(printer, line, depth);
        break;
    case LINE_FOR:
    case LINE_WHILE:
        print_loop(printer, line, depth);
        break;
    case LINE_BREAK:
        PRINT(printer, "break");
        break;
    case LINE_CONTINUE:
        PRINT(printer, "continue");
        break;
    }
}

static void print_own_item(const Printer *printer) {
    const Program *program = printer->program;
    print_text(printer, program->bundles[BUNDLE_ITEMS].name);
    for (size_t axis = 0; axis < program->count.threads; axis++) {
        print_text(printer, axis == 0 ? STR("[") : STR(", "));
        print_text(printer, program->threads[axis]->name);
    }
    PRINT(printer, "]");
}

static bool is_output(const Line *line) {
    return line->kind == LINE_EFFECT ||
           (line->kind == LINE_ASSIGN && line->target->kind == EXPR_ELEMENT);
}

// `run` is the number of lines since the last blank one.
static bool starts_paragraph(const Line *previous, const Line *line, int run) {
    if (line->comment.length > 0 || previous->body) {
        return true;
    }
    if (previous->value && previous->value->kind == EXPR_THREAD) {
        return line->kind != LINE_IF;
    }
    return run >= 3 && (line->body || (is_output(line) && !is_output(previous)));
}

// The test of a guard at the top of a short kernel, turned round; false if it is none.
static bool print_nested_guard(const Printer *printer, const Line *line, int depth) {
    const Program *program = printer->program;
    if (!printer->style->nests_guards || depth > 1 || line->kind != LINE_IF || line->otherwise ||
        line->body->first->position != program->last_return ||
        line->body->first->kind != LINE_RETURN || line->comment.length > 0 ||
        program->statement_count > MOST_NESTED) {
        return false;
    }
    const Expr *test = expr_as_written(line->value);
    bool compares = test->kind == EXPR_OPERATION && test->operation->binding == BINDS_COMPARISON &&
                    !type_is_float(test->operands[0]->type);
    if (!compares && !expr_is(test, OP_NOT)) {
        return false;
    }
    print_new_line(printer, depth);
    PRINT(printer, "if ");
    print_expr(printer, test->operands[0], compares ? BINDS_SUM : BINDS_OR);
    if (compares) {
        PRINT(printer, " ");
        print_text(printer, operation_opposite(test->operation)->symbol);
        PRINT(printer, " ");
        print_expr(printer, test->operands[1], BINDS_SUM);
    }
    PRINT(printer, ":");
    return true;
}

void print_block(const Printer *printer, const Block *block, int depth) {
    const Bundle *items = &printer->program->bundles[BUNDLE_ITEMS];
    const Line *previous = NULL;
    int run = 0;
    for (const Line *line = block->first; line; line = line->next) {
        if (line->is_kept && previous && printer->style->has_blank_lines &&
            (depth == 1 || run >= 3) && starts_paragraph(previous, line, run)) {
            PRINT(printer, "\n");
            run = 0;
        }
        if (line == items->first_use) {
            print_new_line(printer, depth);
            print_text(printer, items->item_name);
            PRINT(printer, " = ");
            print_own_item(printer);
        }
        if (line->is_kept && first_kept(line->next) && print_nested_guard(printer, line, depth)) {
            depth++;
            previous = NULL;
        } else if (line->is_kept) {
            print_line(printer, line, depth);
            previous = line;
            run++;
        }
        if (line == items->last_store) {
            print_new_line(printer, depth);
            print_own_item(printer);
            PRINT(printer, " = ");
            print_text(printer, items->item_name);
        }
    }
}
