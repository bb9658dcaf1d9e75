#include "compiler/plain/names.h"

#include "compiler/plain/code.h"
#include "compiler/plain/words.h"

enum { MAX_YIELDED = 24 };

Local *names_mention(Printer *printer, const Name *name) {
    NameEntry *entry = name_map_enter(&printer->routine->names, printer->arena, name);
    if (!entry->pointer) {
        Local *local = entry->pointer = ARENA_NEW(printer->arena, Local);
        local->name = name;
    }
    return entry->pointer;
}

static const Local *find_local(Printer *printer, Str name) {
    const NameEntry *entry =
        name_map_find(&printer->routine->names, program_name(printer->program, name));
    return entry ? entry->pointer : NULL;
}

static void check_spelling(const Printer *printer, const Node *where, Str name) {
    bool is_allowed = !str_starts_with(name, STR("__"));
    for (size_t i = 0; i < name.length; i++) {
        is_allowed &= (unsigned char)name.data[i] < 0x80;
    }
    if (!is_allowed) {
        printer_refuse(printer, where, "the name '%.*s', which is not ASCII or begins with `__`",
                       STR_ARGS(name));
    }
}

bool names_is_free(Printer *printer, Str name) {
    return !find_local(printer, name) && words_use(printer->vocabulary, name) == WORD_FREE &&
           !table_get(printer->globals, name) && !table_get(*printer->yielded, name);
}

static Str take(Printer *printer, Str name) {
    names_mention(printer, program_name(printer->program, name))->spelling = name;
    return name;
}

Str names_fresh(Printer *printer, Str wanted) {
    while (!names_is_free(printer, wanted)) {
        wanted = FORMAT(printer, "$0_", wanted);
    }
    return take(printer, wanted);
}

Str names_either(Printer *printer, Str wanted, Str otherwise) {
    return names_fresh(printer, names_is_free(printer, wanted) ? wanted : otherwise);
}

static Str numbered_from(Printer *printer, Str stem, uint64_t first) {
    for (uint64_t number = first;; number++) {
        Str name = FORMAT(printer, "$0$1", stem, code_number(printer, number));
        if (names_is_free(printer, name)) {
            return take(printer, name);
        }
    }
}

Str names_numbered(Printer *printer, Str stem) {
    return numbered_from(printer, stem, 0);
}

Str names_short(Printer *printer, Str stem) {
    return names_is_free(printer, stem) ? take(printer, stem) : numbered_from(printer, stem, 2);
}

void names_spell_locals(Printer *printer) {
    Routine *routine = printer->routine;
    NameMap names = routine->names; // a copy of the slots, since fresh names may move them
    names.slots =
        memcpy(arena_take(printer->arena, names.capacity * sizeof *names.slots + 1),
               names.capacity > 0 ? (void *)names.slots : "", names.capacity * sizeof *names.slots);
    for (size_t i = 0; i < names.capacity; i++) {
        Local *local = names.slots[i].name ? names.slots[i].pointer : NULL;
        if (local && local->spelling.length > 0) {
            check_spelling(printer, routine->instance->function->node, local->spelling);
            WordUse use = words_use(printer->vocabulary, local->spelling);
            routine->hides_words |= use == WORD_GLOBAL;
            if (use == WORD_RESERVED || table_get(*printer->yielded, local->spelling)) {
                local->spelling = names_fresh(printer, local->spelling);
            }
        }
    }
}

Str names_claim(Printer *printer, const Node *where, Str wanted, Str suffix, const void *owner) {
    check_spelling(printer, where, wanted);
    if (words_use(printer->vocabulary, wanted) != WORD_FREE) {
        wanted = FORMAT(printer, "$0$1", wanted, suffix);
    }
    Str name = wanted;
    for (uint64_t number = 2; table_get(printer->globals, name); number++) {
        name = FORMAT(printer, "$0_$1", wanted, code_number(printer, number));
    }
    *table_at(&printer->globals, name, printer->arena) = (void *)owner;
    return name;
}

Str names_reach(Printer *printer, Str name) {
    const Local *local = printer->routine ? find_local(printer, name) : NULL;
    if (local && str_equal(local->spelling, name)) {
        names_give_way(printer, name);
    }
    return name;
}

void names_give_way(Printer *printer, Str name) {
    if (printer->attempts == MAX_YIELDED) {
        printer_refuse(printer, printer->routine->instance->function->node,
                       "a module in which more than %d locals hide what it calls", MAX_YIELDED);
    }
    *table_at(printer->yielded, name, printer->arena) = printer->yielded;
    longjmp(*printer->refused, PRINTER_STARTS_AGAIN);
}

Str names_field(Printer *printer, Str name) {
    return words_use(printer->vocabulary, name) == WORD_RESERVED ? FORMAT(printer, "$0_", name)
                                                                 : name;
}
