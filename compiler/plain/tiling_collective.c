// The operations on tiles in which an element of the result depends on many others.
#include "compiler/plain/element.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/order.h"
#include "compiler/plain/types.h"

const TileValue *tiling_copy(Printer *printer, const TileValue *value, Str name) {
    Memory *memory = block_allocate(printer, value, name);
    element_fill(printer, memory, value, STR(""));
    return tiling_new(printer, (TileValue){TILE_STORED, value->node, value->element, value->shape,
                                           .memory = memory});
}

// A copy that a helper may work on in place. It is named after the statement's target, if it can
// be.
static const TileValue *workspace(Printer *printer, const Node *call, const TileValue *value,
                                  Str stem) {
    const Variable *target =
        call && call == printer->outermost ? printer->routine->block->target : NULL;
    const TileValue *copy =
        tiling_copy(printer, value, target ? target->spelling : names_short(printer, stem));
    copy->memory->is_shared = true;
    return copy;
}

// The helpers end in a barrier.
static void call_helper(Printer *printer, const char *template, Type element, const Str *words) {
    lines_add(printer, code_expand(printer, template, element.scalar, words));
    block_settle(printer);
}

static void require_numbers(const Printer *printer, const TileValue *value) {
    if (value->element.kind != TYPE_SCALAR ||
        scalar_size(value->element.scalar) < sizeof(int32_t)) {
        printer_refuse(printer, value->node,
                       "this operation on anything but numbers of 32 or 64 bits");
    }
}

// Whether the statement's value is this call's only element, which is then printed once.
static bool is_outermost(const Printer *printer, const Node *call) {
    const Node *whole = printer->outermost;
    return call == whole || (whole && whole->kind == NODE_SUBSCRIPT && whole->child == call &&
                             printer->routine->block->is_named);
}

// After the first, they say what they are part of.
static Str name_partial(Printer *printer, Str operation) {
    const Variable *target = printer->routine->block->target;
    Str whole = target ? target->spelling : str_is(operation, "add") ? STR("sum") : operation;
    return names_short(printer, names_is_free(printer, STR("partial"))
                                    ? STR("partial")
                                    : FORMAT(printer, "partial_$0", whole));
}

// Each thread folds its own elements, and then the block combines the threads' results.
static const TileValue *reduce_whole(Printer *printer, const Node *call, const TileValue *operand,
                                     Str name) {
    Type type = operand->element;
    if (type.kind == TYPE_SCALAR || type.scalar != SCALAR_FLOAT32) {
        require_numbers(printer, operand);
    }
    Str partial = name_partial(printer, name);
    Str declaration = FORMAT(printer, "$0 $1 = $2;", types_spell(printer, call, type), partial,
                             element_identity(printer, call, name, type).text);
    block_prepare(printer, operand, TOUCH_OWN, NULL);
    Position position = block_open(printer, &operand->shape, declaration);
    element_accumulate(printer, call, name, type, partial,
                       element_print(printer, operand, &position));
    block_close(printer);
    const char *template = type.kind != TYPE_SCALAR ? "@block_sum_each($0)"
                           : str_is(name, "add")    ? "@block_sum($0)"
                           : str_is(name, "min")    ? "@block_min($0)"
                                                    : "@block_max($0)";
    TileValue value = tiling_typed(printer, call, fact_of(printer, call)->type, NULL);
    value.code = (Code){code_expand(printer, template, type.scalar, &partial), LEVEL_POSTFIX};
    if (!is_outermost(printer, call)) {
        value.code = order_keep(printer, call, type, value.code, STR("reduced"));
    }
    block_settle(printer);
    return tiling_new(printer, value);
}

static const TileValue *reduce(Printer *printer, const Node *call, Str name) {
    const Node *axis = tiling_argument(printer, call, "axis");
    const TileValue *operand = axis ? tiling_light(printer, tiling_argument(printer, call, "a"))
                                    : tiling_value(printer, tiling_argument(printer, call, "a"));
    if (!axis || operand->shape.rank == 1) {
        return reduce_whole(printer, call, operand, name);
    }
    size_t position = fact_of(printer, axis)->constant->number.magnitude;
    TileShape like = operand->shape;
    memmove(&like.axes[position], &like.axes[position + 1],
            (--like.rank - position) * sizeof *like.axes);
    TileValue value = tiling_typed(printer, call, fact_of(printer, call)->type, &like);
    value.kind = TILE_FOLDED;
    value.name = name;
    value.axis = position;
    value.operands[value.count++] = operand;
    return tiling_new(printer, value);
}

static const TileValue *dot(Printer *printer, const Node *call) {
    const TileValue *first = tiling_value(printer, tiling_argument(printer, call, "a"));
    const TileValue *second = tiling_value(printer, tiling_argument(printer, call, "b"));
    require_numbers(printer, first);
    TileValue products = {TILE_MAPPED,     call, first->element,    first->shape,
                          {first, second}, 2,    .name = STR("mul")};
    return reduce_whole(printer, call, tiling_new(printer, products), STR("add"));
}

const TileValue *tiling_product(Printer *printer, const Node *call) {
    if (tiling_argument(printer, call, "alpha") || tiling_argument(printer, call, "beta") ||
        tiling_argument(printer, call, "precision")) {
        printer_refuse(printer, call, "wp.tile_matmul with factors or a precision");
    }
    const TileValue *first = tiling_light(printer, tiling_argument(printer, call, "a"));
    const TileValue *second = tiling_light(printer, tiling_argument(printer, call, "b"));
    require_numbers(printer, first);
    if (!type_equal(first->element, second->element)) {
        printer_refuse(printer, call, "a product of tiles of different types");
    }
    return tiling_new(printer, (TileValue){TILE_PRODUCT,
                                           call,
                                           first->element,
                                           {2, {first->shape.axes[0], second->shape.axes[1]}},
                                           {first, second},
                                           2,
                                           .name = STR("add"),
                                           .axis = 1});
}

static const TileValue *scan(Printer *printer, const Node *call, Str name, bool is_exclusive) {
    const TileValue *operand = tiling_value(printer, tiling_argument(printer, call, "a"));
    require_numbers(printer, operand);
    const TileValue *items =
        workspace(printer, is_exclusive ? NULL : call, operand, STR("scanned"));
    Code identity = element_identity(printer, call, name, items->element);
    call_helper(printer,
                str_is(name, "add")   ? "@block_scan_sum($0, $1, $2);"
                : str_is(name, "min") ? "@block_scan_min($0, $1, $2);"
                                      : "@block_scan_max($0, $1, $2);",
                items->element,
                WORDS(items->memory->name, items->memory->volume.text, identity.text));
    return !is_exclusive ? items
                         : tiling_new(printer, (TileValue){TILE_SHIFTED,
                                                           call,
                                                           items->element,
                                                           items->shape,
                                                           {items},
                                                           1,
                                                           .code = identity});
}

static const TileValue *to_be_sorted(Printer *printer, const Node *call, const char *parameter) {
    const Node *given = tiling_argument(printer, call, parameter);
    const TileValue *value = tiling_value(printer, given);
    return tiling_is_fresh(printer, given)
               ? workspace(printer, NULL, value, arena_copy(printer->arena, str_from(parameter)))
               : value;
}

void tiling_sort(Printer *printer, const Node *call) {
    const TileValue *keys = to_be_sorted(printer, call, "keys");
    const TileValue *values = to_be_sorted(printer, call, "values");
    if (keys->kind != TILE_STORED || values->kind != TILE_STORED) {
        printer_refuse(printer, call, "sorting a view, or a tile of one element");
    }
    require_numbers(printer, keys);
    keys->memory->is_shared = values->memory->is_shared = true;
    keys->memory->writes++;
    values->memory->writes++;
    block_barrier(printer);
    call_helper(printer, "@block_sort($0, $1, $2);", keys->element,
                WORDS(keys->memory->name, values->memory->name, keys->memory->volume.text));
}

static const TileValue *factor(Printer *printer, const Node *call) {
    const TileValue *matrix = workspace(
        printer, call, tiling_value(printer, tiling_argument(printer, call, "A")), STR("factor"));
    require_numbers(printer, matrix);
    block_barrier(printer);
    call_helper(printer, "@block_cholesky($0, $1);", matrix->element,
                WORDS(matrix->memory->name, matrix->shape.axes[0].code.text));
    return matrix;
}

// An upper triangle is taken as the transpose of a lower one.
static const TileValue *solve(Printer *printer, const Node *call, bool goes_down, bool goes_up) {
    const TileValue *matrix =
        tiling_value(printer, tiling_argument(printer, call, goes_down ? "L" : "U"));
    if (!goes_down) {
        matrix = matrix->kind == TILE_TRANSPOSED ? matrix->operands[0]
                                                 : tiling_new(printer, (TileValue){TILE_TRANSPOSED,
                                                                                   call,
                                                                                   matrix->element,
                                                                                   matrix->shape,
                                                                                   {matrix},
                                                                                   .count = 1});
    }
    matrix =
        matrix->kind == TILE_STORED ? matrix : workspace(printer, NULL, matrix, STR("triangle"));
    const TileValue *sides = workspace(
        printer, call, tiling_value(printer, tiling_argument(printer, call, goes_down ? "y" : "z")),
        STR("solution"));
    require_numbers(printer, sides);
    matrix->memory->is_shared = true;
    const Str *words =
        WORDS(matrix->memory->name, sides->memory->name, matrix->shape.axes[0].code.text,
              sides->shape.rank > 1 ? sides->shape.axes[1].code.text : STR("1"));
    block_barrier(printer);
    if (goes_down) {
        call_helper(printer, "@block_solve_lower($0, $1, $2, $3);", sides->element, words);
    }
    if (goes_up) {
        call_helper(printer, "@block_solve_transposed($0, $1, $2, $3);", sides->element, words);
    }
    return sides;
}

const TileValue *tiling_collective(Printer *printer, const Node *call, Str name) {
    const Builtin *applied = fact_of(printer, call->child)->builtin;
    if (str_is_listed(name, " tile_sum tile_min tile_max ") ||
        (str_is(name, "tile_reduce") && applied)) {
        return reduce(printer, call,
                      applied                    ? applied->name
                      : str_is(name, "tile_sum") ? STR("add")
                      : str_is(name, "tile_min") ? STR("min")
                                                 : STR("max"));
    }
    if (str_starts_with(name, STR("tile_scan_"))) {
        Str operation = str_contains(name, STR("_min_"))   ? STR("min")
                        : str_contains(name, STR("_max_")) ? STR("max")
                                                           : STR("add");
        return scan(printer, call, operation, str_is(name, "tile_scan_exclusive"));
    }
    if (tiling_argument(printer, call, "fill_mode")) {
        return NULL;
    }
    if (str_is_listed(name, " tile_cholesky_solve tile_lower_solve tile_upper_solve ")) {
        return solve(printer, call, !str_is(name, "tile_upper_solve"),
                     !str_is(name, "tile_lower_solve"));
    }
    return str_is(name, "tile_dot")        ? dot(printer, call)
           : str_is(name, "tile_matmul")   ? tiling_product(printer, call)
           : str_is(name, "tile_cholesky") ? factor(printer, call)
                                           : NULL;
}
