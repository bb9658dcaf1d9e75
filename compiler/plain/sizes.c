#include "compiler/plain/sizes.h"

#include "compiler/plain/code.h"
#include "compiler/plain/names.h"

#include <ctype.h>

enum { SHORTEST_WORD = 3 };

Str sizes_letter(Str index) {
    const char *last = index.data + index.length - 1;
    return strchr("xyz", *last) && (index.length <= 2 || last[-1] == '_') ? (Str){last, 1}
                                                                          : STR("");
}

// What an index such as `worldid` or `body_idx` counts. Empty if its name does not say.
static Str counted_thing(Str index) {
    static const Str ENDINGS[] = {STR_INIT("_index"), STR_INIT("_idx"), STR_INIT("_id"),
                                  STR_INIT("id")};
    bool is_word = text_ends_with(index, STR("oid")) || text_ends_with(index, STR("uid"));
    for (size_t i = 0; !is_word && i < COUNT_OF(ENDINGS); i++) {
        is_word = text_ends_with(index, ENDINGS[i]);
        index.length -= is_word ? ENDINGS[i].length : 0;
    }
    is_word = index.length >= SHORTEST_WORD && !str_is_listed(index, " idx index ") &&
              islower((unsigned char)index.data[0]) &&
              islower((unsigned char)index.data[index.length - 1]) &&
              index.data[index.length - 2] != '_';
    return is_word ? index : STR("");
}

static Str plural(Printer *printer, Str word) {
    const char *last = word.data + word.length - 1;
    if (*last == 'y' && !strchr("aeiou", last[-1])) {
        return FORMAT(printer, "$0ies", str_between(word.data, last));
    }
    if (text_ends_with(word, STR("tex"))) {
        return FORMAT(printer, "$0ices", str_between(word.data, last - 1));
    }
    bool hisses = strchr("sx", *last) || (*last == 'h' && strchr("cs", last[-1]));
    return FORMAT(printer, hisses ? "$0es" : "$0s", word);
}

static bool has_array(const Routine *routine, Str name) {
    bool found = false;
    for (size_t i = 0; i < routine->instance->signature.parameter_count; i++) {
        const Variable *parameter = routine->parameters[i];
        found |= type_is_array(parameter->type) && str_equal(parameter->spelling, name);
    }
    return found;
}

// False, with nothing done, unless the names differ and are free. One such as `n_rows` would be
// taken for an extent of an array `n`.
static bool name_as(Printer *printer, const char *template, const Str *stems) {
    Routine *routine = printer->routine;
    unsigned rank = routine->instance->launch_rank;
    for (unsigned axis = 0; axis < rank; axis++) {
        Str name = routine->sizes[axis] = FORMAT(printer, template, stems[axis]);
        Str owner = {name.data, strcspn(name.data, "_")};
        bool is_taken = !names_is_free(printer, name) || has_array(routine, owner);
        for (unsigned earlier = 0; earlier < axis; earlier++) {
            is_taken |= str_equal(routine->sizes[earlier], name);
        }
        if (is_taken || stems[axis].length == 0 || stems[axis].data[0] == '_') {
            return false;
        }
    }
    for (unsigned axis = 0; axis < rank; axis++) {
        routine->sizes[axis] = names_fresh(printer, routine->sizes[axis]);
    }
    return true;
}

static bool name_threads(Printer *printer, unsigned rank) {
    static const Str FROM_LAST[PLAIN_MAX_RANK] = {STR_INIT("cols"), STR_INIT("rows"),
                                                  STR_INIT("layers"), STR_INIT("batches")};
    const Str *indices = printer->routine->thread_indices;
    Str letters[PLAIN_MAX_RANK] = {0};
    Str things[PLAIN_MAX_RANK] = {0};
    for (unsigned axis = 0; axis < rank; axis++) {
        Str thing = counted_thing(indices[axis]);
        letters[axis] = sizes_letter(indices[axis]);
        things[axis] = thing.length > 0 ? plural(printer, thing) : FROM_LAST[rank - 1 - axis];
    }
    return name_as(printer, "n$0", letters) || name_as(printer, "n_$0", things) ||
           name_as(printer, "launch_$0", things) || name_as(printer, "$0_count", indices);
}

void sizes_name(Printer *printer) {
    Routine *routine = printer->routine;
    unsigned rank = routine->instance->launch_rank;
    if (rank == 1) {
        routine->sizes[0] = routine->block ? names_fresh(printer, STR("n_blocks"))
                                           : names_either(printer, STR("n"), STR("n_threads"));
        return;
    }
    bool is_named = routine->block ? name_as(printer, "$0_blocks", routine->thread_indices)
                                   : name_threads(printer, rank);
    for (unsigned axis = 0; !is_named && axis < rank; axis++) {
        routine->sizes[axis] = names_numbered(printer, STR("size"));
    }
}
