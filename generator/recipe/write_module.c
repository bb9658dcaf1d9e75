// Writes the definitions of a module, each at its first mention.
#include "generator/recipe/writer.h"

enum { LONGEST_DOCSTRING = 170 };

// Inputs come first, arrays before single values if the author likes that, and outputs last.
Signature writer_signature(const RecipeWriter *writer, const Routine *routine, Slots slots) {
    enum { EARLY, LATE, OUTPUT, PLACES };
    bool are_arrays_first = writer_chance(writer, HABIT_ARRAYS_FIRST, 65);
    Signature signature = {0};
    for (int place = EARLY; place < PLACES; place++) {
        signature.first_output = signature.count;
        for (size_t i = 0; i < writer->recipe->slot_count; i++) {
            const Symbol *symbol = writer->recipe->slots[i];
            int own_place = routine->written & slot_of(symbol)            ? OUTPUT
                            : are_arrays_first && symbol->shape.rank == 0 ? LATE
                                                                          : EARLY;
            if (slots & slot_of(symbol) && symbol->kind != SYMBOL_EXTENT && place == own_place) {
                signature.items[signature.count++] = symbol;
            }
        }
    }
    return signature;
}

static void write_parameter(RecipeWriter *writer, const Symbol *parameter, Buffer *out) {
    int rank = parameter->shape.rank;
    bool is_subscript = writer->target->subscript_annotations;
    bool has_ndim = !is_subscript && writer->style.ndim_keyword && rank > 1;
    write_symbol(writer, parameter, TEXT_PROSE, out);
    buffer_append(out, rank > 0 ? STR(": wp.array") : STR(": "));
    if (rank > 1 && !has_ndim) {
        buffer_append_unsigned(out, (uint64_t)rank);
        buffer_append_char(out, 'd');
    }
    buffer_append(out, rank == 0 ? STR("") : is_subscript ? STR("[") : STR("(dtype="));
    write_text(writer, parameter->type, TEXT_CODE, out);
    if (has_ndim) {
        BUFFER_LITERAL(out, ", ndim=");
        buffer_append_unsigned(out, (uint64_t)rank);
    }
    buffer_append(out, rank == 0 ? STR("") : is_subscript ? STR("]") : STR(")"));
}

static void write_parameters(RecipeWriter *writer, const Signature *signature, bool one_each,
                             Buffer *out) {
    for (size_t i = 0; i < signature->count; i++) {
        if (one_each) {
            write_new_line(out, 1);
        } else if (i > 0) {
            BUFFER_LITERAL(out, ", ");
        }
        write_parameter(writer, signature->items[i], out);
        buffer_append(out, one_each ? STR(",") : STR(""));
    }
    buffer_append(out, one_each ? STR("\n)") : STR(")"));
}

void write_heading(RecipeWriter *writer, Str name, const Signature *signature, size_t columns,
                   Buffer *out) {
    size_t start = out->length;
    buffer_append(out, name);
    buffer_append_char(out, '(');
    size_t mark = out->length;
    write_parameters(writer, signature, false, out);
    if (out->length - start >= columns) {
        out->length = mark;
        write_parameters(writer, signature, true, out);
    }
}

static void write_docstring(const RecipeWriter *writer, Str text, Buffer *out) {
    if (!writer->style.has_docstrings || text.length == 0 || text.length > LONGEST_DOCSTRING) {
        return;
    }
    size_t room = writer->style.columns - WRITER_INDENT - 2 * strlen("\"\"\"");
    bool is_long = text.length > room;
    BUFFER_LITERAL(out, "\n    \"\"\"");
    for (const char *space; text.length > room && (space = memrchr(text.data, ' ', room));) {
        buffer_append(out, str_between(text.data, space));
        write_new_line(out, 1);
        text = str_between(space + 1, text.data + text.length);
    }
    buffer_append(out, text);
    buffer_append(out, is_long ? STR("\n    \"\"\"") : STR("\"\"\""));
}

static void write_suite(const RecipeWriter *writer, const Routine *routine, Buffer *out) {
    buffer_append_char(out, ':');
    write_docstring(writer, buffer_text(&routine->summary), out);
    buffer_append(out, buffer_text(&routine->code));
}

void write_function(RecipeWriter *writer, Str name, const Signature *signature,
                    const Routine *routine, Buffer *out) {
    buffer_append(out, routine->launch ? STR("@wp.kernel\ndef ") : STR("def "));
    write_heading(writer, name, signature, writer->style.columns - strlen("def :"), out);
    write_suite(writer, routine, out);
    buffer_append_char(out, '\n');
}

void define_constant(RecipeWriter *writer, const Symbol *constant) {
    Routine *own = &writer->routines[constant->id];
    if (own->is_defined) {
        return;
    }
    own->is_defined = true;
    buffer_clear(&own->code);
    write_text(writer, constant->value, TEXT_CODE, &own->code);
    Buffer *out = &writer->constants;
    write_symbol(writer, constant, TEXT_PROSE, out);
    buffer_append(out, writer->style.wraps_constants ? STR(" = wp.constant(") : STR(" = "));
    buffer_append(out, buffer_text(&own->code));
    buffer_append(out, writer->style.wraps_constants ? STR(")\n") : STR("\n"));
}

// A helper comes after those that it calls.
void define_helper(RecipeWriter *writer, const Symbol *helper) {
    Routine *own = &writer->routines[helper->id];
    if (own->is_defined) {
        return;
    }
    write_routine(writer, own, helper->body);
    Routine *caller = writer->routine;
    writer->routine = own;
    Buffer *out = &writer->helpers;
    BUFFER_LITERAL(out, "@wp.func\ndef ");
    write_symbol(writer, helper, TEXT_PROSE, out);
    write_text(writer, helper->type, TEXT_CODE, out);
    if (writer->style.annotates_results && helper->result) {
        BUFFER_LITERAL(out, " -> ");
        write_text(writer, helper->result, TEXT_CODE, out);
    }
    write_suite(writer, own, out);
    BUFFER_LITERAL(out, "\n\n\n");
    writer->routine = caller;
}

const Routine *define_kernel(RecipeWriter *writer, const Symbol *kernel) {
    Routine *own = &writer->routines[kernel->id];
    if (!own->is_defined) {
        write_routine(writer, own, kernel->body);
        Signature signature = writer_signature(writer, own, own->mentioned);
        buffer_clear(&writer->scratch);
        write_symbol(writer, kernel, TEXT_PROSE, &writer->scratch);
        write_function(writer, buffer_text(&writer->scratch), &signature, own, &writer->kernels);
        BUFFER_LITERAL(&writer->kernels, "\n\n");
    }
    return own;
}
