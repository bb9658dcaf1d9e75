// The statements that name, update and store tiles.
#include "compiler/plain/apply.h"
#include "compiler/plain/element.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/types.h"

// Where a variable of this layout is kept: in shared memory or, if it is one number, in a local.
static const TileValue *place_for(Printer *printer, const TileValue *like, Str name) {
    TileValue place = {TILE_UNIFORM, like->node, like->element, like->shape,
                       .code = code_atom(name)};
    if (tiling_volume(&like->shape) > 1) {
        place.kind = TILE_STORED;
        place.memory = block_allocate(printer, like, name);
    }
    return tiling_new(printer, place);
}

void tiling_declare(Printer *printer, const Node *where, Variable *variable) {
    TileValue typed = tiling_typed(printer, where, variable->type, NULL);
    variable->tile = place_for(printer, &typed, variable->spelling);
    if (variable->tile->kind == TILE_UNIFORM) {
        LINE(printer, "$0 $1 = {};", types_spell(printer, where, typed.element),
             variable->spelling);
    } else {
        variable->tile->memory->is_ahead = true;
    }
}

static bool is_alike(const TileValue *a, const TileValue *b) {
    bool is_same = type_equal(a->element, b->element) && a->shape.rank == b->shape.rank;
    for (size_t i = 0; is_same && i < a->shape.rank; i++) {
        is_same = a->shape.axes[i].size == b->shape.axes[i].size;
    }
    return is_same;
}

// `op` is empty, or as in `+=`.
static void update(Printer *printer, const TileValue *place, const TileValue *value, Str op) {
    if ((place->kind != TILE_UNIFORM && place->kind != TILE_STORED) || !is_alike(place, value)) {
        printer_refuse(printer, value->node, "an update of a view, or by a tile of another layout");
    }
    Str compound = op.length == 0 ? element_compound_operator(place, value) : STR("");
    if (compound.length > 0) {
        TileValue *operand = tiling_new(printer, *value->operands[1]);
        operand->shape = value->shape; // a number has none of its own
        value = operand;
        op = compound;
    }
    if (place->kind == TILE_UNIFORM) {
        LINE(printer, "$0 $1= $2;", place->code.text, op, element_only(printer, value).text);
    } else if (!element_fill(printer, place->memory, value, op)) {
        element_fill(printer, place->memory,
                     tiling_copy(printer, value, names_short(printer, STR("staged"))), op);
    }
}

// Whether Warp's value shares the memory of a named tile.
static const Variable *viewed_variable(const Printer *printer, const Node *node) {
    const Builtin *builtin = node->kind == NODE_CALL ? fact_of(printer, node)->builtin : NULL;
    bool is_view =
        builtin &&
        str_is_listed(builtin->name,
                      " tile_view tile_transpose tile_broadcast tile_reshape tile_squeeze ");
    return is_view ? viewed_variable(printer, node_argument(node->child->next))
                   : variable_of(printer, node);
}

static bool names_only_constants(const Printer *printer, const Node *node) {
    const Variable *variable = variable_of(printer, node);
    const Node *child = flow_first_operand(node);
    while (child && names_only_constants(printer, child)) {
        child = child->next;
    }
    return !child &&
           (!variable || (variable->writes == 1 && (variable->tile || !variable->is_changed)));
}

static void declare_with(Printer *printer, Variable *variable, const TileValue *value) {
    Str name = variable->tile ? names_numbered(printer, variable->spelling) : variable->spelling;
    variable->tile_indentation = printer->indentation;
    if (value->kind == TILE_STORED && str_equal(value->memory->name, name)) {
        variable->tile = value;
        return;
    }
    variable->tile = place_for(printer, value, name);
    if (variable->tile->kind == TILE_STORED) {
        element_fill(printer, variable->tile->memory, value, STR(""));
        variable->tile->memory->is_shared |= !variable->is_read;
        return;
    }
    Code only = element_only(printer, value);
    LINE(printer, "$0$1$2 $3 = $4;", variable->is_read ? STR("") : STR("[[maybe_unused]] "),
         variable_is_constant(variable) ? STR("const ") : STR(""),
         types_spell(printer, value->node, value->element), name, only.text);
}

// A view stays one if nothing in it is ever rebound. Otherwise a copy must do.
static void assign_tile(Printer *printer, const Node *target, const Node *source) {
    Variable *variable = variable_of(printer, target);
    const Variable *viewed = viewed_variable(printer, source);
    BlockState *state = printer->routine->block;
    state->target = variable->declared_by == target ? variable : NULL;
    const TileValue *value = tiling_value(printer, source);
    state->target = NULL;
    bool stays_view = viewed && source->kind == NODE_CALL && variable_is_constant(variable) &&
                      names_only_constants(printer, source);
    if (stays_view) {
        variable->tile = value;
    } else if (viewed && (variable->is_changed ||
                          (viewed->is_changed &&
                           (viewed->last_change > source->offset || printer->loop_depth > 0)))) {
        printer_refuse(printer, source, "a second name for a tile that is changed in place");
    } else if (!variable->tile || (!is_alike(variable->tile, value) &&
                                   variable->tile_indentation == printer->indentation)) {
        declare_with(printer, variable, value);
    } else {
        update(printer, variable->tile, value, STR(""));
    }
}

static void store_element(Printer *printer, const Node *call, const TileValue *access, Code test,
                          const Position *position, Code value) {
    Code is_inside;
    Code place = element_of_array(printer, access, position, &is_inside);
    if (test.text.length > 0) {
        is_inside =
            access->is_checked ? code_binary(printer, test, STR("&&"), LEVEL_AND, is_inside) : test;
    }
    if (is_inside.text.length > 0) {
        lines_open(printer, FORMAT(printer, "if ($0)", is_inside.text));
    }
    if (calls_builtin(printer, call, "tile_store")) {
        LINE(printer, "$0 = $1;", place.text, value.text);
    } else {
        LINE(
            printer, "$0;",
            apply_atomic(printer, call, STR("atomic_add"), place, access->element, &value, 1).text);
    }
    if (is_inside.text.length > 0) {
        lines_close(printer);
    }
}

static void store_tile(Printer *printer, const Node *call) {
    const TileValue *value = tiling_value(printer, tiling_argument(printer, call, "t"));
    const TileValue *access = tiling_access(
        printer, call, (TileValue){.node = call, .element = value->element, .shape = value->shape});
    bool is_single = tiling_volume(&value->shape) == 1;
    if (!block_prepare(printer, value, is_single ? TOUCH_OTHERS : TOUCH_OWN, access->memory)) {
        printer_refuse(printer, call,
                       "a tile that is loaded from an array and stored to it at once");
    }
    Position position = is_single ? element_at(printer, NULL, value->shape.rank)
                                  : sweep_open(printer, &value->shape, STR(""));
    Code first = is_single ? sweep_is_first_thread(printer) : (Code){0};
    for (size_t axis = 0; axis < value->shape.rank; axis++) {
        sweep_coordinate(printer, position.axes[axis]);
    }
    store_element(printer, call, access, first, &position,
                  element_print(printer, value, &position));
    if (!is_single) {
        sweep_close(printer);
    }
}

static bool print_call(Printer *printer, const Node *call) {
    if (calls_builtin(printer, call, "tile_store") ||
        calls_builtin(printer, call, "tile_atomic_add")) {
        store_tile(printer, call);
    } else if (calls_builtin(printer, call, "tile_sort")) {
        tiling_sort(printer, call);
    } else if (calls_builtin(printer, call, "tile_matmul") &&
               tiling_argument(printer, call, "out")) {
        const TileValue *product = tiling_product(printer, call);
        update(printer, tiling_value(printer, tiling_argument(printer, call, "out")), product,
               STR("+"));
    } else {
        return false;
    }
    return true;
}

bool tiling_print_statement(Printer *printer, const Node *statement) {
    const Node *target = statement->child;
    printer->routine->block->is_named = statement->kind == NODE_ASSIGN && target->kind == NODE_NAME;
    if (statement->kind == NODE_EXPRESSION) {
        printer->outermost = NULL;
        return print_call(printer, target);
    }
    if (statement->kind != NODE_ASSIGN && statement->kind != NODE_AUGMENTED) {
        return false;
    }
    const Variable *variable = variable_of(printer, node_root(target));
    if (!variable || variable->type.kind != TYPE_TILE) {
        return false;
    }
    printer->hoists = false;
    printer->outermost = target->next;
    if (target->kind != NODE_NAME || !tiling_is(printer, target->next) ||
        (statement->kind == NODE_AUGMENTED && statement->op != TOKEN_PLUS &&
         statement->op != TOKEN_MINUS)) {
        printer_refuse(printer, statement, "this change to a tile");
    }
    if (statement->kind == NODE_ASSIGN) {
        assign_tile(printer, target, target->next);
    } else {
        update(printer, variable->tile, tiling_value(printer, target->next),
               statement->op == TOKEN_PLUS ? STR("+") : STR("-"));
    }
    return true;
}

Code tiling_read(Printer *printer, const Node *subscript) {
    const TileValue *value = tiling_light(printer, subscript->child);
    Code indices[LAYOUT_MAX_RANK];
    size_t count = 0;
    if (node_count_from(node_indices(subscript)) != value->shape.rank) {
        printer_refuse(printer, subscript, "a view of a tile by a subscript");
    }
    for (const Node *index = node_indices(subscript); index; index = index->next) {
        if (index->kind == NODE_SLICE || node_is_negative_literal(index) ||
            (printer->indices == PLAIN_INDICES_ANY && !sign_is_nonnegative(printer, index))) {
            printer_refuse(printer, index, "a slice of a tile, or an index that may be negative");
        }
        indices[count++] =
            value->kind == TILE_UNIFORM ? code_atom(STR("0")) : expression_print(printer, index);
    }
    Position position = element_at(printer, indices, count);
    block_prepare(printer, value, TOUCH_OTHERS, NULL);
    return element_print(printer, value, &position);
}
