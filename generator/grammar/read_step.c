// The steps of a rule's body: Python's statements, with the additions listed under StepKind.
#include "generator/grammar/reader.h"

enum { MAX_TARGETS = 4, MAX_TRIPS = 4096, MAX_REPEATS = 64, MAX_SLOTS = 48, MAX_BRANCHES = 200 };

static Step *new_step(Reader *reader, StepKind kind) {
    Step *step = ARENA_NEW(&reader->grammar->arena, Step);
    step->kind = kind;
    step->line = reader->line;
    return step;
}

// `name|other|spelling`. The first is how the rule refers to it.
static Node *declare(Reader *reader, Names names) {
    Str key = names.groups[0].words[0];
    int number = reader_find_local(reader, key);
    if (number < 0 && reader->local_count == RULE_MAX_LOCALS) {
        reader_fail(reader, "fewer locals");
        number = 0;
    } else if (number < 0) {
        number = (int)reader->local_count++;
        reader->locals[number] = (Local){.key = key, .names = names};
    } else {
        reader->assigned |= UINT32_C(1) << number;
    }
    return reader_local(reader, number);
}

static bool names_then_equals_sign(const Reader *reader) {
    const char *at = reader->at;
    while (at < reader->end && (((*at | ' ') >= 'a' && (*at | ' ') <= 'z') ||
                                (*at >= '0' && *at <= '9') || strchr("|_, ", *at))) {
        at++;
    }
    return at > reader->at && at[-1] == ' ' &&
           str_starts_with(str_between(at, reader->end), STR("= "));
}

static Step *read_binding(Reader *reader) {
    Step *step = new_step(reader, STEP_ASSIGN);
    Names names[MAX_TARGETS];
    size_t count = 0;
    do {
        names[count++] = reader_names(reader, '|');
    } while (count < MAX_TARGETS && reader_accept(reader, ','));
    reader_expect(reader, '=');
    if (reader_accept_word(reader, "tid")) {
        reader_expect(reader, '(');
        reader_expect(reader, ')');
        step->kind = STEP_LAUNCH;
        reader->rule->can_be_helper = false;
    } else {
        step->value = read_expressions(reader);
    }
    Node *targets[MAX_TARGETS];
    for (size_t i = 0; i < count; i++) {
        targets[i] = declare(reader, names[i]);
    }
    step->target = targets[0];
    if (count > 1 || step->kind == STEP_LAUNCH) {
        step->target = reader_node(reader, NODE_TUPLE, targets, count);
    } else if (reader_accept_word(reader, "within")) {
        reader->locals[step->target->number].invariant = reader_range(reader);
    }
    return step;
}

static Step *read_value_or_update(Reader *reader) {
    Step *step = new_step(reader, STEP_VALUE);
    step->value = read_expressions(reader);
    char next = reader_peek(reader);
    if (next == '\n' || next == ';') {
        return step;
    }
    Str symbol = reader_until(reader, '=');
    step->operation = symbol.length > 0 ? operation_infix(symbol) : NULL;
    if (symbol.length > 0 && !step->operation) {
        reader->at = symbol.data;
        reader_fail(reader, "an operator");
    }
    reader_expect(reader, '=');
    step->kind = STEP_ASSIGN;
    step->target = step->value;
    step->value = read_expression(reader);
    const Node *base = step->target->kind == NODE_INDEX ? step->target->children[0] : step->target;
    if (base->kind == NODE_LOCAL) {
        reader->assigned |= UINT32_C(1) << base->number;
    } else if (base->kind == NODE_ARRAY && base != step->target) {
        reader->rule->can_be_helper = false;
    } else {
        reader_fail(reader, "something to assign to");
    }
    return step;
}

static Step *read_need(Reader *reader) {
    Step *step = new_step(reader, STEP_WITHIN);
    step->value = read_expression(reader);
    if (reader_accept_word(reader, "spans")) {
        step->kind = STEP_SPANS;
    } else if (!reader_accept_word(reader, "within")) {
        reader_fail(reader, "within or spans");
    }
    step->range = reader_range(reader);
    return step;
}

static Step *read_return(Reader *reader) {
    Step *step = new_step(reader, STEP_RETURN);
    Rule *rule = reader->rule;
    if (reader_peek(reader) == '\n') {
        rule->can_be_helper = false;
    } else {
        step->value = read_expressions(reader);
        rule->returns++;
    }
    return step;
}

static Step *read_simple_step(Reader *reader) {
    if (names_then_equals_sign(reader)) {
        return read_binding(reader);
    }
    if (reader_accept_word(reader, "return")) {
        return read_return(reader);
    }
    if (reader_accept_word(reader, "need")) {
        return read_need(reader);
    }
    if (reader_accept_word(reader, "keep")) {
        Step *step = new_step(reader, STEP_KEEP);
        step->value = read_list(reader, NODE_TUPLE, NULL, 0);
        return step;
    }
    bool is_break = reader_accept_word(reader, "break");
    if (is_break || reader_accept_word(reader, "continue")) {
        return new_step(reader, is_break ? STEP_BREAK : STEP_CONTINUE);
    }
    return read_value_or_update(reader);
}

static Step *read_nested_block(Reader *reader, int indent) {
    reader_expect(reader, ':');
    return read_block(reader, indent);
}

static Step *read_if(Reader *reader, int indent);

// It is an `if` of its own, whose branches are joined over the locals that they assign.
static Step *read_elif(Reader *reader, int indent) {
    uint32_t earlier = reader->assigned;
    reader->assigned = 0;
    Step *step = read_if(reader, indent);
    step->assigned = reader->assigned;
    reader->assigned |= earlier;
    return step;
}

static Step *read_if(Reader *reader, int indent) {
    Step *step = new_step(reader, STEP_IF);
    if (++reader->branches > MAX_BRANCHES) {
        reader_fail(reader, "fewer branches in one rule");
    }
    step->value = read_expression(reader);
    step->body = read_nested_block(reader, indent);
    if (reader_indent(reader) == indent) {
        const char *start = reader->at;
        if (reader_accept_word(reader, "elif")) {
            step->otherwise = read_elif(reader, indent);
        } else if (reader_accept_word(reader, "else")) {
            step->otherwise = read_nested_block(reader, indent);
        } else {
            reader->at = start;
        }
    }
    return step;
}

static Step *read_loop(Reader *reader, StepKind kind, int indent) {
    Step *step = new_step(reader, kind);
    reader->rule->has_loop = true;
    if (kind == STEP_FOR) {
        Names names = reader_names(reader, '|');
        if (!reader_accept_word(reader, "in") || !reader_accept_word(reader, "range")) {
            reader_fail(reader, "in range");
        }
        reader_expect(reader, '(');
        step->value = read_list(reader, NODE_TUPLE, NULL, ')');
        uint32_t assigned = reader->assigned;
        step->target = declare(reader, names);
        reader->assigned = assigned;
    } else {
        step->value = read_expression(reader);
        if (!reader_accept_word(reader, "upto")) {
            reader_fail(reader, "upto");
        }
        step->limit = reader_whole(reader, 1, MAX_TRIPS);
    }
    step->body = read_nested_block(reader, indent);
    return step;
}

Rule *read_remark(Reader *reader) {
    Rule remark = {.id = reader->grammar->rule_count++, .line = reader->line};
    remark.phrase = reader_until(reader, '"');
    if (!reader->rule || remark.phrase.length == 0) {
        reader_fail(reader, reader->rule ? "some words" : "constants made of numbers");
    }
    remark.part = reader->rule ? reader->rule->part : NULL;
    reader_expect(reader, '"');
    return reader_keep(reader, &remark, sizeof remark);
}

static Step *read_repeat(Reader *reader, int limit, int indent) {
    Step *step = new_step(reader, STEP_REPEAT);
    step->limit = limit;
    if (reader_accept(reader, '"')) {
        Rule *remark = read_remark(reader);
        remark->unfit = reader_accept_word(reader, "for") ? read_unfit(reader) : 0;
        step->remark = remark;
    }
    step->body = read_nested_block(reader, indent);
    return step;
}

// NULL if the line holds simple steps.
static Step *read_compound_step(Reader *reader, int indent) {
    uint32_t outer_assigned = reader->assigned;
    reader->assigned = 0;
    Step *step = NULL;
    if (reader_accept_word(reader, "if")) {
        step = read_if(reader, indent);
    } else if (reader_accept_word(reader, "for")) {
        step = read_loop(reader, STEP_FOR, indent);
    } else if (reader_accept_word(reader, "while")) {
        step = read_loop(reader, STEP_WHILE, indent);
    } else if (reader_accept_word(reader, "maybe")) {
        step = read_repeat(reader, 1, indent);
    } else if (reader_accept_word(reader, "repeat")) {
        step = read_repeat(reader, reader_whole(reader, 1, MAX_REPEATS), indent);
    }
    if (step) {
        step->assigned = reader->assigned;
    }
    reader->assigned |= outer_assigned;
    return step;
}

static Step *read_line(Reader *reader, int indent) {
    Step *first = NULL;
    for (Step **link = &first;; link = &(*link)->next) {
        if ((*link = read_compound_step(reader, indent))) {
            return first;
        }
        *link = read_simple_step(reader);
        if (!reader_accept(reader, ';')) {
            reader_next_line(reader);
            return first;
        }
    }
}

// A local, $part, &part, or &part' for the array that it is stored to.
static Node *read_slot(Reader *reader) {
    bool is_array = reader_accept(reader, '&');
    if (is_array || reader_accept(reader, '$')) {
        Node *slot = reader_node(reader, is_array ? NODE_ARRAY : NODE_PART, NULL, 0);
        slot->part = grammar_part(reader->grammar, reader_word(reader));
        slot->number = (int16_t)(is_array && reader_accept(reader, '\''));
        return slot;
    }
    Str name = reader_word(reader);
    int local = reader_find_local(reader, name);
    if (local < 0) {
        reader->at = name.data;
        reader_fail(reader, "a local, $part or &part");
    }
    return reader_local(reader, local < 0 ? 0 : local);
}

// A gloss may speak of the locals that its step declares, so it is read after that.
static void read_gloss(Reader *reader, Step *step, Str text, int line) {
    Reader inner = *reader;
    inner.at = text.data;
    inner.end = text.data + text.length;
    inner.line = line;
    Node *slots[MAX_SLOTS];
    size_t count = 0;
    for (reader_until(&inner, '{'); inner.at < inner.end; reader_until(&inner, '{')) {
        if (count == MAX_SLOTS) {
            reader_fail(&inner, "fewer slots");
            break;
        }
        inner.at++;
        slots[count++] = read_slot(&inner);
        reader_expect(&inner, '}');
    }
    step->gloss = text;
    step->gloss_slots = reader_node(reader, NODE_TUPLE, slots, count);
    reader->failed = inner.failed;
    reader->at = inner.failed ? reader->end : reader->at;
}

static Str read_marked_line(Reader *reader, char mark) {
    const char *start = reader->at;
    if (!reader_accept(reader, mark)) {
        reader->at = start;
        return (Str){0};
    }
    reader_peek(reader);
    Str text = reader_until(reader, '\n');
    reader_next_line(reader);
    return text;
}

Step *read_block(Reader *reader, int indent) {
    if (reader_peek(reader) != '\n') {
        return read_line(reader, indent);
    }
    reader_next_line(reader);
    int own_indent = reader_indent(reader);
    if (own_indent <= indent) {
        reader_fail(reader, "an indented block");
    }
    Step *first = NULL;
    Step **link = &first;
    while (!reader->failed && reader_indent(reader) == own_indent) {
        Str comment = read_marked_line(reader, '#');
        int line = reader->line;
        Str gloss = read_marked_line(reader, '>');
        *link = read_line(reader, own_indent);
        (*link)->comment = comment;
        if (gloss.length > 0) {
            read_gloss(reader, *link, gloss, line);
        }
        while (*link) {
            link = &(*link)->next;
        }
    }
    return first;
}
