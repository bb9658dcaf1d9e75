// Reads the declaration of a symbol, at its first mention.
#include "generator/recipe/reader.h"

#include "common/memory.h"

static const char *const KEYWORDS[] = {
    [SYMBOL_LOCAL] = "local",    [SYMBOL_TYPE] = "",
    [SYMBOL_CONSTANT] = "const", [SYMBOL_HELPER] = "helper",
    [SYMBOL_KERNEL] = "kernel",  [SYMBOL_EXTENT] = "extent",
    [SYMBOL_INPUT] = "input",    [SYMBOL_TEMPORARY] = "temporary",
};

static void read_names(RecipeReader *reader, Symbol *symbol, Str *rest) {
    take_word(rest);
    while (take_prefix(rest, "|")) {
        if (symbol->name_count == RECIPE_MAX_NAMES) {
            reader_refuse(reader, "a symbol has too many names", symbol->names[0]);
        }
        symbol->names[symbol->name_count++] = take_word(rest);
    }
}

static void read_range(RecipeReader *reader, Symbol *symbol, Str range) {
    symbol->low = read_code(reader, take_until(&range, ".."));
    symbol->high = read_code(reader, range);
    if (!symbol->low || !symbol->high) {
        reader_refuse(reader, "expected a range", symbol->names[0]);
    }
}

// type[shape] in low..high, form = constant
static void read_input(RecipeReader *reader, Symbol *symbol, Str rest) {
    Str values = take_until(&rest, " = ");
    symbol->value = read_code(reader, rest);
    Str shape = take_until(&values, " in ");
    symbol->type = read_code(reader, take_until(&shape, "["));
    symbol->shape = read_dimensions(reader, take_until(&shape, "]"));
    if (symbol->kind == SYMBOL_INPUT) {
        read_range(reader, symbol, values.data ? take_until(&values, ", ") : STR("-2..2"));
        symbol->form = values;
    }
}

static void read_helper(RecipeReader *reader, Symbol *symbol, Str rest) {
    Str heading = take_until(&rest, ":");
    symbol->type = read_code(reader, take_until(&heading, " -> "));
    symbol->result = read_code(reader, heading);
}

static Str find_among_locals(Str list, Str name) {
    for (Str rest = list; !str_equal(take_word(&rest), name); rest = list) {
        take_until(&list, ", ");
    }
    return list;
}

static void take_slot(RecipeReader *reader, Symbol *symbol) {
    Recipe *recipe = reader->recipe;
    if (recipe->slot_count == RECIPE_MAX_SLOTS) {
        reader_refuse(reader, "the recipe has too many inputs", recipe->name);
    }
    symbol->slot = recipe->slot_count++;
    recipe->slots[symbol->slot] = symbol;
}

static void read_declaration(RecipeReader *reader, Symbol *symbol, const Outline *line) {
    Str rest = line->text;
    for (Str keyword = take_until(&rest, " "); !str_is(keyword, KEYWORDS[symbol->kind]);) {
        symbol->kind++;
    }
    rest = symbol->kind == SYMBOL_LOCAL ? find_among_locals(rest, symbol->names[0]) : rest;
    read_names(reader, symbol, &rest);
    if (symbol->kind >= SYMBOL_EXTENT) {
        take_slot(reader, symbol);
    }
    if (symbol->kind == SYMBOL_CONSTANT && take_prefix(&rest, " = ")) {
        symbol->value = read_code(reader, rest);
    } else if (symbol->kind == SYMBOL_EXTENT && take_prefix(&rest, " in ")) {
        read_range(reader, symbol, rest);
    } else if (symbol->kind >= SYMBOL_INPUT && take_prefix(&rest, ": ")) {
        read_input(reader, symbol, rest);
    } else if (symbol->kind == SYMBOL_HELPER) {
        read_helper(reader, symbol, rest);
    } else if (symbol->kind != SYMBOL_LOCAL && symbol->kind != SYMBOL_KERNEL) {
        reader_refuse(reader, "the declaration is incomplete", line->text);
    }
    symbol->body = read_body(reader, line->children);
}

// A word that nothing declares is a local with no other name.
const Symbol *reader_symbol(RecipeReader *reader, Str name) {
    void **place = table_at(&reader->symbols, name, reader->arena);
    if (*place) {
        return *place;
    }
    if (reader->symbol_count == RECIPE_MAX_SYMBOLS) {
        reader_refuse(reader, "the recipe has too many names", reader->recipe->name);
    }
    Symbol *symbol = *place = ARENA_NEW(reader->arena, Symbol);
    *symbol = (Symbol){.id = reader->symbol_count, .names = {name}, .name_count = 1};
    reader->all_symbols[reader->symbol_count++] = symbol;
    const Outline *mention = reader->at;
    reader->at = reader_declaration(reader, '$', name);
    if (reader->at) {
        read_declaration(reader, symbol, reader->at);
    } else if (str_is(name, "float") || str_is(name, "int")) {
        symbol->kind = SYMBOL_TYPE;
        symbol->names[symbol->name_count++] =
            name.data[0] == 'f' ? STR("wp.float32") : STR("wp.int32");
    }
    reader->at = mention;
    return symbol;
}
