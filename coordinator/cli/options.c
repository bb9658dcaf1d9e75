#include "coordinator/cli/options.h"

#include "common/memory.h"
#include "coordinator/cli/nearest.h"

#include <assert.h>
#include <ctype.h>
#include <stdlib.h>

const Option *options_next(OptionWalk *walk) {
    for (;;) {
        const Option *row = walk->rows[walk->depth];
        if (row && row->name) {
            return walk->rows[walk->depth]++;
        }
        if (row && row->include) {
            assert(walk->depth + 1 < OPTIONS_MAX_NESTING);
            walk->rows[walk->depth++]++;
            walk->rows[walk->depth] = row->include;
            walk->offsets[walk->depth] = walk->offsets[walk->depth - 1] + row->offset;
        } else if (walk->depth > 0) {
            walk->depth--;
        } else {
            return NULL;
        }
    }
}

const Option *options_find(const Option *table, Str name, size_t *offset) {
    const Option *option;
    FOR_EACH_OPTION(option, walk, table) {
        if (nearest_is_exact(name, option->name)) {
            *offset += walk.offsets[walk.depth];
            return option;
        }
    }
    return NULL;
}

const char *options_nearest(const Option *table, Str name) {
    Nearest nearest = {.word = name};
    const Option *option;
    FOR_EACH_OPTION(option, walk, table) {
        nearest_consider(&nearest, option->name);
    }
    return nearest.name;
}

// One appearance of an option on the command line.
typedef struct {
    const Option *option;
    size_t offset;     // of the struct that holds its field
    const char *value; // NULL until it is known
} Use;

// All the words that one list option has been given.
typedef struct {
    Use use;
    Buffer items;
} List;

typedef struct {
    const Option *table;
    char *values;
    char **next;
    char **end;
    List *lists;
    size_t list_count;
} Parser;

// `-` alone is standard input, and `-5` is a number for some option to refuse.
static bool is_option(const char *word) {
    return word[0] == '-' && word[1] != '\0' && !isdigit((unsigned char)word[1]);
}

static bool value_follows(const Parser *parser) {
    return parser->next < parser->end && !is_option(*parser->next);
}

static Str name_before_value(const char *text) {
    return (Str){text, strcspn(text, "=")};
}

static bool refuse_option(const Parser *parser, const char *word, Error *error) {
    Str name = name_before_value(word + strspn(word, "-"));
    Nearest nearest = {.word = name};
    const Option *option;
    FOR_EACH_OPTION(option, walk, parser->table) {
        nearest_consider(&nearest, option->name);
        if (name.length == 1 && tolower((unsigned char)name.data[0]) == option->letter) {
            return error_set(error, "unknown option '%s'; did you mean '-%c'?", word,
                             option->letter);
        }
    }
    nearest_consider(&nearest, "help");
    nearest_consider(&nearest, "version");
    if (nearest.name) {
        return error_set(error, "unknown option '%.*s'; did you mean '--%s'?",
                         STR_ARGS(name_before_value(word)), nearest.name);
    }
    return error_set(error, "unknown option '%.*s'; --help lists the options",
                     STR_ARGS(name_before_value(word)));
}

static Use find_long(const Option *table, const char *text) {
    Str name = name_before_value(text);
    bool has_value = text[name.length] == '=';
    Use use = {.value = has_value ? text + name.length + 1 : NULL};
    use.option = options_find(table, name, &use.offset);
    if (!use.option && !has_value && str_starts_with(name, STR("no-"))) {
        const Option *flag = options_find(table, str_from(text + strlen("no-")), &use.offset);
        use.option = flag && !flag->value ? flag : NULL;
        use.value = "false";
    }
    return use;
}

static Use find_short(const Option *table, const char *text) {
    // `-output` is a long option that has lost a dash, not `-o utput`.
    if (find_long(table, text).option) {
        return (Use){0};
    }
    const Option *option;
    FOR_EACH_OPTION(option, walk, table) {
        if (option->letter == text[0]) {
            const char *value = text[1] == '\0' ? NULL : text + 1 + (text[1] == '=');
            return (Use){option, walk.offsets[walk.depth], value};
        }
    }
    return (Use){0};
}

static bool store(const Parser *parser, Use use, Error *error) {
    const Option *option = use.option;
    return option->parse(option, use.value, parser->values + use.offset + option->offset, error) ||
           error_set(error, "--%s: %s", option->name, error->message);
}

static void extend_list(Parser *parser, Use use) {
    size_t i = 0;
    while (i < parser->list_count && parser->lists[i].use.option != use.option) {
        i++;
    }
    if (i == parser->list_count) {
        parser->lists = memory_resize(parser->lists, ++parser->list_count * sizeof(List));
        parser->lists[i] = (List){.use = use};
    }
    Buffer *items = &parser->lists[i].items;
    if (use.option->repeat_replaces) {
        buffer_clear(items);
    }
    buffer_printf(items, "%s%s", items->length > 0 ? "," : "", use.value);
    while (value_follows(parser)) {
        buffer_printf(items, ",%s", *parser->next++);
    }
}

static bool take_option(Parser *parser, const char *word, Error *error) {
    Use use =
        word[1] == '-' ? find_long(parser->table, word + 2) : find_short(parser->table, word + 1);
    if (!use.option) {
        return refuse_option(parser, word, error);
    }
    if (!use.value && use.option->value && !value_follows(parser)) {
        return error_set(error, "%s needs a value: %s %s", word, word, use.option->value);
    }
    if (!use.value) {
        use.value = use.option->value ? *parser->next++ : "true";
    }
    if (!use.option->is_list) {
        bool is_stored = store(parser, use, error);
        while (is_stored && use.option->takes_words && value_follows(parser)) {
            use.value = *parser->next++;
            is_stored = store(parser, use, error);
        }
        return is_stored;
    }
    extend_list(parser, use);
    return true;
}

static bool take_words(Parser *parser, Operands *operands, Error *error) {
    bool options_ended = false;
    while (parser->next < parser->end) {
        char *word = *parser->next++;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && is_option(word)) {
            if (!take_option(parser, word, error)) {
                return false;
            }
        } else if (operands) {
            operands->items[operands->count++] = word;
        } else {
            return error_set(
                error,
                "unexpected argument '%s'; a command comes first, and a value after its option",
                word);
        }
    }
    return true;
}

bool options_parse(const Option *table, int count, char **words, void *values, Operands *operands,
                   Error *error) {
    Parser parser = {.table = table, .values = values, .next = words, .end = words + count};
    if (operands) {
        *operands = (Operands){.items = words};
    }
    bool ok = take_words(&parser, operands, error);
    for (size_t i = 0; i < parser.list_count; i++) {
        List *list = &parser.lists[i];
        list->use.value = buffer_cstring(&list->items);
        ok = ok && store(&parser, list->use, error);
        buffer_free(&list->items);
    }
    free(parser.lists);
    return ok;
}
