#include "compiler/plain/storage.h"

#include "compiler/plain/element.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/types.h"

enum { MAX_SHARED_BYTES = 47 << 10, FIRST_MARK = 0x80 };

// It stands before a thread's own element, with the memory's number.
#define OWN_MARK "\x1e"

// The same before the local in which a memory's first value is folded.
#define TOTAL_MARK "\x1d"

// A local from one sweep can serve in the next only if a thread has one element.
Code storage_own(Printer *printer, Memory *memory, bool is_written) {
    const BlockState *state = printer->routine->block;
    const Sweep *sweep = &state->sweep;
    memory->sweep = memory->sweep == 0 && is_written ? sweep->number : memory->sweep;
    memory->is_ahead |=
        memory->sweep != sweep->number && !sweep_is_bare(state, tiling_volume(&sweep->shape));
    memory->is_shared |= memory->is_ahead && !sweep_takes_one_each(state);
    char number = (char)(FIRST_MARK + memory->number);
    return (Code){FORMAT(printer, OWN_MARK "$0$1[$2]", (Str){&number, 1}, memory->name,
                         sweep->position.flat.text),
                  LEVEL_ATOM};
}

Str storage_total(Printer *printer, Memory *memory, Str name) {
    char number = (char)(FIRST_MARK + memory->number);
    memory->total = name;
    return FORMAT(printer, TOTAL_MARK "$0$1", (Str){&number, 1}, name);
}

static void declare_memories(Printer *printer, const Node *where) {
    size_t bytes = 0;
    for (const Memory *each = printer->routine->block->memories; each; each = each->next) {
        if (!each->array && each->is_shared) {
            LINE(printer, "__shared__ $0 $1[$2];", types_spell(printer, where, each->element),
                 each->name, each->volume.text);
            bytes += each->bytes;
        }
    }
    for (const Memory *each = printer->routine->block->memories; each; each = each->next) {
        if (each->is_ahead && !each->is_shared) {
            LINE(printer, "$0 $1 = $2;", types_spell(printer, where, each->element), each->name,
                 element_identity(printer, where, STR("add"), each->element).text);
        }
    }
    if (bytes > MAX_SHARED_BYTES) {
        printer_refuse(printer, where, "tiles of more than %d KiB in all", MAX_SHARED_BYTES >> 10);
    }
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

// The first mention of a local that is not declared ahead. Returns the text after what it has
// taken.
static const char *declare_local(Printer *printer, const Node *where, Memory *memory,
                                 const char *mark) {
    bool is_constant = memory->writes == 1;
    memory->writes = 0;
    if (memory->total.length > 0) { // the fold has declared it and given it its value
        while (printer->body->data[printer->body->length - 1] == ' ') {
            printer->body->length--;
        }
        return strstr(mark, ";\n") + 2;
    }
    const char *rest = is_constant ? pass_on(printer, mark) : NULL;
    if (rest) {
        return rest;
    }
    buffer_append(printer->body,
                  FORMAT(printer, is_constant ? "const $0 $1" : "$0 $1",
                         types_spell(printer, where, memory->element), memory->name));
    return strchr(mark, ']') + 1;
}

// Returns the text after the element.
static const char *resolve_mark(Printer *printer, const Node *where, const char *mark) {
    Memory *memory = printer->routine->block->memories;
    while (memory->number != (size_t)((unsigned char)mark[1] - FIRST_MARK)) {
        memory = memory->next;
    }
    bool is_total = *mark == TOTAL_MARK[0];
    if (memory->is_shared || (memory->is_ahead && is_total)) {
        return mark + 2;
    }
    if (!is_total && !memory->is_ahead && memory->writes > 0) {
        return declare_local(printer, where, memory, mark);
    }
    buffer_append(printer->body, memory->name);
    return is_total ? mark + 2 + memory->total.length : strchr(mark, ']') + 1;
}

void storage_settle(Printer *printer, size_t place) {
    const Node *where = printer->routine->instance->function->node;
    Buffer *body = printer->body;
    const char *cursor = lines_take_from(printer, place).data;
    cursor += *cursor == '\n';
    for (const char *mark; (mark = strpbrk(cursor, OWN_MARK TOTAL_MARK));
         cursor = resolve_mark(printer, where, mark)) {
        buffer_append(body, str_between(cursor, mark));
    }
    buffer_append_cstring(body, cursor);
    Str code = lines_take_from(printer, place);
    printer->defers_breaks = false;
    body->length -= place > 0; // the blank line after the block's indices
    sweep_declare_place(printer, code);
    lines_blank(printer);
    declare_memories(printer, where);
    lines_blank(printer);
    lines_break_all(printer, code);
}
