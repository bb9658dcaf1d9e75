// The state shared by the parts of the grammar's parser, and its cursor over the text.
//
// After a mistake the cursor stands at the end of the text, so every loop ends without checking.
#pragma once

#include "generator/grammar/grammar.h"

typedef struct {
    Grammar *grammar;
    const char *file;
    const char *at;
    const char *end;
    int line;
    Error *error;
    bool failed;

    // The rule being read.
    Rule *rule;
    Local locals[RULE_MAX_LOCALS];
    size_t local_count;
    uint32_t assigned;
    int branches;
} Reader;

void reader_fail(Reader *reader, const char *expected);

// The next character after spaces; a newline at the end of the text.
char reader_peek(Reader *reader);
bool reader_accept(Reader *reader, char symbol);
bool reader_accept_word(Reader *reader, const char *word);
void reader_expect(Reader *reader, char symbol);

// Empty if no word follows.
Str reader_word(Reader *reader);
Str reader_until(Reader *reader, char stop);

// The text of a number is returned through `text`, if that is not NULL.
double reader_number(Reader *reader, Str *text);
int reader_whole(Reader *reader, int least, int most);

// What may follow an N: +1, -1 or nothing.
int reader_offset(Reader *reader);
const Range *reader_range(Reader *reader);

// A copy that lasts as long as the grammar.
void *reader_keep(Reader *reader, const void *items, size_t size);

// Groups of words, the groups parted by `separator`.
Names reader_names(Reader *reader, char separator);

// Ends the line and passes blank ones.
void reader_next_line(Reader *reader);

// Of the line at whose start the cursor stands; -1 at the end of the text.
int reader_indent(const Reader *reader);

// A local's number, or -1.
int reader_find_local(const Reader *reader, Str key);

// False if what follows is no attribute of an input.
bool read_input_attribute(Reader *reader, Part *part);

// After a part's last attribute: fills in what the launch contract says of it.
void settle_input(Reader *reader, Part *part);

bool read_type(Str word, Type *type);
Node *reader_node(Reader *reader, NodeKind kind, Node *const *children, size_t count);
Node *reader_local(Reader *reader, int number);
Node *read_expression(Reader *reader);

// One expression, or a tuple of several.
Node *read_expressions(Reader *reader);
Node *read_list(Reader *reader, NodeKind kind, Node *first, char closer);

// What follows a colon: the rest of the line, or the lines indented by more than `indent`.
Step *read_block(Reader *reader, int indent);

// After the opening quote: a rule that has a phrase and no body.
Rule *read_remark(Reader *reader);

// After `for`: the bits of all purposes but those that follow.
uint64_t read_unfit(Reader *reader);
