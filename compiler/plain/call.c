#include "compiler/plain/call.h"

#include "compiler/plain/access.h"
#include "compiler/plain/apply.h"
#include "compiler/plain/construct.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/names.h"
#include "compiler/plain/order.h"
#include "compiler/plain/spellings.h"
#include "compiler/plain/study.h"
#include "compiler/plain/types.h"

// A call's arguments, in the order of the parameters.
typedef struct {
    const Node *nodes[BUILTIN_MAX_PARAMETERS];
    Type types[BUILTIN_MAX_PARAMETERS];
    size_t count;
} Bound;

// Arguments are printed in the order of the parameters.
static void check_arguments(const Printer *printer, const Node *call) {
    for (const Node *argument = flow_first_operand(call); argument; argument = argument->next) {
        if (argument->kind == NODE_STARRED || (argument->kind == NODE_KEYWORD && printer->hoists &&
                                               note_of(printer, argument)->has_effect)) {
            printer_refuse(printer, argument,
                           "an argument that is starred, or named and has a side effect");
        }
    }
}

Str call_array_arguments(Printer *printer, const View *view, const Variable *parameter) {
    Str list = access_pointer(printer, view).text;
    if (view->type.dimensions != parameter->type.dimensions) {
        printer_refuse(printer, printer->routine->instance->function->node,
                       "an array that is passed for one of other dimensions");
    }
    for (int axis = 0; axis < view->type.dimensions; axis++) {
        if (parameter->extents[axis].length > 0) {
            list = code_list_add(printer, list, access_extent(printer, view, axis).text);
        }
    }
    return list;
}

static Code print_function_call(Printer *printer, const Node *call, Str places) {
    const Instance *instance = fact_of(printer, call)->callee;
    const Routine *callee = study_routine(printer, instance);
    size_t count = instance->signature.parameter_count;
    Str *items = ARENA_ARRAY(printer->arena, Str, count + 1);
    check_arguments(printer, call);
    if ((instance->body->results.count > 1) != (places.length > 0)) {
        printer_refuse(printer, call, "several results that are not unpacked at once");
    }
    for (size_t i = 0; i < count; i++) {
        const Node *argument = study_argument(call, &instance->signature, i);
        if (!argument) {
            items[i] = literal_constant(printer, call, instance->function->defaults[i]).text;
        } else if (type_is_array(types_of(printer, argument))) {
            View view = access_view(printer, argument);
            items[i] = call_array_arguments(printer, &view, callee->parameters[i]);
        } else {
            items[i] = expression_print(printer, argument).text;
        }
    }
    items[count] = places;
    return CALL(printer, "$0($1)", names_reach(printer, callee->name),
                code_list(printer, items, count + (places.length > 0)));
}

static Bound bind(const Printer *printer, const Node *call, const Builtin *builtin) {
    Bound bound = {.count = node_child_count(call) - 1};
    const Signature *signature = spellings_signature(call, builtin);
    check_arguments(printer, call);
    for (size_t i = 0; i < bound.count; i++) {
        const Node *node =
            i < signature->parameter_count ? study_argument(call, signature, i) : NULL;
        if (!node) {
            apply_refuse(printer, call, builtin->name);
        }
        bound.nodes[i] = node;
        bound.types[i] = types_of(printer, node);
    }
    return bound;
}

static Code print_atomic(Printer *printer, const Node *call, Str name, const Bound *bound) {
    View view = access_view(printer, bound->nodes[0]);
    size_t next = 1;
    while (view.type.dimensions > 0) {
        view = access_step(printer, view, bound->nodes[next++]);
    }
    Code values[2] = {0};
    for (size_t i = next; i < bound->count; i++) {
        values[i - next] = expression_print(printer, bound->nodes[i]);
    }
    return apply_atomic(printer, call, name, access_element(printer, &view),
                        type_element(view.type), values, bound->count - next);
}

static Code print_searched(Printer *printer, const Node *array, bool is_whole) {
    View view = access_view(printer, array);
    Code pointer = access_pointer(printer, &view);
    return is_whole
               ? CALL(printer, "$0, 0, $1", pointer.text, access_extent(printer, &view, 0).text)
               : pointer;
}

static Code print_choice(Printer *printer, const Bound *bound) {
    Code test = expression_condition(printer, bound->nodes[0]);
    Code if_true = expression_print(printer, bound->nodes[1]);
    return code_conditional(printer, test, if_true, expression_print(printer, bound->nodes[2]));
}

static Code print_by_name(Printer *printer, const Node *call, const Builtin *builtin) {
    Str name = builtin->name;
    Bound bound = bind(printer, call, builtin);
    if (str_starts_with(name, STR("atomic_"))) {
        return print_atomic(printer, call, name, &bound);
    }
    if (str_is(name, "where")) {
        return print_choice(printer, &bound);
    }
    const Spelling *spelling = spellings_find(printer, name, bound.types, bound.count);
    Code codes[BUILTIN_MAX_PARAMETERS];
    if (!spelling && !str_is_listed(name, " add sub mul div mod neg transform_multiply ")) {
        apply_refuse(printer, call, name);
    }
    for (size_t i = 0; i < bound.count; i++) {
        codes[i] = spelling && type_is_array(bound.types[i])
                       ? print_searched(printer, bound.nodes[i], spelling->arguments[i] == 'A')
                       : expression_print(printer, bound.nodes[i]);
    }
    return apply_builtin(printer, call, name, &(Operands){codes, bound.types, bound.count},
                         types_of(printer, call));
}

static Code print_printf(Printer *printer, const Node *call) {
    Str list = STR("");
    for (const Node *argument = call->child->next; argument; argument = argument->next) {
        const Fact *fact = fact_of(printer, argument);
        Str item;
        if (fact->type.kind == TYPE_STRING && fact->constant && !fact->varies &&
            !variable_of(printer, argument)) {
            item = FORMAT(printer, "\"$0\"", fact->constant->escaped);
        } else if (type_is(fact->type, TYPE_SCALAR) && fact->type.scalar != SCALAR_FLOAT16) {
            item = expression_print(printer, argument).text;
        } else {
            printer_refuse(printer, argument, "printing this");
        }
        list = code_list_add(printer, list, item);
    }
    printer->includes |= INCLUDE_STDIO;
    return CALL(printer, "^printf($0)", list);
}

static Code print_reinterpreted(Printer *printer, const Node *call) {
    static const struct {
        Scalar from, to;
        const char *template;
    } CASTS[] = {
        {SCALAR_FLOAT32, SCALAR_INT32, "__float_as_int($0)"},
        {SCALAR_FLOAT32, SCALAR_UINT32, "__float_as_uint($0)"},
        {SCALAR_INT32, SCALAR_FLOAT32, "__int_as_float($0)"},
        {SCALAR_UINT32, SCALAR_FLOAT32, "__uint_as_float($0)"},
        {SCALAR_FLOAT64, SCALAR_INT64, "__double_as_longlong($0)"},
        {SCALAR_INT64, SCALAR_FLOAT64, "__longlong_as_double($0)"},
        {SCALAR_INT32, SCALAR_UINT32, "unsigned($0)"},
        {SCALAR_UINT32, SCALAR_INT32, "int($0)"},
    };
    const Node *value = call->child->next;
    for (size_t i = 0; i < COUNT_OF(CASTS); i++) {
        if (type_equal(types_of(printer, value), type_scalar(CASTS[i].from)) &&
            types_of(printer, call).scalar == CASTS[i].to) {
            return CALL(printer, CASTS[i].template, expression_print(printer, value).text);
        }
    }
    printer_refuse(printer, call, "wp.cast between these types");
}

static Code print_builtin(Printer *printer, const Node *call, const Builtin *builtin) {
    const Node *first = call->child->next;
    Scalar scalar = types_of(printer, call).scalar;
    switch (builtin->overloads->form) {
    case FORM_PLAIN:
        return print_by_name(printer, call, builtin);
    case FORM_CAST:
        return expression_converted(printer, node_argument(first), scalar,
                                    printer->target->wide_literals &&
                                        scalar_size(scalar) == sizeof(int64_t));
    case FORM_THREAD_INDEX:
        return code_atom(printer->routine->thread_indices[0]);
    case FORM_LENGTH: {
        View view = access_view(printer, node_argument(first));
        return access_extent(printer, &view, 0);
    }
    case FORM_PRINTF:
        return print_printf(printer, call);
    case FORM_REINTERPRET:
        return print_reinterpreted(printer, call);
    default:
        return construct_print(printer, call, builtin);
    }
}

Code call_print(Printer *printer, const Node *call) {
    const Fact *fact = fact_of(printer, call);
    if (!fact->callee && !fact->builtin && !type_is(fact->type, TYPE_STRUCT)) {
        printer_refuse(printer, call, "this call");
    }
    return order_place(printer, call,
                       fact->callee    ? print_function_call(printer, call, STR(""))
                       : fact->builtin ? print_builtin(printer, call, fact->builtin)
                                       : construct_print(printer, call, NULL));
}

Code call_print_into(Printer *printer, const Node *call, Str places) {
    const Fact *fact = fact_of(printer, call);
    if (fact->callee) {
        return print_function_call(printer, call, places);
    }
    if (!calls_builtin(printer, call, "quat_to_axis_angle")) {
        if (fact->builtin) {
            apply_refuse(printer, call, fact->builtin->name);
        }
        printer_refuse(printer, call, "a tuple as a value");
    }
    Code rotation = expression_print(printer, node_argument(call->child->next));
    return CALL(printer, "~quat_to_axis_angle($0, $1)", rotation.text, places);
}
