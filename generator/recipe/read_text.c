// Reads the text of one line into pieces, and expands the macros in it.
#include "generator/recipe/reader.h"

#include "common/buffer.h"

enum { MAX_MACRO_DEPTH = 16 };

typedef struct {
    RecipeReader *reader;
    bool is_prose;
    const Piece *first;
    Piece *last;
} Pieces;

static void read_pieces(Pieces *pieces, Str rest);

static void add(Pieces *pieces, Piece piece) {
    Piece *last = pieces->last;
    if (piece.kind == PIECE_TEXT && last && last->kind == PIECE_TEXT &&
        last->text.data + last->text.length == piece.text.data) {
        last->text.length += piece.text.length;
        return;
    }
    pieces->last = ARENA_NEW(pieces->reader->arena, Piece);
    *pieces->last = piece;
    *(last ? &last->next : &pieces->first) = pieces->last;
}

static const Piece *read_text(RecipeReader *reader, Str text, bool is_prose) {
    Pieces pieces = {.reader = reader, .is_prose = is_prose};
    read_pieces(&pieces, text);
    return pieces.first;
}

// {a|b}, {choice: a|b} or {test? a|b}
static void read_braces(Pieces *pieces, Str inside) {
    RecipeReader *reader = pieces->reader;
    Piece piece = {.kind = PIECE_CHOICE};
    Str rest = inside;
    take_prefix(&rest, "!");
    Str name = take_word(&rest);
    if (take_prefix(&rest, "? ")) {
        piece = (Piece){.kind = PIECE_TEST, .test = reader_test(reader, &inside)};
    } else if (!take_prefix(&rest, ": ")) {
        name.length = 0;
        rest = inside;
    }
    const Piece *arms[RECIPE_MAX_CASES] = {0};
    int count = 0;
    for (; rest.data; count++) {
        if (count == (piece.kind == PIECE_TEST ? 2 : RECIPE_MAX_CASES)) {
            reader_refuse(reader, "there are too many cases", rest);
        }
        arms[count] = read_text(reader, take_until(&rest, "|"), pieces->is_prose);
    }
    size_t bytes = (size_t)(count + 1) * sizeof(const Piece *);
    piece.arms = arena_zeroed(reader->arena, bytes);
    memcpy(piece.arms, arms, bytes - sizeof(const Piece *));
    if (piece.kind == PIECE_CHOICE) {
        piece.test.choice = reader_choice(reader, name, count);
    }
    add(pieces, piece);
}

static Str take_enclosed(RecipeReader *reader, Str *rest, const char *closer) {
    Str inside = take_until(rest, closer);
    if (!rest->data) {
        reader_refuse(reader, "a bracket is not closed", inside);
    }
    return inside;
}

const Outline *read_macro_call(RecipeReader *reader, Str *rest, MacroArguments *arguments,
                               Str *text) {
    Str name = take_word(rest);
    const Outline *macro = reader_declaration(reader, '@', name);
    if (!macro || reader->macro_depth == MAX_MACRO_DEPTH) {
        reader_refuse(reader, macro ? "macros are nested too deeply" : "there is no such macro",
                      name);
    }
    *text = macro->text;
    Str heading = take_until(text, " = ");
    take_until(&heading, "(");
    Str names = heading.data ? take_enclosed(reader, &heading, ")") : heading;
    Str values = names.data && take_prefix(rest, "(") ? take_enclosed(reader, rest, ")") : (Str){0};
    size_t count = 0;
    for (; names.data && values.data && count < MACRO_MAX_PARAMETERS; count++) {
        arguments->names[count] = take_until(&names, ", ");
        arguments->values[count] = take_until(&values, ", ");
    }
    if (names.data || values.data) {
        reader_refuse(reader, "the macro takes another number of arguments", name);
    }
    arguments->count = count;
    return macro;
}

// `%name` stands for an argument. A `%` that starts no parameter's name stays.
Str macro_substitute(RecipeReader *reader, Str text, const MacroArguments *arguments) {
    if (arguments->count == 0 || !str_has(text, '%')) {
        return text;
    }
    Buffer out = {0};
    for (const char *mark; (mark = memchr(text.data, '%', text.length)) != NULL;) {
        buffer_append(&out, str_between(text.data, mark));
        text = str_between(mark + 1, text.data + text.length);
        Str name = take_word(&text);
        Str value = str_between(mark, text.data);
        for (size_t i = 0; i < arguments->count; i++) {
            value = str_equal(name, arguments->names[i]) ? arguments->values[i] : value;
        }
        buffer_append(&out, value);
    }
    buffer_append(&out, text);
    text = arena_copy(reader->arena, buffer_text(&out));
    buffer_free(&out);
    return text;
}

static void expand_macro(Pieces *pieces, Str *rest) {
    MacroArguments arguments;
    Str text;
    const Outline *macro = read_macro_call(pieces->reader, rest, &arguments, &text);
    if (macro->children) {
        reader_refuse(pieces->reader, "a macro of lines is used inside a line", macro->text);
    }
    pieces->reader->macro_depth++;
    read_pieces(pieces, macro_substitute(pieces->reader, text, &arguments));
    pieces->reader->macro_depth--;
}

// Numbers, attributes, strings and the names of keyword arguments are not symbols.
static void read_token(Pieces *pieces, Str *rest) {
    const char *start = rest->data;
    bool is_marked = take_prefix(rest, "$");
    bool is_attribute = take_prefix(rest, ".") || take_prefix(rest, "\"");
    Str word = take_word(rest);
    bool is_symbol =
        is_marked || (!pieces->is_prose && !is_attribute && word.length > 0 &&
                      !isdigit((unsigned char)*start) && !str_starts_with(*rest, STR("=")));
    if (is_symbol) {
        add(pieces, (Piece){.kind = PIECE_SYMBOL, .symbol = reader_symbol(pieces->reader, word)});
        return;
    }
    if (rest->data == start) {
        *rest = (Str){start + 1, rest->length - 1};
    }
    add(pieces, (Piece){.kind = PIECE_TEXT, .text = str_between(start, rest->data)});
}

static void read_pieces(Pieces *pieces, Str rest) {
    while (rest.length > 0) {
        if (take_prefix(&rest, "{")) {
            read_braces(pieces, take_enclosed(pieces->reader, &rest, "}"));
        } else if (!str_starts_with(rest, STR("@ ")) && take_prefix(&rest, "@")) {
            expand_macro(pieces, &rest);
        } else {
            read_token(pieces, &rest);
        }
    }
}

const Piece *read_code(RecipeReader *reader, Str text) {
    return read_text(reader, text, false);
}

const Piece *read_prose(RecipeReader *reader, Str text) {
    return read_text(reader, text, true);
}

Dimensions read_dimensions(RecipeReader *reader, Str text) {
    Dimensions dimensions = {0};
    while (text.length > 0) {
        if (dimensions.rank == RECIPE_MAX_RANK) {
            reader_refuse(reader, "there are too many axes", text);
        }
        dimensions.axes[dimensions.rank++] = read_code(reader, take_until(&text, ", "));
    }
    return dimensions;
}
