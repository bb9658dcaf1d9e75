#include "worker/export/selection.h"

#include "common/text.h"
#include "worker/records/clean.h"

static bool require(Visit *visit, Device device, CodePart part) {
    if (record_has(visit->record, device, part)) {
        return true;
    }
    error_set(&visit->reason, "this export needs %s %s code, which the record lacks",
              device == DEVICE_CUDA ? "CUDA" : "CPU",
              part == CODE_BACKWARD ? "backward" : "forward");
    return visit_fail(visit, PROBLEM_FIELD);
}

// A record whose plain CUDA is empty is left out, and is no fault.
static bool has_plain(Visit *visit) {
    if (visit->record->plain.data) {
        return visit->record->plain.length > 0;
    }
    error_set(&visit->reason, "this export needs " RECORD_PLAIN_KEY
                              ", which the record lacks; generate with --plain");
    return visit_fail(visit, PROBLEM_FIELD);
}

static bool has_specification(Visit *visit) {
    Str specification = record_metadata_text(visit->record, "specification");
    if (specification.data) {
        return specification.length > 0;
    }
    error_set(&visit->reason, "this export needs metadata.specification, which the record lacks; "
                              "only generated records have one");
    return visit_fail(visit, PROBLEM_FIELD);
}

static bool take_code(Visit *visit, const ExportSpec *spec, Selection *selection) {
    Device device = selection->device;
    if (!require(visit, device, CODE_FORWARD) ||
        (spec->task == TASK_FORWARD_TO_BACKWARD && !require(visit, device, CODE_BACKWARD)) ||
        (spec->task == TASK_CPU_TO_CUDA && !require(visit, DEVICE_CPU, CODE_FORWARD))) {
        return false;
    }
    bool keeps_all = selection->task == TASK_UNSET && spec->format != FORMAT_FLAT &&
                     spec->devices == DEVICES_BOTH;
    for (Device each = 0; each <= DEVICE_CPU; each++) {
        if (each == device || keeps_all || spec->task == TASK_CPU_TO_CUDA) {
            memcpy(selection->code[each], visit->record->code[each], sizeof selection->code[each]);
        }
    }
    return true;
}

// A task's texts are whole, and a forward task's are the same whether or not the record has
// adjoints.
static bool lacks_fit_support(const Visit *visit, const Selection *selection, Device device) {
    Str support = selection->code[device][CODE_SUPPORT];
    bool wants_adjoints = selection->task == TASK_FORWARD_TO_BACKWARD;
    return selection->code[device][CODE_FORWARD].data &&
           (!support.data || (support.length > 0 && visit->has_adjoints != wants_adjoints));
}

static Str emit(Selector *selector, Compiler *compiler, Device device, CodePart part) {
    Buffer *emitted = &selector->emitted[device][part];
    buffer_clear(emitted);
    compiler_emit_part(compiler, device, part, emitted);
    return buffer_text(emitted);
}

static bool refuse(Visit *visit, const Diagnostic *diagnostic) {
    error_set(&visit->reason, "python_source does not compile: %s", diagnostic->message);
    return visit_fail(visit, PROBLEM_SOURCE);
}

// `contexts` get the compiler's texts, which still have their hashes if the record's have not.
static bool complete(Selector *selector, Visit *visit, Selection *selection,
                     CleanContext *contexts) {
    bool has_cpu = selection->code[DEVICE_CPU][CODE_FORWARD].data != NULL;
    if (!has_cpu && !lacks_fit_support(visit, selection, DEVICE_CUDA)) {
        return true;
    }
    Compiler *compiler = visit_compiler(visit);
    Diagnostic diagnostic;
    if (!compiler_build(compiler, visit_module(visit), selection->task == TASK_FORWARD_TO_BACKWARD,
                        &diagnostic)) {
        return refuse(visit, &diagnostic);
    }
    for (Device device = 0; device <= DEVICE_CPU; device++) {
        if (selection->code[device][CODE_FORWARD].data) {
            if (!compiler_fit_device(compiler, device, &diagnostic)) {
                return refuse(visit, &diagnostic);
            }
            contexts[device].support = emit(selector, compiler, device, CODE_SUPPORT);
            contexts[device].forward = emit(selector, compiler, device, CODE_FORWARD);
        }
        if (lacks_fit_support(visit, selection, device)) {
            selection->code[device][CODE_SUPPORT] = contexts[device].support;
        }
    }
    buffer_clear(&selector->arguments);
    compiler_emit_cpu_arguments(compiler, &selector->arguments);
    selection->cpu_arguments = text_trim(buffer_text(&selector->arguments));
    return true;
}

static void clean(Str *code, CleanContext context, Buffer *space) {
    if (code->data) {
        buffer_clear(space);
        clean_append(space, *code, context);
        *code = buffer_text(space);
    }
}

bool selection_make(Selector *selector, Visit *visit, const ExportSpec *spec, CodeMatch match,
                    Selection *selection) {
    Device device = visit_device(visit, export_answer_devices(spec));
    *selection = (Selection){.record = visit->record,
                             .warp_version = visit_warp_version(visit),
                             .task = spec->task,
                             .has_id = spec->ids,
                             .device = device};
    if (task_prompt(spec->task) == TASK_TEXT_SPECIFICATION && !has_specification(visit)) {
        return false;
    }
    if (spec->task == TASK_REWRITE) {
        return true;
    }
    if (task_answer(spec->task) == TASK_TEXT_PLAIN) {
        selection->device = DEVICE_CUDA;
        return has_plain(visit);
    }
    if (spec->task == TASK_UNSET && spec->format == FORMAT_CHAT) {
        selection->task = device == DEVICE_CUDA ? TASK_PYTHON_TO_CUDA : TASK_PYTHON_TO_CPU;
    }
    CleanContext contexts[RECORD_DEVICES];
    for (Device each = 0; each <= DEVICE_CPU; each++) {
        const Str *code = visit->record->code[each];
        contexts[each] = (CleanContext){code[CODE_SUPPORT], code[CODE_FORWARD]};
    }
    bool is_task = selection->task != TASK_UNSET;
    if (!take_code(visit, spec, selection) ||
        (is_task && match != MATCH_UNCHECKED && !complete(selector, visit, selection, contexts))) {
        return false;
    }
    // What was added to code that is clean already must be so too.
    // Warp's comments quote the source, which must not stand in a prompt that asks for it.
    if (spec->clean || spec->task == TASK_CUDA_TO_PYTHON || (is_task && match == MATCH_CLEANED)) {
        for (Device each = 0; each <= DEVICE_CPU; each++) {
            for (CodePart part = 0; part <= CODE_BACKWARD; part++) {
                clean(&selection->code[each][part], contexts[each], &selector->cleaned[each][part]);
            }
        }
        clean(&selection->cpu_arguments, contexts[DEVICE_CPU], &selector->cleaned_arguments);
    }
    return true;
}

void selection_free(Selector *selector) {
    for (Device device = 0; device <= DEVICE_CPU; device++) {
        for (CodePart part = 0; part <= CODE_BACKWARD; part++) {
            buffer_free(&selector->emitted[device][part]);
            buffer_free(&selector->cleaned[device][part]);
        }
    }
    buffer_free(&selector->arguments);
    buffer_free(&selector->cleaned_arguments);
}
