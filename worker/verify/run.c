// Runs records' own code, and then has Warp launch their sources on the same inputs.

#include "worker/verify/batch.h"
#include "worker/verify/real_launch.h"

#include <xxhash.h>

static const char *const CODE_NAMES[] = {[DEVICE_CUDA] = "CUDA", [DEVICE_CPU] = "CPU"};

// Nothing says which arguments a harvested kernel wants, so farm's may well be wrong for it.
static bool is_harvested(const Subject *subject) {
    return str_is(record_metadata_text(&subject->record, "category"), "harvested");
}

static void reject(Batch *batch, Subject *subject, Str reason) {
    batch_judge(batch, subject, VERIFY_RUN,
                is_harvested(subject) ? VERIFY_UNLAUNCHABLE : VERIFY_FAILED, reason);
}

// Writes a reference for each device, and returns how many.
static size_t describe(Batch *batch, Subject *subject, Compiler *compiler, Reference *references) {
    const Record *record = &subject->record;
    Error reason;
    subject->launch = launch_of_record(batch->arena, compiler, record->source,
                                       record_metadata_text(record, "launch"), &reason);
    if (!subject->launch) {
        reject(batch, subject, str_from(reason.message));
        return 0;
    }
    subject->references = references;
    for (Device device = 0; device < (Device)RECORD_DEVICES; device++) {
        if (record_has(record, device, CODE_FORWARD)) {
            references[subject->reference_count++] =
                (Reference){.launch = subject->launch,
                            .seed = XXH3_64bits(record->source.data, record->source.length),
                            .purpose = record_has(record, device, CODE_BACKWARD) ? RUNNER_GRADIENTS
                                                                                 : RUNNER_FORWARD,
                            .device = device,
                            .support = record->code[device][CODE_SUPPORT],
                            .forward = record->code[device][CODE_FORWARD],
                            .backward = record->code[device][CODE_BACKWARD]};
        }
    }
    return subject->reference_count;
}

static bool writes_nothing(const Reference *reference) {
    for (const Trial *trial = reference->trials; trial < reference->trials + reference->trial_count;
         trial++) {
        const uint8_t *after = trial->expected;
        for (size_t i = 0; i < trial->inputs.array_count; i++) {
            Str before = real_launch_array_bytes(&trial->inputs.arrays[i]);
            if (!str_equal(before, (Str){(const char *)after, before.length})) {
                return false;
            }
            after += before.length;
        }
    }
    return reference->trial_count > 0;
}

// Whether it ran soundly.
static bool judge_own_code(Batch *batch, Subject *subject) {
    bool is_stable = true;
    for (size_t i = 0; i < subject->reference_count; i++) {
        const Reference *reference = &subject->references[i];
        if (reference->fault.length > 0) {
            reject(batch, subject, reference->fault);
            return false;
        }
        if (is_harvested(subject) && writes_nothing(reference)) {
            reject(batch, subject, STR("it writes nothing"));
            return false;
        }
        is_stable = is_stable && reference->trial_count > 0;
    }
    batch_judge(batch, subject, VERIFY_RUN, is_stable ? VERIFY_PASSED : VERIFY_UNSTABLE, STR(""));
    return true;
}

static void judge_gradients(Batch *batch, Subject *subject) {
    for (size_t i = 0; i < subject->reference_count; i++) {
        const Reference *reference = &subject->references[i];
        if (reference->gradient_fault.length > 0) {
            batch_judge(batch, subject, VERIFY_GRADIENTS, VERIFY_FAILED, reference->gradient_fault);
        } else if (reference->has_gradients) {
            batch_judge(batch, subject, VERIFY_GRADIENTS, VERIFY_PASSED, STR(""));
        }
    }
}

static void compare_with_warp(Batch *batch, Subject *subject, size_t kernel) {
    Buffer difference = {0};
    for (size_t i = 0; i < subject->reference_count; i++) {
        const Reference *reference = &subject->references[i];
        for (size_t k = 0; k < reference->trial_count && !batch_has_failed(subject, VERIFY_RUN);
             k++) {
            const uint8_t *arrays = real_launch(batch, subject, kernel, &reference->trials[k]);
            if (arrays && !trial_matches(&reference->trials[k], arrays, &difference)) {
                batch_fail(batch, subject, VERIFY_RUN,
                           "Warp disagrees with the record's %s code: %s",
                           CODE_NAMES[reference->device], buffer_cstring(&difference));
            }
        }
    }
    buffer_free(&difference);
}

bool batch_run(Batch *batch, Runner *runner, Compiler *compiler, Error *error) {
    Subject *end = batch->subjects + batch->count;
    Reference *references = ARENA_ARRAY(batch->arena, Reference, RECORD_DEVICES * batch->count);
    size_t count = 0;
    for (Subject *subject = batch->subjects; subject < end; subject++) {
        count += subject->module.data ? describe(batch, subject, compiler, references + count) : 0;
    }
    if (!runner_prepare(runner, batch->arena, references, count, error)) {
        return false;
    }
    Subjects stable = batch_choose_none(batch);
    for (Subject *subject = batch->subjects; subject < end; subject++) {
        if (subject->reference_count > 0 && judge_own_code(batch, subject)) {
            judge_gradients(batch, subject);
            stable.items[stable.count] = subject;
            stable.count += subject->outcomes[VERIFY_RUN].state == VERIFY_PASSED;
        }
    }
    real_launch_each(batch, stable, (RealDevice){"cpu", 1, compare_with_warp});
    return true;
}
