#include "compiler/plain/assign.h"

#include "compiler/plain/access.h"
#include "compiler/plain/apply.h"
#include "compiler/plain/call.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/order.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/study.h"
#include "compiler/plain/types.h"

static Str attribute_of(const Variable *variable) {
    return variable->is_read ? STR("") : STR("[[maybe_unused]] ");
}

void assign_declare(Printer *printer, const Node *where, Variable *variable) {
    Str type = types_spell(printer, where, variable->type);
    Str zero = variable->type.kind == TYPE_SCALAR
                   ? literal_scalar(printer, number_int(0), variable->type.scalar, NULL).text
                   : STR("{}");
    sign_declare(printer, variable);
    LINE(printer, variable->starts_as_zero ? "$0$1 $2 = $3;" : "$0$1 $2;", attribute_of(variable),
         type, variable->spelling, zero);
}

// `quatf q = quatf{...}` names the type once too often.
static Str initialiser(Code value, Str type) {
    Str rest = {value.text.data + type.length,
                value.text.length - MIN(type.length, value.text.length)};
    int depth = 0;
    size_t end = 0;
    if (!str_starts_with(value.text, type) || !str_starts_with(rest, STR("{"))) {
        return value.text;
    }
    do {
        depth += (rest.data[end] == '{') - (rest.data[end] == '}');
    } while (++end < rest.length && depth > 0);
    return end == rest.length ? rest : value.text;
}

void assign_name(Printer *printer, const Node *target, Code value) {
    Variable *variable = variable_of(printer, target);
    if (variable->declared_by != target) {
        LINE(printer, "$0 = $1;", variable->spelling, value.text);
        return;
    }
    Str type = types_spell(printer, target, variable->type);
    sign_declare(printer, variable);
    LINE(printer, variable_is_constant(variable) ? "$0const $1 $2 = $3;" : "$0$1 $2 = $3;",
         attribute_of(variable), type, variable->spelling, initialiser(value, type));
}

// Its extents stay those of the array that it is a view of.
static void assign_view(Printer *printer, const Node *target, const Node *value) {
    Variable *variable = variable_of(printer, target);
    View view = access_view(printer, value);
    const Variable *holder = variable_of(printer, node_root(value));
    if (!variable_is_constant(variable) || !holder || !variable_is_constant(holder)) {
        printer_refuse(printer, target, "a name for one array and then another");
    }
    Str type = types_spell_pointer(printer, target, view.type, variable->is_stored);
    LINE(printer, "$0$1 $2 = $3;", variable->is_read ? STR("") : attribute_of(variable), type,
         variable->spelling, access_pointer(printer, &view).text);
    view.pointer = code_atom(variable->spelling);
    view.offset = (Code){0};
    variable->view = view;
}

static void assign_array_field(Printer *printer, const Node *target, const Node *value) {
    View from = access_view(printer, value);
    View to = access_view(printer, target);
    if (from.type.dimensions != to.rank) {
        printer_refuse(printer, target, "an array that is given for one of other dimensions");
    }
    LINE(printer, "$0 = $1;", to.field, access_pointer(printer, &from).text);
    for (int axis = 0; axis < to.rank; axis++) {
        LINE(printer, "$0 = $1;", access_extent(printer, &to, axis).text,
             access_extent(printer, &from, axis).text);
    }
}

static void store(Printer *printer, const Node *target, Code value) {
    if (access_is_row(printer, target)) {
        LINE(printer, "$0;", access_set_row(printer, target, value).text);
    } else {
        LINE(printer, "$0 = $1;", access_place(printer, target).text, value.text);
    }
}

static bool mentions(const Printer *printer, const Node *node, const Variable *variable) {
    bool found = variable_of(printer, node) == variable;
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = mentions(printer, child, variable);
    }
    return found;
}

// Warp unpacks without copying: the new name is the old variable, or refers to the element.
static void check_unpacked(const Printer *printer, const Node *target, const Node *value) {
    const Variable *source = variable_of(printer, node_root(value));
    const Variable *variable = variable_of(printer, target);
    bool is_shared = source && (value->kind == NODE_NAME || access_array_element(printer, value) ||
                                source->type.kind == TYPE_STRUCT);
    if (is_shared && (source->is_changed || variable->is_changed ||
                      (value->kind == NODE_NAME ? source->writes > 1 && printer->loop_depth > 0
                                                : variable_root((Variable *)source)->is_stored))) {
        printer_refuse(printer, value, "unpacking what is changed later: Warp takes no copy of it");
    }
}

static void assign_pairs(Printer *printer, const Node *targets, const Node *values) {
    size_t count = node_child_count(targets);
    Code *codes = ARENA_ARRAY(printer->arena, Code, count);
    const Node *target = targets->child;
    size_t i = 0;
    FOR_EACH_CHILD(value, values) {
        check_unpacked(printer, target, value);
        codes[i] = expression_print(printer, value);
        bool is_overwritten = false;
        for (const Node *earlier = targets->child; earlier != target; earlier = earlier->next) {
            is_overwritten |= mentions(printer, value, variable_of(printer, earlier));
        }
        if (is_overwritten) {
            codes[i] = order_keep(printer, value, types_of(printer, value), codes[i], STR("saved"));
        }
        target = target->next;
        i++;
    }
    FOR_EACH_CHILD(name, targets) {
        assign_name(printer, name, *codes++);
    }
}

static void assign_several(Printer *printer, const Node *targets, const Node *value) {
    if (value->kind == NODE_TUPLE) {
        assign_pairs(printer, targets, value);
        return;
    }
    const Str *index =
        calls_builtin(printer, value, "tid") ? printer->routine->thread_indices : NULL;
    Str places = STR("");
    FOR_EACH_CHILD(target, targets) {
        Variable *variable = variable_of(printer, target);
        if (index) {
            assign_name(printer, target, code_atom(*index++));
        } else if (variable->declared_by == target) {
            variable->is_read = true; // as far as a compiler can tell
            assign_declare(printer, target, variable);
        }
        places = code_list_add(printer, places, variable->spelling);
    }
    if (!index) {
        LINE(printer, "$0;", call_print_into(printer, value, places).text);
    }
}

// `update` is `x += y` or `x + y`, and `value` the code of `y`.
static void print_compound(Printer *printer, const Node *update, Str op, Code value) {
    const Node *target = update->child;
    Str place = access_place(printer, target).text;
    printer->includes |= types_of(printer, target).kind == TYPE_SCALAR ? 0 : INCLUDE_MATH;
    if (str_is(value.text, "1") && target->kind == NODE_NAME && str_is_listed(op, " + - ")) {
        LINE(printer, "$0$0$1;", op, place);
    } else {
        LINE(printer, "$0 $1= $2;", place, op, expression_shift_count(printer, update, value).text);
    }
}

// The `+` of `+=`, or empty if C++ has no such operator for this update.
static Str compound_operator(const Printer *printer, const Node *update) {
    const Node *target = update->child;
    Str op = expression_plain_operator(printer, update);
    bool is_product = types_of(printer, target).kind != TYPE_SCALAR && str_is(op, "*") &&
                      types_of(printer, target->next).kind != TYPE_SCALAR;
    return is_product || access_is_row(printer, target) ? STR("") : op;
}

// Whether both are the same local, or the same element of an array by the same locals.
static bool is_same_place(const Printer *printer, const Node *a, const Node *b) {
    if (a->kind != NODE_SUBSCRIPT || b->kind != NODE_SUBSCRIPT) {
        return variable_of(printer, a) && variable_of(printer, a) == variable_of(printer, b);
    }
    bool is_same =
        type_is_array(types_of(printer, a->child)) && is_same_place(printer, a->child, b->child);
    for (a = node_indices(a), b = node_indices(b); is_same && a && b; a = a->next, b = b->next) {
        is_same = is_same_place(printer, a, b);
    }
    return is_same && !a && !b;
}

// Prints `x = x + y` as `x += y`. False, with nothing done, for any other assignment.
static bool print_as_compound(Printer *printer, const Node *target, const Node *value) {
    if (value->kind != NODE_BINARY || note_of(printer, value)->has_effect ||
        flow_is_folded(printer, value) || !is_same_place(printer, target, value->child) ||
        !type_equal(types_of(printer, value), types_of(printer, value->child))) {
        return false;
    }
    Str op = compound_operator(printer, value);
    if (op.length > 0) {
        print_compound(printer, value, op, expression_print(printer, value->child->next));
    }
    return op.length > 0;
}

void assign_print(Printer *printer, const Node *statement) {
    const Node *target = statement->child;
    const Node *value = target->next;
    bool is_simple = !note_of(printer, target)->has_effect;
    order_plan(printer, is_simple ? value : statement, is_simple ? value : NULL);
    if (print_as_compound(printer, target, value)) {
        return;
    }
    if (target->kind == NODE_TUPLE) {
        assign_several(printer, target, value);
    } else if (type_is_array(types_of(printer, target))) {
        (target->kind == NODE_NAME ? assign_view : assign_array_field)(printer, target, value);
    } else if (target->kind == NODE_NAME) {
        assign_name(printer, target, expression_print(printer, value));
    } else {
        store(printer, target, expression_print(printer, value));
    }
}

// The atomic with which Warp updates this place, or nothing.
static Str atomic_of(const Printer *printer, const Node *statement, const Node *element) {
    static const Str NAMES[TOKEN_KIND_COUNT] = {[TOKEN_PLUS] = STR_INIT("atomic_add"),
                                                [TOKEN_MINUS] = STR_INIT("atomic_sub"),
                                                [TOKEN_AMPERSAND] = STR_INIT("atomic_and"),
                                                [TOKEN_BAR] = STR_INIT("atomic_or"),
                                                [TOKEN_CARET] = STR_INIT("atomic_xor")};
    const Node *target = statement->child;
    Scalar scalar = types_of(printer, target).scalar;
    bool has_atomics =
        scalar_is_float(scalar) || (scalar_size(scalar) >= sizeof(int32_t) &&
                                    (scalar != SCALAR_INT64 || printer->target->atomic_int64));
    return element && has_atomics && (element == target || printer->target->writes_through_slots)
               ? NAMES[statement->op]
               : STR("");
}

// An element that no other thread stores to needs no atomic.
static bool is_private(const Printer *printer, const Node *element) {
    const Variable *array = variable_of(printer, element->child);
    return array && array->is_parameter && !array->is_scattered &&
           study_is_own_element(printer, element);
}

static void check_update(const Printer *printer, const Node *statement, bool is_atomic) {
    const Node *target = statement->child;
    bool is_repeated = !printer->target->augmented_runs_once && !is_atomic;
    if (fact_of(printer, statement)->callee) {
        printer_refuse(printer, statement, "an update through a redefined operator");
    }
    if (note_of(printer, target)->has_effect ||
        (is_repeated && note_of(printer, statement)->has_effect)) {
        printer_refuse(printer, statement,
                       "a side effect in an update that Warp may evaluate twice");
    }
    const Node *owner = target->kind == NODE_SUBSCRIPT ? target->child : NULL;
    owner = owner && access_is_row(printer, owner) ? owner->child : owner;
    if (owner && !printer->target->writes_through_slots &&
        type_is(types_of(printer, owner), TYPE_MATRIX) && owner->kind != NODE_NAME) {
        printer_refuse(printer, statement, "an update that Warp %s makes to a copy of the matrix",
                       printer->target->version);
    }
}

static void update_in_place(Printer *printer, const Node *statement, Code value) {
    const Node *target = statement->child;
    Str op = compound_operator(printer, statement);
    if (op.length > 0) {
        print_compound(printer, statement, op, value);
    } else {
        store(printer, target,
              expression_operate(printer, statement, expression_print(printer, target), value));
    }
}

void assign_print_update(Printer *printer, const Node *statement) {
    const Node *target = statement->child;
    const Node *element = access_array_element(printer, target);
    Str atomic = atomic_of(printer, statement, element);
    check_update(printer, statement, atomic.length > 0);
    order_plan(printer, target->next, target->next);
    Code value = expression_print(printer, target->next);
    if (atomic.length == 0 || is_private(printer, element)) {
        update_in_place(printer, statement, value);
        return;
    }
    if (access_is_row(printer, target)) {
        printer_refuse(printer, target, "an atomic update of a matrix's row");
    }
    LINE(printer, "$0;",
         apply_atomic(printer, statement, atomic, access_place(printer, target),
                      types_of(printer, target), &value, 1)
             .text);
}
