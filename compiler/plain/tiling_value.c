// Reads a tile expression into a TileValue.
#include "compiler/plain/access.h"
#include "compiler/plain/element.h"
#include "compiler/plain/expression.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/names.h"
#include "compiler/plain/order.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/spellings.h"
#include "compiler/plain/study.h"
#include "compiler/plain/types.h"

TileValue *tiling_new(Printer *printer, TileValue value) {
    return memcpy(ARENA_NEW(printer->arena, TileValue), &value, sizeof value);
}

TileValue tiling_typed(Printer *printer, const Node *node, Type type, const TileShape *like) {
    const Tile *tile = layouts_tile(&printer->program->layouts, type);
    TileValue value = {
        .node = node, .element = type_warps(tile->element), .shape.rank = tile->shape.rank};
    for (size_t axis = 0; axis < tile->shape.rank; axis++) {
        int64_t size = tile->shape.sizes[axis];
        bool is_alike = like && axis < like->rank && like->axes[axis].size == size;
        value.shape.axes[axis] =
            is_alike ? like->axes[axis]
                     : (TileExtent){size, code_atom(code_number(printer, (uint64_t)size))};
    }
    return value;
}

const Node *tiling_argument(const Printer *printer, const Node *call, const char *name) {
    const Signature *signature = spellings_signature(call, fact_of(printer, call)->builtin);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (str_is(signature->parameters[i].name, name)) {
            return study_argument(call, signature, i);
        }
    }
    return NULL;
}

// What is read from shared memory is kept, since the sweep may overwrite it.
static Code kept(Printer *printer, const Node *node, Type type, Code code, unsigned sightings) {
    return printer->routine->block->sightings == sightings
               ? code
               : order_keep(printer, node, type, code, STR("value"));
}

Code tiling_uniform(Printer *printer, const Node *node) {
    unsigned sightings = printer->routine->block->sightings;
    Code code = expression_print(printer, node);
    return kept(printer, node, types_of(printer, node), code, sightings);
}

static const Node *first_item(const Node *node) {
    return node && (node->kind == NODE_TUPLE || node->kind == NODE_LIST) ? node->child : node;
}

// With the source's names for its extents, if they are the module's constants.
static TileValue shaped(Printer *printer, const Node *call) {
    TileValue value = tiling_typed(printer, call, fact_of(printer, call)->type, NULL);
    const Node *shape = tiling_argument(printer, call, "shape");
    const Node *item = first_item(shape);
    for (size_t axis = 0; item && axis < value.shape.rank;
         axis++, item = item == shape ? NULL : item->next) {
        const Constant *constant = fact_of(printer, item)->constant;
        if (item->kind == NODE_NAME && !variable_of(printer, item) && constant &&
            type_is_integer(constant->type) &&
            number_integer(constant->number) == value.shape.axes[axis].size) {
            value.shape.axes[axis].code = expression_print(printer, item);
        }
    }
    return value;
}

static bool is_movable(const Printer *printer, const Node *node) {
    const Variable *variable = variable_of(printer, node);
    bool found = variable ? !variable_is_constant(variable)
                          : node->kind == NODE_CALL || node->kind == NODE_SUBSCRIPT;
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = is_movable(printer, child);
    }
    return found;
}

static void read_offsets(Printer *printer, const Node *call, TileValue *value) {
    const Node *offset = tiling_argument(printer, call, "offset");
    const Node *item = first_item(offset);
    for (size_t axis = 0; item && axis < LAYOUT_MAX_RANK;
         axis++, item = item == offset ? NULL : item->next) {
        if (!type_is_integer(types_of(printer, item)) ||
            (printer->indices == PLAIN_INDICES_ANY && !sign_is_nonnegative(printer, item))) {
            printer_refuse(printer, item,
                           "a tile's offset that may be negative, or is kept in a tuple");
        }
        value->offsets[axis] = tiling_uniform(printer, item);
        value->is_movable |= is_movable(printer, item);
    }
}

TileValue *tiling_access(Printer *printer, const Node *call, TileValue typed) {
    const Node *array = tiling_argument(printer, call, "a");
    const Node *check = tiling_argument(printer, call, "bounds_check");
    const Constant *constant = check ? fact_of(printer, check)->constant : NULL;
    typed.kind = TILE_LOADED;
    typed.view = access_view(printer, array);
    typed.memory = block_array(printer, array);
    typed.is_checked = !constant || number_is_true(constant->number);
    read_offsets(printer, call, &typed);
    if (typed.view.type.dimensions != typed.shape.rank) {
        printer_refuse(printer, call, "a tile and an array of different dimensions");
    }
    return tiling_new(printer, typed);
}

static const TileValue *read_indexed(Printer *printer, const Node *call) {
    if (printer->indices == PLAIN_INDICES_ANY || tiling_argument(printer, call, "offset")) {
        printer_refuse(printer, call,
                       "wp.tile_load_indexed with an offset, or indices that may be negative");
    }
    const Node *axis = tiling_argument(printer, call, "axis");
    const TileValue *indices = tiling_light(printer, tiling_argument(printer, call, "indices"));
    TileValue *access = tiling_access(printer, call, shaped(printer, call));
    access->operands[access->count++] = indices;
    access->axis = axis ? fact_of(printer, axis)->constant->number.magnitude : 0;
    return access;
}

static const TileValue *read_filled(Printer *printer, const Node *call, Str name) {
    TileValue value = shaped(printer, call);
    const Node *given = tiling_argument(printer, call, "value");
    if (value.element.kind != TYPE_SCALAR && !str_is(name, "tile_zeros")) {
        printer_refuse(printer, call, "a tile that is filled with vectors");
    }
    unsigned sightings = printer->routine->block->sightings;
    value.code = given ? expression_converted(printer, given, value.element.scalar, false)
                 : str_is(name, "tile_ones")
                     ? literal_scalar(printer, number_int(1), value.element.scalar, NULL)
                     : element_identity(printer, call, STR("add"), value.element);
    value.code = kept(printer, call, value.element, value.code, sightings);
    return tiling_new(printer, value);
}

static const TileValue *read_counting(Printer *printer, const Node *call) {
    TileValue value = shaped(printer, call);
    const Node *bounds[3] = {0};
    size_t count = 0;
    for (const Node *bound = call->child->next;
         bound && count < COUNT_OF(bounds) && bound->kind != NODE_KEYWORD; bound = bound->next) {
        bounds[count++] = bound;
    }
    if (count == 0 || !type_is_integer(types_of(printer, bounds[count - 1])) ||
        tiling_argument(printer, call, "step") != bounds[2]) {
        printer_refuse(printer, call, "wp.tile_arange of floats, or with named bounds");
    }
    value.kind = TILE_COUNTING;
    for (size_t i = 0; i + 1 < count; i++) {
        value.offsets[i] =
            expression_converted(printer, bounds[2 * i], value.element.scalar, false);
    }
    const Node *stop = bounds[count > 1];
    if (stop->kind == NODE_NAME && !variable_of(printer, stop) &&
        number_integer(fact_of(printer, stop)->constant->number) == value.shape.axes[0].size) {
        value.shape.axes[0].code = expression_print(printer, stop);
    }
    return tiling_new(printer, value);
}

static bool is_heavy(const TileValue *value) {
    bool found =
        value->kind == TILE_FOLDED || value->kind == TILE_PRODUCT || value->kind == TILE_LOADED;
    for (size_t i = 0; i < value->count; i++) {
        found |= is_heavy(value->operands[i]);
    }
    return found;
}

const TileValue *tiling_light(Printer *printer, const Node *node) {
    const TileValue *value = tiling_value(printer, node);
    return is_heavy(value) ? tiling_copy(printer, value, names_short(printer, STR("operand")))
                           : value;
}

// The operands are tiles, or numbers that serve for every element.
static const TileValue *read_mapped(Printer *printer, const Node *node, const Node *first, Str name,
                                    const Instance *function) {
    TileValue value = {.kind = TILE_MAPPED, .name = name, .function = function};
    const TileShape *like = NULL;
    for (const Node *operand = first; operand; operand = operand->next) {
        if (operand->kind == NODE_KEYWORD || value.count == TILE_MAX_OPERANDS) {
            printer_refuse(printer, operand, "a named operand of wp.tile_map");
        }
        const TileValue *read =
            tiling_is(printer, operand)
                ? tiling_value(printer, operand)
                : tiling_new(printer, (TileValue){.element = types_of(printer, operand),
                                                  .code = tiling_uniform(printer, operand)});
        like = like || read->shape.rank == 0 ? like : &read->shape;
        value.operands[value.count++] = read;
    }
    TileValue typed = tiling_typed(printer, node, fact_of(printer, node)->type, like);
    value.node = node;
    value.element = typed.element;
    value.shape = typed.shape;
    return tiling_new(printer, value);
}

static const TileValue *read_derived(Printer *printer, const Node *call, TileKind kind) {
    const Node *first = tiling_argument(printer, call, "a") ? tiling_argument(printer, call, "a")
                                                            : tiling_argument(printer, call, "t");
    const TileValue *operand =
        kind == TILE_BROADCAST ? tiling_light(printer, first) : tiling_value(printer, first);
    if (kind == TILE_RESHAPED && operand->kind != TILE_STORED && operand->kind != TILE_UNIFORM) {
        operand = tiling_copy(printer, operand, names_short(printer, STR("operand")));
    }
    TileShape like = operand->shape;
    if (kind == TILE_TRANSPOSED && like.rank == 2) {
        like = (TileShape){2, {like.axes[1], like.axes[0]}};
    }
    TileValue value = tiling_argument(printer, call, "shape")
                          ? shaped(printer, call)
                          : tiling_typed(printer, call, fact_of(printer, call)->type, &like);
    value.kind = kind;
    value.operands[value.count++] = operand;
    if (kind == TILE_DIAGONAL_SUM) {
        value.operands[value.count++] = tiling_light(printer, tiling_argument(printer, call, "d"));
    }
    read_offsets(printer, call, &value);
    return tiling_new(printer, value);
}

static const TileValue *read_call(Printer *printer, const Node *call, Str name) {
    static const struct {
        const char *name;
        TileKind kind;
    } DERIVED[] = {
        {"tile_astype", TILE_CONVERTED},      {"tile_transpose", TILE_TRANSPOSED},
        {"tile_broadcast", TILE_BROADCAST},   {"tile_view", TILE_WINDOW},
        {"tile_reshape", TILE_RESHAPED},      {"tile_squeeze", TILE_RESHAPED},
        {"tile_diag_add", TILE_DIAGONAL_SUM},
    };
    for (size_t i = 0; i < COUNT_OF(DERIVED); i++) {
        if (str_is(name, DERIVED[i].name)) {
            return read_derived(printer, call, DERIVED[i].kind);
        }
    }
    if (str_is_listed(name, " tile_zeros tile_ones tile_full ")) {
        return read_filled(printer, call, name);
    }
    if (str_is(name, "tile_map")) {
        const Fact *applied = fact_of(printer, call->child);
        return read_mapped(printer, call, call->child->next->next,
                           applied->builtin ? applied->builtin->name : STR(""), applied->callee);
    }
    return str_is(name, "tile_load")           ? tiling_access(printer, call, shaped(printer, call))
           : str_is(name, "tile_load_indexed") ? read_indexed(printer, call)
           : str_is(name, "tile_arange")       ? read_counting(printer, call)
                                               : tiling_collective(printer, call, name);
}

static Str operator_name(const Node *node) {
    static const Str NAMES[TOKEN_KIND_COUNT] = {[TOKEN_PLUS] = STR_INIT("add"),
                                                [TOKEN_MINUS] = STR_INIT("sub"),
                                                [TOKEN_STAR] = STR_INIT("mul"),
                                                [TOKEN_SLASH] = STR_INIT("div")};
    return node->kind == NODE_UNARY && node->op == TOKEN_MINUS ? STR("neg") : NAMES[node->op];
}

const TileValue *tiling_value(Printer *printer, const Node *node) {
    const Fact *fact = fact_of(printer, node);
    const Variable *variable = variable_of(printer, node);
    const TileValue *value = variable ? variable->tile : NULL;
    if (note_of(printer, node)->has_effect || printer->is_conditional) {
        printer_refuse(printer, node, "a tile under a condition, or with a side effect");
    }
    if (node->kind == NODE_CALL && fact->builtin) {
        value = read_call(printer, node, fact->builtin->name);
    } else if ((node->kind == NODE_BINARY || node->kind == NODE_UNARY) && !fact->callee &&
               operator_name(node).length > 0) {
        value = read_mapped(printer, node, node->child, operator_name(node), NULL);
    }
    if (!value) {
        printer_refuse(printer, node, fact->builtin ? "wp.%s" : "%sthis operation on tiles",
                       fact->builtin ? fact->builtin->name.data : "");
    }
    return value;
}
