// Files the declarations of the library, and reads its algorithms.
#include "generator/recipe/reader.h"

#include "common/memory.h"
#include "common/text.h"

enum { MAX_ALGORITHMS = 512, MAX_KEY_BYTES = 64 };

void reader_refuse(RecipeReader *reader, const char *problem, Str subject) {
    error_set(reader->error, "%s:%d: %s: %.*s", reader->at->file, reader->at->line, problem,
              STR_ARGS(subject));
    longjmp(reader->escape, 1);
}

Str take_word(Str *rest) {
    Str word = {rest->data, 0};
    while (word.length < rest->length && is_word_character(word.data[word.length])) {
        word.length++;
    }
    if (word.length > 0) {
        *rest = str_between(word.data + word.length, rest->data + rest->length);
    }
    return word;
}

bool take_prefix(Str *rest, const char *prefix) {
    Str wanted = str_from(prefix);
    if (!str_starts_with(*rest, wanted)) {
        return false;
    }
    *rest = (Str){rest->data + wanted.length, rest->length - wanted.length};
    return true;
}

Str take_until(Str *rest, const char *separator) {
    Str all = *rest;
    int depth = 0;
    for (size_t i = 0; i < all.length; i++) {
        char character = all.data[i];
        *rest = (Str){all.data + i, all.length - i};
        if (depth == 0 && character == separator[0] && take_prefix(rest, separator)) {
            return (Str){all.data, i};
        }
        depth += character == '(' || character == '[' || character == '{';
        depth -= character == ')' || character == ']' || character == '}';
    }
    *rest = (Str){0};
    return all;
}

static Str key_of(char key[MAX_KEY_BYTES], char sigil, Str name) {
    name = text_prefix(name, MAX_KEY_BYTES - 1);
    key[0] = sigil;
    memcpy(key + 1, name.data, name.length);
    return (Str){key, name.length + 1};
}

bool line_is_declaration(const Outline *line) {
    Str rest = line->text;
    Str keyword = take_word(&rest);
    return keyword.length > 0 && take_prefix(&rest, " ") && take_word(&rest).length > 0 &&
           str_is_listed(
               keyword,
               " macro choice option condition local const helper kernel extent input temporary ");
}

static bool file_under(Table **declarations, Arena *arena, char sigil, Str *rest,
                       const Outline *line) {
    char key[MAX_KEY_BYTES];
    void **place = table_at(declarations, key_of(key, sigil, take_word(rest)), arena);
    bool is_new = *place == NULL;
    *place = (void *)line;
    return is_new;
}

// A `local` line declares several symbols, and a `choice` its cases too.
bool declaration_file(Table **declarations, Arena *arena, const Outline *line) {
    Str rest = line->text;
    Str keyword = take_until(&rest, " ");
    bool is_choice = str_is_listed(keyword, " choice option condition ");
    char sigil = str_is(keyword, "macro") ? '@' : is_choice ? '?' : '$';
    bool is_new = file_under(declarations, arena, sigil, &rest, line);
    bool has_more = str_is(keyword, "local") || str_is(keyword, "choice");
    if (has_more && !take_prefix(&rest, ": ")) {
        take_until(&rest, ", ");
    }
    for (; has_more && rest.data; take_until(&rest, ", ")) {
        is_new &= file_under(declarations, arena, sigil, &rest, line);
    }
    return is_new;
}

const Outline *reader_declaration(const RecipeReader *reader, char sigil, Str name) {
    char room[MAX_KEY_BYTES];
    Str key = key_of(room, sigil, name);
    const Outline *own = table_get(reader->declarations, key);
    return own ? own : table_get(reader->shelf->declarations, key);
}

bool recipe_shelve(RecipeShelf *shelf, Arena *arena, const char *file, Str text, Error *error) {
    if (!shelf->algorithms) {
        shelf->algorithms = ARENA_ARRAY(arena, const Outline *, MAX_ALGORITHMS);
    }
    for (const Outline *line = outline_read(arena, file, text); line; line = line->next) {
        if (str_starts_with(line->text, STR("algorithm ")) &&
            shelf->algorithm_count < MAX_ALGORITHMS) {
            shelf->algorithms[shelf->algorithm_count++] = line;
        } else if (!line_is_declaration(line) ||
                   !declaration_file(&shelf->declarations, arena, line)) {
            return error_set(error, "%s:%d: expected an algorithm, or a declaration of a new name",
                             file, line->line);
        }
    }
    return true;
}

static void drop_taken_names(RecipeReader *reader, Symbol *symbol) {
    uint32_t count = 1;
    for (uint32_t i = 1; i < symbol->name_count; i++) {
        void **owner = table_at(&reader->symbols, symbol->names[i], reader->arena);
        if (!*owner) {
            *owner = symbol;
            symbol->names[count++] = symbol->names[i];
        }
    }
    symbol->name_count = count;
}

static bool read_recipe(RecipeReader *reader, const Outline *heading, Str needs) {
    if (setjmp(reader->escape)) {
        return false;
    }
    for (reader->at = heading->children; reader->at; reader->at = reader->at->next) {
        if (line_is_declaration(reader->at) &&
            !declaration_file(&reader->declarations, reader->arena, reader->at)) {
            reader_refuse(reader, "a name is declared twice", reader->at->text);
        }
    }
    reader->at = heading;
    reader_needs(reader, needs, reader->recipe->needs);
    reader->recipe->body = read_body(reader, heading->children);
    for (uint32_t i = 0; i < reader->symbol_count; i++) {
        drop_taken_names(reader, reader->all_symbols[i]);
    }
    return true;
}

bool recipe_read_all(const RecipeShelf *shelf, Arena *arena, const Recipe **first, Error *error) {
    for (size_t i = 0; i < shelf->algorithm_count; i++) {
        Str rest = shelf->algorithms[i]->text;
        take_until(&rest, " ");
        Recipe *recipe = ARENA_NEW(arena, Recipe);
        recipe->name = take_until(&rest, " when ");
        RecipeReader reader = {.arena = arena, .shelf = shelf, .recipe = recipe, .error = error};
        if (!read_recipe(&reader, shelf->algorithms[i], rest)) {
            return false;
        }
        *first = recipe;
        first = &recipe->next;
    }
    return true;
}
