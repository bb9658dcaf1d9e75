#include "compiler/plain/construct.h"

#include "compiler/plain/access.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/study.h"
#include "compiler/plain/types.h"

// The arguments that are values, and not a type or a size.
typedef struct {
    const Node **nodes;
    size_t count;
} Parts;

static Parts find_parts(Printer *printer, const Node *call) {
    Parts parts = {ARENA_ARRAY(printer->arena, const Node *, node_child_count(call)), 0};
    static const char *const IN_ORDER[] = {" x ijk p w ", " y real q v ", " z ", " w "};
    bool is_quaternion = types_of(printer, call).kind == TYPE_QUATERNION;
    for (const Node *argument = call->child->next; argument; argument = argument->next) {
        bool is_named = argument->kind == NODE_KEYWORD;
        if (is_named
                ? str_is_listed(argument->name->text, " dtype length shape n ")
                : argument->kind != NODE_STARRED && types_of(printer, argument).kind == TYPE_VOID) {
            continue;
        }
        if (argument->kind == NODE_STARRED ||
            (is_named &&
             (parts.count >= COUNT_OF(IN_ORDER) ||
              !str_is_listed(argument->name->text, IN_ORDER[parts.count]) ||
              (is_quaternion && parts.count == 0 && str_is(argument->name->text, "w"))))) {
            printer_refuse(printer, argument, "components that are starred, or named out of order");
        }
        parts.nodes[parts.count++] = node_argument(argument);
    }
    return parts;
}

static Code print_part(Printer *printer, const Node *node, Type type) {
    return type_is(types_of(printer, node), TYPE_SCALAR)
               ? expression_converted(printer, node, type.scalar,
                                      printer->target->converts_constants)
               : expression_print(printer, node);
}

// Each row of a large matrix has a line of its own.
static Str list_parts(Printer *printer, Parts parts, Type type) {
    Str *items = ARENA_ARRAY(printer->arena, Str, parts.count + 1);
    bool has_rows = type.kind == TYPE_MATRIX && type.columns > 2 && type.rows > 1 &&
                    parts.count == (size_t)type_component_count(type);
    for (size_t i = 0; i < parts.count; i++) {
        items[i] = print_part(printer, parts.nodes[i], type).text;
        if (has_rows && i % type.columns == 0) {
            items[i] = FORMAT(printer, "\n$0", items[i]);
        }
    }
    return code_list(printer, items, parts.count);
}

static Code of_components(Printer *printer, Type type, Str name, Str components) {
    return CALL(printer, types_is_native(type) ? "make_$0($1)" : "$0{$1}", name, components);
}

static Code filled(Printer *printer, const Node *where, Type type, Str name, Code value) {
    if (type.kind == TYPE_TRANSFORM && !printer->target->converts_constants) {
        printer_refuse(printer, where, "a transform of one number");
    }
    if (!types_is_native(type) || value.level != LEVEL_ATOM) {
        bool is_zero = str_is_listed(value.text, " 0.0f 0.0 0 ");
        return is_zero ? CALL(printer, "$0{}", name)
                       : CALL(printer, "~splat<$0>($1)", name, value.text);
    }
    return of_components(
        printer, type, name,
        code_list(printer, WORDS(value.text, value.text, value.text, value.text), type.rows));
}

static Code of_one(Printer *printer, const Node *node, Type type, Str name) {
    Type own = types_of(printer, node);
    Code value = print_part(printer, node, type);
    if (own.kind == TYPE_SCALAR) {
        return filled(printer, node, type, name, value);
    }
    if (own.kind == TYPE_VECTOR && type.kind == TYPE_TRANSFORM) {
        return CALL(printer, "$0{$1, {0, 0, 0, 1}}", name, value.text);
    }
    if (own.kind != type.kind || own.scalar == SCALAR_FLOAT16 || type.scalar == SCALAR_FLOAT16) {
        printer_refuse(printer, node, "this conversion");
    }
    return own.scalar == type.scalar ? value : CALL(printer, "~convert<$0>($1)", name, value.text);
}

static Code of_parts(Printer *printer, Parts parts, Type type, Str name, BuiltinForm form) {
    bool has_vectors = parts.count > 0 && types_of(printer, parts.nodes[0]).kind == TYPE_VECTOR;
    if (parts.count == 0) {
        return types_is_native(type)
                   ? filled(printer, NULL, type, name,
                            literal_scalar(printer, number_int(0), type.scalar, NULL))
                   : CALL(printer, "$0{}", name);
    }
    if (parts.count == 1 && !(has_vectors && type.kind == TYPE_MATRIX)) {
        return of_one(printer, parts.nodes[0], type, name);
    }
    Str list = list_parts(printer, parts, type);
    if (!has_vectors || type.kind == TYPE_TRANSFORM) {
        return of_components(printer, type, name, list);
    }
    return CALL(printer,
                type.kind == TYPE_VECTOR       ? "~make_spatial($0)"
                : type.kind == TYPE_QUATERNION ? "~make_quat($0)"
                : form == FORM_FROM_ROWS       ? "~from_rows($0)"
                                               : "~from_cols($0)",
                list);
}

static Code of_fields(Printer *printer, const Node *call, Type type, Str name) {
    const Signature *fields = &program_struct(printer->program, type)->fields;
    Str list = STR("");
    for (size_t i = 0; call->child->next && i < fields->parameter_count; i++) {
        const Node *argument = study_argument(call, fields, i);
        if (!argument || type_is_array(types_of(printer, argument)) ||
            (note_of(printer, argument)->has_effect && node_child(call, i + 1) != argument)) {
            printer_refuse(printer, call, "a struct that is made with arrays, or in another order");
        }
        list = code_list_add(printer, list, expression_print(printer, argument).text);
    }
    return CALL(printer, "$0{$1}", name, list);
}

Code construct_print(Printer *printer, const Node *call, const Builtin *builtin) {
    Type type = types_of(printer, call);
    Str name = types_spell(printer, call, type);
    if (!builtin) {
        return of_fields(printer, call, type, name);
    }
    BuiltinForm form = builtin->overloads->form;
    if (form == FORM_IDENTITY || form == FORM_QUATERNION_IDENTITY ||
        form == FORM_TRANSFORM_IDENTITY) {
        return CALL(printer, "~identity<$0>()", name);
    }
    return of_parts(printer, find_parts(printer, call), type, name, form);
}
