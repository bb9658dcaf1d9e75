#include "compiler/plain/block.h"

#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/types.h"

enum { MAX_MEMORIES = 100 };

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
                                        scalar_size(like->element.scalar)});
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

// After a loop whose rounds end in a barrier, another is needed only if there was no round. So it
// goes before the loop.
void block_barrier(Printer *printer) {
    BlockState *state = state_of(printer);
    bool follows_loop = state->loop_end > 0 && lines_no_code_since(printer, state->loop_end);
    lines_insert(printer, follows_loop ? state->loop_start : printer->body->length, STR(BARRIER));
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

void block_end_scope(Printer *printer) {
    BlockState *state = state_of(printer);
    if (state && state->named_index.indentation >= printer->indentation) {
        state->named_index.definition = STR("");
    }
}

void block_leave(Printer *printer, const Memory *before, bool repeats) {
    block_end_scope(printer);
    if (repeats && rounds_collide(first_memory(printer), before)) {
        block_barrier(printer);
    }
    for (Memory *each = first_memory(printer); before; each = each->next, before = before->next) {
        each->is_written |= before->is_written;
        each->is_seen |= before->is_seen;
    }
}
