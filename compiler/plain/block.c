#include "compiler/plain/block.h"

#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/types.h"

enum { MAX_MEMORIES = 100, MAX_SHARED_BYTES = 47 << 10, FIRST_MARK = 0x80 };

// It stands before a thread's own element, with the memory's number, until block_finish.
#define OWN_MARK "\x1e"

// The same before the local in which a memory's first value is folded.
#define TOTAL_MARK "\x1d"

#define BARRIER "__syncthreads();"

static BlockState *state_of(const Printer *printer) {
    return printer->routine->block;
}

static Memory *first_memory(const Printer *printer) {
    return state_of(printer) ? state_of(printer)->memories : NULL;
}

Code block_volume(Printer *printer, const TileShape *shape) {
    Code volume = {0};
    for (size_t i = 0; i < shape->rank; i++) {
        Code extent = shape->axes[i].code;
        if (!str_is(extent.text, "1")) {
            volume = volume.text.data
                         ? code_binary(printer, volume, STR("*"), LEVEL_PRODUCT, extent)
                         : extent;
        }
    }
    return volume.text.data ? volume : code_atom(STR("1"));
}

static Memory *add_memory(Printer *printer, const Node *where, Memory memory) {
    Memory **end = &state_of(printer)->memories;
    for (; *end; end = &(*end)->next) {
        memory.number++;
    }
    if (memory.number == MAX_MEMORIES) {
        printer_refuse(printer, where, "more than %d tiles", MAX_MEMORIES);
    }
    *(*end = ARENA_NEW(printer->arena, Memory)) = memory;
    return *end;
}

// All shared memory is declared at the top, where tiles of different blocks must differ in name.
Memory *block_allocate(Printer *printer, const TileValue *like, Str name) {
    for (const Memory *each = state_of(printer)->memories; each; each = each->next) {
        name = str_equal(each->name, name) ? names_numbered(printer, name) : name;
    }
    if (!type_is_numeric(like->element) || scalar_size(like->element.scalar) < sizeof(int32_t)) {
        printer_refuse(printer, like->node, "a tile of structs, or of numbers under 32 bits");
    }
    size_t components = like->element.kind == TYPE_SCALAR ? 1 : type_component_count(like->element);
    return add_memory(printer, like->node,
                      (Memory){.name = name,
                               .element = like->element,
                               .volume = block_volume(printer, &like->shape),
                               .bytes = (size_t)tiling_volume(&like->shape) * components *
                                        scalar_size(like->element.scalar),
                               .indentation = printer->indentation});
}

Memory *block_array(Printer *printer, const Node *array) {
    Variable *holder = variable_of(printer, node_root(array));
    const Variable *root = holder ? variable_root(holder) : NULL;
    for (Memory *each = state_of(printer)->memories; root && each; each = each->next) {
        if (each->array == root) {
            return each;
        }
    }
    return root && root->is_stored ? add_memory(printer, array, (Memory){.array = root}) : NULL;
}

// Barriers

void block_settle(Printer *printer) {
    for (Memory *each = state_of(printer)->memories; each; each = each->next) {
        each->is_written = each->is_seen = false;
    }
}

static void insert_line(Printer *printer, size_t place, Str line) {
    Buffer *body = printer->body;
    Str rest = arena_copy(printer->arena, (Str){body->data + place, body->length - place});
    body->length = place;
    lines_add(printer, line);
    buffer_append(body, rest);
}

// After a loop whose rounds end in a barrier, another is needed only if there was no round. So it
// goes before the loop.
void block_barrier(Printer *printer) {
    BlockState *state = state_of(printer);
    bool follows_loop = state->loop_end > 0 && lines_no_code_since(printer, state->loop_end);
    insert_line(printer, follows_loop ? state->loop_start : printer->body->length, STR(BARRIER));
    state->loop_end = 0;
    block_settle(printer);
}

// A head that reads memory does so between the two places, which are then not alike.
void block_note_loop(Printer *printer, size_t start, size_t head_end) {
    const Buffer *body = printer->body;
    if (!state_of(printer) || memchr(body->data + start, '[', head_end - start)) {
        return;
    }
    size_t end = body->length - strlen("}\n");
    while (body->data[end - 1] == ' ') {
        end--;
    }
    if (text_ends_with((Str){body->data, end}, STR(BARRIER "\n"))) {
        state_of(printer)->loop_start = start;
        state_of(printer)->loop_end = body->length;
    }
}

// The memories of which a step reads other threads' elements.
typedef struct {
    Memory *items[MAX_MEMORIES];
    size_t count;
} Seen;

static void find_seen(const TileValue *value, Touch touch, Seen *seen) {
    Memory *memory = value->kind == TILE_LOADED || touch == TOUCH_OTHERS ? value->memory : NULL;
    for (size_t i = 0; memory && i < seen->count; i++) {
        memory = seen->items[i] == memory ? NULL : memory;
    }
    if (memory) {
        seen->items[seen->count++] = memory;
    }
    for (size_t i = 0; i < value->count; i++) {
        bool keeps_place = value->kind == TILE_MAPPED || value->kind == TILE_CONVERTED ||
                           value->kind == TILE_RESHAPED ||
                           (value->kind == TILE_DIAGONAL_SUM && i == 0);
        find_seen(value->operands[i], keeps_place ? touch : TOUCH_OTHERS, seen);
    }
}

// An array's elements have no owners, so each store to one waits for the last.
bool block_prepare(Printer *printer, const TileValue *value, Touch touch, Memory *written) {
    Seen seen;
    seen.count = 0;
    if (value) {
        find_seen(value, touch, &seen);
    }
    bool must_wait = written && (written->is_seen || (written->array && written->is_written));
    for (size_t i = 0; i < seen.count; i++) {
        if (seen.items[i] == written) {
            return false;
        }
        must_wait |= seen.items[i]->is_written;
    }
    if (must_wait) {
        block_barrier(printer);
    }
    for (size_t i = 0; i < seen.count; i++) {
        seen.items[i]->is_seen = seen.items[i]->is_shared = true;
        seen.items[i]->sightings++;
    }
    state_of(printer)->sightings += seen.count;
    if (written) {
        written->is_written = true;
        written->writes++;
    }
    return true;
}

const Memory *block_enter(Printer *printer) {
    Memory *copies = NULL;
    Memory **end = &copies;
    for (const Memory *each = first_memory(printer); each; each = each->next) {
        *(*end = ARENA_NEW(printer->arena, Memory)) = *each;
        end = &(*end)->next;
    }
    return copies;
}

// Whether a loop's last steps may race with the first of its next round.
static bool rounds_collide(const Memory *each, const Memory *before) {
    bool found = false;
    for (; each; each = each->next, before = before ? before->next : NULL) {
        bool is_written = each->writes > (before ? before->writes : 0);
        bool is_seen = each->array || each->sightings > (before ? before->sightings : 0);
        found |= (each->is_written && is_seen) || (each->is_seen && is_written);
    }
    return found;
}

void block_leave(Printer *printer, const Memory *before, bool repeats) {
    if (repeats && rounds_collide(first_memory(printer), before)) {
        block_barrier(printer);
    }
    for (Memory *each = first_memory(printer); before; each = each->next, before = before->next) {
        each->is_written |= before->is_written;
        each->is_seen |= before->is_seen;
    }
}

// Sweeps

static Str pick_name(Printer *printer, Str *kept, Str first, Str second) {
    if (kept->length == 0) {
        *kept = names_either(printer, first, second);
    }
    return *kept;
}

Code block_coordinate(Printer *printer, Coordinate *coordinate) {
    if (coordinate->definition.length > 0) {
        LINE(printer, "const int $0 = $1;", coordinate->code.text, coordinate->definition);
        coordinate->definition = STR("");
    }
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

// NULL if the open sweep has that name already.
static const NamedIndex *declare_index(Printer *printer, Str wanted, Str definition) {
    BlockState *state = state_of(printer);
    NamedIndex **named = &state->named_indices;
    while (*named && !str_equal((*named)->wanted, wanted)) {
        named = &(*named)->next;
    }
    if (!*named) {
        *(*named = ARENA_NEW(printer->arena, NamedIndex)) =
            (NamedIndex){.wanted = wanted, .name = names_short(printer, wanted)};
    } else if ((*named)->sweep == state->sweep.number) {
        return NULL;
    }
    (*named)->sweep = state->sweep.number;
    (*named)->definition = definition;
    LINE(printer, "const int $0 = $1;", (*named)->name, definition);
    return *named;
}

Code block_name_index(Printer *printer, Code index, const View *array, size_t axis) {
    const BlockState *state = state_of(printer);
    Str twin = commuted(printer, index.text);
    for (const NamedIndex *each = state->named_indices; each; each = each->next) {
        if (each->sweep == state->sweep.number &&
            (str_equal(each->definition, index.text) || str_equal(each->definition, twin))) {
            return code_atom(each->name);
        }
    }
    Str letter = {&"ijkl"[axis], 1};
    const NamedIndex *named = declare_index(printer, FORMAT(printer, "g$0", letter), index.text);
    if (!named && array->parameter) {
        Str wanted = FORMAT(printer, "$0_$1", array->parameter->spelling, letter);
        named = declare_index(printer, wanted, index.text);
    }
    return named ? code_atom(named->name) : index;
}

static Position own_position(Printer *printer, const TileShape *shape) {
    static const Str NAMES[][2] = {{STR_INIT("c"), STR_INIT("tile_col")},
                                   {STR_INIT("r"), STR_INIT("tile_row")},
                                   {STR_INIT("d"), STR_INIT("tile_layer")},
                                   {STR_INIT("b"), STR_INIT("tile_batch")}};
    BlockState *state = state_of(printer);
    Position position = {.flat =
                             code_atom(pick_name(printer, &state->index, STR("e"), STR("elem"))),
                         .is_own = true};
    Code rest = position.flat;
    for (size_t axis = shape->rank, depth = 0; axis-- > 0; depth++) {
        Coordinate *coordinate = position.axes[axis] = ARENA_NEW(printer->arena, Coordinate);
        Code extent = shape->axes[axis].code;
        if (shape->axes[axis].size == 1 || shape->axes[axis].size == tiling_volume(shape)) {
            coordinate->code = shape->axes[axis].size == 1 ? code_atom(STR("0")) : position.flat;
            continue;
        }
        coordinate->code = code_atom(
            pick_name(printer, &state->coordinates[depth], NAMES[depth][0], NAMES[depth][1]));
        coordinate->definition =
            (axis > 0 ? code_binary(printer, rest, STR("%"), LEVEL_PRODUCT, extent) : rest).text;
        rest = code_binary(printer, rest, STR("/"), LEVEL_PRODUCT, extent);
    }
    return position;
}

static bool is_same_shape(const TileShape *a, const TileShape *b) {
    bool is_same = a->rank == b->rank;
    for (size_t i = 0; is_same && i < a->rank; i++) {
        is_same = a->axes[i].size == b->axes[i].size;
    }
    return is_same;
}

// Two steps that need no barrier between them can share a loop.
static void reopen(Printer *printer, Sweep *sweep, Str ahead) {
    Buffer *body = printer->body;
    Str comments =
        arena_copy(printer->arena, (Str){body->data + sweep->end, body->length - sweep->end});
    body->length = sweep->end;
    lines_take_back(printer);
    if (ahead.length > 0) {
        size_t length = body->length;
        insert_line(printer, sweep->start, ahead);
        sweep->start += body->length - length;
    }
    printer->indentation++;
    for (Str line; text_next_line(&comments, &line);) {
        buffer_append(body, line.length > 0 ? STR("    ") : STR(""));
        buffer_append(body, line);
        buffer_append_char(body, '\n');
    }
}

Position block_open(Printer *printer, const TileShape *shape, Str ahead) {
    Sweep *sweep = &state_of(printer)->sweep;
    if (is_same_shape(&sweep->shape, shape) && sweep->number > 0 &&
        lines_no_code_since(printer, sweep->end)) {
        reopen(printer, sweep, ahead);
        return sweep->position;
    }
    if (ahead.length > 0) {
        lines_add(printer, ahead);
    }
    state_of(printer)->widest = MAX(state_of(printer)->widest, tiling_volume(shape));
    *sweep = (Sweep){own_position(printer, shape), *shape, sweep->number + 1,
                     .start = printer->body->length};
    lines_open(printer, FORMAT(printer, "for (int $0 = threadIdx.x; $0 < $1; $0 += blockDim.x)",
                               sweep->position.flat.text,
                               code_operand(printer, block_volume(printer, shape), LEVEL_SHIFT)));
    return sweep->position;
}

void block_close(Printer *printer) {
    lines_close(printer);
    state_of(printer)->sweep.end = printer->body->length;
}

Code block_own(Printer *printer, Memory *memory, bool is_written) {
    const Sweep *sweep = &state_of(printer)->sweep;
    memory->sweep = memory->sweep == 0 && is_written ? sweep->number : memory->sweep;
    memory->is_shared |= memory->sweep != sweep->number;
    char number = (char)(FIRST_MARK + memory->number);
    return (Code){FORMAT(printer, OWN_MARK "$0$1[$2]", (Str){&number, 1}, memory->name,
                         sweep->position.flat.text),
                  LEVEL_ATOM};
}

Str block_total(Printer *printer, Memory *memory, Str name) {
    char number = (char)(FIRST_MARK + memory->number);
    memory->total = name;
    return FORMAT(printer, TOTAL_MARK "$0$1", (Str){&number, 1}, name);
}

// The end

static void declare_shared(Printer *printer, const Node *where) {
    size_t bytes = 0;
    for (const Memory *each = state_of(printer)->memories; each; each = each->next) {
        if (each->is_shared && !each->array) {
            LINE(printer, "__shared__ $0 $1[$2];", types_spell(printer, where, each->element),
                 each->name, each->volume.text);
            bytes += each->bytes;
        }
    }
    if (bytes > MAX_SHARED_BYTES) {
        printer_refuse(printer, where, "tiles of more than %d KiB in all", MAX_SHARED_BYTES >> 10);
    }
    lines_blank(printer);
}

// Makes `b = value;` of `a = value; b = a;`, if that is all the use of `a`, which `mark` declares.
// Returns the text from there on as it then reads, or NULL.
static const char *pass_on(Printer *printer, const char *mark) {
    const char own[] = {mark[0], mark[1], '\0'};
    const char *value = strchr(mark, ']') + 1;
    const char *value_end = strstr(value, ";\n");
    const char *target = value_end + 2 + strspn(value_end + 2, " ");
    const char *use = strstr(value, own);
    if (!use || *target != OWN_MARK[0] || strstr(use + 1, own)) {
        return NULL;
    }
    const char *target_end = strchr(target, ']') + 1;
    const char *use_end = strchr(use, ']') + 1;
    if (use < target_end || !str_is(str_between(target_end, use), " = ") || *use_end != ';') {
        return NULL;
    }
    return FORMAT(printer, "$0$1$2", str_between(target, target_end), str_between(value, value_end),
                  str_from(use_end))
        .data;
}

// Returns the text after the element.
static const char *resolve_mark(Printer *printer, const Node *where, const char *mark) {
    Memory *memory = state_of(printer)->memories;
    while (memory->number != (size_t)((unsigned char)mark[1] - FIRST_MARK)) {
        memory = memory->next;
    }
    if (memory->is_shared) {
        return mark + 2;
    }
    if (*mark == TOTAL_MARK[0]) {
        buffer_append(printer->body, memory->name);
        return mark + 2 + memory->total.length;
    }
    if (memory->writes > 0 &&
        memory->total.length > 0) { // the fold has declared it and given it its value
        memory->writes = 0;
        while (printer->body->data[printer->body->length - 1] == ' ') {
            printer->body->length--;
        }
        return strstr(mark, ";\n") + 2;
    }
    const char *rest = memory->writes == 1 ? pass_on(printer, mark) : NULL;
    if (rest) {
        return rest;
    }
    if (memory->writes > 0) {
        buffer_append(printer->body, FORMAT(printer, memory->writes == 1 ? "const $0 " : "$0 ",
                                            types_spell(printer, where, memory->element)));
        memory->writes = 0;
    }
    buffer_append(printer->body, memory->name);
    return strchr(mark, ']') + 1;
}

void block_finish(Printer *printer, size_t place) {
    const Node *where = printer->routine->instance->function->node;
    Buffer *body = printer->body;
    const char *cursor =
        arena_copy(printer->arena, (Str){body->data + place, body->length - place}).data;
    body->length = place;
    declare_shared(printer, where);
    cursor += *cursor == '\n';
    for (const char *mark; (mark = strpbrk(cursor, OWN_MARK TOTAL_MARK));
         cursor = resolve_mark(printer, where, mark)) {
        buffer_append(body, str_between(cursor, mark));
    }
    buffer_append_cstring(body, cursor);
}
