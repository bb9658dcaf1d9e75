#include "compiler/plain/element.h"

#include "compiler/plain/access.h"
#include "compiler/plain/apply.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/names.h"
#include "compiler/plain/storage.h"
#include "compiler/plain/study.h"
#include "compiler/plain/types.h"

#include <ctype.h>
#include <math.h>

static Coordinate *coordinate_of(Printer *printer, Code code) {
    Coordinate *coordinate = ARENA_NEW(printer->arena, Coordinate);
    coordinate->code = code;
    return coordinate;
}

Position element_at(Printer *printer, const Code *indices, size_t rank) {
    Position position = {0};
    for (size_t i = 0; i < rank; i++) {
        position.axes[i] = coordinate_of(printer, indices ? indices[i] : code_atom(STR("0")));
    }
    return position;
}

static Code plus(Printer *printer, Code a, Code b) {
    if (a.text.length == 0 || str_is(a.text, "0") || str_is(b.text, "0")) {
        return a.text.length == 0 || str_is(a.text, "0") ? b : a;
    }
    if (a.level == LEVEL_ATOM && isdigit((unsigned char)a.text.data[0])) {
        return code_binary(printer, b, STR("+"), LEVEL_SUM, a);
    }
    b.level = b.level == LEVEL_SUM ? LEVEL_PRODUCT : b.level; // whole numbers
    return code_binary(printer, a, STR("+"), LEVEL_SUM, b);
}

static Code flat_index(Printer *printer, const TileShape *shape, const Position *position) {
    Code flat = position->flat;
    for (size_t i = 0; position->flat.text.length == 0 && i < shape->rank; i++) {
        if (flat.text.length > 0 && !str_is(flat.text, "0") && shape->axes[i].size > 1) {
            flat = code_binary(printer, flat, STR("*"), LEVEL_PRODUCT, shape->axes[i].code);
        }
        flat = plus(printer, flat,
                    shape->axes[i].size > 1 ? sweep_coordinate(printer, position->axes[i])
                                            : code_atom(STR("0")));
    }
    return flat;
}

static Code zero_of(Printer *printer, const Node *where, Type type) {
    return type.kind == TYPE_SCALAR ? literal_scalar(printer, number_int(0), type.scalar, NULL)
                                    : CALL(printer, "$0{}", types_spell(printer, where, type));
}

static Code is_below(Printer *printer, Code index, Code extent) {
    return str_is(index.text, "0")
               ? code_binary(printer, extent, STR(">"), LEVEL_COMPARISON, index)
               : code_binary(printer, index, STR("<"), LEVEL_COMPARISON, extent);
}

static Code array_index(Printer *printer, const TileValue *access, const Position *position,
                        size_t axis) {
    if (access->count > 0 && axis == access->axis) {
        return element_print(printer, access->operands[0],
                             &(Position){.axes = {position->axes[axis]}});
    }
    Code index =
        plus(printer, access->offsets[axis], sweep_coordinate(printer, position->axes[axis]));
    bool is_repeated = access->is_checked && access->shape.rank == 1 && index.level == LEVEL_SUM;
    return is_repeated && position->is_own && !access->is_movable ? sweep_name_index(printer, index)
                                                                  : index;
}

Code element_of_array(Printer *printer, const TileValue *access, const Position *position,
                      Code *is_inside) {
    View view = access->view;
    *is_inside = (Code){0};
    for (size_t axis = 0; axis < access->shape.rank; axis++) {
        Code index = array_index(printer, access, position, axis);
        if (access->is_checked) {
            Code test = is_below(printer, index, access_extent(printer, &view, 0));
            *is_inside =
                axis == 0 ? test : code_binary(printer, *is_inside, STR("&&"), LEVEL_AND, test);
        }
        view = access_offset(printer, view, index);
    }
    return access_element(printer, &view);
}

static Code print_loaded(Printer *printer, const TileValue *value, const Position *position) {
    if (value->is_checked && value->shape.rank == 2) {
        Str words[5] = {access_pointer(printer, &value->view).text};
        for (size_t axis = 0; axis < 2; axis++) {
            words[1 + axis] = access_extent(printer, &value->view, (int)axis).text;
            words[3 + axis] = array_index(printer, value, position, axis).text;
        }
        return CALL(printer, "@load_or_zero($0)", code_list(printer, words, COUNT_OF(words)));
    }
    Code is_inside;
    Code element = element_of_array(printer, value, position, &is_inside);
    return value->is_checked ? code_conditional(printer, is_inside, element,
                                                zero_of(printer, value->node, value->element))
                             : element;
}

static Code print_mapped(Printer *printer, const TileValue *value, const Position *position) {
    Code codes[TILE_MAX_OPERANDS];
    Str texts[TILE_MAX_OPERANDS];
    Type types[TILE_MAX_OPERANDS];
    for (size_t i = 0; i < value->count; i++) {
        codes[i] = element_print(printer, value->operands[i], position);
        texts[i] = codes[i].text;
        types[i] = value->operands[i]->element;
    }
    if (value->count == 2 && str_is(value->name, "mul") &&
        str_is(texts[0], "1.0f")) { // a tile of ones spreads a number
        return codes[1];
    }
    if (!value->function) {
        return apply_builtin(printer, value->node, value->name,
                             &(Operands){codes, types, value->count}, value->element);
    }
    if (value->count != value->function->signature.parameter_count) {
        printer_refuse(printer, value->node, "a mapped function that relies on its defaults");
    }
    return CALL(printer, "$0($1)",
                names_reach(printer, study_routine(printer, value->function)->name),
                code_list(printer, texts, value->count));
}

// Where an element of a view lies in its operand.
static Position moved(Printer *printer, const TileValue *value, const Position *position) {
    const TileShape *inner = &value->operands[0]->shape;
    Position moved = {0};
    if (value->kind == TILE_RESHAPED) {
        return (Position){.flat = flat_index(printer, &value->shape, position),
                          .is_own = position->is_own};
    }
    for (size_t axis = 0; axis < inner->rank; axis++) {
        size_t outer = axis + value->shape.rank - inner->rank; // wraps round if it has none
        if (value->kind == TILE_TRANSPOSED) {
            moved.axes[axis] = position->axes[inner->rank - 1 - axis];
        } else if (value->kind == TILE_BROADCAST) {
            moved.axes[axis] = inner->axes[axis].size > 1
                                   ? position->axes[outer]
                                   : coordinate_of(printer, code_atom(STR("0")));
        } else {
            Code index = outer < value->shape.rank
                             ? sweep_coordinate(printer, position->axes[outer])
                             : code_atom(STR("0"));
            moved.axes[axis] = coordinate_of(printer, plus(printer, value->offsets[axis], index));
        }
    }
    return moved;
}

Code element_identity(Printer *printer, const Node *where, Str name, Type type) {
    if (str_is(name, "add")) {
        return zero_of(printer, where, type);
    }
    if (type.kind != TYPE_SCALAR || !str_is_listed(name, " min max ")) {
        printer_refuse(printer, where, "a reduction other than a sum, or the extreme of numbers");
    }
    bool is_lowest = str_is(name, "max");
    bool is_signed = types_is_signed(type.scalar);
    Integer end = (Integer)1 << (8 * scalar_size(type.scalar) - is_signed);
    Number number = scalar_is_float(type.scalar) ? number_float(is_lowest ? -INFINITY : INFINITY)
                                                 : number_int(!is_lowest  ? end - 1
                                                              : is_signed ? -end
                                                                          : 0);
    return literal_scalar(printer, number, type.scalar, NULL);
}

Str element_name_total(Str name) {
    return str_is(name, "add") ? STR("sum") : str_is(name, "min") ? STR("lowest") : STR("highest");
}

void element_accumulate(Printer *printer, const Node *where, Str name, Type type, Str total,
                        Code item) {
    if (str_is(name, "add")) {
        printer->includes |= type.kind == TYPE_SCALAR ? 0 : INCLUDE_MATH;
        LINE(printer, "$0 += $1;", total, item.text);
    } else {
        Operands operands = {(Code[]){code_atom(total), item}, (Type[]){type, type}, 2};
        LINE(printer, "$0 = $1;", total, apply_builtin(printer, where, name, &operands, type).text);
    }
}

// A sum along an axis, or an element of a matrix product: one thread loops over the terms.
// `result` is NULL, or the tile whose first value this is.
static Code print_folded(Printer *printer, const TileValue *value, const Position *position,
                         Memory *result) {
    const TileValue *first = value->operands[0];
    bool is_product = value->kind == TILE_PRODUCT;
    BlockState *state = printer->routine->block;
    state->term =
        state->term.length > 0
            ? state->term
            : names_short(printer, names_is_free(printer, STR("k")) ? STR("k") : STR("kk"));
    Coordinate *term = coordinate_of(printer, code_atom(state->term));
    Position inner = {0};
    for (size_t axis = 0; axis < value->shape.rank; axis++) {
        sweep_coordinate(printer, position->axes[axis]);
    }
    for (size_t axis = 0; axis < first->shape.rank; axis++) {
        inner.axes[axis] = axis == value->axis ? term : position->axes[axis - (axis > value->axis)];
    }
    Str total = names_short(printer, element_name_total(value->name));
    total = result ? storage_total(printer, result, total) : total;
    LINE(printer, "$0 $1 = $2;", types_spell(printer, value->node, value->element), total,
         element_identity(printer, value->node, value->name, value->element).text);
    lines_open(printer,
               FORMAT(printer, "for (int $0 = 0; $0 < $1; ++$0)", state->term,
                      code_operand(printer, first->shape.axes[value->axis].code, LEVEL_SHIFT)));
    Code item = element_print(printer, first, &inner);
    if (is_product) {
        item = code_binary(printer, item, STR("*"), LEVEL_PRODUCT,
                           element_print(printer, value->operands[1],
                                         &(Position){.axes = {term, position->axes[1]}}));
    }
    element_accumulate(printer, value->node, value->name, value->element, total, item);
    lines_close(printer);
    return code_atom(total);
}

static Code print_shifted(Printer *printer, const TileValue *value, const Position *position) {
    Code flat = flat_index(printer, &value->shape, position);
    Position earlier = {.flat =
                            code_binary(printer, flat, STR("-"), LEVEL_SUM, code_atom(STR("1")))};
    return code_conditional(
        printer, code_binary(printer, flat, STR(">"), LEVEL_COMPARISON, code_atom(STR("0"))),
        element_print(printer, value->operands[0], &earlier), value->code);
}

static Code print_diagonal_sum(Printer *printer, const TileValue *value, const Position *position) {
    Code row = sweep_coordinate(printer, position->axes[0]);
    Code is_diagonal = code_binary(printer, row, STR("=="), LEVEL_COMPARISON,
                                   sweep_coordinate(printer, position->axes[1]));
    Code added =
        element_print(printer, value->operands[1], &(Position){.axes = {position->axes[0]}});
    return code_binary(printer, element_print(printer, value->operands[0], position), STR("+"),
                       LEVEL_SUM,
                       code_conditional(printer, is_diagonal, added,
                                        zero_of(printer, value->node, value->element)));
}

static Code print_counting(Printer *printer, const TileValue *value, const Position *position) {
    Code count = expression_cast(printer, sweep_coordinate(printer, position->axes[0]),
                                 SCALAR_INT32, value->element.scalar);
    if (value->offsets[1].text.length > 0) {
        count = code_binary(printer, count, STR("*"), LEVEL_PRODUCT, value->offsets[1]);
    }
    return plus(printer, value->offsets[0], count);
}

Code element_print(Printer *printer, const TileValue *value, const Position *position) {
    switch (value->kind) {
    case TILE_UNIFORM:
        return value->code;
    case TILE_STORED:
        return position->is_own ? storage_own(printer, value->memory, false)
                                : CALL(printer, "$0[$1]", value->memory->name,
                                       flat_index(printer, &value->shape, position).text);
    case TILE_LOADED:
        return print_loaded(printer, value, position);
    case TILE_COUNTING:
        return print_counting(printer, value, position);
    case TILE_MAPPED:
        return print_mapped(printer, value, position);
    case TILE_CONVERTED:
        return expression_cast(printer, element_print(printer, value->operands[0], position),
                               value->operands[0]->element.scalar, value->element.scalar);
    case TILE_SHIFTED:
        return print_shifted(printer, value, position);
    case TILE_DIAGONAL_SUM:
        return print_diagonal_sum(printer, value, position);
    case TILE_FOLDED:
    case TILE_PRODUCT:
        return print_folded(printer, value, position, NULL);
    default: {
        if (value->operands[0]->kind == TILE_UNIFORM) {
            return value->operands[0]->code;
        }
        Position inner = moved(printer, value, position);
        return element_print(printer, value->operands[0], &inner);
    }
    }
}

static bool is_same_store(const TileValue *a, const TileValue *b) {
    return a->kind == b->kind &&
           (a->kind == TILE_STORED
                ? a->memory == b->memory
                : a->kind == TILE_UNIFORM && str_equal(a->code.text, b->code.text));
}

Str element_compound_operator(const TileValue *place, const TileValue *value) {
    bool is_update = value->kind == TILE_MAPPED && !value->function && value->count == 2 &&
                     is_same_store(place, value->operands[0]) &&
                     value->element.kind == TYPE_SCALAR &&
                     type_equal(value->element, value->operands[1]->element);
    return !is_update                   ? STR("")
           : str_is(value->name, "add") ? STR("+")
           : str_is(value->name, "sub") ? STR("-")
           : str_is(value->name, "mul") ? STR("*")
           : str_is(value->name, "div") ? STR("/")
                                        : STR("");
}

bool element_fill(Printer *printer, Memory *memory, const TileValue *value, Str op) {
    if (!block_prepare(printer, value, TOUCH_OWN, memory)) {
        return false;
    }
    Position position = sweep_open(printer, &value->shape, STR(""));
    bool is_first = op.length == 0 && memory->sweep == 0 && !memory->is_shared && !memory->is_ahead;
    Code element = is_first && (value->kind == TILE_FOLDED || value->kind == TILE_PRODUCT)
                       ? print_folded(printer, value, &position, memory)
                       : element_print(printer, value, &position);
    printer->includes |= op.length == 0 || value->element.kind == TYPE_SCALAR ? 0 : INCLUDE_MATH;
    LINE(printer, "$0 $1= $2;", storage_own(printer, memory, true).text, op, element.text);
    sweep_close(printer);
    return true;
}

Code element_only(Printer *printer, const TileValue *value) {
    Position position = element_at(printer, NULL, value->shape.rank);
    block_prepare(printer, value, TOUCH_OTHERS, NULL);
    return element_print(printer, value, &position);
}
