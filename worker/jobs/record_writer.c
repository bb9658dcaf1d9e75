#include "worker/jobs/record_writer.h"

#include "common/json_text.h"
#include "common/memory.h"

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

bool record_writer_open(RecordWriter *writer, const Settings *settings, Error *error) {
    const Target *target = target_find(settings->warp_version);
    *writer = (RecordWriter){*settings, .compiler = target ? compiler_create(target) : NULL};
    if (target && settings_are_of_harvest(settings)) {
        compiler_use_installed_warp(writer->compiler);
    }
    return target ||
           error_set(error, "this compiler does not know Warp %s", settings->warp_version);
}

void record_writer_close(RecordWriter *writer) {
    compiler_destroy(writer->compiler);
    buffer_free(&writer->module);
    *writer = (RecordWriter){0};
}

bool record_writer_compile(RecordWriter *writer, Str source, Diagnostic *diagnostic) {
    buffer_clear(&writer->module);
    BUFFER_LITERAL(&writer->module, COMPILER_RECORD_PRELUDE);
    buffer_append(&writer->module, source);
    SourceFile file = {.name = COMPILER_RECORD_FILE, .text = buffer_text(&writer->module)};
    if (!compiler_build(writer->compiler, file, writer->settings.backward, diagnostic) ||
        (writer->settings.devices != DEVICES_CUDA &&
         !compiler_fit_device(writer->compiler, DEVICE_CPU, diagnostic))) {
        return false;
    }
    writer->shape = compiler_shape(writer->compiler, SHAPE_VERSION);
    return true;
}

static bool wants_field(const Settings *settings, const CodeField *field) {
    Devices only_the_other = field->device == DEVICE_CUDA ? DEVICES_CPU : DEVICES_CUDA;
    return settings->devices != only_the_other &&
           (field->part != CODE_BACKWARD || settings->backward);
}

static void append_origin(const Settings *settings, const RecordLabels *labels, Buffer *line) {
    if (settings_are_of_harvest(settings)) {
        BUFFER_LITERAL(line, ",\"source\":");
        json_append_string(line, labels->place);
        BUFFER_LITERAL(line, ",\"license\":");
        json_append_string(line, str_from(settings->license));
    } else {
        BUFFER_LITERAL(line, ",\"algorithm\":\"");
        buffer_append(line, labels->algorithm);
        BUFFER_LITERAL(line, "\",\"specification\":");
        json_append_padded(line, labels->specification);
        BUFFER_LITERAL(line, ",\"contract\":\"");
        buffer_append(line, labels->needs_launch ? STR("launch") : STR("signature"));
        BUFFER_LITERAL(line, "\",\"launch\":");
        json_append_padded(line, labels->launch);
    }
    if (labels->group) {
        buffer_printf(line, ",\"group\":\"%s\",\"technique\":\"%.*s\"", labels->group,
                      STR_ARGS(labels->technique));
    }
}

// Texts that are appended as they are can hold no character that needs an escape.
static void append_metadata(const RecordWriter *writer, const RecordLabels *labels, Buffer *line) {
    const Settings *settings = &writer->settings;
    BUFFER_LITERAL(line, ",\"metadata\":{\"kernel_name\":\"");
    buffer_append(line, labels->name);
    BUFFER_LITERAL(line, "\",\"category\":\"");
    buffer_append_cstring(line, labels->category);
    BUFFER_LITERAL(line, "\",\"description\":");
    json_append_string(line, labels->description);
    BUFFER_LITERAL(line, ",\"device\":\"");
    buffer_append_cstring(line, DEVICES_NAMES[settings->devices]);
    BUFFER_LITERAL(line, "\",\"seed\":");
    buffer_append_unsigned(line, settings->seed);
    BUFFER_LITERAL(line, ",\"index\":");
    buffer_append_unsigned(line, labels->index);
    BUFFER_LITERAL(line, ",\"shape\":\"");
    buffer_append_cstring(line, shape_label(writer->shape, SHAPE_VERSION).text);
    BUFFER_LITERAL(line, "\",\"warp_version\":\"");
    buffer_append_cstring(line, settings->warp_version);
    BUFFER_LITERAL(line, "\"");
    append_origin(settings, labels, line);
    BUFFER_LITERAL(line, "}");
}

static void append_plain(RecordWriter *writer, Buffer *line) {
    PlainIndices indices =
        settings_are_of_harvest(&writer->settings) ? PLAIN_INDICES_ANY : PLAIN_INDICES_NONNEGATIVE;
    Diagnostic unused;
    Str code;
    writer->has_plain = compiler_print_plain(writer->compiler, indices, &code, &unused);
    BUFFER_LITERAL(line, ",\"plain_code\":");
    json_append_padded(line, writer->has_plain ? code : STR(""));
}

Str record_writer_write(RecordWriter *writer, const RecordLabels *labels, Buffer *out) {
    size_t start = out->length;
    Diagnostic unused;
    const char *module = writer->module.data;
    BUFFER_LITERAL(out, "{\"python_source\":");
    json_append_padded(
        out, str_between(module + strlen(COMPILER_RECORD_PRELUDE), module + writer->module.length));
    for (size_t i = 0; i < COUNT_OF(CODE_FIELDS); i++) {
        const CodeField *field = &CODE_FIELDS[i];
        if (wants_field(&writer->settings, field)) {
            // It has been built for both devices, so this cannot fail.
            compiler_fit_device(writer->compiler, field->device, &unused);
            buffer_append(out, field->lead);
            compiler_emit_part_as_json(writer->compiler, field->device, field->part, out);
        }
    }
    if (writer->settings.plain) {
        append_plain(writer, out);
    }
    append_metadata(writer, labels, out);
    BUFFER_LITERAL(out, "}\n");
    return (Str){out->data + start, out->length - start};
}
