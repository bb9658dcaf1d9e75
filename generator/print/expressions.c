// Prints types and expressions, with the parentheses that Python needs and those a reader wants.
#include "generator/print/printer.h"

// The `depth` of a list that stays on its line.
enum { ONE_LINE = -1 };

static void print_scalar_type(const Printer *printer, Scalar scalar) {
    if (scalar == SCALAR_BOOL) {
        print_text(printer, printer->style->sized_types ? STR("wp.bool") : STR("bool"));
    } else if (!printer->style->sized_types &&
               (scalar == SCALAR_INT32 || scalar == SCALAR_FLOAT32)) {
        print_text(printer, scalar == SCALAR_INT32 ? STR("int") : STR("float"));
    } else {
        PRINT(printer, "wp.");
        print_text(printer, scalar_name(scalar));
    }
}

void print_composite_name(const Printer *printer, Type type) {
    bool is_matrix = type.kind == TYPE_MATRIX;
    if (type.kind == TYPE_QUATERNION || type.kind == TYPE_TRANSFORM) {
        print_text(printer, type.kind == TYPE_QUATERNION ? STR("quat") : STR("transform"));
    } else if (type.rows == 6) {
        print_text(printer, is_matrix ? STR("spatial_matrix") : STR("spatial_vector"));
    } else {
        print_text(printer, is_matrix ? STR("mat") : STR("vec"));
        buffer_append_repeated(printer->out, (char)('0' + type.rows), is_matrix ? 2 : 1);
    }
    if (type.scalar != SCALAR_FLOAT32) {
        buffer_append_char(printer->out, type.scalar == SCALAR_FLOAT64 ? 'd' : 'i');
    }
}

void print_type(const Printer *printer, Type type) {
    if (type.kind == TYPE_SCALAR) {
        print_scalar_type(printer, type.scalar);
    } else {
        PRINT(printer, "wp.");
        print_composite_name(printer, type);
    }
}

static inline void print_variable(const Printer *printer, const Variable *variable) {
    if (variable->bundle) {
        const Bundle *bundle = &printer->program->bundles[variable->bundle];
        print_text(printer, variable->bundle == BUNDLE_ITEMS ? bundle->item_name : bundle->name);
        PRINT(printer, ".");
    }
    print_text(printer, variable->name);
}

// A helper that takes a whole struct gets it in place of the first of its fields.
static void print_operands(const Printer *printer, const Expr *expr, size_t first, int depth) {
    bool by_rows = expr->kind == EXPR_CONSTRUCT && expr->type.kind == TYPE_MATRIX;
    unsigned passed = 0;
    size_t printed = 0;
    for (size_t i = first; i < expr->count; i++) {
        BundleKind bundle = expr->kind == EXPR_CALL ? expr->function->parameters[i]->bundle : 0;
        if (!operand_is_needed(expr, i) || (bundle && passed >> bundle & 1)) {
            continue;
        }
        bool starts_line = depth != ONE_LINE && (!by_rows || i % expr->type.columns == 0);
        if (printed++ > 0) {
            print_text(printer, starts_line ? STR(",") : STR(", "));
        }
        if (starts_line) {
            print_new_line(printer, depth + 1);
        }
        passed |= 1U << bundle;
        if (bundle) {
            print_text(printer, printer->program->bundles[bundle].name);
        } else {
            print_expr(printer, expr->operands[i], BINDS_TERNARY);
        }
    }
    if (depth != ONE_LINE) {
        PRINT(printer, ",");
        print_new_line(printer, depth);
    }
}

static void print_callee(const Printer *printer, const Expr *call) {
    if (call->kind == EXPR_CALL) {
        print_text(printer, call->function->name);
    } else if (call->kind == EXPR_CONSTRUCT) {
        print_type(printer, call->type);
    } else {
        bool is_pythons = expr_is(call, OP_ABS) ||
                          (call->count == 2 && (expr_is(call, OP_MIN) || expr_is(call, OP_MAX)));
        if (!is_pythons || !printer->style->python_extremes || call->type.kind != TYPE_SCALAR) {
            PRINT(printer, "wp.");
        }
        print_text(printer, call->operation->name);
    }
}

static void print_call(const Printer *printer, const Expr *call, int depth) {
    if (call->kind == EXPR_CONSTRUCT && call->count == 0) {
        PRINT(printer, "wp.identity(n=");
        buffer_append_unsigned(printer->out, call->type.rows);
        PRINT(printer, ", dtype=");
        print_scalar_type(printer, call->type.scalar);
    } else {
        print_callee(printer, call);
        PRINT(printer, "(");
        print_operands(printer, call, 0, depth);
    }
    PRINT(printer, ")");
}

// Warp 1.10.1 loads an element or a field too late in a conditional expression.
static bool is_plain_value(const Expr *expr) {
    expr = expr_as_written(expr);
    return expr->kind == EXPR_LITERAL || (expr->kind == EXPR_VARIABLE && !expr->variable->bundle);
}

static bool is_conditional(const Printer *printer, const Expr *expr) {
    return expr->kind == EXPR_TERNARY ||
           (printer->style->avoids_where && expr->kind == EXPR_OPERATION && expr->count == 3 &&
            str_equal(expr->operation->name, STR("where")) &&
            type_is_scalar(expr->operands[0]->type, SCALAR_BOOL) &&
            is_plain_value(expr->operands[1]) && is_plain_value(expr->operands[2]));
}

static Binding binding_of(const Expr *expr) {
    return expr->kind == EXPR_OPERATION ? expr->operation->binding
           : expr->kind == EXPR_TERNARY ? BINDS_TERNARY
                                        : BINDS_ATOM;
}

// Few readers know the order of bit operators, or of `and` within `or`, by heart.
static inline Binding operand_context(const Expr *expr, size_t side) {
    Binding own = expr->operation->binding;
    if (own >= BINDS_SUM) {
        return own + side;
    }
    Binding inner = binding_of(expr_as_written(expr->operands[side]));
    bool has_bits = own >= BINDS_BIT_OR || (own == BINDS_COMPARISON && inner <= BINDS_SHIFT);
    if ((has_bits || (own == BINDS_OR && inner == BINDS_AND)) && inner != own) {
        return BINDS_UNARY;
    }
    bool is_logic = own == BINDS_OR || own == BINDS_AND;
    return side == 0 || is_logic ? own : own + 1;
}

// With a depth, each operator of the outermost chain starts a line.
static void print_operator(const Printer *printer, const Expr *expr, int depth) {
    if (expr->count == 1) {
        print_text(printer, expr->operation->symbol);
        print_expr(printer, expr->operands[0], BINDS_ATOM);
        return;
    }
    const Expr *left = expr->operands[0];
    if (depth != ONE_LINE && binding_of(expr_as_written(left)) == binding_of(expr)) {
        print_operator(printer, expr_as_written(left), depth);
    } else {
        print_expr(printer, left, operand_context(expr, 0));
    }
    if (depth == ONE_LINE) {
        PRINT(printer, " ");
    } else {
        print_new_line(printer, depth);
    }
    print_text(printer, expr->operation->symbol);
    PRINT(printer, " ");
    print_expr(printer, expr->operands[1], operand_context(expr, 1));
}

static void print_subscript(const Printer *printer, const Expr *expr) {
    const Expr *whole = expr_as_written(expr->operands[0]);
    const Expr *index = expr->operands[1];
    print_expr(printer, whole, BINDS_ATOM);
    if (expr->kind == EXPR_ELEMENT && whole->variable->bundle == BUNDLE_ITEMS) {
        return;
    }
    if (expr->kind == EXPR_COMPONENT && printer->style->names_components &&
        whole->kind == EXPR_VARIABLE && !whole->variable->bundle &&
        whole->type.kind != TYPE_MATRIX && whole->type.rows <= 4 && index->kind == EXPR_LITERAL) {
        PRINT(printer, ".");
        buffer_append_char(printer->out, "xyzw"[(int)index->range.low]);
        return;
    }
    PRINT(printer, "[");
    print_operands(printer, expr, 1, ONE_LINE);
    PRINT(printer, "]");
}

static void print_shape(const Printer *printer, const Expr *shape) {
    const Expr *array = shape->operands[0];
    print_variable(printer,
                   array->kind == EXPR_VARIABLE ? array->variable : printer->program->extent_array);
    PRINT(printer, ".shape[");
    print_text(printer, shape->operands[1]->text);
    PRINT(printer, "]");
}

static void print_ternary(const Printer *printer, const Expr *ternary) {
    print_expr(printer, ternary->operands[1], BINDS_OR);
    PRINT(printer, " if ");
    print_expr(printer, ternary->operands[0], BINDS_OR);
    PRINT(printer, " else ");
    print_expr(printer, ternary->operands[2], BINDS_OR);
}

static void print_bare(const Printer *printer, const Expr *expr) {
    switch ((ExprKind)expr->kind) {
    case EXPR_LITERAL:
        print_text(printer, expr->text);
        break;
    case EXPR_VARIABLE:
        print_variable(printer, expr->variable);
        break;
    case EXPR_OPERATION:
    case EXPR_CONSTRUCT:
    case EXPR_CALL:
        (binding_of(expr) == BINDS_ATOM ? print_call : print_operator)(printer, expr, ONE_LINE);
        break;
    case EXPR_ELEMENT:
    case EXPR_COMPONENT:
        print_subscript(printer, expr);
        break;
    case EXPR_SHAPE:
        print_shape(printer, expr);
        break;
    case EXPR_TERNARY:
        print_ternary(printer, expr);
        break;
    case EXPR_TUPLE:
        print_operands(printer, expr, 0, ONE_LINE);
        break;
    case EXPR_THREAD:
        PRINT(printer, "wp.tid()");
        break;
    }
}

void print_expr(const Printer *printer, const Expr *expr, Binding context) {
    expr = expr_as_written(expr);
    if (context == BINDS_TERNARY && is_conditional(printer, expr)) {
        print_ternary(printer, expr);
    } else if (binding_of(expr) < context) {
        PRINT(printer, "(");
        print_bare(printer, expr);
        PRINT(printer, ")");
    } else {
        print_bare(printer, expr);
    }
}

void print_wrapped(const Printer *printer, const Expr *expr, int depth) {
    expr = expr_as_written(expr);
    bool is_call =
        expr->kind == EXPR_OPERATION || expr->kind == EXPR_CONSTRUCT || expr->kind == EXPR_CALL;
    if (is_call && binding_of(expr) == BINDS_ATOM) {
        print_call(printer, expr, depth);
        return;
    }
    PRINT(printer, "(");
    print_new_line(printer, depth + 1);
    size_t start = printer->out->length;
    print_bare(printer, expr);
    size_t width = (size_t)(depth + 1) * INDENT + printer->out->length - start;
    if (expr->kind == EXPR_OPERATION && width > printer->style->columns) {
        printer->out->length = start;
        print_operator(printer, expr, depth + 1);
    }
    print_new_line(printer, depth);
    PRINT(printer, ")");
}
