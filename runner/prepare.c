// Builds records' own code, many to a unit, and surveys each.
#include "compiler/plain/header.h"
#include "runner/complaint.h"
#include "runner/gradients.h"
#include "runner/member.h"
#include "runner/survey.h"
#include "runner/toolchain.h"

// A unit that compiles may still fail to load, for a function that nothing defines.
static bool build(const Member *members, size_t count, Grade *grade, Error *error) {
    const Subject *first = &members->subject;
    Runner *runner = first->runner;
    Buffer text = {0};
    for (size_t i = 0; i < count && text.length == 0; i++) {
        buffer_append_cstring(
            &text, members[i].includes_math ? "#include \"" PLAIN_HEADER_NAME "\"\n" : "");
    }
    for (size_t i = 0; i < count; i++) {
        buffer_append(&text, members[i].text);
    }
    Unit unit = {.convention = subject_convention(runner, first->reference, false),
                 .text = buffer_text(&text),
                 .seconds = runner->settings.seconds + (double)count};
    Complaint complaint = {.demand = STR("it does not take the arguments of its launch")};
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

// Each kind has a prelude of its own.
enum { KIND_PLAIN = DEVICE_CPU + 1, KIND_COUNT };

static int kind_of(const Reference *reference) {
    return reference->purpose == RUNNER_PLAIN ? KIND_PLAIN : (int)reference->device;
}

bool runner_prepare(Runner *runner, Arena *arena, Reference *references, size_t count,
                    Error *error) {
    Member *members = ARENA_ARRAY(arena, Member, count);
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        size_t member_count = 0;
        for (size_t i = 0; i < count; i++) {
            Member member = kind_of(&references[i]) == kind
                                ? member_make((Subject){runner, arena, &references[i], i})
                                : (Member){0};
            if (member.text.length > 0 && !member.stands_alone) {
                members[member_count++] = member;
            } else if (member.text.length > 0 && !prepare_together(&member, 1, error)) {
                return false;
            }
        }
        if (!prepare_together(members, member_count, error)) {
            return false;
        }
    }
    return true;
}
