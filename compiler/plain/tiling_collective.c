// The operations on tiles in which an element of the result depends on many others.
#include "compiler/plain/element.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/order.h"
#include "compiler/plain/storage.h"
#include "compiler/plain/types.h"

const TileValue *tiling_copy(Printer *printer, const TileValue *value, Str name) {
    Memory *memory = block_allocate(printer, value, name);
    element_fill(printer, memory, value, STR(""));
    return tiling_new(printer, (TileValue){TILE_STORED, value->node, value->element, value->shape,
                                           .memory = memory});
}

// The statement's target, if the call gives it its first value. `call` may be NULL.
static Str name_of_result(Printer *printer, const Node *call, Str stem) {
    const Variable *target =
        call && call == printer->outermost ? printer->routine->block->target : NULL;
    return target ? target->spelling : names_short(printer, stem);
}

// A copy that a helper may work on in place.
static const TileValue *workspace(Printer *printer, const Node *call, const TileValue *value,
                                  Str stem) {
    const TileValue *copy = tiling_copy(printer, value, name_of_result(printer, call, stem));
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

// Whether it is worked out without a sweep or a barrier.
static bool is_quiet(const Printer *printer, const Node *node) {
    const Variable *variable = variable_of(printer, node);
    bool quiet = !tiling_is(printer, node) ||
                 (variable && variable->tile && variable->tile->kind == TILE_UNIFORM);
    for (const Node *child = flow_first_operand(node); child && quiet; child = child->next) {
        quiet = is_quiet(printer, child);
    }
    return quiet;
}

// Whether `whole` is arithmetic on the call's only element, which can then stand in it as it is.
static bool follows_from(const Printer *printer, const Node *whole, const Node *call) {
    if (whole->kind != NODE_BINARY && whole->kind != NODE_UNARY && whole->kind != NODE_SUBSCRIPT &&
        !calls_builtin(printer, whole, "tile_map")) {
        return whole == call;
    }
    const Node *rest = NULL;
    for (const Node *child = flow_first_operand(whole); child; child = child->next) {
        if (!is_quiet(printer, child) && rest) {
            return false;
        }
        rest = is_quiet(printer, child) ? rest : child;
    }
    return rest && follows_from(printer, rest, call);
}

static bool needs_name(const Printer *printer, const Node *call) {
    const Node *whole = printer->outermost;
    return call != whole &&
           !(whole && printer->routine->block->is_named && follows_from(printer, whole, call));
}

// `x_sum` for a tile `x`, and otherwise `sum`.
static Str name_of_total(Printer *printer, const TileValue *operand, Str operation) {
    return operand->kind == TILE_STORED ? FORMAT(printer, "$0_$1", operand->memory->name,
                                                 str_is(operation, "add") ? STR("sum") : operation)
                                        : element_name_total(operation);
}

// What one thread brings to a reduction: its element, or the fold of as many as it has.
static Code print_share(Printer *printer, const Node *call, const TileValue *operand, Str name) {
    Type type = operand->element;
    block_prepare(printer, operand, TOUCH_OWN, NULL);
    if (sweep_is_bare(printer->routine->block, tiling_volume(&operand->shape))) {
        Position position = sweep_open(printer, &operand->shape, STR(""));
        return element_print(printer, operand, &position);
    }
    Str partial = names_short(
        printer, names_is_free(printer, STR("partial"))
                     ? STR("partial")
                     : FORMAT(printer, "partial_$0", name_of_total(printer, operand, name)));
    Str declaration = FORMAT(printer, "$0 $1 = $2;", types_spell(printer, call, type), partial,
                             element_identity(printer, call, name, type).text);
    Position position = sweep_open(printer, &operand->shape, declaration);
    Code element = element_print(printer, operand, &position);
    if (sweep_takes_one_each(printer->routine->block)) {
        LINE(printer, "$0 = $1;", partial, element.text);
    } else {
        element_accumulate(printer, call, name, type, partial, element);
    }
    sweep_close(printer);
    return code_atom(partial);
}

static const TileValue *reduce_whole(Printer *printer, const Node *call, const TileValue *operand,
                                     Str name) {
    Type type = operand->element;
    if (type.kind == TYPE_SCALAR || type.scalar != SCALAR_FLOAT32) {
        require_numbers(printer, operand);
    }
    element_identity(printer, call, name, type); // refuses any other operation
    Code share = print_share(printer, call, operand, name);
    const char *template = type.kind != TYPE_SCALAR ? "@block_sum_each($0)"
                           : str_is(name, "add")    ? "@block_sum($0)"
                           : str_is(name, "min")    ? "@block_min($0)"
                                                    : "@block_max($0)";
    TileValue value = tiling_typed(printer, call, fact_of(printer, call)->type, NULL);
    value.code = (Code){code_expand(printer, template, type.scalar, &share.text), LEVEL_POSTFIX};
    if (needs_name(printer, call)) {
        value.code =
            order_keep(printer, call, type, value.code, name_of_total(printer, operand, name));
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

static const TileValue *scan_threads(Printer *printer, const Node *call, const TileValue *operand,
                                     Str name) {
    Memory *memory =
        block_allocate(printer, operand, name_of_result(printer, call, STR("scanned")));
    block_prepare(printer, operand, TOUCH_OWN, memory);
    Position position = sweep_open(printer, &operand->shape, STR(""));
    Str element = element_print(printer, operand, &position).text;
    call_helper(printer,
                str_is(name, "add")   ? "$0 = @block_prefix_sum($1);"
                : str_is(name, "min") ? "$0 = @block_prefix_min($1);"
                                      : "$0 = @block_prefix_max($1);",
                operand->element, WORDS(storage_own(printer, memory, true).text, element));
    memory->is_written = true; // after the helper's barrier
    return tiling_new(printer, (TileValue){TILE_STORED, operand->node, operand->element,
                                           operand->shape, .memory = memory});
}

static const TileValue *scan_memory(Printer *printer, const Node *call, const TileValue *operand,
                                    Str name) {
    const TileValue *items = workspace(printer, call, operand, STR("scanned"));
    call_helper(printer,
                str_is(name, "add")   ? "@block_scan_sum($0, $1, $2);"
                : str_is(name, "min") ? "@block_scan_min($0, $1, $2);"
                                      : "@block_scan_max($0, $1, $2);",
                items->element,
                WORDS(items->memory->name, items->memory->volume.text,
                      element_identity(printer, operand->node, name, items->element).text));
    return items;
}

static const TileValue *scan(Printer *printer, const Node *call, Str name, bool is_exclusive) {
    const TileValue *operand = tiling_value(printer, tiling_argument(printer, call, "a"));
    require_numbers(printer, operand);
    bool is_bare = sweep_is_bare(printer->routine->block, tiling_volume(&operand->shape));
    const TileValue *items =
        (is_bare ? scan_threads : scan_memory)(printer, is_exclusive ? NULL : call, operand, name);
    TileValue shifted = {TILE_SHIFTED,
                         call,
                         items->element,
                         items->shape,
                         {items},
                         1,
                         .code = element_identity(printer, call, name, items->element)};
    return is_exclusive ? tiling_new(printer, shifted) : items;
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
