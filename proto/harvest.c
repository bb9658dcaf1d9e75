#include "proto/harvest.h"

const char *const OMISSION_NAMES[OMISSION_COUNT] = {
    "",        "unreadable", "skipped",   "import",   "undefined", "host_value", "unsupported",
    "invalid", "no_adjoint", "too_large", "duplicate"};

void harvest_setup_encode(const HarvestSetup *setup, Buffer *message) {
    settings_encode(&setup->settings, message);
    message_put_bytes(message, setup->folders);
    message_put_bytes(message, setup->defines);
}

HarvestSetup harvest_setup_decode(MessageReader *reader) {
    HarvestSetup setup;
    settings_decode(reader, &setup.settings);
    setup.folders = message_take_bytes(reader);
    setup.defines = message_take_bytes(reader);
    return setup;
}

void harvest_file_encode(const HarvestFile *file, Buffer *message) {
    message_put_number(message, file->number);
    message_put_bytes(message, file->path);
    message_put_bytes(message, file->shown);
}

HarvestFile harvest_file_decode(MessageReader *reader) {
    HarvestFile file = {.number = message_take_number(reader)};
    file.path = message_take_bytes(reader);
    file.shown = message_take_bytes(reader);
    return file;
}

void harvested_kernel_encode(const HarvestedKernel *kernel, Buffer *message) {
    message_put_bytes(message, kernel->name);
    message_put_bytes(message, kernel->place);
    message_put_bytes(message, kernel->description);
    message_put_bytes(message, kernel->source);
}

HarvestedKernel harvested_kernel_decode(MessageReader *reader) {
    HarvestedKernel kernel = {.name = message_take_bytes(reader)};
    kernel.place = message_take_bytes(reader);
    kernel.description = message_take_bytes(reader);
    kernel.source = message_take_bytes(reader);
    return kernel;
}

void harvest_outcome_encode(const HarvestOutcome *outcome, Buffer *message) {
    harvested_kernel_encode(&outcome->kernel, message);
    message_put_number(message, outcome->omission);
    message_put_bytes(message, outcome->reason);
    message_put_bytes(message, outcome->cause_place);
    message_put_bytes(message, outcome->undefined);
}

HarvestOutcome harvest_outcome_decode(MessageReader *reader) {
    HarvestOutcome outcome = {.kernel = harvested_kernel_decode(reader)};
    outcome.omission = (Omission)message_take_at_most(reader, OMISSION_COUNT - 1);
    outcome.reason = message_take_bytes(reader);
    outcome.cause_place = message_take_bytes(reader);
    outcome.undefined = message_take_bytes(reader);
    return outcome;
}
