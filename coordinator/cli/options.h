// Command-line options, described by tables from which both parsing and help follow.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

typedef struct Option Option;

// Stores the value that `text` spells. The error need not name the option: the caller adds that.
typedef bool OptionParser(const Option *option, const char *text, void *field, Error *error);

// A table ends with a zeroed row.
struct Option {
    const char *name; // without the dashes
    char letter;
    // The words up to the next option, and those of repeats, reach `parse` joined by commas.
    bool is_list;
    bool takes_words;     // the same words reach `parse` one by one, as paths must
    bool repeat_replaces; // the list is one value in several words, so a repeat starts it afresh
    const char *value;    // as help shows it; NULL for a flag, which also has a --no- form
    const char *help;
    OptionParser *parse;
    size_t offset; // of the field, in the struct that holds the values
    uint64_t minimum;
    uint64_t maximum;
    const char *const *choices; // ended by NULL
    // Instead of all the above: the rows of another table, whose struct lies at `offset`.
    const Option *include;
};

// The words that are not options. They are moved to the front of the caller's array.
typedef struct {
    char **items;
    size_t count;
} Operands;

// Fields of options that are not given keep their values. With `operands` NULL, none is allowed.
bool options_parse(const Option *table, int count, char **words, void *values, Operands *operands,
                   Error *error);

// Finds a row by name, taking `_` for `-`. Adds the offsets of included tables to `*offset`, so
// that the field lies at `*offset + option->offset`.
const Option *options_find(const Option *table, Str name, size_t *offset);

// The closest name in the table, or NULL if none is close.
const char *options_nearest(const Option *table, Str name);

// Walks the rows of a table, and of those that it includes. A NULL table is an empty one.
enum { OPTIONS_MAX_NESTING = 8 };
typedef struct {
    const Option *rows[OPTIONS_MAX_NESTING];
    size_t offsets[OPTIONS_MAX_NESTING];
    size_t depth;
} OptionWalk;

#define FOR_EACH_OPTION(option, walk, table)                                                       \
    for (OptionWalk walk = {.rows = {table}}; ((option) = options_next(&(walk)));)

// NULL after the last row.
const Option *options_next(OptionWalk *walk);
