// Runs records' own code, and then has Warp launch their sources on the same inputs.

#include "worker/verify/batch.h"
#include "worker/verify/real_launch.h"

#include <xxhash.h>

// One for each device, and one for plain CUDA.
enum { MOST_REFERENCES = RECORD_DEVICES + 1 };

static const char *code_name(const Reference *reference) {
    return reference->purpose == RUNNER_PLAIN ? "plain CUDA"
           : reference->device == DEVICE_CUDA ? "CUDA"
                                              : "CPU";
}

// Nothing says which arguments a harvested kernel wants, so farm's may well be wrong for it.
static bool is_harvested(const Subject *subject) {
    return str_is(record_metadata_text(&subject->record, "category"), "harvested");
}

static void reject(Batch *batch, Subject *subject, Str reason) {
    batch_judge(batch, subject, VERIFY_RUN,
                is_harvested(subject) ? VERIFY_UNLAUNCHABLE : VERIFY_FAILED, reason);
}

// Writes a reference for each kind of code, and returns how many.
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
    if (record->plain.length > 0) {
        references[subject->reference_count++] = (Reference){.launch = subject->launch,
                                                             .seed = references->seed,
                                                             .purpose = RUNNER_PLAIN,
                                                             .forward = record->plain};
    }
    return subject->reference_count;
}

static bool changes_an_array(const Reference *reference) {
    for (size_t i = 0; i < reference->trial_count; i++) {
        for (size_t array = 0; array < reference->trials[i].inputs.array_count; array++) {
            if (trial_changes(&reference->trials[i], array)) {
                return true;
            }
        }
    }
    return false;
}

static void judge_own_code(Batch *batch, Subject *subject) {
    VerifyState state = VERIFY_UNLAUNCHABLE;
    for (size_t i = 0; i < subject->reference_count; i++) {
        const Reference *reference = &subject->references[i];
        // Warp's text came first and was sound, so the launch is not to blame.
        if (reference->purpose == RUNNER_PLAIN && reference->fault.length > 0) {
            batch_fail(batch, subject, VERIFY_RUN, "plain CUDA: %.*s", STR_ARGS(reference->fault));
            return;
        }
        if (reference->fault.length > 0) {
            reject(batch, subject, reference->fault);
            return;
        }
        if (reference->trial_count > 0) {
            bool is_idle = is_harvested(subject) && !changes_an_array(reference);
            state = is_idle ? state : VERIFY_PASSED;
        } else if (reference->trials && state != VERIFY_PASSED) {
            state = VERIFY_UNSTABLE;
        }
    }
    batch_judge(batch, subject, VERIFY_RUN, state, STR(""));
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
            const uint8_t *arrays =
                real_launch(batch, subject, kernel, &reference->trials[k].inputs);
            if (arrays && !trial_matches(&reference->trials[k], arrays, &difference)) {
                batch_fail(batch, subject, VERIFY_RUN,
                           "Warp disagrees with the record's %s code: %s", code_name(reference),
                           buffer_cstring(&difference));
            }
        }
    }
    buffer_free(&difference);
}

// The first of the variants before it that are of its group and have results to compare.
static const Subject *first_of_group(const Batch *batch, const Subject *subject) {
    Str group = record_metadata_text(&subject->record, "group");
    for (const Subject *other = batch->subjects; group.length > 0 && other < subject; other++) {
        if (other->outcomes[VERIFY_RUN].state == VERIFY_PASSED &&
            str_equal(group, record_metadata_text(&other->record, "group"))) {
            return other;
        }
    }
    return NULL;
}

static void compare_with_variant(Batch *batch, Subject *subject, size_t kernel,
                                 const Subject *first) {
    Buffer difference = {0};
    const Reference *reference = first->references;
    for (const Trial *trial = reference->trials; trial < reference->trials + reference->trial_count;
         trial++) {
        LaunchInputs inputs = trial->inputs;
        if (inputs.is_stretched || batch_has_failed(subject, VERIFY_RUN)) {
            continue;
        }
        if (!launch_resize(subject->launch, first->launch, &inputs)) {
            batch_fail(batch, subject, VERIFY_GROUP, "it takes other arguments than its group");
            break;
        }
        const uint8_t *arrays = real_launch(batch, subject, kernel, &inputs);
        if (arrays && !trial_matches(trial, arrays, &difference)) {
            batch_fail(batch, subject, VERIFY_GROUP, "it differs from the first of its group: %s",
                       buffer_cstring(&difference));
            break;
        }
        batch_judge(batch, subject, VERIFY_GROUP, arrays ? VERIFY_PASSED : VERIFY_UNCHECKED,
                    STR(""));
    }
    buffer_free(&difference);
}

static void visit(Batch *batch, Subject *subject, size_t kernel) {
    compare_with_warp(batch, subject, kernel);
    const Subject *first = first_of_group(batch, subject);
    if (first) {
        compare_with_variant(batch, subject, kernel, first);
    }
}

bool batch_run(Batch *batch, Runner *runner, Compiler *compiler, Error *error) {
    Subject *end = batch->subjects + batch->count;
    Reference *references = ARENA_ARRAY(batch->arena, Reference, MOST_REFERENCES * batch->count);
    size_t count = 0;
    for (Subject *subject = batch->subjects; subject < end; subject++) {
        count += subject->module.data ? describe(batch, subject, compiler, references + count) : 0;
    }
    if (!runner_prepare(runner, batch->arena, references, count, error)) {
        return false;
    }
    Subjects stable = batch_choose_none(batch);
    for (Subject *subject = batch->subjects; subject < end; subject++) {
        if (subject->reference_count > 0) {
            judge_own_code(batch, subject);
        }
        if (subject->outcomes[VERIFY_RUN].state == VERIFY_PASSED) {
            stable.items[stable.count++] = subject;
        }
    }
    real_launch_each(batch, stable, (RealDevice){"cpu", 1, visit});
    for (size_t i = 0; i < stable.count; i++) {
        if (!batch_has_failed(stable.items[i], VERIFY_RUN)) {
            judge_gradients(batch, stable.items[i]);
        }
    }
    return true;
}
