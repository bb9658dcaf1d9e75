#include "generator/recipe/outline.h"

#include "common/text.h"

typedef struct {
    Arena *arena;
    Str rest;
    Outline ahead; // the next line; its text is empty at the end
    size_t indent;
} Lines;

static void advance(Lines *lines) {
    for (Str line; text_next_line(&lines->rest, &line);) {
        lines->ahead.line++;
        lines->ahead.text = text_trim(line);
        if (lines->ahead.text.length > 0 && line.data[0] != '#') {
            lines->indent = (size_t)(lines->ahead.text.data - line.data);
            return;
        }
    }
    lines->ahead.text.length = 0;
}

static const Outline *read_level(Lines *lines, size_t least_indent) {
    const Outline *first = NULL;
    const Outline **end = &first;
    while (lines->ahead.text.length > 0 && lines->indent >= least_indent) {
        Outline *item = ARENA_NEW(lines->arena, Outline);
        size_t indent = lines->indent;
        *item = lines->ahead;
        advance(lines);
        item->children = read_level(lines, indent + 1);
        *end = item;
        end = &item->next;
    }
    return first;
}

const Outline *outline_read(Arena *arena, const char *file, Str text) {
    Lines lines = {.arena = arena, .rest = text, .ahead.file = file};
    advance(&lines);
    return read_level(&lines, 0);
}
