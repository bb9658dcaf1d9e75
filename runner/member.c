#include "runner/member.h"

#include "compiler/plain/header.h"
#include "language/launcher.h"
#include "runner/adjoint.h"
#include "runner/chevrons.h"
#include "runner/entry.h"
#include "runner/features.h"
#include "runner/spaces.h"

static const char *field_prefix(const Reference *reference) {
    return reference->device == DEVICE_CUDA ? "cuda" : "cpp";
}

static bool append_kernel(Buffer *out, const Subject *subject, const LaunchInputs *inputs,
                          bool backward, Error *fault) {
    const Reference *reference = subject->reference;
    Convention convention = subject_convention(subject->runner, reference, backward);
    Str text = backward ? reference->backward : reference->forward;
    const CppItem *items = cpp_items(subject->arena, text);
    const CppItem *kernel = entry_find_kernel(items, convention);
    if (!kernel) {
        return error_set(fault, "its code defines no kernel");
    }
    buffer_printf(out, "\n#line 1 \"%s_%s\"\n%.*s", field_prefix(reference),
                  backward ? "backward" : "forward", STR_ARGS(text));
    LaunchInputs arguments = backward ? adjoint_inputs(subject->arena, inputs) : *inputs;
    if (inputs->step_count == 0) {
        entry_append(subject->arena, out, subject->number, kernel, convention, &arguments);
        return true;
    }
    Str missing =
        entry_append_program(subject->arena, out, subject->number, items, convention, &arguments);
    return !missing.data || error_set(fault, "its code defines no kernel %.*s", STR_ARGS(missing));
}

// A macro would reach the records after it, and a verdict would depend on its neighbours.
static void read_directives(Member *member, Str code) {
    for (Str token; cpp_next_token(&code, &token);) {
        bool is_math = str_is(token, "#include \"" PLAIN_HEADER_NAME "\"");
        bool is_harmless = str_starts_with(token, STR("#pragma unroll")) ||
                           str_is(token, "#include <cuda_runtime.h>") ||
                           str_is(token, "#include <cstdint>");
        member->includes_math |= is_math;
        member->stands_alone |= token.data[0] == '#' && !is_math && !is_harmless;
    }
}

static bool append_warp_text(Buffer *out, Member *member, const LaunchInputs *inputs,
                             Error *fault) {
    const Subject *subject = &member->subject;
    const Reference *reference = subject->reference;
    read_directives(member, reference->support);
    read_directives(member, reference->forward);
    read_directives(member, reference->backward);
    buffer_printf(out, "namespace record_%zu {\n#line 1 \"%s_support\"\n%.*s", subject->number,
                  field_prefix(reference), STR_ARGS(subject_support(subject->arena, reference)));
    bool whole =
        ((reference->purpose == RUNNER_BACKWARD && inputs->step_count == 0) ||
         append_kernel(out, subject, inputs, false, fault)) &&
        (reference->purpose == RUNNER_FORWARD || append_kernel(out, subject, inputs, true, fault));
    BUFFER_LITERAL(out, "}\n");
    return whole;
}

// Two records' launchers may have one name, so they lose their C linkage.
static bool append_plain_text(Buffer *out, Member *member, const LaunchInputs *inputs,
                              Error *fault) {
    const Subject *subject = &member->subject;
    Str code = subject->reference->forward;
    Grade grade = {.verdict = VERDICT_CORRECT};
    spaces_check(subject->arena, code, &grade);
    if (grade.verdict != VERDICT_CORRECT) {
        return error_set(fault, "its code cannot be built: %s", grade.reason);
    }
    read_directives(member, code);
    if (!member->stands_alone) {
        buffer_printf(out, "namespace record_%zu {\n", subject->number);
    }
    BUFFER_LITERAL(out, "#line 1 \"plain_code\"\n");
    size_t start = out->length;
    buffer_append(out, chevrons_rewrite(subject->arena, code));
    Str linkage = STR("extern \"C\"");
    char *found =
        memmem(out->data + start, out->length - start, LAUNCHER_START, strlen(LAUNCHER_START));
    if (found) {
        memset(found, ' ', linkage.length);
    }
    bool whole = entry_append_launcher(
        subject->arena, out, subject->number, code,
        subject_convention(subject->runner, subject->reference, false), inputs, fault);
    buffer_append_cstring(out, member->stands_alone ? "" : "}\n");
    return whole;
}

Member member_make(Subject subject) {
    Member member = {.subject = subject};
    Reference *reference = subject.reference;
    LaunchInputs inputs = launch_draw(subject.arena, reference->launch, LAUNCH_SMALL, 0);
    Buffer out = {0};
    Error fault;
    if (!(reference->purpose == RUNNER_PLAIN ? append_plain_text
                                             : append_warp_text)(&out, &member, &inputs, &fault)) {
        reference->fault = reference->ungradable = subject_say(&subject, "%s", fault.message);
    }
    const char *feature = features_find_misleading(
        buffer_text(&out), inputs.is_tiled || reference->device == DEVICE_CPU);
    if (feature) {
        reference->ungradable =
            subject_say(&subject, "its code uses %s, which the runner lacks", feature);
    }
    if (reference->ungradable.length == 0) {
        member.text = arena_copy(subject.arena, buffer_text(&out));
    }
    buffer_free(&out);
    return member;
}
