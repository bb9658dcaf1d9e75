// Writes expressions as formulas: no casts to float, powers, and words for what is integer work.
#include "generator/specify/specifier.h"

// The formula in a slot of a gloss can double with each line that the gloss hides.
enum { LONGEST_TEXT = 1 << 18 };

static void list_symbol(Specifier *specifier, const Variable *variable) {
    Term *term = term_of(specifier, variable);
    for (size_t i = 0; i < specifier->symbol_count; i++) {
        const Variable *other = specifier->symbols[i];
        term->primes += str_equal(other->name, variable->name) && !other->bundle &&
                        (other->part || other->block->function == variable->block->function);
    }
    term->is_listed = true;
    specifier->symbols[specifier->symbol_count++] = variable;
}

void say_symbol(Specifier *specifier, Variable *variable) {
    variable = term_is_global(specifier, variable) ? variable_origin(variable) : variable;
    const Term *term = term_of(specifier, variable);
    if (variable->bundle) {
        say(specifier, specifier->program->bundles[variable->bundle].name);
        SAY(specifier, ".");
    } else if (!term->is_listed && variable->kind != VARIABLE_INDEX) {
        list_symbol(specifier, variable);
    }
    say(specifier, variable->name.length > 0 ? variable->name : STR("nothing"));
    if (term->primes > 2) {
        SAY(specifier, "'");
        buffer_append_unsigned(specifier->out, term->primes);
    } else if (term->primes > 0) {
        buffer_append_repeated(specifier->out, '\'', term->primes);
    }
}

static void say_operands(Specifier *specifier, const Expr *expr, size_t first) {
    size_t said = 0;
    for (size_t i = first; i < expr->count; i++) {
        if (operand_is_needed(expr, i) &&
            (expr->kind != EXPR_CALL ||
             !term_is_global(specifier, expr->function->parameters[i]))) {
            say(specifier, said++ > 0 ? STR(", ") : STR(""));
            say_formula(specifier, expr->operands[i], BINDS_OR);
        }
    }
}

static Str constructor_name(Type type) {
    static const Str NAMES[] = {[TYPE_VECTOR] = STR_INIT("vector"),
                                [TYPE_MATRIX] = STR_INIT("matrix_by_rows"),
                                [TYPE_QUATERNION] = STR_INIT("quat"),
                                [TYPE_TRANSFORM] = STR_INIT("transform")};
    return type.kind == TYPE_SCALAR ? scalar_name(type.scalar) : NAMES[type.kind];
}

static void say_call(Specifier *specifier, const Expr *call) {
    if (call->kind == EXPR_CONSTRUCT && call->type.kind != TYPE_SCALAR && call->count <= 1) {
        bool is_matrix = call->type.kind == TYPE_MATRIX;
        say(specifier, call->count == 0 ? STR("identity")
                       : is_matrix      ? STR("full_matrix")
                                        : STR("full_vector"));
        buffer_append_unsigned(specifier->out, call->type.rows);
    } else {
        say(specifier, call->kind == EXPR_CALL        ? call->function->name
                       : call->kind == EXPR_CONSTRUCT ? constructor_name(call->type)
                                                      : call->operation->name);
    }
    SAY(specifier, "(");
    say_operands(specifier, call, 0);
    SAY(specifier, ")");
}

static bool is_square(const Expr *expr) {
    return expr_is(expr, OP_MULTIPLY) && expr->type.kind == TYPE_SCALAR &&
           expr->operands[0]->hash == expr->operands[1]->hash;
}

static bool is_choice(const Expr *expr) {
    return expr->kind == EXPR_TERNARY || (expr->kind == EXPR_OPERATION && expr->count == 3 &&
                                          str_equal(expr->operation->name, STR("where")));
}

static Binding binding_of(const Expr *expr) {
    if (is_choice(expr)) {
        return BINDS_TERNARY;
    }
    if (is_square(expr) || (expr->kind == EXPR_LITERAL && expr->range.low < 0)) {
        return BINDS_UNARY;
    }
    return expr->kind == EXPR_OPERATION ? expr->operation->binding : BINDS_ATOM;
}

static Str operator_word(const Expr *expr) {
    Str symbol = expr->operation->symbol;
    switch (symbol.data[0]) {
    case '/':
        return type_is_float(expr->type) ? symbol : STR("div");
    case '%':
        return STR("mod");
    case '^':
        return STR("xor");
    default:
        return symbol;
    }
}

static void say_operator(Specifier *specifier, const Expr *expr) {
    Binding own = expr->operation->binding;
    if (expr->count == 1 || is_square(expr)) {
        say(specifier, expr->count == 1 ? expr->operation->symbol : STR(""));
        say_formula(specifier, expr->operands[0], BINDS_ATOM);
        say(specifier, expr->count == 1 ? STR("") : STR("^2"));
        return;
    }
    // Few readers know the order of bit operators, or of `and` within `or`, by heart.
    Binding left = own >= BINDS_SUM ? own : own >= BINDS_COMPARISON ? BINDS_SUM : BINDS_NOT;
    bool chains = own < BINDS_SUM && own != BINDS_COMPARISON &&
                  expr_is_same_operation(term_resolve(specifier, expr->operands[0]), expr);
    say_formula(specifier, expr->operands[0], chains ? own : left);
    SAY(specifier, " ");
    say(specifier, operator_word(expr));
    SAY(specifier, " ");
    say_formula(specifier, expr->operands[1], own >= BINDS_SUM ? own + 1 : left);
}

static void say_subscript(Specifier *specifier, const Expr *expr) {
    const Expr *whole = expr->operands[0];
    const Variable *field = expr->kind == EXPR_ELEMENT ? whole->variable : NULL;
    bool is_item = field && field->bundle == BUNDLE_ITEMS;
    if (is_item) {
        say(specifier, specifier->program->bundles[BUNDLE_ITEMS].name);
    } else {
        say_formula(specifier, whole, BINDS_ATOM);
    }
    SAY(specifier, "[");
    say_operands(specifier, expr, 1);
    SAY(specifier, "]");
    if (is_item) {
        SAY(specifier, ".");
        say(specifier, field->name);
    }
}

static void say_shape(Specifier *specifier, const Expr *shape) {
    const Expr *array = shape->operands[0];
    say_symbol(specifier,
               array->kind == EXPR_VARIABLE ? array->variable : specifier->program->extent_array);
    SAY(specifier, ".shape[");
    say(specifier, shape->operands[1]->text);
    SAY(specifier, "]");
}

static void say_bare(Specifier *specifier, const Expr *expr) {
    if (is_choice(expr)) {
        say_formula(specifier, expr->operands[1], BINDS_OR);
        SAY(specifier, " if ");
        say_formula(specifier, expr->operands[0], BINDS_OR);
        SAY(specifier, ", otherwise ");
        say_formula(specifier, expr->operands[2], BINDS_OR);
    } else if (expr->kind == EXPR_LITERAL) {
        say(specifier, expr->text.data[0] == 'w' ? STR("pi") : expr->text);
    } else if (expr->kind == EXPR_VARIABLE) {
        say_symbol(specifier, expr->variable);
    } else if (expr->kind == EXPR_ELEMENT || expr->kind == EXPR_COMPONENT) {
        say_subscript(specifier, expr);
    } else if (expr->kind == EXPR_SHAPE) {
        say_shape(specifier, expr);
    } else if (expr->kind == EXPR_TUPLE) {
        SAY(specifier, "(");
        say_operands(specifier, expr, 0);
        SAY(specifier, ")");
    } else if (expr->kind == EXPR_OPERATION && expr->operation->binding != BINDS_ATOM) {
        say_operator(specifier, expr);
    } else {
        say_call(specifier, expr);
    }
}

void say_formula(Specifier *specifier, const Expr *expr, Binding context) {
    if (specifier->out->length > LONGEST_TEXT) {
        return;
    }
    expr = term_resolve(specifier, expr);
    if (binding_of(expr) < context) {
        SAY(specifier, "(");
        say_bare(specifier, expr);
        SAY(specifier, ")");
    } else {
        say_bare(specifier, expr);
    }
}

void say_condition(Specifier *specifier, const Expr *condition, bool outcome) {
    condition = term_resolve(specifier, condition);
    if (outcome) {
        say_formula(specifier, condition, BINDS_AND);
    } else if (expr_is(condition, OP_NOT)) {
        say_formula(specifier, condition->operands[0], BINDS_AND);
    } else if (expr_is(condition, OP_OR)) {
        say_condition(specifier, condition->operands[0], false);
        SAY(specifier, " and ");
        say_condition(specifier, condition->operands[1], false);
    } else if (binding_of(condition) == BINDS_COMPARISON) {
        say_formula(specifier, condition->operands[0], BINDS_SUM);
        SAY(specifier, " ");
        say(specifier, operation_opposite(condition->operation)->symbol);
        SAY(specifier, " ");
        say_formula(specifier, condition->operands[1], BINDS_SUM);
    } else {
        SAY(specifier, "not ");
        say_formula(specifier, condition, BINDS_ATOM);
    }
}

// 0 <= k < n, or n - 1 >= k > -1.
void say_counter_range(Specifier *specifier, const Line *loop) {
    const Expr *bounds = loop->value;
    double stride = bounds->count > 2 ? bounds->operands[2]->range.low : 1;
    if (bounds->count > 1) {
        say_formula(specifier, bounds->operands[0], BINDS_SUM);
    } else {
        SAY(specifier, "0");
    }
    say(specifier, stride > 0 ? STR(" <= ") : STR(" >= "));
    say_symbol(specifier, loop->target->variable);
    say(specifier, stride > 0 ? STR(" < ") : STR(" > "));
    say_formula(specifier, bounds->operands[bounds->count > 1], BINDS_SUM);
    if (bounds->count > 2 && (stride != -1 || bounds->operands[2]->kind != EXPR_LITERAL)) {
        SAY(specifier, " in steps of ");
        say_formula(specifier, bounds->operands[2], BINDS_SUM);
    }
}

void say_gloss(Specifier *specifier, const Gloss *gloss) {
    const char *end = gloss->text.data + gloss->text.length;
    const char *at = gloss->text.data;
    const Expr *const *slot = gloss->slots;
    for (const char *opener; (opener = memchr(at, '{', (size_t)(end - at)));) {
        say(specifier, str_between(at, opener));
        say_formula(specifier, *slot++, BINDS_ATOM);
        at = (const char *)memchr(opener, '}', (size_t)(end - opener)) + 1;
    }
    say(specifier, str_between(at, end));
}
