#include "worker/inspect/check.h"

#include "common/memory.h"
#include "generator/synth.h"
#include "launch/launch.h"
#include "worker/records/group.h"

#include <inttypes.h>

enum { COMMON_KEYS = 2 }; // python_source and metadata
enum { DESCRIPTIONS = 1 };

static const char *const DATASET_TEXTS[] = {"kernel_name", "category", "device", "shape",
                                            "warp_version"};
static const char *const GENERATED_TEXTS[] = {"algorithm", "specification", "contract", "launch"};
static const char *const VARIANT_TEXTS[] = {"group", "technique"};
static const char *const HARVEST_TEXTS[] = {"source", "license"};
static const char *const DATASET_NUMBERS[] = {"seed", "index"};
static const char *const FOREIGN_TEXTS[] = {"kernel_name", "category"};

static bool require_texts(const Record *record, const char *const *keys, size_t count,
                          Error *error) {
    for (size_t i = 0; i < count; i++) {
        if (record_metadata_text(record, keys[i]).length == 0) {
            return error_set(error, "metadata.%s is missing, empty or not a string", keys[i]);
        }
    }
    return true;
}

static bool is_expected(const Settings *settings, Device device, CodePart part) {
    Devices other = device == DEVICE_CUDA ? DEVICES_CPU : DEVICES_CUDA;
    return settings->devices != other && (part != CODE_BACKWARD || settings->backward);
}

static bool require_code_keys(const Record *record, const Settings *settings, Error *error) {
    size_t expected_keys = COMMON_KEYS + settings->plain;
    if (settings->plain && !record->plain.data) {
        return error_set(error, RECORD_PLAIN_KEY " is missing");
    }
    for (Device device = 0; device <= DEVICE_CPU; device++) {
        for (CodePart part = 0; part <= CODE_BACKWARD; part++) {
            const char *key = RECORD_CODE_KEYS[device][part];
            bool expected = is_expected(settings, device, part);
            if (expected &&
                !(record_has(record, device, part) && record_find(&record->members, key))) {
                return error_set(error, "%s is missing", key);
            }
            expected_keys += expected;
        }
    }
    return record->members.count == expected_keys ||
           error_set(error, "the record has %zu keys, where those of this dataset have %zu",
                     record->members.count, expected_keys);
}

static bool require_setting(const Record *record, const char *key, const char *value,
                            Error *error) {
    return str_is(record_metadata_text(record, key), value) ||
           error_set(error, "metadata.%s is not \"%s\", as the dataset's settings say", key, value);
}

// A harvested kernel has an empty one if it has no docstring.
static bool require_description(const Record *record, bool may_be_empty, Error *error) {
    return (may_be_empty && record_metadata_text(record, "description").data) ||
           require_texts(record, (const char *[]){"description"}, DESCRIPTIONS, error);
}

static bool require_dataset_metadata(const Record *record, const Settings *settings, Error *error) {
    uint64_t number = 0;
    for (size_t i = 0; i < COUNT_OF(DATASET_NUMBERS); i++) {
        if (!record_metadata_number(record, DATASET_NUMBERS[i], &number)) {
            return error_set(error, "metadata.%s is missing or not a whole number",
                             DATASET_NUMBERS[i]);
        }
    }
    bool is_harvest = settings_are_of_harvest(settings);
    size_t launches = settings_state_launch(settings) ? COUNT_OF(GENERATED_TEXTS) : 0;
    size_t origins = is_harvest ? COUNT_OF(HARVEST_TEXTS) : 0;
    size_t groupings = settings_are_of_variants(settings) ? COUNT_OF(VARIANT_TEXTS) : 0;
    if (!require_texts(record, DATASET_TEXTS, COUNT_OF(DATASET_TEXTS), error) ||
        !require_description(record, is_harvest, error) ||
        !require_texts(record, GENERATED_TEXTS, launches, error) ||
        !require_texts(record, VARIANT_TEXTS, groupings, error) ||
        !require_texts(record, HARVEST_TEXTS, origins, error)) {
        return false;
    }
    if (record->metadata.count != COUNT_OF(DATASET_TEXTS) + COUNT_OF(DATASET_NUMBERS) +
                                      DESCRIPTIONS + launches + origins + groupings) {
        return error_set(error, "the metadata has keys that farm does not write");
    }
    if (record_metadata_number(record, "seed", &number) && number != settings->seed) {
        return error_set(error, "metadata.seed is not the dataset's, %" PRIu32, settings->seed);
    }
    if (category_mix_find(&settings->categories, record_metadata_text(record, "category")) < 0) {
        return error_set(error, "metadata.category is not one of the dataset's");
    }
    return require_setting(record, "device", DEVICES_NAMES[settings->devices], error) &&
           require_setting(record, "warp_version", settings->warp_version, error) &&
           (!is_harvest || require_setting(record, "license", settings->license, error));
}

static bool require_stated_device(const Record *record, Error *error) {
    Str stated = record_metadata_text(record, "device");
    bool lacks_cuda = str_is(stated, "cuda") && !record_has(record, DEVICE_CUDA, CODE_FORWARD);
    bool lacks_cpu = str_is(stated, "cpu") && !record_has(record, DEVICE_CPU, CODE_FORWARD);
    return (!lacks_cuda && !lacks_cpu) ||
           error_set(error, "metadata.device is \"%.*s\", but the code is for the other device",
                     STR_ARGS(stated));
}

static bool require_usable_launch(Visit *visit) {
    Str stated = record_metadata_text(visit->record, "launch");
    return stated.length == 0 ||
           launch_of_record(&visit->tools->labels, NULL, STR(""), stated, &visit->reason);
}

// A record may go without them, but one alone is a sign that the other was lost.
static bool require_labels(const Record *record, Error *error) {
    bool has_any = false;
    for (size_t i = 0; i < COUNT_OF(FOREIGN_TEXTS); i++) {
        const RecordMember *label = record_find(&record->metadata, FOREIGN_TEXTS[i]);
        has_any = has_any || (label && !str_is(label->json, "null"));
    }
    return !has_any || require_texts(record, FOREIGN_TEXTS, COUNT_OF(FOREIGN_TEXTS), error);
}

static bool require_forward_kernels(const Record *record, Error *error) {
    for (Device device = 0; device <= DEVICE_CPU; device++) {
        for (CodePart part = 0; part <= CODE_BACKWARD; part++) {
            if (record->code[device][part].length > 0 &&
                !record_has(record, device, CODE_FORWARD)) {
                return error_set(error, "%s is missing beside %s",
                                 RECORD_CODE_KEYS[device][CODE_FORWARD],
                                 RECORD_CODE_KEYS[device][part]);
            }
        }
    }
    return true;
}

bool check_fields(Visit *visit) {
    const Record *record = visit->record;
    const Settings *settings = &visit->request->settings;
    Error *reason = &visit->reason;
    bool sound = visit->request->is_dataset
                     ? require_dataset_metadata(record, settings, reason) &&
                           require_code_keys(record, settings, reason)
                     : require_labels(record, reason) && require_forward_kernels(record, reason) &&
                           require_stated_device(record, reason);
    return (sound && require_usable_launch(visit)) || visit_fail(visit, PROBLEM_FIELD);
}

static bool defines(Str source, Str name) {
    const char *end = source.data + source.length;
    for (const char *at = source.data;
         (at = memmem(at, (size_t)(end - at), name.data, name.length)); at++) {
        const char *after = at + name.length;
        if (at - source.data >= 4 && memcmp(at - 4, "def ", 4) == 0 && after < end &&
            (*after == '(' || *after == ' ')) {
            return true;
        }
    }
    return false;
}

static ShapeVersion stored_shape_version(const Visit *visit) {
    return visit->request->settings.generator_version == 1 ? SHAPE_VERSION_1 : SHAPE_VERSION_2;
}

bool check_stored_shape(Visit *visit, uint64_t *shape) {
    if (!visit->request->is_dataset || !visit->row.has_shape ||
        visit->request->settings.generator_version > SYNTH_VERSION) {
        return false;
    }
    ShapeVersion version = stored_shape_version(visit);
    *shape =
        version == SHAPE_VERSION ? visit->row.shape : compiler_shape(visit_parse(visit), version);
    return true;
}

bool check_group(const Visit *visit, uint64_t *shape) {
    const Settings *settings = &visit->request->settings;
    if (!visit->request->is_dataset || !settings_are_of_variants(settings)) {
        return true;
    }
    uint64_t own_shape = *shape;
    uint64_t index = 0;
    uint64_t start = 0;
    return record_metadata_number(visit->record, "index", &index) &&
           group_read(record_metadata_text(visit->record, "group"), settings->seed, shape,
                      &start) &&
           (start < index || (start == index && *shape == own_shape));
}

bool check_labels(Visit *visit) {
    const Record *record = visit->record;
    Str name = record_metadata_text(record, "kernel_name");
    if (name.length > 0 && !defines(record->source, name)) {
        error_set(&visit->reason, "python_source does not define metadata.kernel_name");
        return visit_fail(visit, PROBLEM_FIELD);
    }
    uint64_t shape = 0;
    if (!check_stored_shape(visit, &shape)) {
        return true;
    }
    ShapeLabel label = shape_label(shape, stored_shape_version(visit));
    if (!str_is(record_metadata_text(record, "shape"), label.text)) {
        error_set(&visit->reason, "metadata.shape is not that of the source, %s", label.text);
        return visit_fail(visit, PROBLEM_FIELD);
    }
    if (!check_group(visit, &shape)) {
        error_set(&visit->reason, "metadata.group does not name the first variant of a group");
        return visit_fail(visit, PROBLEM_FIELD);
    }
    return true;
}
