#include "compiler/plain/sweep.h"

#include "compiler/plain/comments.h"
#include "compiler/plain/launch.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"

enum { WARP_THREADS = 32, MOST_THREADS = 512 };

bool sweep_takes_one_each(const BlockState *state) {
    return state->widest <= MOST_THREADS;
}

unsigned sweep_threads(const BlockState *state) {
    return sweep_takes_one_each(state) ? (unsigned)roundup(MAX(state->widest, 1), WARP_THREADS)
                                       : LAUNCH_THREADS;
}

Str sweep_spell_threads(Printer *printer) {
    const BlockState *state = printer->routine->block;
    return state->threads.length > 0 ? state->threads : code_number(printer, sweep_threads(state));
}

// Indices

Code sweep_coordinate(Printer *printer, Coordinate *coordinate) {
    if (coordinate->definition.length > 0 && !coordinate->is_used &&
        !sweep_takes_one_each(printer->routine->block)) {
        LINE(printer, "const int $0 = $1;", coordinate->code.text, coordinate->definition);
    }
    coordinate->is_used = true;
    return coordinate->code;
}

// `b * a + c` for `a * b + c`, and any other text as it is.
static Str commuted(Printer *printer, Str sum) {
    const char *first_end = sum.data + strcspn(sum.data, " (");
    if (strncmp(first_end, " * ", strlen(" * ")) != 0) {
        return sum;
    }
    const char *second = first_end + strlen(" * ");
    const char *rest = second + strcspn(second, " (");
    bool is_simple = *rest == ' ' && !memchr(sum.data, '[', (size_t)(rest - sum.data));
    return is_simple ? FORMAT(printer, "$0 * $1$2", str_between(second, rest),
                              str_between(sum.data, first_end), str_from(rest))
                     : sum;
}

Code sweep_name_index(Printer *printer, Code index) {
    BlockState *state = printer->routine->block;
    NamedIndex *named = &state->named_index;
    if (named->definition.length == 0) {
        named->name =
            named->name.length > 0 ? named->name : names_either(printer, STR("idx"), STR("index"));
        named->definition = index.text;
        named->indentation = printer->indentation;
        LINE(printer, "const int $0 = $1;", named->name, index.text);
    }
    bool is_same = str_equal(named->definition, index.text) ||
                   str_equal(named->definition, commuted(printer, index.text));
    return is_same ? code_atom(named->name) : index;
}

// The names of all axes are of one kind.
static Str coordinate_name(Printer *printer, size_t from_last) {
    static const Str NAMES[][LAYOUT_MAX_RANK] = {
        {STR_INIT("col"), STR_INIT("row"), STR_INIT("layer"), STR_INIT("batch")},
        {STR_INIT("tile_col"), STR_INIT("tile_row"), STR_INIT("tile_layer"),
         STR_INIT("tile_batch")}};
    BlockState *state = printer->routine->block;
    Str *names = state->coordinate_names;
    if (!state->is_naming_chosen) {
        state->is_naming_chosen = true;
        state->has_long_names =
            !names_is_free(printer, NAMES[0][0]) || !names_is_free(printer, NAMES[0][1]);
    }
    if (names[from_last].length == 0) {
        names[from_last] = names_fresh(printer, NAMES[state->has_long_names][from_last]);
    }
    return names[from_last];
}

// With one element for each thread, only the coordinates in the largest tile get names.
static Coordinate *coordinate_for(Printer *printer, const TileShape *shape, size_t from_last,
                                  Code value) {
    BlockState *state = printer->routine->block;
    Coordinate **kept = &state->place[from_last];
    if (*kept && str_equal((*kept)->definition, value.text)) {
        return *kept;
    }
    Coordinate *coordinate = ARENA_NEW(printer->arena, Coordinate);
    bool is_kept = sweep_takes_one_each(state) && !*kept && tiling_volume(shape) == state->widest;
    coordinate->code = value;
    if (is_kept || !sweep_takes_one_each(state)) {
        coordinate->code = code_atom(coordinate_name(printer, from_last));
        coordinate->definition = value.text;
    }
    *kept = is_kept ? coordinate : *kept;
    return coordinate;
}

static Str own_index(Printer *printer) {
    BlockState *state = printer->routine->block;
    if (state->index.length == 0) {
        state->index = sweep_takes_one_each(state) ? names_either(printer, STR("tx"), STR("thread"))
                                                   : names_either(printer, STR("e"), STR("elem"));
    }
    return state->index;
}

Code sweep_is_first_thread(Printer *printer) {
    Str thread =
        sweep_takes_one_each(printer->routine->block) ? own_index(printer) : STR("threadIdx.x");
    return (Code){FORMAT(printer, "$0 == 0", thread), LEVEL_COMPARISON};
}

static Position own_position(Printer *printer, const TileShape *shape) {
    Position position = {.flat = code_atom(own_index(printer)), .is_own = true};
    Code rest = position.flat;
    for (size_t axis = shape->rank, from_last = 0; axis-- > 0; from_last++) {
        TileExtent extent = shape->axes[axis];
        if (extent.size == 1 || extent.size == tiling_volume(shape)) {
            position.axes[axis] = ARENA_NEW(printer->arena, Coordinate);
            position.axes[axis]->code = extent.size == 1 ? code_atom(STR("0")) : position.flat;
            continue;
        }
        position.axes[axis] = coordinate_for(
            printer, shape, from_last,
            axis > 0 ? code_binary(printer, rest, STR("%"), LEVEL_PRODUCT, extent.code) : rest);
        rest = code_binary(printer, rest, STR("/"), LEVEL_PRODUCT, extent.code);
    }
    return position;
}

void sweep_declare_place(Printer *printer, Str code) {
    const BlockState *state = printer->routine->block;
    bool is_needed = state->index.length > 0 && str_contains(code, state->index);
    for (size_t i = 0; i < LAYOUT_MAX_RANK; i++) {
        is_needed |= state->place[i] && state->place[i]->is_used;
    }
    if (is_needed && sweep_takes_one_each(state)) {
        LINE(printer, "const int $0 = threadIdx.x;", state->index);
        comments_remark(printer, STR("# one thread for each element of a tile"));
    }
    for (size_t i = LAYOUT_MAX_RANK; i-- > 0;) {
        const Coordinate *each = state->place[i];
        if (each && each->is_used) {
            LINE(printer, "const int $0 = $1;", each->code.text, each->definition);
        }
    }
}

// Sweeps

static bool is_same_shape(const TileShape *a, const TileShape *b) {
    bool is_same = a->rank == b->rank;
    for (size_t i = 0; is_same && i < a->rank; i++) {
        is_same = a->axes[i].size == b->axes[i].size;
    }
    return is_same;
}

// Two steps that need no barrier between them can share a loop or an `if`.
static void reopen(Printer *printer, Sweep *sweep, Str ahead) {
    Buffer *body = printer->body;
    Str comments = lines_take_from(printer, sweep->end);
    lines_take_back(printer);
    if (ahead.length > 0) {
        size_t length = body->length;
        lines_insert(printer, sweep->start, ahead);
        sweep->start += body->length - length;
    }
    printer->indentation++;
    printer->routine->block->named_index = sweep->named_index;
    for (Str line; text_next_line(&comments, &line);) {
        buffer_append(body, line.length > 0 ? STR("    ") : STR(""));
        buffer_append(body, line);
        buffer_append_char(body, '\n');
    }
}

static void print_head(Printer *printer, Str index, Code volume) {
    lines_open(printer, FORMAT(printer,
                               sweep_takes_one_each(printer->routine->block)
                                   ? "if ($0 < $1)"
                                   : "for (int $0 = threadIdx.x; $0 < $1; $0 += blockDim.x)",
                               index, code_operand(printer, volume, LEVEL_SHIFT)));
}

Position sweep_open(Printer *printer, const TileShape *shape, Str ahead) {
    BlockState *state = printer->routine->block;
    Sweep *sweep = &state->sweep;
    bool is_bare = sweep_is_bare(state, tiling_volume(shape));
    if (!is_bare && is_same_shape(&sweep->shape, shape) && sweep->number > 0 &&
        lines_no_code_since(printer, sweep->end)) {
        reopen(printer, sweep, ahead);
        return sweep->position;
    }
    if (ahead.length > 0) {
        lines_add(printer, ahead);
    }
    *sweep = (Sweep){own_position(printer, shape), *shape, sweep->number + 1,
                     .start = printer->body->length};
    if (!is_bare) {
        print_head(printer, state->index, block_volume(printer, shape));
    } else if (state->threads.length == 0) {
        state->threads = block_volume(printer, shape).text;
    }
    return sweep->position;
}

void sweep_close(Printer *printer) {
    BlockState *state = printer->routine->block;
    if (!sweep_is_bare(state, tiling_volume(&state->sweep.shape))) {
        state->sweep.named_index = state->named_index;
        block_end_scope(printer);
        lines_close(printer);
        state->sweep.end = printer->body->length;
    }
}
