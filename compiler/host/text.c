// Strings, from which native snippets and the names of definitions are put together.
#include "compiler/host/host.h"
#include "compiler/syntax/literal.h"

#include <ctype.h>

static const char BLANKS[] = " \t\n\v\f\r\x1c\x1d\x1e\x1f";

bool host_append_str(Buffer *out, const Object *object) {
    if (object->kind == OBJECT_STRING) {
        buffer_append(out, object->text);
    } else if (object_is_plain_number(object)) {
        number_append(out, object->constant.number);
    } else if (object->kind == OBJECT_NONE) {
        BUFFER_LITERAL(out, "None");
    } else {
        return false;
    }
    return true;
}

// Joins what `str` makes of the pieces.
static const Object *join(Program *program, Objects pieces, Str separator) {
    Buffer *text = program_begin_text(program);
    for (size_t i = 0; i < pieces.count; i++) {
        buffer_append(text, i > 0 ? separator : STR(""));
        if (!host_append_str(text, pieces.items[i]) || text->length > COMPILER_MAX_SOURCE_BYTES) {
            return object_failure(program, pieces.items[i]);
        }
    }
    return object_string(program, buffer_text(text));
}

// Gives the value of the text between a pair of braces.
typedef const Object *FieldValue(Frame *frame, Str field, void *context);

// Adds the template's pieces. A field with a conversion or a format is unknown.
static void fill(Frame *frame, Str template, FieldValue *value_of, void *context, Objects *pieces) {
    Program *program = frame->program;
    const char *end = template.data + template.length;
    const char *start = template.data;
    for (const char *cursor = start; cursor < end; cursor++) {
        if (*cursor != '{' && *cursor != '}') {
            continue;
        }
        objects_add(pieces, program, object_string(program, str_between(start, cursor)));
        if (cursor + 1 < end && cursor[1] == *cursor) {
            start = ++cursor;
            continue;
        }
        const char *close = memchr(cursor, '}', (size_t)(end - cursor));
        Str field = str_between(cursor + 1, close && close > cursor ? close : cursor + 1);
        bool is_plain = close && close > cursor && !str_has(field, '{') && !str_has(field, ':') &&
                        !str_has(field, '!') && !text_ends_with(text_trim(field), STR("="));
        objects_add(pieces, program, is_plain ? value_of(frame, field, context) : object_unknown());
        if (!is_plain) {
            return;
        }
        cursor = close;
        start = close + 1;
    }
    objects_add(pieces, program, object_string(program, str_between(start, end)));
}

static const Object *evaluate_field(Frame *frame, Str field, void *context) {
    (void)context;
    return evaluate_text(frame, field);
}

static void add_literals(Frame *frame, const Node *node, FieldValue *value_of, void *context,
                         Objects *pieces) {
    Program *program = frame->program;
    const Node *first = node->kind == NODE_STRING ? node : node->child;
    for (const Node *part = first; part; part = part == first ? first->child : part->next) {
        bool is_known = literal_append_value(*part->text, program_begin_text(program));
        const Object *value =
            is_known ? object_string(program, buffer_text(program->scratch)) : object_unknown();
        if (is_known && !literal_is_text(*part->text)) {
            fill(frame, value->text, value_of, context, pieces);
        } else {
            objects_add(pieces, program, value);
        }
    }
}

const Object *host_string_literal(Frame *frame, const Node *node) {
    Objects pieces = {0};
    add_literals(frame, node, evaluate_field, NULL, &pieces);
    return pieces.count == 1 ? pieces.items[0] : join(frame->program, pieces, STR(""));
}

static const Object *note_field(Frame *frame, Str field, void *fields) {
    objects_add(fields, frame->program, object_string(frame->program, field));
    return object_none();
}

bool host_string_fields(Program *program, const Node *node, Objects *fields) {
    Objects pieces = {0};
    add_literals(&(Frame){.program = program}, node, note_field, fields, &pieces);
    return object_is_known(join(program, pieces, STR("")));
}

// Whether the call has the receiver and `count` more strings, which are put in `texts`.
static bool has_strings(const Invocation *call, size_t count, Str *texts) {
    bool fits = call->positional.count == count + 1 && call->keyword_count == 0;
    for (size_t i = 0; fits && i <= count; i++) {
        fits = call->positional.items[i]->kind == OBJECT_STRING;
        texts[i] = fits ? call->positional.items[i]->text : STR("");
    }
    return fits;
}

static Objects split(Program *program, Str text, Str separator) {
    Objects pieces = {0};
    const char *end = text.data + text.length;
    for (const char *start = text.data;;) {
        const char *found = memmem(start, (size_t)(end - start), separator.data, separator.length);
        objects_add(&pieces, program,
                    object_string(program, str_between(start, found ? found : end)));
        if (!found) {
            return pieces;
        }
        start = found + separator.length;
    }
}

static const Object *split_into_words(Program *program, Str text) {
    const Object *words = object_sequence(program, SEQUENCE_LIST, (Objects){0});
    if (text_count_characters(text) != text.length) {
        return object_unknown();
    }
    for (const char *start = text.data; *(start += strspn(start, BLANKS));) {
        Str word = {start, strcspn(start, BLANKS)};
        objects_add(words->items, program, object_string(program, word));
        start += word.length;
    }
    return words;
}

static const Object *call_split(Frame *frame, const Invocation *call) {
    Str texts[2];
    if (has_strings(call, 0, texts)) {
        return split_into_words(frame->program, texts[0]);
    }
    return has_strings(call, 1, texts) && texts[1].length > 0
               ? object_sequence(frame->program, SEQUENCE_LIST,
                                 split(frame->program, texts[0], texts[1]))
               : object_unknown();
}

static const Object *call_replace(Frame *frame, const Invocation *call) {
    Str texts[3];
    Invocation strings = *call;
    const Object *most = call->positional.count == 4 ? call->positional.items[3] : NULL;
    strings.positional.count -= object_is_int(most, 0, INT32_MAX);
    if (!has_strings(&strings, 2, texts) || texts[1].length == 0) {
        return object_unknown();
    }
    Objects pieces = split(frame->program, texts[0], texts[1]);
    size_t last = most ? most->constant.number.magnitude : pieces.count;
    if (last < pieces.count) {
        pieces.items[last] =
            join(frame->program, (Objects){pieces.items + last, pieces.count - last, 0}, texts[1]);
        pieces.count = last + 1;
    }
    return join(frame->program, pieces, texts[2]);
}

static const Object *call_join(Frame *frame, const Invocation *call) {
    Objects pieces;
    return call->positional.count == 2 &&
                   host_items(frame->program, call->positional.items[1], &pieces)
               ? join(frame->program, pieces, call->positional.items[0]->text)
               : object_unknown();
}

typedef struct {
    const Invocation *call;
    size_t next;
} Formatting;

static const Object *find_argument(Frame *frame, Str field, void *context) {
    Formatting *formatting = context;
    size_t position = field.length == 0 ? ++formatting->next
                      : field.length == 1 && isdigit((unsigned char)field.data[0])
                          ? (size_t)(field.data[0] - '0') + 1
                          : SIZE_MAX;
    const Object *value =
        host_argument(formatting->call, position, arena_copy(frame->program->arena, field).data);
    return value ? value : object_unknown();
}

static const Object *call_format(Frame *frame, const Invocation *call) {
    Objects pieces = {0};
    fill(frame, call->positional.items[0]->text, find_argument, &(Formatting){call, 0}, &pieces);
    return join(frame->program, pieces, STR(""));
}

static const Object *call_startswith(Frame *frame, const Invocation *call) {
    (void)frame;
    Str texts[2];
    return has_strings(call, 1, texts) ? object_bool(str_starts_with(texts[0], texts[1]))
                                       : object_unknown();
}

static const Object *call_endswith(Frame *frame, const Invocation *call) {
    (void)frame;
    Str texts[2];
    return has_strings(call, 1, texts) ? object_bool(text_ends_with(texts[0], texts[1]))
                                       : object_unknown();
}

const Object *host_string_method(Str name) {
    static const HostEntry METHODS[] = {HOST_FUNCTION("split", call_split),
                                        HOST_FUNCTION("replace", call_replace),
                                        HOST_FUNCTION("join", call_join),
                                        HOST_FUNCTION("format", call_format),
                                        HOST_FUNCTION("startswith", call_startswith),
                                        HOST_FUNCTION("endswith", call_endswith),
                                        {0}};
    return host_find_entry(METHODS, name);
}
