#include "generator/recipe/book.h"

#include "common/memory.h"
#include "common/text.h"
#include "generator/recipe/writer.h"

#include <stdlib.h>

struct RecipeBook {
    Arena arena;
    const Recipe **recipes;
    size_t count;
    bool knows_algorithm;
    SynthSize size;
    RecipeWriter writer;
    Buffer source;
    Buffer specification;
    Buffer launch;
};

// From library.S, in the form of SYNTH_LIBRARY.
extern const char SYNTH_RECIPES[];

// A category's files, and those that all share, go by the start of their names.
static bool read_library(Arena *arena, const char *category, const Recipe **first, Error *error) {
    RecipeShelf shelf = {0};
    for (const char *name = SYNTH_RECIPES; *name;) {
        Str text = str_from(name + strlen(name) + 1);
        Str base = str_from(strrchr(name, '/') + 1);
        bool is_wanted =
            str_starts_with(base, STR("common")) || str_starts_with(base, str_from(category));
        if (is_wanted && !recipe_shelve(&shelf, arena, name, text, error)) {
            return false;
        }
        name = text.data + text.length + 1;
    }
    return recipe_read_all(&shelf, arena, first, error);
}

RecipeBook *recipe_book_open(const SynthSettings *settings, const char *category, Error *error) {
    RecipeBook *book = memory_allocate(1, sizeof *book);
    book->size = settings->size;
    book->writer.target = settings->target;
    book->writer.is_backward = settings->backward;
    const Recipe *first = NULL;
    if (!read_library(&book->arena, category, &first, error)) {
        recipe_book_close(book);
        return NULL;
    }
    size_t most = 0;
    for (const Recipe *recipe = first; recipe; recipe = recipe->next) {
        most++;
    }
    book->recipes = ARENA_ARRAY(&book->arena, const Recipe *, most);
    for (const Recipe *recipe = first; recipe; recipe = recipe->next) {
        bool is_wanted = !settings->algorithm || str_is(recipe->name, settings->algorithm);
        book->knows_algorithm |= is_wanted;
        if (is_wanted && writer_meets(&book->writer, recipe->needs)) {
            book->recipes[book->count++] = recipe;
        }
    }
    return book;
}

static void routine_free(Routine *routine) {
    buffer_free(&routine->code);
    buffer_free(&routine->summary);
}

void recipe_book_close(RecipeBook *book) {
    if (!book) {
        return;
    }
    RecipeWriter *writer = &book->writer;
    Buffer *buffers[] = {
        &writer->constants, &writer->helpers, &writer->kernels,     &writer->steps, &writer->name,
        &writer->formulas,  &writer->scratch, &book->specification, &book->source,  &book->launch};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_free(buffers[i]);
    }
    routine_free(&writer->main);
    for (size_t i = 0; i < RECIPE_MAX_SYMBOLS; i++) {
        routine_free(&writer->routines[i]);
    }
    arena_free(&book->arena);
    free(book);
}

size_t recipe_book_count(const RecipeBook *book) {
    return book->count;
}

bool recipe_book_knows_algorithm(const RecipeBook *book) {
    return book->knows_algorithm;
}

// A recipe's length is its algorithm's, so a size can only make its options rare or common.
static uint32_t draw_option_percent(SynthSize size, Random *random) {
    return size == SYNTH_SIZE_SMALL    ? 15
           : size == SYNTH_SIZE_MEDIUM ? 40
           : size == SYNTH_SIZE_MIXED  ? (uint32_t)random_between(random, 20, 65)
                                       : 75;
}

// The members of a group take turns among the techniques that the run allows.
static int draw_technique(const RecipeWriter *writer, Random *random, unsigned member) {
    const Choice *technique = writer->recipe->technique;
    int allowed[RECIPE_MAX_CASES] = {0};
    uint32_t count = 0;
    for (int i = 0; i < technique->count; i++) {
        if (writer_meets(writer, technique->cases[i].needs)) {
            allowed[count++] = i;
        }
    }
    int taken = 0;
    for (unsigned turn = 0; turn <= member && count > 0; turn++) {
        int *drawn = &allowed[random_below(random, count)];
        taken = *drawn;
        *drawn = allowed[--count];
    }
    return taken;
}

static void begin(RecipeBook *book, Random *random, unsigned member) {
    RecipeWriter *writer = &book->writer;
    writer->recipe = book->recipes[random_below(random, (uint32_t)book->count)];
    writer->seed = random_next(random);
    writer->option_percent = draw_option_percent(book->size, random);
    writer->style = style_draw(random, false);
    writer->constant_percent = random_percent(random, 50) ? 40 : 0;
    writer->technique = writer->recipe->technique ? draw_technique(writer, random, member) : 0;
    writer->extents = 0;
    for (size_t i = 0; i < RECIPE_MAX_SYMBOLS; i++) {
        writer->routines[i].is_defined = false;
    }
    Buffer *buffers[] = {&writer->constants, &writer->helpers,     &writer->kernels,
                         &writer->steps,     &writer->name,        &writer->formulas,
                         &book->source,      &book->specification, &book->launch};
    for (size_t i = 0; i < COUNT_OF(buffers); i++) {
        buffer_clear(buffers[i]);
    }
}

static Slots arguments_of(const RecipeWriter *writer) {
    Slots slots = writer->main.mentioned;
    for (size_t i = 0; i < writer->recipe->slot_count; i++) {
        const Symbol *symbol = writer->recipe->slots[i];
        slots &= symbol->kind == SYMBOL_INPUT ? UINT64_MAX : ~slot_of(symbol);
    }
    return slots;
}

static void write_source(RecipeWriter *writer, const Signature *signature, Buffer *out) {
    buffer_append(out, buffer_text(&writer->constants));
    buffer_append(out, out->length > 0 ? STR("\n\n") : STR(""));
    buffer_append(out, buffer_text(&writer->helpers));
    buffer_append(out, buffer_text(&writer->kernels));
    write_function(writer, buffer_text(&writer->name), signature, &writer->main, out);
}

static void write_axes(RecipeWriter *writer, const Dimensions *dimensions, Buffer *out) {
    for (int axis = 0; axis < dimensions->rank; axis++) {
        buffer_append(out, axis == 0 ? STR("[") : STR(", "));
        write_amount(writer, dimensions->axes[axis], out);
    }
    buffer_append_char(out, ']');
}

// Whoever writes the kernel from these words must know how its work is divided.
static void write_shapes(RecipeWriter *writer, const Signature *signature, Buffer *out) {
    Str lead = STR("\nShapes: ");
    for (size_t i = 0; i < signature->count; i++) {
        if (signature->items[i]->shape.rank > 0) {
            buffer_append(out, lead);
            write_symbol(writer, signature->items[i], TEXT_PROSE, out);
            write_axes(writer, &signature->items[i]->shape, out);
            lead = STR(", ");
        }
    }
    const Statement *launch = writer->main.launch;
    if (launch) {
        buffer_append(out,
                      launch->is_tiled ? STR("\nBlocks of wp.launch_tiled: ") : STR("\nThreads: "));
        write_axes(writer, &launch->size, out);
    }
}

static void write_specification(RecipeWriter *writer, const Signature *signature, Buffer *out) {
    write_heading(writer, buffer_text(&writer->name), signature, SIZE_MAX, out);
    buffer_append_char(out, '\n');
    buffer_append(out, buffer_text(&writer->main.summary));
    write_shapes(writer, signature, out);
    BUFFER_LITERAL(out, "\nIn NumPy:");
    buffer_append(out, buffer_text(&writer->formulas));
}

SynthKernel recipe_book_write(RecipeBook *book, Random random, unsigned member) {
    RecipeWriter *writer = &book->writer;
    begin(book, &random, member);
    write_routine(writer, &writer->main, writer->recipe->body);
    if (!writer->main.launch) {
        write_host_preamble(writer);
    }
    Signature signature = writer_signature(writer, &writer->main, arguments_of(writer));
    write_source(writer, &signature, &book->source);
    write_specification(writer, &signature, &book->specification);
    write_launch(writer, &signature, &book->launch);
    const Choice *technique = writer->recipe->technique;
    return (SynthKernel){
        .source = buffer_text(&book->source),
        .name = buffer_text(&writer->name),
        .algorithm = writer->recipe->name,
        .description = buffer_text(&writer->main.summary),
        .specification = buffer_text(&book->specification),
        .launch = buffer_text(&book->launch),
        .needs_launch = true,
        .technique = technique ? technique->cases[writer->technique].name : STR(""),
    };
}

bool recipe_refuse_retry(const SynthKernel *kernel, Error *error) {
    return error_set(error, "%.*s has a wrong adjoint, which is a bug in farm: %s",
                     STR_ARGS(kernel->algorithm), error->message);
}
