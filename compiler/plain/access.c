#include "compiler/plain/access.h"

#include "compiler/plain/expression.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/names.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/tiling.h"
#include "compiler/plain/types.h"
#include "language/launcher.h"

Code access_extent(Printer *printer, const View *view, int axis) {
    axis += view->rank - view->type.dimensions;
    Str suffix = launcher_extent_suffix(view->rank, axis);
    if (!view->parameter) {
        return code_atom(FORMAT(printer, "$0$1", view->field, suffix));
    }
    Str *extent = &view->parameter->extents[axis];
    if (extent->length == 0) {
        *extent = names_fresh(printer, FORMAT(printer, "$0$1", view->parameter->spelling, suffix));
    }
    return code_atom(*extent);
}

// A negative index counts from the end.
static bool may_wrap(const Printer *printer, const Node *index) {
    return node_is_negative_literal(index) ||
           (printer->indices == PLAIN_INDICES_ANY && !sign_is_nonnegative(printer, index));
}

static Code wrapped(Printer *printer, const Node *index, Code extent) {
    if (node_is_negative_literal(index) && number_is_true(*index->child->number)) {
        return code_binary(printer, extent, STR("-"), LEVEL_SUM,
                           expression_print(printer, index->child));
    }
    return CALL(printer, "@wrap_index($0, $1)", expression_print(printer, index).text, extent.text);
}

View access_offset(Printer *printer, View view, Code index) {
    if (view.offset.text.length > 0 && !str_is(view.offset.text, "0")) {
        Code extent = access_extent(printer, &view, 0);
        Code start = str_is(view.offset.text, "1")
                         ? extent
                         : code_binary(printer, view.offset, STR("*"), LEVEL_PRODUCT, extent);
        index.level = index.level == LEVEL_SUM ? LEVEL_PRODUCT : index.level; // whole numbers
        index = str_is(index.text, "0") ? start
                                        : code_binary(printer, start, STR("+"), LEVEL_SUM, index);
    }
    view.offset = index;
    view.type.dimensions--;
    return view;
}

View access_step(Printer *printer, View view, const Node *index) {
    if (index->kind == NODE_SLICE) {
        printer_refuse(printer, index, "a slice of an array");
    }
    Code position = may_wrap(printer, index)
                        ? wrapped(printer, index, access_extent(printer, &view, 0))
                        : expression_print(printer, index);
    // An unsigned difference must wrap round before it is added to anything.
    if (position.level == LEVEL_SUM && types_of(printer, index).scalar != SCALAR_INT32) {
        position = CALL(printer, "int($0)", position.text);
    }
    return access_offset(printer, view, position);
}

static Code field_of(Printer *printer, const Node *node) {
    return CALL(printer, "$0.$1",
                code_operand(printer, expression_print(printer, node->child), LEVEL_POSTFIX),
                names_field(printer, node->name->text));
}

View access_view(Printer *printer, const Node *node) {
    Type type = types_of(printer, node);
    const Variable *variable = variable_of(printer, node);
    if (variable && variable->view.rank > 0) {
        return variable->view;
    }
    if (node->kind == NODE_ATTRIBUTE && !note_of(printer, node)->has_effect) {
        Code field = field_of(printer, node);
        return (View){.pointer = field, .type = type, .rank = type.dimensions, .field = field.text};
    }
    if (node->kind != NODE_SUBSCRIPT) {
        printer_refuse(printer, node, "an array that is made or chosen at run time");
    }
    View view = access_view(printer, node->child);
    const Node *index = node_indices(node);
    const Variable *array = note_of(printer, node)->variable;
    if (array && array->shortcut->view.rank > 0) {
        view = array->shortcut->view;
        for (unsigned axis = 0; axis < array->shortcut->depth; axis++) {
            index = index->next;
        }
    }
    for (; index; index = index->next) {
        view = access_step(printer, view, index);
    }
    return view;
}

Code access_pointer(Printer *printer, const View *view) {
    Code offset = view->offset;
    if (offset.text.length == 0 || str_is(offset.text, "0")) {
        return view->pointer;
    }
    for (int axis = 0; axis < view->type.dimensions; axis++) {
        offset = code_binary(printer, offset, STR("*"), LEVEL_PRODUCT,
                             access_extent(printer, view, axis));
    }
    return code_binary(printer, view->pointer, STR("+"), LEVEL_SUM, offset);
}

Code access_element(Printer *printer, const View *view) {
    return CALL(printer, "$0[$1]", view->pointer.text, view->offset.text);
}

Code access_component(Printer *printer, Code owner, Type type, unsigned position) {
    Str text = code_operand(printer, owner, LEVEL_POSTFIX);
    if (type.kind == TYPE_TRANSFORM) {
        return position < 3 ? access_component(printer, CALL(printer, "$0.p", text),
                                               type_vector(type.scalar, 3), position)
                            : access_component(printer, CALL(printer, "$0.q", text),
                                               type_quaternion(type.scalar), position - 3);
    }
    return type.kind == TYPE_QUATERNION || types_is_native(type)
               ? CALL(printer, "$0.$1", text, (Str){&"xyzw"[position], 1})
               : CALL(printer, "$0[$1]", text, code_number(printer, position));
}

// False unless the index is written as a number.
static bool literal_position(const Printer *printer, const Node *index, int length,
                             unsigned *position) {
    Number number;
    if (index->kind == NODE_SLICE) {
        printer_refuse(printer, index, "a slice of a vector or matrix");
    }
    if (!literal_of_node(index, &number)) {
        return false;
    }
    Integer value = number_integer(number);
    if (value < -length || value >= length) {
        printer_refuse(printer, index, "an index that is out of range");
    }
    *position = (unsigned)(value < 0 ? value + length : value);
    return true;
}

static Str position_in(Printer *printer, const Node *index, int length) {
    unsigned position;
    if (literal_position(printer, index, length, &position)) {
        return code_number(printer, position);
    }
    return may_wrap(printer, index)
               ? wrapped(printer, index, code_atom(code_number(printer, length))).text
               : expression_print(printer, index).text;
}

bool access_is_row(const Printer *printer, const Node *node) {
    return node->kind == NODE_SUBSCRIPT && type_is(types_of(printer, node->child), TYPE_MATRIX) &&
           !node_indices(node)->next;
}

static Code matrix_cell(Printer *printer, const Node *matrix, const Node *row, const Node *column) {
    Type type = types_of(printer, matrix);
    Str owner = code_operand(printer, expression_print(printer, matrix), LEVEL_POSTFIX);
    Str first = position_in(printer, row, type.rows);
    return CALL(printer, "$0[$1][$2]", owner, first, position_in(printer, column, type.columns));
}

static Code composite_part(Printer *printer, const Node *node, Type type) {
    const Node *index = node_indices(node);
    if (access_is_row(printer, node->child)) {
        return matrix_cell(printer, node->child->child, node_indices(node->child), index);
    }
    if (index->next) {
        return matrix_cell(printer, node->child, index, index->next);
    }
    Code owner = expression_print(printer, node->child);
    unsigned position;
    if (type.kind == TYPE_MATRIX) {
        return CALL(printer, "~get_row($0, $1)", owner.text,
                    position_in(printer, index, type.rows));
    }
    if (literal_position(printer, index, type.rows, &position)) {
        return access_component(printer, owner, type, position);
    }
    Str text = position_in(printer, index, type.rows);
    return type.kind == TYPE_VECTOR && !types_is_native(type)
               ? CALL(printer, "$0[$1]", code_operand(printer, owner, LEVEL_POSTFIX), text)
               : CALL(printer, "~component($0, $1)", owner.text, text);
}

// Past an array's last axis, Warp's shape has zeros.
static Code shape_entry(Printer *printer, const Node *node) {
    const Fact *axis = fact_of(printer, node_indices(node));
    if (node->child->kind != NODE_ATTRIBUTE || !axis->constant || axis->varies ||
        axis->constant->number.is_negative) {
        printer_refuse(printer, node, "a shape that is kept, or indexed by a variable");
    }
    View view = access_view(printer, node->child->child);
    uint64_t position = axis->constant->number.magnitude;
    return position < view.type.dimensions ? access_extent(printer, &view, (int)position)
                                           : code_atom(STR("0"));
}

static Code read_attribute(Printer *printer, const Node *node, Type owner) {
    Str name = node->name->text;
    if (type_is(owner, TYPE_STRUCT) || type_is(owner, TYPE_TRANSFORM)) {
        return field_of(printer, node);
    }
    if (!type_is_composite(owner) || name.length != 1) {
        printer_refuse(printer, node, "the attribute '%.*s' here", STR_ARGS(name));
    }
    return access_component(printer, expression_print(printer, node->child), owner,
                            (unsigned)strcspn("xyzw", name.data));
}

Code access_read(Printer *printer, const Node *node) {
    Type owner = types_of(printer, node->child);
    if (node->kind == NODE_ATTRIBUTE) {
        return read_attribute(printer, node, owner);
    }
    if (type_is_array(owner)) {
        View view = access_view(printer, node);
        return access_element(printer, &view);
    }
    if (owner.kind == TYPE_TILE && printer->routine->block) {
        return tiling_read(printer, node);
    }
    if (owner.kind == TYPE_SHAPE) {
        return shape_entry(printer, node);
    }
    if (!type_is_composite(owner)) {
        printer_refuse(printer, node, "this subscript");
    }
    return composite_part(printer, node, owner);
}

// Warp takes a copy of a vector that is part of a matrix or transform, and would change that.
Code access_place(Printer *printer, const Node *node) {
    const Node *owner = node->child;
    if (node_is_path(node) && node_is_path(owner) &&
        type_is_composite(types_of(printer, owner->child)) &&
        !(node->kind == NODE_SUBSCRIPT && access_is_row(printer, owner))) {
        printer_refuse(printer, node, "a change to part of a row, or of half a transform");
    }
    return node_is_path(node) ? access_read(printer, node) : expression_print(printer, node);
}

Code access_set_row(Printer *printer, const Node *node, Code row) {
    Code matrix = access_place(printer, node->child);
    return CALL(printer, "~set_row($0, $1, $2)", matrix.text,
                position_in(printer, node_indices(node), types_of(printer, node->child).rows),
                row.text);
}

const Node *access_array_element(const Printer *printer, const Node *place) {
    while (node_is_path(place) && !type_is_array(types_of(printer, place->child))) {
        place = place->child;
    }
    return node_is_path(place) ? place : NULL;
}
