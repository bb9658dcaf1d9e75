// Builds records' own code, many to a unit, and surveys each.
#include "runner/adjoint.h"
#include "runner/complaint.h"
#include "runner/entry.h"
#include "runner/features.h"
#include "runner/gradients.h"
#include "runner/survey.h"
#include "runner/toolchain.h"

typedef struct {
    Subject subject;
    Str text;
} Member;

static bool append_kernel(Buffer *out, const Subject *subject, bool backward) {
    const Reference *reference = subject->reference;
    Convention convention = {subject->runner->settings.target, reference->device, backward};
    Str text = backward ? reference->backward : reference->forward;
    const CppItem *kernel = entry_find_kernel(cpp_items(subject->arena, text), convention);
    if (!kernel) {
        return false;
    }
    buffer_printf(out, "\n#line 1 \"%s_%s\"\n%.*s",
                  reference->device == DEVICE_CUDA ? "cuda" : "cpp",
                  backward ? "backward" : "forward", STR_ARGS(text));
    LaunchInputs inputs = launch_draw(subject->arena, reference->launch, LAUNCH_SMALL, 0);
    inputs = backward ? adjoint_inputs(subject->arena, &inputs) : inputs;
    entry_append(subject->arena, out, subject->number, kernel, convention, &inputs);
    return true;
}

// Empty, with the reason in the reference, if it cannot be run.
static Str write_text(const Subject *subject) {
    Reference *reference = subject->reference;
    Buffer out = {0};
    buffer_printf(&out, "namespace record_%zu {\n#line 1 \"%s_support\"\n%.*s", subject->number,
                  reference->device == DEVICE_CUDA ? "cuda" : "cpp",
                  STR_ARGS(subject_support(subject->arena, reference)));
    if ((reference->purpose != RUNNER_BACKWARD && !append_kernel(&out, subject, false)) ||
        (reference->purpose != RUNNER_FORWARD && !append_kernel(&out, subject, true))) {
        reference->fault = reference->ungradable = STR("its code defines no kernel");
    }
    BUFFER_LITERAL(&out, "}\n");
    const char *feature = features_find_unsupported(buffer_text(&out), reference->device);
    if (feature) {
        reference->ungradable =
            subject_say(subject, "its code uses %s, which the runner lacks", feature);
    }
    Str text =
        arena_copy(subject->arena, reference->ungradable.length > 0 ? STR("") : buffer_text(&out));
    buffer_free(&out);
    return text;
}

// A unit that compiles may still fail to load, for a function that nothing defines.
static bool build(const Member *members, size_t count, Grade *grade, Error *error) {
    const Subject *first = &members->subject;
    Runner *runner = first->runner;
    Buffer text = {0};
    for (size_t i = 0; i < count; i++) {
        buffer_append(&text, members[i].text);
    }
    Unit unit = {.device = first->reference->device,
                 .text = buffer_text(&text),
                 .seconds = runner->settings.seconds + (double)count};
    Complaint complaint = {.parameters = STR("the arguments of its launch")};
    bool ran = toolchain_build(runner, &unit, &complaint.outcome, error);
    buffer_free(&text);
    if (!ran) {
        return false;
    }
    complaint.messages = buffer_text(&runner->output);
    Job loading = {.grade = {.verdict = VERDICT_CORRECT}};
    complaint_grade(&complaint, &loading.grade);
    ran = loading.grade.verdict != VERDICT_CORRECT || subject_run(first, false, &loading, error);
    *grade = loading.grade;
    return ran;
}

static bool examine(const Subject *subject, Error *error) {
    const Reference *reference = subject->reference;
    return survey_run(subject, error) &&
           (reference->purpose != RUNNER_GRADIENTS || reference->fault.length > 0 ||
            gradients_check(subject, error));
}

// If they fail together, they are halved until one is to blame.
static bool prepare_together(const Member *members, size_t count, Error *error) {
    Grade grade;
    if (count == 0 || !build(members, count, &grade, error)) {
        return count == 0;
    }
    if (grade.verdict != VERDICT_CORRECT && count > 1) {
        return prepare_together(members, count / 2, error) &&
               prepare_together(members + count / 2, count - count / 2, error);
    }
    if (grade.verdict != VERDICT_CORRECT) {
        Reference *reference = members->subject.reference;
        reference->fault = reference->ungradable =
            subject_say(&members->subject, "its code cannot be built: %s", grade.reason);
        return true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!examine(&members[i].subject, error)) {
            return false;
        }
    }
    return true;
}

// A macro would reach the records after it, and a verdict would depend on its neighbours.
static bool must_stand_alone(Str text) {
    for (Str token; cpp_next_token(&text, &token);) {
        if (token.data[0] == '#' && !str_starts_with(token, STR("#line"))) {
            return true;
        }
    }
    return false;
}

bool runner_prepare(Runner *runner, Arena *arena, Reference *references, size_t count,
                    Error *error) {
    Member *members = ARENA_ARRAY(arena, Member, count);
    for (Device device = DEVICE_CUDA; device <= DEVICE_CPU; device++) {
        size_t member_count = 0;
        for (size_t i = 0; i < count; i++) {
            Member member = {.subject = {runner, arena, &references[i], i}};
            member.text = references[i].device == device ? write_text(&member.subject) : STR("");
            if (!must_stand_alone(member.text)) {
                members[member_count] = member;
                member_count += member.text.length > 0;
            } else if (!prepare_together(&member, 1, error)) {
                return false;
            }
        }
        if (!prepare_together(members, member_count, error)) {
            return false;
        }
    }
    return true;
}
