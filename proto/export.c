#include "proto/export.h"

#include "common/text.h"

const char *const EXPORT_FORMAT_NAMES[] = {"json", "flat", "jsonl", "chat", NULL};

Devices export_task_devices(ExportTask task, Devices chosen) {
    if (task_answer(task) == TASK_TEXT_CPU) {
        return DEVICES_CPU;
    }
    bool needs_cuda = task_answer(task) == TASK_TEXT_CUDA || task_prompt(task) == TASK_TEXT_CUDA;
    return needs_cuda ? DEVICES_CUDA : chosen;
}

Devices export_answer_devices(const ExportSpec *spec) {
    return export_task_devices(spec->task,
                               spec->format == FORMAT_JSON ? DEVICES_CUDA : spec->devices);
}

bool export_wants_category(Str categories, Str category) {
    size_t start = 0;
    for (size_t end = 0; end <= categories.length; end++) {
        if (end < categories.length && categories.data[end] != ',') {
            continue;
        }
        if (text_same_name((Str){categories.data + start, end - start}, category)) {
            return true;
        }
        start = end + 1;
    }
    return categories.length == 0;
}

void export_spec_encode(const ExportSpec *spec, Buffer *message) {
    message_put_number(message, spec->format);
    message_put_number(message, spec->task);
    message_put_number(message, spec->devices);
    message_put_number(message, spec->clean);
    message_put_number(message, spec->ids);
    message_put_number(message, spec->unique_shapes);
    message_put_number(message, spec->keep_unchecked);
    message_put_number(message, spec->max_length);
    message_put_bytes(message, spec->categories);
}

ExportSpec export_spec_decode(MessageReader *reader) {
    ExportSpec spec = {.format = (ExportFormat)message_take_at_most(reader, FORMAT_CHAT)};
    spec.task = (ExportTask)message_take_at_most(reader, TASK_UNSET);
    spec.devices = (Devices)message_take_at_most(reader, DEVICES_BOTH);
    spec.clean = message_take_at_most(reader, 1);
    spec.ids = message_take_at_most(reader, 1);
    spec.unique_shapes = message_take_at_most(reader, 1);
    spec.keep_unchecked = message_take_at_most(reader, 1);
    spec.max_length = message_take_number(reader);
    spec.categories = message_take_bytes(reader);
    return spec;
}

void exported_record_encode(const ExportedRecord *record, ExportTask task, Buffer *message) {
    message_put_bytes(message, record->text);
    message_put_number(message, record->is_ungradable);
    if (task == TASK_REWRITE) {
        const ExportVariant *variant = &record->variant;
        message_put_number(message, variant->group);
        message_put_number(message, variant->launch);
        message_put_number(message, variant->technique);
        message_put_number(message, variant->failed);
        message_put_number(message, variant->contradicted);
        message_put_bytes(message, variant->quote);
        message_put_number(message, variant->quote_length);
        message_put_number(message, variant->gap);
        message_put_number(message, variant->length);
    }
}

ExportedRecord exported_record_decode(ExportTask task, MessageReader *reader) {
    ExportedRecord record = {.text = message_take_bytes(reader)};
    record.is_ungradable = message_take_at_most(reader, 1);
    if (task == TASK_REWRITE) {
        ExportVariant *variant = &record.variant;
        variant->group = message_take_number(reader);
        variant->launch = message_take_number(reader);
        variant->technique = message_take_number(reader);
        variant->failed = message_take_number(reader);
        variant->contradicted = message_take_number(reader);
        variant->quote = message_take_bytes(reader);
        variant->quote_length = message_take_number(reader);
        variant->gap = message_take_at_most(reader, record.text.length);
        variant->length = message_take_number(reader);
    }
    return record;
}
