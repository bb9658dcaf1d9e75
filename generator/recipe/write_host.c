// Writes the Python function that launches a program, and the same steps for `metadata.launch`.
#include "generator/recipe/writer.h"

#include "language/contract.h"

#include <stdlib.h>

// The first array that the recipe mentions is an argument whatever is chosen.
static void write_device(RecipeWriter *writer, const char *separator, Buffer *out) {
    const Symbol *const *array = writer->recipe->slots;
    while ((*array)->kind != SYMBOL_INPUT || (*array)->shape.rank == 0) {
        array++;
    }
    if (writer_chance(writer, HABIT_DEVICE, 35)) {
        buffer_append_cstring(out, separator);
        BUFFER_LITERAL(out, "device=");
        write_symbol(writer, *array, TEXT_PROSE, out);
        BUFFER_LITERAL(out, ".device");
    }
}

static void write_dimensions(RecipeWriter *writer, const Dimensions *size, bool is_list,
                             Buffer *out) {
    buffer_append(out, is_list ? STR("[") : size->rank > 1 ? STR("(") : STR(""));
    for (int axis = 0; axis < size->rank; axis++) {
        buffer_append(out, axis > 0 ? STR(", ") : STR(""));
        write_text(writer, size->axes[axis], TEXT_CODE, out);
    }
    buffer_append(out, is_list ? STR("]") : size->rank > 1 ? STR(")") : STR(""));
}

static void write_arguments(RecipeWriter *writer, const Signature *signature, const char *separator,
                            Buffer *out) {
    bool has_outputs = writer_chance(writer, HABIT_OUTPUTS, 55);
    for (size_t i = 0; i < signature->count; i++) {
        if (i == 0 || (has_outputs && i == signature->first_output)) {
            buffer_append(out, i > 0 ? STR("]") : STR(""));
            buffer_append_cstring(out, separator);
            buffer_append(out, i > 0 ? STR("outputs=[") : STR("inputs=["));
        } else {
            BUFFER_LITERAL(out, ", ");
        }
        const Symbol *argument = writer_bound(writer, signature->items[i]);
        write_symbol(writer, argument, TEXT_CODE, out);
        writer->main.written |= i >= signature->first_output ? slot_of(argument) : 0;
    }
    buffer_append_char(out, ']');
}

// `margin` starts each argument's line, or is empty for a call on one line.
static void write_call(RecipeWriter *writer, const Routine *kernel, const Signature *signature,
                       const char *margin) {
    Buffer *out = &writer->main.code;
    Buffer *comma = &writer->scratch;
    buffer_clear(comma);
    buffer_append_char(comma, ',');
    buffer_append_cstring(comma, *margin ? margin : " ");
    const char *separator = buffer_cstring(comma);
    bool is_tiled = kernel->launch->is_tiled;
    buffer_append(out, is_tiled ? STR("wp.launch_tiled(") : STR("wp.launch("));
    buffer_append_cstring(out, margin);
    write_symbol(writer, writer->run->symbol, TEXT_PROSE, out);
    buffer_append_cstring(out, separator);
    BUFFER_LITERAL(out, "dim=");
    write_dimensions(writer, &kernel->launch->size, is_tiled, out);
    write_arguments(writer, signature, separator, out);
    if (is_tiled) {
        buffer_append_cstring(out, separator);
        BUFFER_LITERAL(out, "block_dim=");
        buffer_append_unsigned(out, CONTRACT_BLOCK);
    }
    write_device(writer, separator, out);
}

static void start_step(RecipeWriter *writer, const char *key, const Symbol *value) {
    Buffer *out = &writer->steps;
    buffer_append(out, out->length > 0 ? STR(",{\"") : STR("{\""));
    buffer_append_cstring(out, key);
    BUFFER_LITERAL(out, "\":\"");
    write_symbol(writer, value, TEXT_PROSE, out);
    buffer_append_char(out, '"');
}

static void write_step(RecipeWriter *writer, const Routine *kernel, const Signature *signature) {
    Buffer *out = &writer->steps;
    start_step(writer, "kernel", writer->run->symbol);
    write_launch_size(writer, kernel->launch, out);
    for (size_t i = 0; i < signature->count; i++) {
        buffer_append(out, i == 0 ? STR(",\"arguments\":[\"") : STR("\",\""));
        write_symbol(writer, writer_bound(writer, signature->items[i]), TEXT_PROSE, out);
    }
    BUFFER_LITERAL(out, "\"]}");
}

static void write_run(RecipeWriter *writer, const Statement *run, int depth) {
    Buffer *out = &writer->main.code;
    const Routine *kernel = define_kernel(writer, run->symbol);
    Signature signature = writer_signature(writer, kernel, kernel->mentioned);
    size_t start = out->length;
    writer->run = run;
    write_call(writer, kernel, &signature, "");
    if (out->length - start + (size_t)depth * WRITER_INDENT >= writer->style.columns) {
        out->length = start;
        write_call(writer, kernel, &signature, depth > 1 ? "\n            " : "\n        ");
        buffer_append_char(out, ',');
        write_new_line(out, depth);
    }
    buffer_append_char(out, ')');
    write_step(writer, kernel, &signature);
    writer->run = NULL;
}

// The steps are stated as often as they are made.
static void write_repeat(RecipeWriter *writer, const Statement *repeat, int depth) {
    Buffer *steps = &writer->steps;
    BUFFER_LITERAL(&writer->main.code, "for _ in range(");
    write_text(writer, repeat->text, TEXT_CODE, &writer->main.code);
    BUFFER_LITERAL(&writer->main.code, "):");
    size_t start = steps->length + (steps->length > 0);
    write_statements(writer, repeat->body, depth + 1);
    size_t length = steps->length - start;
    buffer_clear(&writer->scratch);
    write_amount(writer, repeat->text, &writer->scratch);
    for (long trips = strtol(buffer_cstring(&writer->scratch), NULL, 10); trips > 1; trips--) {
        buffer_append_char(steps, ',');
        buffer_reserve(steps, length);
        buffer_append(steps, (Str){steps->data + start, length});
    }
}

void write_host_statement(RecipeWriter *writer, const Statement *statement, int depth) {
    Routine *host = &writer->main;
    write_new_line(&host->code, depth);
    host->line_start = host->code.length;
    if (statement->kind == STATEMENT_RUN) {
        write_run(writer, statement, depth);
    } else if (statement->kind == STATEMENT_REPEAT) {
        write_repeat(writer, statement, depth);
    } else {
        write_symbol(writer, statement->symbol, TEXT_CODE, &host->code);
        BUFFER_LITERAL(&host->code, ".zero_()");
        start_step(writer, "zero", statement->symbol);
        buffer_append_char(&writer->steps, '}');
    }
}

// An axis of `n`, `n + 1` or `TILE * n` gives `n`. The plain one is taken if `is_plain`.
static bool write_measure(RecipeWriter *writer, const Symbol *array, int number,
                          const Symbol *extent, bool is_plain, Buffer *out) {
    const Piece *axis = array->shape.axes[number];
    const Piece *second = axis->next;
    bool is_multiple = second && str_is(second->text, " * ") && second->next &&
                       second->next->symbol == extent && !second->next->next;
    bool is_one_more = second && axis->symbol == extent && str_is(second->text, " + 1");
    if (is_plain ? second || axis->symbol != extent : !is_multiple && !is_one_more) {
        return false;
    }
    write_symbol(writer, array, TEXT_PROSE, out);
    BUFFER_LITERAL(out, ".shape[");
    buffer_append_unsigned(out, (uint64_t)number);
    buffer_append(out, is_multiple ? STR("] // ") : is_one_more ? STR("] - 1") : STR("]"));
    if (is_multiple) {
        Piece factor = *axis;
        factor.next = NULL;
        write_text(writer, &factor, TEXT_CODE, out);
    }
    return true;
}

static bool write_extent(RecipeWriter *writer, const Symbol *extent, bool is_plain, Buffer *out) {
    for (size_t i = 0; i < writer->recipe->slot_count; i++) {
        const Symbol *array = writer->recipe->slots[i];
        bool is_argument = array->kind == SYMBOL_INPUT && writer->main.mentioned & slot_of(array);
        for (int axis = 0; is_argument && axis < array->shape.rank; axis++) {
            if (write_measure(writer, array, axis, extent, is_plain, out)) {
                return true;
            }
        }
    }
    return false;
}

static void write_definitions(RecipeWriter *writer, SymbolKind kind, Buffer *out) {
    for (size_t i = 0; i < writer->recipe->slot_count; i++) {
        const Symbol *symbol = writer->recipe->slots[i];
        if (symbol->kind != kind || !(writer->main.mentioned & slot_of(symbol))) {
            continue;
        }
        write_new_line(out, 1);
        write_symbol(writer, symbol, TEXT_PROSE, out);
        BUFFER_LITERAL(out, " = ");
        if (kind == SYMBOL_TEMPORARY) {
            BUFFER_LITERAL(out, "wp.zeros(");
            write_dimensions(writer, &symbol->shape, false, out);
            BUFFER_LITERAL(out, ", dtype=");
            write_text(writer, symbol->type, TEXT_CODE, out);
            write_device(writer, ", ", out);
            buffer_append_char(out, ')');
        } else if (!write_extent(writer, symbol, true, out)) {
            write_extent(writer, symbol, false, out);
        }
    }
}

// The temporaries are written first, since they may mention more extents.
void write_host_preamble(RecipeWriter *writer) {
    Routine *host = writer->routine = &writer->main;
    Buffer *rest = &writer->scratch;
    buffer_clear(rest);
    write_definitions(writer, SYMBOL_TEMPORARY, rest);
    buffer_append(rest, writer->style.has_blank_lines ? STR("\n") : STR(""));
    buffer_append(rest, buffer_text(&host->code));
    buffer_clear(&host->code);
    host->line_start = 0;
    write_definitions(writer, SYMBOL_EXTENT, &host->code);
    buffer_append(&host->code, buffer_text(rest));
}
