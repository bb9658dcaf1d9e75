// Writes `metadata.launch`, in the form that docs/launch-contract.md describes.
#include "generator/recipe/reader.h"
#include "generator/recipe/writer.h"

#include "language/contract.h"

#include <stdlib.h>

enum { MAX_FACTORS = 4 };

// A sum of products of whole numbers, of which one may also have extents.
typedef struct {
    long multiple;
    char factors[MAX_FACTORS * 32];
    size_t length;
    long number;
} Sum;

static void add_product(Sum *sum, long sign, Str *rest) {
    long product = sign;
    size_t length = sum->length;
    do {
        Str factor = take_word(rest);
        if (isdigit((unsigned char)factor.data[0])) {
            product *= strtol(factor.data, NULL, 10);
        } else if (sum->length + factor.length < sizeof sum->factors) {
            sum->factors[sum->length++] = '*';
            memcpy(sum->factors + sum->length, factor.data, factor.length);
            sum->length += factor.length;
        }
    } while (take_prefix(rest, " * "));
    *(sum->length > length ? &sum->multiple : &sum->number) += product;
}

static void write_sum(const Sum *sum, Buffer *out) {
    bool has_multiple = sum->multiple > 1;
    if (has_multiple) {
        buffer_append_unsigned(out, (uint64_t)sum->multiple);
    }
    if (sum->length > 0) {
        buffer_append(out, str_between(sum->factors + !has_multiple, sum->factors + sum->length));
    }
    if (sum->number != 0 || sum->length == 0) {
        buffer_append(out, sum->number < 0 ? STR("-") : sum->length > 0 ? STR("+") : STR(""));
        buffer_append_unsigned(out, (uint64_t)labs(sum->number));
    }
}

// One number or name is written as it is.
void write_amount(RecipeWriter *writer, const Piece *text, Buffer *out) {
    size_t start = out->length;
    write_text(writer, text, TEXT_AMOUNT, out);
    Str rest = str_from(buffer_cstring(out) + start);
    if (!str_has(rest, ' ')) {
        return;
    }
    Sum sum = {0};
    for (long sign = 1; sign != 0;) {
        add_product(&sum, sign, &rest);
        sign = take_prefix(&rest, " + ") ? 1 : take_prefix(&rest, " - ") ? -1 : 0;
    }
    out->length = start;
    write_sum(&sum, out);
}

// An amount that mentions an extent is a string.
static void write_amounts(RecipeWriter *writer, const Piece *const *amounts, int count,
                          Buffer *out) {
    for (int i = 0; i < count; i++) {
        Slots known = writer->extents;
        writer->extents = 0;
        buffer_clear(&writer->scratch);
        write_amount(writer, amounts[i], &writer->scratch);
        Str quote = writer->extents ? STR("\"") : STR("");
        writer->extents |= known;
        buffer_append_char(out, i == 0 ? '[' : ',');
        buffer_append(out, quote);
        buffer_append(out, buffer_text(&writer->scratch));
        buffer_append(out, quote);
    }
    buffer_append_char(out, ']');
}

static void write_range(RecipeWriter *writer, const Symbol *symbol, Buffer *out) {
    write_amounts(writer, (const Piece *[]){symbol->low, symbol->high}, 2, out);
}

void write_launch_size(RecipeWriter *writer, const Statement *launch, Buffer *out) {
    BUFFER_LITERAL(out, ",\"size\":");
    write_amounts(writer, launch->size.axes, launch->size.rank, out);
    buffer_append(out, launch->is_tiled ? STR(",\"tiled\":true") : STR(""));
}

static void write_input(RecipeWriter *writer, const Symbol *input, Buffer *out) {
    BUFFER_LITERAL(out, "{\"name\":\"");
    write_symbol(writer, input, TEXT_PROSE, out);
    BUFFER_LITERAL(out, "\",\"type\":\"");
    buffer_clear(&writer->scratch);
    write_text(writer, input->type, TEXT_AMOUNT, &writer->scratch);
    Str type = buffer_text(&writer->scratch);
    take_prefix(&type, "wp.");
    buffer_append(out, type);
    buffer_append_char(out, '"');
    if (input->shape.rank > 0) {
        BUFFER_LITERAL(out, ",\"shape\":");
        write_amounts(writer, input->shape.axes, input->shape.rank, out);
    }
    if (input->low) {
        BUFFER_LITERAL(out, ",\"range\":");
        write_range(writer, input, out);
    }
    if (input->form.length > 0) {
        BUFFER_LITERAL(out, ",\"form\":\"");
        buffer_append(out, input->form);
        buffer_append_char(out, '"');
    }
    buffer_append_char(out, '}');
}

static void write_program(RecipeWriter *writer, Buffer *out) {
    BUFFER_LITERAL(out, ",\"temporaries\":[");
    size_t start = out->length;
    for (size_t i = 0; i < writer->recipe->slot_count; i++) {
        const Symbol *symbol = writer->recipe->slots[i];
        if (symbol->kind == SYMBOL_TEMPORARY && writer->main.mentioned & slot_of(symbol)) {
            buffer_append(out, out->length > start ? STR(",") : STR(""));
            write_input(writer, symbol, out);
        }
    }
    BUFFER_LITERAL(out, "],\"steps\":[");
    buffer_append(out, buffer_text(&writer->steps));
    buffer_append_char(out, ']');
}

static void write_extents(RecipeWriter *writer, Buffer *out) {
    BUFFER_LITERAL(out, ",\"extents\":{");
    size_t start = out->length;
    for (size_t i = 0; i < writer->recipe->slot_count; i++) {
        const Symbol *extent = writer->recipe->slots[i];
        if (writer->extents & slot_of(extent)) {
            buffer_append(out, out->length > start ? STR(",\"") : STR("\""));
            write_symbol(writer, extent, TEXT_PROSE, out);
            BUFFER_LITERAL(out, "\":");
            write_range(writer, extent, out);
        }
    }
    buffer_append_char(out, '}');
}

// The extents come last, when all that are mentioned are known.
void write_launch(RecipeWriter *writer, const Signature *signature, Buffer *out) {
    for (size_t i = 0; i < signature->count; i++) {
        buffer_append(out, i == 0 ? STR("{\"arguments\":[") : STR(","));
        write_input(writer, signature->items[i], out);
    }
    buffer_append_char(out, ']');
    if (writer->main.launch) {
        write_launch_size(writer, writer->main.launch, out);
    } else {
        write_program(writer, out);
    }
    BUFFER_LITERAL(out, ",\"block\":");
    buffer_append_unsigned(out, CONTRACT_BLOCK);
    BUFFER_LITERAL(out, ",\"order_matters\":false");
    write_extents(writer, out);
    buffer_append_char(out, '}');
}
