#include "compiler/emit/call.h"

// Leaves a comma and a space after each, of which close_list takes back the last.
static inline char *write_list(char *pen, Str prefix, Values values) {
    for (size_t i = 0; i < values.count; i++) {
        pen = PEN_LITERAL(emit_label(pen_write_literal(pen, prefix), values.items[i]), ", ");
    }
    return pen;
}

static inline char *close_list(char *pen, Str closing) {
    return pen_write_literal(pen - (pen[-1] == ' ' ? 2 : 0), closing);
}

static inline char *write_namespace(char *pen, unsigned flags) {
    return PEN_LITERAL(pen, "wp::") - (flags & CALL_NO_NAMESPACE ? STR("wp::").length : 0);
}

static inline char *write_leading(char *pen, const Callee *callee, size_t which) {
    return callee->leading ? pen_write_padded(pen, callee->leading[which], STR_WORD) : pen;
}

char *emit_call(char *pen, const Call *call, bool is_replayed) {
    const Callee *callee = &call->callee;
    if (call->results.count == 1) {
        pen = PEN_LITERAL(emit_label(PEN_LITERAL(pen, "var_"), call->results.items[0]), " = ");
    }
    if (is_replayed && callee->flags & CALL_HAS_OWN_REPLAY) {
        pen = PEN_LITERAL(pen, "replay_");
    }
    pen = pen_write_padded(write_namespace(pen, callee->flags), callee->name, STR_WORD);
    if (callee->instance.length > 0) {
        pen = pen_write_padded(pen, callee->instance, STR_WORD);
    }
    if (callee->flags & CALL_BRACED) {
        return close_list(write_list(PEN_LITERAL(pen, "({"), STR("var_"), call->loaded),
                          STR("});"));
    }
    pen = write_list(write_leading(PEN_LITERAL(pen, "("), callee, 0), STR("var_"), call->loaded);
    if (call->results.count > 1) {
        pen = write_list(pen, STR("var_"), call->results);
    }
    return close_list(pen, STR(");"));
}

char *emit_adjoint_call(char *pen, const Call *call) {
    unsigned flags = call->callee.flags;
    pen = pen_write_padded(PEN_LITERAL(write_namespace(pen, flags), "adj_"), call->callee.name,
                           STR_WORD);
    if (flags & CALL_ADJOINT_HAS_INSTANCE) {
        pen = pen_write_padded(pen, call->callee.instance, STR_WORD);
    }
    if (flags & CALL_BRACED) {
        pen =
            close_list(write_list(PEN_LITERAL(pen, "({"), STR("var_"), call->loaded), STR("}, {"));
        pen = close_list(write_list(pen, STR("&adj_"), call->arguments), STR("}, "));
    } else {
        pen = write_leading(PEN_LITERAL(pen, "("), &call->callee, 0);
        pen = write_list(pen, STR("var_"), call->loaded);
        if (flags & CALL_ADJOINT_TAKES_RESULT ||
            (call->results.count > 1 && !(flags & CALL_HAS_OWN_ADJOINT))) {
            pen = write_list(pen, STR("var_"), call->results);
        }
        pen = write_list(write_leading(pen, &call->callee, 1), STR("adj_"), call->arguments);
    }
    return close_list(write_list(pen, STR("adj_"), call->results), STR(");"));
}
