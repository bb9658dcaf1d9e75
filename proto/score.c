#include "proto/score.h"

#include <xxhash.h>

uint64_t score_key(Str id) {
    return XXH3_64bits(id.data, id.length);
}

void find_spec_encode(const FindSpec *spec, Buffer *message) {
    message_put_number(message, spec->task);
    message_put_number(message, spec->devices);
    message_put_bytes(message, spec->wanted);
}

FindSpec find_spec_decode(MessageReader *reader) {
    FindSpec spec = {.task = (ExportTask)message_take_at_most(reader, TASK_UNSET - 1)};
    spec.devices = (Devices)message_take_at_most(reader, DEVICES_BOTH);
    spec.wanted = message_take_bytes(reader);
    reader->failed |= spec.wanted.length == 0;
    return spec;
}

void found_record_encode(const FoundRecord *found, Buffer *message) {
    message_put_number(message, found->key);
    message_put_number(message, found->fit);
    message_put_bytes(message, found->warp_version);
    message_put_bytes(message, found->packed);
}

FoundRecord found_record_decode(MessageReader *reader) {
    FoundRecord found = {.key = message_take_number(reader)};
    found.fit = (Fit)message_take_at_most(reader, FIT_CUDA);
    found.warp_version = message_take_bytes(reader);
    found.packed = message_take_bytes(reader);
    return found;
}

void score_record_encode(const ScoreRecord *record, Buffer *message) {
    message_put_number(message, record->key);
    message_put_bytes(message, record->source);
    message_put_bytes(message, record->launch);
    message_put_bytes(message, record->support);
    message_put_bytes(message, record->forward);
    message_put_bytes(message, record->backward);
    message_put_number(message, record->is_cpu);
    message_put_bytes(message, record->technique);
}

ScoreRecord score_record_decode(MessageReader *reader) {
    ScoreRecord record = {.key = message_take_number(reader)};
    record.source = message_take_bytes(reader);
    record.launch = message_take_bytes(reader);
    record.support = message_take_bytes(reader);
    record.forward = message_take_bytes(reader);
    record.backward = message_take_bytes(reader);
    record.is_cpu = message_take_at_most(reader, 1);
    record.technique = message_take_bytes(reader);
    return record;
}

void grade_spec_encode(const GradeSpec *spec, Buffer *message) {
    message_put_bytes(message, spec->warp_version);
    message_put_bytes(message, spec->warp_headers);
    message_put_bytes(message, spec->scratch);
    message_put_number(message, spec->seconds);
    message_put_number(message, spec->task);
    message_put_number(message, spec->unconfined);
    message_put_number(message, spec->gpu);
}

GradeSpec grade_spec_decode(MessageReader *reader) {
    GradeSpec spec = {.warp_version = message_take_bytes(reader)};
    spec.warp_headers = message_take_bytes(reader);
    spec.scratch = message_take_bytes(reader);
    spec.seconds = (uint32_t)message_take_at_most(reader, UINT32_MAX);
    spec.task = (ExportTask)message_take_at_most(reader, TASK_UNSET - 1);
    spec.unconfined = message_take_at_most(reader, 1);
    spec.gpu = message_take_at_most(reader, 1);
    return spec;
}
