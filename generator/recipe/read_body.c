// Reads the lines of a recipe, a kernel, a helper or a macro into statements.
#include "generator/recipe/reader.h"

typedef struct {
    RecipeReader *reader;
    const MacroArguments *arguments; // of the macro that the lines belong to
    const Statement **end;
} Block;

static void read_lines(Block *block, const Outline *lines);
static void read_line(Block *block, const Outline *line, Str text);

static Statement *add(Block *block, StatementKind kind, const Piece *text) {
    Statement *statement = ARENA_NEW(block->reader->arena, Statement);
    *statement = (Statement){.kind = kind, .text = text};
    *block->end = statement;
    block->end = &statement->next;
    return statement;
}

static Block inside(const Block *block, Statement *statement) {
    return (Block){block->reader, block->arguments, &statement->body};
}

static void read_children(const Block *block, Statement *statement, const Outline *line) {
    Block inner = inside(block, statement);
    read_lines(&inner, line->children);
}

// `?test:` before a block, or `?test` before the rest of the line.
static void read_test(Block *block, const Outline *line, Str rest) {
    Statement *statement = add(block, STATEMENT_TEST, NULL);
    statement->test = reader_test(block->reader, &rest);
    if (take_prefix(&rest, " ")) {
        Block inner = inside(block, statement);
        read_line(&inner, line, rest);
    } else {
        read_children(block, statement, line);
    }
}

static bool is_or(const Outline *line) {
    return line && str_is(line->text, "or:");
}

static void read_either(Block *block, const Outline *line) {
    int count = 1;
    for (const Outline *other = line->next; is_or(other); other = other->next) {
        count++;
    }
    const Choice *choice = reader_choice(block->reader, STR(""), count);
    for (int number = 0; number < count; number++, line = line->next) {
        Statement *statement = add(block, STATEMENT_TEST, NULL);
        statement->test = (Test){.choice = choice, .number = number};
        read_children(block, statement, line);
    }
}

static const Symbol *read_symbol_from(RecipeReader *reader, Str name, SymbolKind least) {
    const Symbol *symbol = reader_symbol(reader, name);
    if (least == SYMBOL_KERNEL ? symbol->kind != least : symbol->kind < least) {
        reader_refuse(reader, "this is not declared, or as something else", name);
    }
    return symbol;
}

// run KERNEL with parameter=argument, ...
static void read_run(Block *block, Str rest) {
    RecipeReader *reader = block->reader;
    Statement *statement = add(block, STATEMENT_RUN, NULL);
    Str kernel = take_until(&rest, " with ");
    Binding *bindings = ARENA_ARRAY(reader->arena, Binding, RECIPE_MAX_BINDINGS);
    for (Binding *next = bindings; rest.data; next++) {
        if (statement->binding_count++ == RECIPE_MAX_BINDINGS) {
            reader_refuse(reader, "there are too many arguments", rest);
        }
        Str parameter = take_until(&rest, "=");
        next->argument = read_symbol_from(reader, take_until(&rest, ", "), SYMBOL_EXTENT);
        next->parameter = read_symbol_from(reader, parameter, SYMBOL_EXTENT);
    }
    statement->bindings = bindings;
    statement->symbol = read_symbol_from(reader, kernel, SYMBOL_KERNEL);
}

static bool read_block_macro(Block *block, Str rest) {
    MacroArguments arguments;
    Str text;
    const Outline *macro = read_macro_call(block->reader, &rest, &arguments, &text);
    if (!macro->children || rest.length > 0) {
        return false;
    }
    Block expansion = {block->reader, &arguments, block->end};
    block->reader->macro_depth++;
    read_lines(&expansion, macro->children);
    block->reader->macro_depth--;
    block->end = expansion.end;
    return true;
}

static bool read_words(Block *block, Str text) {
    RecipeReader *reader = block->reader;
    if (take_prefix(&text, "# ")) {
        add(block, STATEMENT_COMMENT, read_prose(reader, text));
    } else if (take_prefix(&text, "+ ")) {
        add(block, STATEMENT_CLAUSE, read_prose(reader, text));
    } else if (take_prefix(&text, "name ")) {
        add(block, STATEMENT_NAME, read_prose(reader, text));
    } else if (take_prefix(&text, "> ")) {
        add(block, STATEMENT_FORMULA, read_code(reader, text));
    } else {
        return false;
    }
    return true;
}

static void read_line(Block *block, const Outline *line, Str text) {
    RecipeReader *reader = block->reader;
    Str call = text;
    if (read_words(block, text) || (take_prefix(&call, "@") && read_block_macro(block, call))) {
        return;
    }
    if (take_prefix(&text, "?")) {
        read_test(block, line, text);
    } else if (take_prefix(&text, "launch ") || take_prefix(&text, "launch_tiled ")) {
        Statement *launch = add(block, STATEMENT_LAUNCH, NULL);
        launch->is_tiled = str_starts_with(call, STR("launch_tiled"));
        launch->size = read_dimensions(reader, text);
    } else if (take_prefix(&text, "run ")) {
        read_run(block, text);
    } else if (take_prefix(&text, "clear ")) {
        add(block, STATEMENT_ZERO, NULL)->symbol = read_symbol_from(reader, text, SYMBOL_INPUT);
    } else if (take_prefix(&text, "repeat ")) {
        const Piece *count = read_code(reader, take_until(&text, ":"));
        read_children(block, add(block, STATEMENT_REPEAT, count), line);
    } else {
        read_children(block, add(block, STATEMENT_CODE, read_code(reader, text)), line);
    }
}

static void read_lines(Block *block, const Outline *lines) {
    for (const Outline *line = lines; line; line = line->next) {
        block->reader->at = line;
        if (str_is(line->text, "either:")) {
            read_either(block, line);
        } else if (!is_or(line) && !line_is_declaration(line)) {
            read_line(block, line, macro_substitute(block->reader, line->text, block->arguments));
        }
    }
}

const Statement *read_body(RecipeReader *reader, const Outline *lines) {
    const Statement *first = NULL;
    read_lines(&(Block){reader, &(MacroArguments){.count = 0}, &first}, lines);
    return first;
}
