// Makes a record's choices, and writes pieces of text.
#include "generator/recipe/writer.h"

#include "common/text.h"

#include <ctype.h>

static uint32_t draw(const RecipeWriter *writer, uint64_t key, uint32_t bound) {
    Random random = {writer->seed + random_mix(key)};
    return random_below(&random, bound);
}

// Choices have the keys from 1 to 2^16, and symbols those of the next two such spans.
static uint64_t key_of(const Symbol *symbol, uint64_t span) {
    return span << 16 | symbol->id;
}

bool writer_chance(const RecipeWriter *writer, uint64_t key, uint32_t percent) {
    return draw(writer, key, 100) < percent;
}

static int choose_freely(const RecipeWriter *writer, const Choice *choice) {
    int allowed[RECIPE_MAX_CASES] = {0};
    uint32_t count = 0;
    for (int i = 0; i < choice->count; i++) {
        if (!choice->cases || writer_meets(writer, choice->cases[i].needs)) {
            allowed[count++] = i;
        }
    }
    return allowed[draw(writer, choice->id, count)];
}

static int choose(const RecipeWriter *writer, const Choice *choice) {
    switch (choice->kind) {
    case CHOICE_OPTION:
        return writer_chance(writer, choice->id, writer->option_percent) &&
               writer_meets(writer, choice->cases[1].needs);
    case CHOICE_CONDITION:
        return writer_meets(writer, choice->cases[1].needs);
    case CHOICE_TECHNIQUE:
        return writer->technique;
    case CHOICE_PASS:
        return writer->is_backward;
    case CHOICE_RELEASE:
        return writer->target->more_tiles;
    default:
        return choose_freely(writer, choice);
    }
}

bool writer_test(const RecipeWriter *writer, Test test) {
    return !test.choice || (choose(writer, test.choice) == test.number) != test.is_negated;
}

bool writer_meets(const RecipeWriter *writer, const Test needs[RECIPE_MAX_NEEDS]) {
    for (size_t i = 0; i < RECIPE_MAX_NEEDS; i++) {
        if (!writer_test(writer, needs[i])) {
            return false;
        }
    }
    return true;
}

const Symbol *writer_bound(const RecipeWriter *writer, const Symbol *symbol) {
    for (size_t i = 0; writer->run && i < writer->run->binding_count; i++) {
        if (writer->run->bindings[i].parameter == symbol) {
            return writer->run->bindings[i].argument;
        }
    }
    return symbol;
}

// All but locals take the name at the same place in their lists, so that they suit each other.
static Str name_of(const RecipeWriter *writer, const Symbol *symbol) {
    uint32_t place = symbol->kind == SYMBOL_LOCAL
                         ? draw(writer, key_of(symbol, 1), symbol->name_count)
                         : draw(writer, 0, 60) % symbol->name_count;
    return symbol->names[place];
}

static void write_constant(RecipeWriter *writer, const Symbol *symbol, TextMode mode, Buffer *out) {
    if (mode >= TEXT_FORMULA) {
        write_amount(writer, symbol->value, out);
        return;
    }
    if (mode == TEXT_CODE) {
        define_constant(writer, symbol);
    }
    Str name = name_of(writer, symbol);
    for (size_t i = 0; i < name.length; i++) {
        buffer_append_char(out, (char)toupper((unsigned char)name.data[i]));
    }
}

// Whether an array that comes next on the line is stored to.
static bool awaits_target(const Routine *routine) {
    Str code = buffer_text(&routine->code);
    Str line = str_between(code.data + routine->line_start, code.data + code.length);
    const char *dot = memrchr(line.data, '.', line.length);
    Str call = dot ? str_between(dot, line.data + line.length) : line;
    return line.length == 0 ||
           (memchr(call.data, '(', call.length) == call.data + call.length - 1 &&
            (str_contains(call, STR("atomic_")) || str_contains(call, STR("tile_store"))));
}

static void note_mention(RecipeWriter *writer, const Symbol *symbol, const Buffer *out) {
    Routine *routine = writer->routine;
    if (symbol->kind == SYMBOL_HELPER) {
        define_helper(writer, symbol);
    } else if (symbol->kind >= SYMBOL_EXTENT) {
        routine->mentioned |= slot_of(symbol);
        routine->written |= out == &routine->code && awaits_target(routine) ? slot_of(symbol) : 0;
    }
}

void write_symbol(RecipeWriter *writer, const Symbol *symbol, TextMode mode, Buffer *out) {
    if (symbol->kind == SYMBOL_TYPE) {
        bool is_sized = mode == TEXT_AMOUNT || (mode == TEXT_CODE && writer->style.sized_types);
        buffer_append(out, symbol->names[is_sized]);
        return;
    }
    if (symbol->value && (symbol->kind == SYMBOL_CONSTANT ||
                          writer_chance(writer, key_of(symbol, 2), writer->constant_percent))) {
        write_constant(writer, symbol, mode, out);
        return;
    }
    if (mode == TEXT_CODE) {
        note_mention(writer, symbol, out);
    } else if (mode == TEXT_AMOUNT && symbol->kind == SYMBOL_EXTENT) {
        writer->extents |= slot_of(symbol);
    }
    buffer_append(out, name_of(writer, symbol));
}

void write_text(RecipeWriter *writer, const Piece *text, TextMode mode, Buffer *out) {
    for (const Piece *piece = text; piece; piece = piece->next) {
        if (piece->kind == PIECE_TEXT) {
            buffer_append(out, piece->text);
        } else if (piece->kind == PIECE_SYMBOL) {
            write_symbol(writer, writer_bound(writer, piece->symbol), mode, out);
        } else {
            int arm = piece->kind == PIECE_CHOICE ? choose(writer, piece->test.choice)
                                                  : !writer_test(writer, piece->test);
            write_text(writer, piece->arms[arm], mode, out);
        }
    }
}
