#include "worker/jobs/record_builder.h"

#include "common/json_text.h"
#include "common/memory.h"
#include "compiler/compiler.h"
#include "worker/jobs/kernel_stock.h"

#include <inttypes.h>
#include <stdlib.h>

struct RecordBuilder {
    Settings settings;
    size_t mix_positions[SYNTH_MAX_CATEGORIES]; // by the generator's category number
    Synth *synth;
    KernelStock stock;
    Compiler *compiler;
    Buffer module;  // the Python file that the compiler sees
    uint64_t index; // of the last record
    uint64_t shape;
    const SynthKernel *kernel;
};

typedef struct {
    Str lead; // all that stands between the previous value and this one
    Device device;
    CodePart part;
} CodeField;

static const CodeField CODE_FIELDS[] = {
    {STR_INIT(",\"cuda_forward\":"), DEVICE_CUDA, CODE_FORWARD},
    {STR_INIT(",\"cuda_support\":"), DEVICE_CUDA, CODE_SUPPORT},
    {STR_INIT(",\"cuda_backward\":"), DEVICE_CUDA, CODE_BACKWARD},
    {STR_INIT(",\"cpp_forward\":"), DEVICE_CPU, CODE_FORWARD},
    {STR_INIT(",\"cpp_support\":"), DEVICE_CPU, CODE_SUPPORT},
    {STR_INIT(",\"cpp_backward\":"), DEVICE_CPU, CODE_BACKWARD},
};

static const SynthSize SYNTH_SIZES[] = {
    [KERNEL_SMALL] = SYNTH_SIZE_SMALL,
    [KERNEL_MEDIUM] = SYNTH_SIZE_MEDIUM,
    [KERNEL_LARGE] = SYNTH_SIZE_LARGE,
    [KERNEL_MIXED] = SYNTH_SIZE_MIXED,
};

static bool find_category(const char *name, size_t *category, Error *error) {
    for (*category = 0; *category < synth_category_count(); ++*category) {
        if (strcmp(synth_category_name(*category), name) == 0) {
            return true;
        }
    }
    return error_set(error, "this generator has no category '%s'", name);
}

static bool weigh_categories(RecordBuilder *builder, SynthSettings *synth, Error *error) {
    const CategoryMix *mix = &builder->settings.categories;
    for (size_t i = 0; i < mix->count; i++) {
        size_t category;
        if (!find_category(mix->items[i].name, &category, error)) {
            return false;
        }
        synth->weights[category] = (uint16_t)mix->items[i].weight;
        builder->mix_positions[category] = i;
    }
    for (size_t i = 0; i < SYNTH_MAX_CATEGORIES; i++) {
        if (synth->weights[i] > 0) {
            return true;
        }
    }
    return error_set(error, "no category is chosen");
}

static bool create_stages(RecordBuilder *builder, Error *error) {
    const Settings *settings = &builder->settings;
    if (settings->generator_version != SYNTH_VERSION) {
        return error_set(error, "this is version %d of the generator, not version %" PRIu32,
                         SYNTH_VERSION, settings->generator_version);
    }
    SynthSettings synth = {.target = target_find(settings->warp_version),
                           .seed = settings->seed,
                           .size = SYNTH_SIZES[settings->size]};
    if (!synth.target) {
        return error_set(error, "this compiler does not know Warp %s", settings->warp_version);
    }
    if (!weigh_categories(builder, &synth, error)) {
        return false;
    }
    builder->synth = synth_create(&synth);
    builder->compiler = compiler_create(synth.target);
    return true;
}

RecordBuilder *record_builder_create(const Settings *settings, Error *error) {
    RecordBuilder *builder = memory_allocate(1, sizeof *builder);
    builder->settings = *settings;
    if (!create_stages(builder, error)) {
        free(builder);
        return NULL;
    }
    return builder;
}

void record_builder_destroy(RecordBuilder *builder) {
    if (!builder) {
        return;
    }
    synth_destroy(builder->synth);
    kernel_stock_free(&builder->stock);
    compiler_destroy(builder->compiler);
    buffer_free(&builder->module);
    free(builder);
}

static bool compile(RecordBuilder *builder, Str source, uint64_t index, Error *error) {
    buffer_clear(&builder->module);
    BUFFER_LITERAL(&builder->module, COMPILER_RECORD_PRELUDE);
    buffer_append(&builder->module, source);
    SourceFile file = {COMPILER_RECORD_FILE, buffer_text(&builder->module)};
    Diagnostic diagnostic;
    if (compiler_build(builder->compiler, file, builder->settings.backward, &diagnostic)) {
        return true;
    }
    Buffer reason = {0};
    diagnostic_render(&diagnostic, &reason);
    error_set(error, "record %" PRIu64 " does not compile, which is a bug in farm:\n%.*s", index,
              (int)reason.length - 1, reason.data);
    buffer_free(&reason);
    return false;
}

static bool wants_field(const Settings *settings, const CodeField *field) {
    Devices only_the_other = field->device == DEVICE_CUDA ? DEVICES_CPU : DEVICES_CUDA;
    return settings->devices != only_the_other &&
           (field->part != CODE_BACKWARD || settings->backward);
}

// Of the texts, only the description and the launch can hold a character that needs an escape.
static void append_metadata(const RecordBuilder *builder, Buffer *line) {
    const Settings *settings = &builder->settings;
    BUFFER_LITERAL(line, ",\"metadata\":{\"kernel_name\":\"");
    buffer_append(line, builder->kernel->name);
    BUFFER_LITERAL(line, "\",\"category\":\"");
    buffer_append_cstring(line, synth_category_name(builder->kernel->category));
    BUFFER_LITERAL(line, "\",\"description\":");
    json_append_padded(line, builder->kernel->description);
    BUFFER_LITERAL(line, ",\"device\":\"");
    buffer_append_cstring(line, DEVICES_NAMES[settings->devices]);
    BUFFER_LITERAL(line, "\",\"seed\":");
    buffer_append_unsigned(line, settings->seed);
    BUFFER_LITERAL(line, ",\"index\":");
    buffer_append_unsigned(line, builder->index);
    BUFFER_LITERAL(line, ",\"shape\":\"");
    buffer_append_cstring(line, shape_label(builder->shape, SHAPE_VERSION).text);
    BUFFER_LITERAL(line, "\",\"warp_version\":\"");
    buffer_append_cstring(line, settings->warp_version);
    BUFFER_LITERAL(line, "\",\"launch\":");
    json_append_padded(line, builder->kernel->launch);
    BUFFER_LITERAL(line, "}");
}

bool record_builder_build(RecordBuilder *builder, uint64_t index, uint64_t end, BuiltRecord *record,
                          Error *error) {
    builder->index = index;
    builder->kernel = kernel_stock_take(&builder->stock, builder->synth, index, end);
    if (!compile(builder, builder->kernel->source, index, error)) {
        return false;
    }
    builder->shape = compiler_shape(builder->compiler, SHAPE_VERSION);
    *record = (BuiltRecord){builder->shape, builder->mix_positions[builder->kernel->category]};
    return true;
}

Str record_builder_write(RecordBuilder *builder, Buffer *out) {
    size_t start = out->length;
    BUFFER_LITERAL(out, "{\"python_source\":");
    json_append_padded(out, builder->kernel->source);
    for (size_t i = 0; i < COUNT_OF(CODE_FIELDS); i++) {
        const CodeField *field = &CODE_FIELDS[i];
        if (wants_field(&builder->settings, field)) {
            buffer_append(out, field->lead);
            compiler_emit_part_as_json(builder->compiler, field->device, field->part, out);
        }
    }
    append_metadata(builder, out);
    BUFFER_LITERAL(out, "}\n");
    return (Str){out->data + start, out->length - start};
}
