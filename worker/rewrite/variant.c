#include "worker/rewrite/variant.h"

#include "common/json_text.h"
#include "common/text.h"
#include "compiler/traits/traits.h"
#include "launch/launch.h"
#include "worker/rewrite/technique.h"

#include <xxhash.h>

static void write_demands(const Record *record, const Technique *technique, const Launch *launch,
                          Buffer *out) {
    technique_append_rule(technique, out);
    buffer_printf(out,
                  "Purpose: %.*s\nShapes: ", STR_ARGS(record_metadata_text(record, "description")));
    launch_append_shapes(launch, out);
    BUFFER_LITERAL(out, "\nKeep the arguments. The new kernel is launched by ");
    launch_append_call(launch, out);
    BUFFER_LITERAL(out, ".\n");
}

static void write_quote(const Record *record, const Launch *launch, ExportVariant *variant,
                        Buffer *out) {
    BUFFER_LITERAL(out, "The old one, below, is launched by ");
    launch_append_call(launch, out);
    variant->launch = XXH3_64bits(out->data, out->length);
    BUFFER_LITERAL(out, ".\n\n");
    buffer_append(out, record->source);
    variant->quote_length = text_count_characters(buffer_text(out));
    json_escape_from(out, 0);
    variant->quote = buffer_text(out);
}

// NULL unless the compiler then holds the record's one kernel.
static const Launch *build(VariantReader *reader, Visit *visit) {
    Compiler *compiler = visit_compiler(visit);
    Error unused;
    Diagnostic diagnostic;
    const Launch *launch =
        compiler ? launch_of_record(&reader->arena, compiler, visit->record->source,
                                    record_metadata_text(visit->record, "launch"), &unused)
                 : NULL;
    bool is_built = launch && !launch_is_program(launch) &&
                    compiler_build(compiler, visit_module(visit), false, &diagnostic) &&
                    compiler_kernel_count(compiler) == 1;
    return is_built ? launch : NULL;
}

bool variant_read(VariantReader *reader, Visit *visit, ExportVariant *variant) {
    arena_reset(&reader->arena);
    buffer_clear(&reader->demands);
    buffer_clear(&reader->quote);
    const Record *record = visit->record;
    Str group = record_metadata_text(record, "group");
    Str label = record_metadata_text(record, "technique");
    if (group.length == 0 || label.length == 0) {
        error_set(&visit->reason, "this export needs metadata.group and metadata.technique, which "
                                  "the record lacks; generate with --kind variants");
        return visit_fail(visit, PROBLEM_FIELD);
    }
    const Launch *launch = build(reader, visit);
    if (!launch) {
        return false;
    }
    // Runs for two Warp releases can have groups of one name.
    Str version = visit_warp_version(visit);
    KernelTraits traits = traits_of_kernel(visit_compiler(visit));
    *variant =
        (ExportVariant){.group = XXH3_64bits_withSeed(group.data, group.length, str_hash(version)),
                        .failed = techniques_failed(traits),
                        .contradicted = techniques_contradicted(traits)};
    write_quote(record, launch, variant, &reader->quote);
    const Technique *technique = technique_of_label(label);
    if (technique && !(variant->failed & technique_bit(technique))) {
        variant->technique = technique_bit(technique);
        write_demands(record, technique, launch, &reader->demands);
    }
    return true;
}

void variant_reader_free(VariantReader *reader) {
    arena_free(&reader->arena);
    buffer_free(&reader->demands);
    buffer_free(&reader->quote);
}
