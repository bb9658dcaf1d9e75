// Reads a library file: themes, the headings of parts, and their rules.
#include "common/memory.h"
#include "common/path.h"
#include "generator/grammar/reader.h"

enum { DEFAULT_WEIGHT = 10, MAX_WEIGHT = 1000 };

typedef struct {
    const char *word;
    uint32_t bit;
} Keyword;

static const Keyword FLAGS[] = {{"fresh", PART_FRESH},
                                {"def", PART_FUNCTION},
                                {"quiet", PART_QUIET},
                                {"own", PART_OWN | PART_STATED}};

static const Keyword CONDITIONS[] = {
    {"vec2", WHEN_VEC2},       {"vec3", WHEN_VEC3},
    {"vec4", WHEN_VEC4},       {"1d", WHEN_1D},
    {"2d", WHEN_2D},           {"3d", WHEN_3D},
    {"4d", WHEN_4D},           {"mended", WHEN_MENDED},
    {"forward", WHEN_FORWARD}, {"backward", WHEN_BACKWARD},
};

// An algorithm may have the name of a part.
static bool is_named(const Part *part, Str name, uint32_t kind) {
    return str_equal(part->name, name) && (part->flags & PART_ALGORITHM) == kind;
}

static Part *find_or_add(Grammar *grammar, Str name, uint32_t kind) {
    Part **link = &grammar->buckets[str_hash(name) % GRAMMAR_BUCKETS];
    while (*link && !is_named(*link, name, kind)) {
        link = &(*link)->next_alike;
    }
    if (!*link || (!kind && (*link)->id < grammar->library_count)) {
        Part *part = ARENA_NEW(&grammar->arena, Part);
        *part = (Part){.id = grammar->part_count++, .flags = kind, .name = name};
        part->hidden = part->next_alike = *link;
        part->next = grammar->parts;
        grammar->parts = *link = part;
    }
    return *link;
}

Part *grammar_part(Grammar *grammar, Str name) {
    return find_or_add(grammar, name, 0);
}

const Part *grammar_find_algorithm(const Grammar *grammar, Str name) {
    const Part *part = grammar->parts;
    while (part && !is_named(part, name, PART_ALGORITHM)) {
        part = part->next;
    }
    return part;
}

static uint32_t accept_keyword(Reader *reader, const Keyword *keywords, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (reader_accept_word(reader, keywords[i].word)) {
            return keywords[i].bit;
        }
    }
    return 0;
}

static uint32_t read_exclusions(Reader *reader) {
    uint32_t named = 0;
    for (uint32_t bit; (bit = accept_keyword(reader, CONDITIONS, COUNT_OF(CONDITIONS)));) {
        named |= bit;
    }
    uint32_t among = (named & WHEN_SIZES ? WHEN_SIZES : 0) | (named & WHEN_RANKS ? WHEN_RANKS : 0) |
                     (named & WHEN_PASSES ? WHEN_PASSES : 0);
    return (among & ~named) | (named & WHEN_MENDED);
}

static uint64_t purpose_bit(Reader *reader, Str word) {
    Grammar *grammar = reader->grammar;
    size_t i = 0;
    while (i < grammar->purpose_count && !str_equal(grammar->purposes[i], word)) {
        i++;
    }
    if (i == GRAMMAR_MAX_PURPOSES) {
        reader_fail(reader, "at most 64 purposes, with farm's own,");
        return 0;
    }
    grammar->purposes[i] = word;
    grammar->purpose_count += i == grammar->purpose_count;
    return UINT64_C(1) << i;
}

uint64_t read_unfit(Reader *reader) {
    const NameGroup *words = reader_names(reader, ',').groups;
    uint64_t served = 0;
    for (size_t i = 0; i < words->count; i++) {
        served |= purpose_bit(reader, words->words[i]);
    }
    return ~served;
}

// A body that ends in an assignment yields what it assigned; one that ends in a block, what the
// block assigned first.
static int implied_result(const Step *step) {
    while (step && step->next) {
        step = step->next;
    }
    if (step && step->kind == STEP_ASSIGN) {
        const Node *base =
            step->target->kind == NODE_INDEX ? step->target->children[0] : step->target;
        return base->kind == NODE_LOCAL ? base->number : -1;
    }
    return step && step->assigned ? __builtin_ctz(step->assigned) : -1;
}

// The phrase up to its first optional piece and without its article. Nothing if it has a slot.
static Str comment_from(Str phrase) {
    static const Str ARTICLES[] = {STR_INIT("the "), STR_INIT("a "), STR_INIT("an ")};
    const char *optional = memchr(phrase.data, '[', phrase.length);
    phrase = optional ? str_between(phrase.data, optional) : phrase;
    for (size_t i = 0; i < COUNT_OF(ARTICLES); i++) {
        if (str_starts_with(phrase, ARTICLES[i])) {
            phrase = str_between(phrase.data + ARTICLES[i].length, phrase.data + phrase.length);
        }
    }
    return str_has(phrase, '{') ? STR("") : phrase;
}

static void read_rule_heading(Reader *reader, Rule *rule) {
    char next = reader_peek(reader);
    if (next >= '0' && next <= '9') {
        rule->weight = (uint32_t)reader_whole(reader, 1, MAX_WEIGHT);
    }
    const char *start = reader->at;
    bool is_nameless = reader_accept_word(reader, "when") || reader_accept_word(reader, "for");
    reader->at = start;
    if (!is_nameless && !strchr("\":", reader_peek(reader))) {
        rule->words = reader_names(reader, '|');
        rule->can_be_helper = !str_has(str_between(start, reader->at), '{');
    }
    if (reader_accept(reader, '"')) {
        rule->phrase = reader_until(reader, '"');
        rule->comment = comment_from(rule->phrase);
        reader_expect(reader, '"');
    }
    if (reader_accept_word(reader, "when")) {
        rule->excluded = read_exclusions(reader);
    }
    rule->unfit = rule->part->unfit | (reader_accept_word(reader, "for") ? read_unfit(reader) : 0);
    rule->excluded |= rule->part->excluded;
    rule->has_name = rule->words.count > 0 || rule->phrase.length > 0;
    if (rule->part->flags & PART_ALGORITHM && (rule->words.count == 0 || !rule->phrase.length)) {
        reader_fail(reader, "the kernel's names and its description");
    }
    reader_expect(reader, ':');
}

static void read_rule(Reader *reader, const Part *part, Rule *rule) {
    *rule = (Rule){.id = reader->grammar->rule_count++, .weight = DEFAULT_WEIGHT};
    rule->part = part;
    rule->initial = part->name.data[0];
    rule->line = reader->line;
    reader->rule = rule;
    reader->branches = 0;
    reader->local_count = part->parameter_count;
    for (size_t i = 0; i < part->parameter_count; i++) {
        reader->locals[i] = part->parameters[i];
    }
    read_rule_heading(reader, rule);
    rule->body = read_block(reader, 0);
    rule->result = implied_result(rule->body);
    rule->local_count = reader->local_count;
    rule->locals = reader_keep(reader, reader->locals, reader->local_count * sizeof(Local));
}

static void read_parameters(Reader *reader, Part *part) {
    Local parameters[PART_MAX_PARAMETERS] = {0};
    do {
        Local *parameter = &parameters[part->parameter_count++];
        parameter->names = reader_names(reader, '|');
        parameter->key = parameter->names.groups[0].words[0];
        if (reader_accept_word(reader, "within")) {
            parameter->invariant = reader_range(reader);
        }
    } while (part->parameter_count < PART_MAX_PARAMETERS && reader_accept(reader, ','));
    reader_expect(reader, ')');
    part->parameters = reader_keep(reader, parameters, part->parameter_count * sizeof(Local));
}

static bool is_literal(const Node *node) {
    bool holds = node->count > 0 || node->kind == NODE_LITERAL || node->kind == NODE_CONSTRUCT ||
                 node->kind == NODE_OPERATION;
    for (size_t i = 0; i < node->count; i++) {
        holds &= node->kind != NODE_PART && is_literal(node->children[i]);
    }
    return holds;
}

static void read_attribute(Reader *reader, Part *part) {
    uint32_t flag = accept_keyword(reader, FLAGS, COUNT_OF(FLAGS));
    if (flag) {
        part->flags |= flag;
    } else if (reader_accept_word(reader, "local")) {
        part->locals = reader_names(reader, ',');
    } else if (reader_accept_word(reader, "array")) {
        part->arrays = reader_names(reader, ',');
    } else if (reader_accept_word(reader, "param")) {
        part->arguments = reader_names(reader, ',');
    } else if (reader_accept_word(reader, "out")) {
        part->outputs = reader_names(reader, ',');
    } else if (reader_accept_word(reader, "const")) {
        part->constants = read_list(reader, NODE_CHOICE, NULL, 0);
        if (!is_literal(part->constants)) {
            reader_fail(reader, "constants made of numbers");
        }
    } else if (part->flags & PART_ALGORITHM && reader_accept_word(reader, "from")) {
        part->pattern = reader_word(reader);
    } else if (part->flags & PART_ALGORITHM && reader_accept_word(reader, "only")) {
        Restriction only = {grammar_part(reader->grammar, reader_word(reader)),
                            .next = part->restrictions};
        only.words = reader_names(reader, ',');
        part->restrictions = reader_keep(reader, &only, sizeof only);
    } else if (part->flags & PART_ALGORITHM && reader_accept_word(reader, "when")) {
        part->excluded = read_exclusions(reader);
    } else if (reader_accept_word(reader, "for")) {
        part->unfit = read_unfit(reader);
    } else if (reader_accept_word(reader, "weight")) {
        part->weight = (uint32_t)reader_whole(reader, 1, MAX_WEIGHT);
    } else if (!read_input_attribute(reader, part)) {
        reader_fail(reader, "an attribute");
    }
}

static void read_part_heading(Reader *reader, Part *part) {
    reader->rule = NULL;
    reader->local_count = 0;
    if (part->flags & PART_ALGORITHM) {
        if (!reader_accept_word(reader, "in")) {
            reader_fail(reader, "`in` and its categories");
        }
        part->categories = reader_names(reader, ',');
    } else if (reader_accept(reader, '(')) {
        read_parameters(reader, part);
    }
    if (reader_accept(reader, ':') && !read_type(reader_word(reader), &part->type)) {
        reader_fail(reader, "a type");
    }
    part->weight = DEFAULT_WEIGHT;
    while (reader_accept(reader, ';')) {
        read_attribute(reader, part);
    }
    settle_input(reader, part);
    reader_next_line(reader);
}

static void skip_remarks(Reader *reader) {
    while (reader->at < reader->end && strchr("#\n", reader_peek(reader))) {
        reader_until(reader, '\n');
        reader_next_line(reader);
    }
}

static void issue_tickets(Reader *reader, Part *part) {
    part->ticket_count = part->input_weight;
    for (size_t i = 0; i < part->rule_count; i++) {
        part->ticket_count += part->rules[i].weight;
    }
    uint8_t *tickets = arena_take(&reader->grammar->arena, part->ticket_count);
    part->tickets = tickets;
    for (size_t i = 0; i <= part->rule_count; i++) {
        uint32_t weight = i < part->rule_count ? part->rules[i].weight : part->input_weight;
        memset(tickets, (int)i, weight);
        tickets += weight;
    }
}

// The rule that takes its names, its description and its body from the action.
static void read_pattern(Reader *reader, const Part *algorithm, Rule *rule) {
    Buffer line = {0};
    Str name = algorithm->pattern;
    buffer_printf(&line, "{%.*s} \"{%.*s}\": $%.*s", STR_ARGS(name), STR_ARGS(name),
                  STR_ARGS(name));
    Str text = arena_copy(&reader->grammar->arena, buffer_text(&line));
    buffer_free(&line);
    Reader inner = {reader->grammar,         reader->file,    text.data,
                    text.data + text.length, algorithm->line, reader->error,
                    .failed = reader->failed};
    read_rule(&inner, algorithm, rule);
    reader->failed = inner.failed;
}

static void read_part(Reader *reader, uint32_t flags, Names theme) {
    Str name = reader_word(reader);
    Part *part = find_or_add(reader->grammar, name, flags & PART_ALGORITHM);
    if (part->file || name.length == 0) {
        reader->at = name.data;
        reader_fail(reader, "a part that is not defined yet");
        return;
    }
    part->file = reader->file;
    part->line = reader->line;
    for (const char *letter = path_base_name(reader->file); *letter; letter++) {
        part->naming_key = 31 * part->naming_key + (unsigned char)*letter;
    }
    part->flags = flags;
    part->theme = theme;
    read_part_heading(reader, part);
    Rule rules[PART_MAX_RULES];
    size_t count = 0;
    if (part->pattern.length > 0) {
        read_pattern(reader, part, &rules[count++]);
    }
    for (skip_remarks(reader); count < PART_MAX_RULES && reader_accept(reader, '-');
         skip_remarks(reader)) {
        read_rule(reader, part, &rules[count++]);
    }
    if (count == 0 && flags & PART_ACTION) {
        reader_fail(reader, "a rule");
    }
    part->rule_count = count;
    part->rules = reader_keep(reader, rules, count * sizeof(Rule));
    issue_tickets(reader, part);
}

static Names read_theme(Reader *reader) {
    Names theme = reader_names(reader, ',');
    for (size_t i = 0; i < theme.count; i++) {
        if (theme.groups[i].count != THEME_WORDS) {
            reader_fail(reader, "seven words in each group");
        }
    }
    reader_next_line(reader);
    return theme;
}

static void read_category(Reader *reader) {
    Declaration **link = &reader->grammar->categories;
    while (*link) {
        link = &(*link)->next;
    }
    *link = ARENA_NEW(&reader->grammar->arena, Declaration);
    **link = (Declaration){reader_word(reader), .file = reader->file, .line = reader->line};
    reader_expect(reader, '"');
    (*link)->summary = reader_until(reader, '"');
    reader_expect(reader, '"');
    reader_next_line(reader);
}

bool grammar_read(Grammar *grammar, const char *file, Str text, Error *error) {
    Reader reader = {.grammar = grammar, .file = file, .line = 1, .error = error};
    reader.at = text.data;
    reader.end = text.data + text.length;
    Names theme = {0};
    for (skip_remarks(&reader); reader.at < reader.end; skip_remarks(&reader)) {
        if (grammar->part_count > GRAMMAR_MAX_PARTS) {
            reader_fail(&reader, "at most 30,000 parts");
        } else if (reader_accept_word(&reader, "category")) {
            read_category(&reader);
        } else if (reader_accept_word(&reader, "part")) {
            read_part(&reader, 0, theme);
        } else if (reader_accept_word(&reader, "action")) {
            read_part(&reader, PART_ACTION | PART_FRESH, theme);
        } else if (reader_accept_word(&reader, "algorithm")) {
            read_part(&reader, PART_ALGORITHM | PART_ACTION | PART_FRESH, theme);
        } else if (reader_accept_word(&reader, "theme")) {
            theme = read_theme(&reader);
        } else {
            reader_fail(&reader, "algorithm, part, action, theme or category");
        }
    }
    return !reader.failed;
}

void grammar_free(Grammar *grammar) {
    arena_free(&grammar->arena);
}
