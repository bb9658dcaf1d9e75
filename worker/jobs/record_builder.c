#include "worker/jobs/record_builder.h"

#include "common/memory.h"
#include "common/text.h"
#include "worker/jobs/kernel_stock.h"
#include "worker/jobs/record_writer.h"
#include "worker/records/group.h"

#include <inttypes.h>
#include <stdlib.h>

struct RecordBuilder {
    RecordWriter writer;
    size_t mix_positions[SYNTH_MAX_CATEGORIES]; // by the generator's category number
    Synth *synth;                               // NULL for a harvest
    KernelStock stock;
    RecordLabels labels; // of the last record
    struct {
        GroupLabel label; // empty before the first
        uint64_t start;
        uint64_t split_key;
    } group;
};

static const SynthSize SYNTH_SIZES[] = {
    [KERNEL_SMALL] = SYNTH_SIZE_SMALL, [KERNEL_MEDIUM] = SYNTH_SIZE_MEDIUM,
    [KERNEL_LARGE] = SYNTH_SIZE_LARGE, [KERNEL_HUGE] = SYNTH_SIZE_HUGE,
    [KERNEL_MIXED] = SYNTH_SIZE_MIXED,
};

static bool find_category(const SynthCatalog *catalog, const char *name, size_t *category,
                          Error *error) {
    for (*category = 0; *category < catalog->count; ++*category) {
        if (strcmp(catalog->items[*category].name, name) == 0) {
            return true;
        }
    }
    return error_set(error, "this generator has no category '%s'", name);
}

static bool weigh_categories(RecordBuilder *builder, SynthSettings *synth, Error *error) {
    const CategoryMix *mix = &builder->writer.settings.categories;
    SynthCatalog catalog;
    if (!synth_read_catalog(synth->grammar, &catalog, error)) {
        return false;
    }
    for (size_t i = 0; i < mix->count; i++) {
        size_t category;
        if (!find_category(&catalog, mix->items[i].name, &category, error)) {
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

static bool create_synth(RecordBuilder *builder, const char *algorithm, Error *error) {
    const Settings *settings = &builder->writer.settings;
    if (settings->generator_version != SYNTH_VERSION) {
        return error_set(error, "this is version %d of the generator, not version %" PRIu32,
                         SYNTH_VERSION, settings->generator_version);
    }
    SynthSettings synth = {.target = target_find(settings->warp_version),
                           .seed = settings->seed,
                           .size = SYNTH_SIZES[settings->size],
                           .backward = settings->backward,
                           .algorithm = algorithm,
                           .grammar = settings->grammar.text};
    if (settings_kind(settings) != KIND_KERNELS) {
        synth.kind = RECORD_KIND_NAMES[settings_kind(settings)];
    } else if (!weigh_categories(builder, &synth, error)) {
        return false;
    }
    builder->synth = synth_create(&synth, error);
    return builder->synth &&
           (synth_catalog(builder->synth)->digest == settings->grammar_digest ||
            error_set(error, "the grammar files have changed since the run began"));
}

RecordBuilder *record_builder_create(const Settings *settings, Error *error) {
    return record_builder_create_for(settings, NULL, error);
}

RecordBuilder *record_builder_create_for(const Settings *settings, const char *algorithm,
                                         Error *error) {
    RecordBuilder *builder = memory_allocate(1, sizeof *builder);
    if (!record_writer_open(&builder->writer, settings, error) ||
        (!settings_are_of_harvest(settings) && !create_synth(builder, algorithm, error))) {
        record_builder_destroy(builder);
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
    record_writer_close(&builder->writer);
    free(builder);
}

static bool compile(RecordBuilder *builder, Str source, BuiltRecord *record, Error *error) {
    Diagnostic diagnostic;
    if (record_writer_compile(&builder->writer, source, &diagnostic)) {
        record->split_key = settings_split_key(&builder->writer.settings, builder->writer.shape,
                                               builder->labels.algorithm);
        return true;
    }
    Buffer reason = {0};
    diagnostic_render(&diagnostic, &reason);
    error_set(error, "record %" PRIu64 " does not compile, which is a bug in %s:\n%.*s",
              builder->labels.index,
              builder->writer.settings.grammar_digest ? "the grammar or in farm" : "farm",
              (int)reason.length - 1, reason.data);
    buffer_free(&reason);
    return false;
}

static bool take_kernel(RecordBuilder *builder, uint64_t index, const SynthKernel *kernel,
                        BuiltRecord *record, Error *error) {
    builder->labels = (RecordLabels){index,
                                     kernel->name,
                                     synth_catalog(builder->synth)->items[kernel->category].name,
                                     kernel->description,
                                     .launch = kernel->launch,
                                     .algorithm = kernel->algorithm,
                                     .specification = kernel->specification,
                                     .needs_launch = kernel->needs_launch};
    record->category = builder->mix_positions[kernel->category];
    return compile(builder, kernel->source, record, error);
}

static void begin_group(RecordBuilder *builder, uint64_t start, const BuiltRecord *first) {
    builder->group.label = group_label(builder->writer.shape, builder->writer.settings.seed, start);
    builder->group.start = start;
    builder->group.split_key = first->split_key;
}

// A batch may begin inside a group, whose first member is then made again for its shape.
static bool take_variant(RecordBuilder *builder, uint64_t index, const SynthKernel *kernel,
                         BuiltRecord *record, Error *error) {
    uint64_t start = kernel->group_start;
    if (start < index && (!builder->group.label.text[0] || builder->group.start != start)) {
        SynthKernel first;
        if (!synth_generate(builder->synth, start, 0, &first, error) ||
            !take_kernel(builder, start, &first, record, error)) {
            return false;
        }
        begin_group(builder, start, record);
    }
    if (!take_kernel(builder, index, kernel, record, error)) {
        return false;
    }
    if (start == index) {
        begin_group(builder, start, record);
    }
    record->split_key = builder->group.split_key;
    builder->labels.group = builder->group.label.text;
    builder->labels.technique = kernel->technique;
    return true;
}

bool record_builder_check_adjoint(const RecordBuilder *builder, Error *error) {
    Diagnostic warnings[COMPILER_MAX_WARNINGS];
    return !builder->writer.settings.backward ||
           compiler_check_gradients(builder->writer.compiler, warnings) == 0 ||
           error_set(error, "at `%.*s`, %s", STR_ARGS(text_trim(warnings->source_line)),
                     warnings->message);
}

bool record_builder_build(RecordBuilder *builder, uint64_t index, uint64_t end, BuiltRecord *record,
                          Error *error) {
    const SynthKernel *first =
        kernel_stock_take(&builder->stock, builder->synth, index, end, error);
    if (!first || !(first->technique.length > 0 ? take_variant : take_kernel)(builder, index, first,
                                                                              record, error)) {
        return false;
    }
    for (SynthKernel kernel = *first; !record_builder_check_adjoint(builder, error);) {
        if (!synth_generate(builder->synth, index, kernel.attempt + 1, &kernel, error) ||
            !take_kernel(builder, index, &kernel, record, error)) {
            return false;
        }
    }
    return true;
}

bool record_builder_adopt(RecordBuilder *builder, uint64_t index, const HarvestedKernel *kernel,
                          BuiltRecord *record, Error *error) {
    builder->labels = (RecordLabels){index, kernel->name, SETTINGS_HARVESTED, kernel->description,
                                     .place = kernel->place};
    record->category = 0;
    return compile(builder, kernel->source, record, error) &&
           (compiler_kernel_count(builder->writer.compiler) == 1 ||
            error_set(error, "record %" PRIu64 " is not of one kernel", index));
}

Str record_builder_write(RecordBuilder *builder, Buffer *out) {
    return record_writer_write(&builder->writer, &builder->labels, out);
}

bool record_builder_wrote_plain(const RecordBuilder *builder) {
    return builder->writer.has_plain;
}
