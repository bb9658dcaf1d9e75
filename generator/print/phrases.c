// Fills the slots in a rule's words and phrase from the rules that were chosen inside it.
//
//   {force}    the rules of $force and of parts like $force_wind, unless inside another phrase's
//   rule
//   {&mass}    the argument that $mass became; {inputs} and {outputs} are the kernel's arrays
//   {a|text}   `text` if there is no such rule
//   [text]     left out if a slot in it stays empty
//
// The words of an alternative follow the phrase that it lies in.
// A description ends with the phrase of every choice that no slot has told.
#include "generator/print/printer.h"
#include "generator/program/reserved.h"

// Slots within slots could multiply without bound.
enum { LONGEST_TEXT = 1 << 14 };

// The notes whose phrases the text holds so far.
typedef struct {
    size_t notes[MAX_NOTES];
    size_t count;
} Told;

typedef struct {
    const Program *program;
    Buffer *out;
    bool is_name;
    Told *told;
} Writer;

static bool write_note(const Writer *writer, size_t note);

static bool is_of_family(const Part *part, Str family) {
    Str name = part->name;
    return str_starts_with(name, family) &&
           (name.length == family.length || name.data[family.length] == '_');
}

static void write_separator(const Writer *writer, size_t position, size_t count) {
    if (position > 0) {
        buffer_append_word(writer->out, position + 1 == count ? STR(" and ") : STR(", "));
    }
}

static bool is_among(const Note *notes, const size_t *found, size_t count, const Rule *rule) {
    while (count > 0 && notes[found[count - 1]].rule != rule) {
        count--;
    }
    return count > 0;
}

static bool can_fill(const Writer *writer, const Note *note, Str family) {
    const Rule *rule = note->rule;
    return is_of_family(rule->part, family) &&
           (writer->is_name ? rule->words.count : rule->phrase.length) > 0 &&
           (!note->result || note->result->is_needed);
}

static size_t find_notes(const Writer *writer, size_t outer, Str family, size_t *found) {
    const Note *notes = writer->program->notes;
    size_t count = 0;
    for (size_t i = outer + 1; i < notes[outer].end; i = notes[i].next) {
        if (notes[i].initial == family.data[0] && can_fill(writer, &notes[i], family) &&
            !is_among(notes, found, count, notes[i].rule)) {
            found[count++] = i;
            if (writer->is_name) {
                break;
            }
        }
    }
    return count;
}

static bool write_notes(const Writer *writer, size_t outer, Str family) {
    size_t found[MAX_NOTES];
    size_t count = find_notes(writer, outer, family, found);
    if (writer->is_name) {
        return count > 0 && write_note(writer, found[0]);
    }
    bool is_full = count > 0;
    for (size_t i = 0; i < count; i++) {
        write_separator(writer, i, count);
        is_full &= write_note(writer, found[i]);
    }
    return is_full;
}

static bool is_meant(const Variable *argument, Str slot) {
    if (slot.data[0] == '&') {
        return str_equal(argument->part->name, (Str){slot.data + 1, slot.length - 1}) &&
               !argument->is_renewal;
    }
    return slot.data[0] == 'o'
               ? argument->is_output || argument->is_written
               : type_is_array(argument->type) && !argument->is_output && !argument->is_written;
}

static bool write_arguments(const Writer *writer, Str slot) {
    const Program *program = writer->program;
    const Variable *found[MAX_VARIABLES];
    size_t count = 0;
    for (size_t i = 0; i < program->argument_count; i++) {
        const Variable *variable = program->arguments[i];
        if (is_meant(variable, slot)) {
            found[count++] = variable;
        }
    }
    for (size_t i = 0; i < count; i++) {
        write_separator(writer, i, count);
        buffer_append_word(writer->out, found[i]->name);
    }
    return count > 0;
}

static bool write_constant(const Writer *writer, Str name) {
    const Program *program = writer->program;
    for (size_t i = 0; i < program->count.variables; i++) {
        const Variable *constant = &program->variables[i];
        if (constant->setting && constant->is_needed && str_equal(constant->setting->name, name)) {
            buffer_append_word(writer->out, constant->name);
            return true;
        }
    }
    return false;
}

static bool write_slot(const Writer *writer, size_t note, Str slot) {
    const char *bar = memchr(slot.data, '|', slot.length);
    Str key = bar ? str_between(slot.data, bar) : slot;
    bool is_argument =
        key.data[0] == '&' || str_equal(key, STR("inputs")) || str_equal(key, STR("outputs"));
    if (is_argument ? write_arguments(writer, key) : write_notes(writer, note, key)) {
        return true;
    }
    if (key.data[0] == '&' && write_constant(writer, (Str){key.data + 1, key.length - 1})) {
        return true;
    }
    if (bar) {
        buffer_append_word(writer->out, str_between(bar + 1, slot.data + slot.length));
    }
    return bar != NULL;
}

// False if a slot outside brackets stayed empty.
static bool write_pattern(const Writer *writer, size_t note, Str pattern) {
    bool is_full = true;
    const char *end = pattern.data + pattern.length;
    for (const char *at = pattern.data; at < end && writer->out->length < LONGEST_TEXT; at++) {
        const char *plain = at;
        while (at < end && *at != '{' && *at != '[') {
            at++;
        }
        buffer_append_word(writer->out, str_between(plain, at));
        const char *closer = at < end ? memchr(at, *at == '{' ? '}' : ']', end - at) : NULL;
        size_t mark = writer->out->length;
        size_t told = writer->told->count;
        if (!closer) {
            break;
        }
        if (*at == '{') {
            is_full &= write_slot(writer, note, str_between(at + 1, closer));
        } else if (!write_pattern(writer, note, str_between(at + 1, closer))) {
            writer->out->length = mark;
            writer->told->count = told;
        }
        at = closer;
    }
    return is_full;
}

static bool write_qualifiers(const Writer *writer, size_t outer) {
    const Note *notes = writer->program->notes;
    size_t found[MAX_NOTES];
    size_t count = 0;
    bool is_full = true;
    for (size_t i = outer + 1; i < notes[outer].end; i = notes[i].next) {
        const Rule *rule = notes[i].rule;
        if (rule->is_qualifier && !is_among(notes, found, count, rule)) {
            found[count++] = i;
            buffer_append_word(writer->out, rule->phrase.data[0] == ',' ? STR("") : STR(" "));
            is_full &= write_note(writer, i);
        }
    }
    return is_full;
}

static bool write_note(const Writer *writer, size_t note) {
    const Rule *rule = writer->program->notes[note].rule;
    if (!writer->is_name) {
        writer->told->notes[writer->told->count] = note;
        writer->told->count += writer->told->count < MAX_NOTES - 1;
        bool is_full = write_pattern(writer, note, rule->phrase);
        return write_qualifiers(writer, note) && is_full;
    }
    size_t variant = hash_combine(writer->program->style.salt, rule->id) % rule->words.count;
    return write_pattern(writer, note, rule->words.groups[variant].words[0]);
}

// Warp would take the kernel for a built-in, a helper or a constant of the same name.
static bool is_taken(const Program *program, Str name) {
    bool is_taken = name_is_reserved(name) || builtins_find(program->builtins, name);
    for (size_t i = 1; i < program->count.functions; i++) {
        is_taken |= str_equal(program->functions[i].name, name);
    }
    for (size_t i = 0; i < program->count.variables; i++) {
        is_taken |= str_equal(program->variables[i].name, name);
    }
    for (size_t i = 0; i < BUNDLE_COUNT; i++) {
        is_taken |= str_equal(program->bundles[i].name, name);
    }
    return is_taken;
}

// An empty slot leaves an underscore too many.
void print_kernel_name(const Program *program, Buffer *out) {
    size_t start = out->length;
    Told told;
    told.count = 0;
    write_note(&(Writer){program, out, true, &told}, 0);
    size_t length = start;
    for (size_t i = start; i < out->length; i++) {
        if (out->data[i] != '_' || (length > start && out->data[length - 1] != '_')) {
            out->data[length++] = out->data[i];
        }
    }
    out->length = length - (length > start && out->data[length - 1] == '_');
    if (is_taken(program, buffer_text(out))) {
        BUFFER_LITERAL(out, "_kernel");
    }
}

static bool is_qualified(const Program *program, const Note *note) {
    bool holds = false;
    for (size_t i = (size_t)(note - program->notes) + 1; i < note->end;
         i = program->notes[i].next) {
        holds |= program->notes[i].rule->is_qualifier;
    }
    return holds;
}

static bool is_untold(const Writer *writer, const Note *note) {
    const Told *told = writer->told;
    return (note->is_choice || is_qualified(writer->program, note)) &&
           note->rule->phrase.length > 0 && !note->rule->is_qualifier &&
           (!note->result || note->result->is_needed) &&
           !is_among(writer->program->notes, told->notes, told->count, note->rule);
}

// The phrase of a value is a noun, and any other is a clause.
static bool write_untold(const Writer *writer) {
    const Program *program = writer->program;
    bool is_full = true;
    bool follows_noun = false;
    for (size_t i = 1; i < program->count.notes; i++) {
        const Rule *rule = program->notes[i].rule;
        if (is_untold(writer, &program->notes[i])) {
            bool is_noun = rule->body && !(rule->part->flags & PART_ACTION);
            buffer_append_word(writer->out, !is_noun       ? STR(", ")
                                            : follows_noun ? STR(" and ")
                                                           : STR(", with "));
            is_full &= write_note(writer, i);
            follows_noun = is_noun;
        }
    }
    return is_full;
}

bool print_description(const Program *program, Buffer *out) {
    size_t start = out->length;
    Told told;
    told.count = 0;
    const Writer writer = {program, out, false, &told};
    bool is_full = write_note(&writer, 0);
    is_full &= write_untold(&writer);
    BUFFER_LITERAL(out, ".");
    capitalise(out->data + start);
    return is_full;
}
