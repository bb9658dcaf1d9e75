#include "worker/inspect/check.h"

#include "common/text.h"
#include "generator/synth.h"
#include "worker/records/clean.h"

enum { MAX_QUOTED_BYTES = 120 };

// Comparing texts

typedef struct {
    size_t line; // from 1
    Str found;
    Str expected;
} Difference;

static Str without_place(Str line) {
    line.length -= text_ends_with(line, STR("\r"));
    clean_find_place_comment(line, &line);
    return line;
}

// With `anywhere`, the code may come from any place in any file, with either kind of line end.
static bool find_difference(Str found, Str expected, bool anywhere, Difference *difference) {
    for (size_t line = 1; found.length > 0 || expected.length > 0; line++) {
        *difference = (Difference){line, STR("(the end)"), STR("(the end)")};
        bool has_found = text_next_line(&found, &difference->found);
        bool has_expected = text_next_line(&expected, &difference->expected);
        Str left = anywhere ? without_place(difference->found) : difference->found;
        Str right = anywhere ? without_place(difference->expected) : difference->expected;
        if (has_found != has_expected || !str_equal(left, right)) {
            return true;
        }
    }
    return false;
}

static bool same_anywhere(Str found, Str expected, Difference *difference) {
    found = text_trim(found);
    const char *result_type = memmem(expected.data, expected.length, "void ", strlen("void "));
    if (result_type && str_starts_with(found, STR("void "))) {
        expected = str_between(result_type, expected.data + expected.length);
    }
    return !find_difference(found, expected, true, difference);
}

static void describe_difference(Visit *visit, const char *key, const Difference *difference) {
    Str found = text_prefix(text_trim(difference->found), MAX_QUOTED_BYTES);
    Str expected = text_prefix(text_trim(difference->expected), MAX_QUOTED_BYTES);
    if (str_equal(text_trim(difference->found), text_trim(difference->expected))) {
        error_set(&visit->reason,
                  "%s differs from the compiler's in the white space of its line %zu", key,
                  difference->line);
    } else {
        error_set(&visit->reason, "line %zu of %s is `%.*s`, but the compiler gives `%.*s`",
                  difference->line, key, STR_ARGS(found), STR_ARGS(expected));
    }
    visit_fail(visit, PROBLEM_CODE);
}

// Comparing a record

// `emitted` holds each part of the device's code.
static CodeMatch compare_part(Visit *visit, Device device, CodePart part, const Str *emitted,
                              Buffer *spare) {
    Str found = visit->record->code[device][part];
    if (!found.data || str_equal(found, emitted[part])) {
        return MATCH_IDENTICAL;
    }
    Difference difference = {1, STR(""), STR("")};
    if (visit->request->is_dataset) {
        find_difference(found, emitted[part], false, &difference);
    } else if (same_anywhere(found, emitted[part], &difference)) {
        return MATCH_RELOCATED;
    } else if (!str_contains(found, STR("<L "))) {
        buffer_clear(spare);
        clean_append(spare, emitted[part],
                     (CleanContext){emitted[CODE_SUPPORT], emitted[CODE_FORWARD]});
        if (same_anywhere(found, buffer_text(spare), &difference)) {
            return MATCH_CLEANED;
        }
    }
    describe_difference(visit, RECORD_CODE_KEYS[device][part], &difference);
    return MATCH_DIFFERENT;
}

static CodeMatch compare_device(Visit *visit, Compiler *compiler, Device device, Buffer *spare) {
    CodePart last = record_has(visit->record, device, CODE_BACKWARD) ? CODE_BACKWARD : CODE_FORWARD;
    size_t bounds[RECORD_PARTS + 1] = {0};
    buffer_clear(visit->scratch);
    for (CodePart part = 0; part <= last; part++) {
        compiler_emit_part(compiler, device, part, visit->scratch);
        bounds[part + 1] = visit->scratch->length;
    }
    Str emitted[RECORD_PARTS] = {0};
    for (CodePart part = 0; part <= last; part++) {
        emitted[part] = (Str){visit->scratch->data + bounds[part], bounds[part + 1] - bounds[part]};
    }
    CodeMatch worst = MATCH_IDENTICAL;
    for (CodePart part = 0; part <= last && worst != MATCH_DIFFERENT; part++) {
        CodeMatch match = compare_part(visit, device, part, emitted, spare);
        worst = match > worst ? match : worst;
    }
    return worst;
}

static bool prints_as(Compiler *compiler, PlainIndices indices, Str found, Difference *difference) {
    Diagnostic unused;
    Str expected;
    return !find_difference(
        found, compiler_print_plain(compiler, indices, &expected, &unused) ? expected : STR(""),
        false, difference);
}

// Plain CUDA is farm's own text, which another version of the generator may have printed otherwise.
static bool compare_plain(Visit *visit, Compiler *compiler) {
    Str found = visit->record->plain;
    const ScanRequest *request = visit->request;
    if (request->is_dataset ? !found.data || request->settings.generator_version != SYNTH_VERSION
                            : found.length == 0) {
        return true;
    }
    bool is_generated = record_metadata_text(visit->record, "algorithm").length > 0;
    Difference difference;
    if (prints_as(compiler, is_generated ? PLAIN_INDICES_NONNEGATIVE : PLAIN_INDICES_ANY, found,
                  &difference)) {
        return true;
    }
    // A table may have lost the metadata that tells which it is.
    if (!request->is_dataset && !is_generated &&
        prints_as(compiler, PLAIN_INDICES_NONNEGATIVE, found, &(Difference){0})) {
        return true;
    }
    describe_difference(visit, RECORD_PLAIN_KEY, &difference);
    return false;
}

static CodeMatch judge_refusal(Visit *visit, const Diagnostic *diagnostic) {
    visit_parse(visit);
    // A harvested record may need Warp's own Python, which this machine may lack.
    bool is_generated =
        visit->request->is_dataset && !settings_are_of_harvest(&visit->request->settings);
    bool may_be_sound = diagnostic->kind == DIAGNOSTIC_UNSUPPORTED && !is_generated;
    size_t prelude = text_count_newlines(STR(COMPILER_RECORD_PRELUDE));
    error_set(&visit->reason, "%sline %zu of python_source %s: %s",
              may_be_sound ? "the code was not compared, since " : "",
              diagnostic->line > prelude ? diagnostic->line - prelude : 1,
              may_be_sound ? "is beyond farm's compiler" : "does not compile", diagnostic->message);
    visit_fail(visit, may_be_sound ? PROBLEM_UNCHECKED : PROBLEM_SOURCE);
    return MATCH_UNCHECKED;
}

static CodeMatch build_and_compare(Visit *visit, Compiler *compiler, bool backward, Buffer *spare) {
    Diagnostic diagnostic;
    if (!compiler_build(compiler, visit_module(visit), backward, &diagnostic)) {
        return judge_refusal(visit, &diagnostic);
    }
    visit->has_adjoints = backward;
    visit->row.has_shape = true;
    visit->row.shape = compiler_shape(compiler, SHAPE_VERSION);
    if (compiler_kernel_count(compiler) != 1 && !compiler_is_program(compiler)) {
        error_set(&visit->reason, "python_source has %zu kernels instead of one",
                  compiler_kernel_count(compiler));
        visit_fail(visit, PROBLEM_SOURCE);
        return MATCH_UNCHECKED;
    }
    CodeMatch worst = MATCH_IDENTICAL;
    for (Device device = 0; device <= DEVICE_CPU && worst != MATCH_DIFFERENT; device++) {
        if (record_has(visit->record, device, CODE_FORWARD)) {
            if (!compiler_fit_device(compiler, device, &diagnostic)) {
                return judge_refusal(visit, &diagnostic);
            }
            CodeMatch match = compare_device(visit, compiler, device, spare);
            worst = match > worst ? match : worst;
        }
    }
    return worst == MATCH_DIFFERENT || compare_plain(visit, compiler) ? worst : MATCH_DIFFERENT;
}

// Whoever drops the backward kernels of a table leaves the adjoints of its functions.
static CodeMatch compare_as_with_adjoints(Visit *visit, Compiler *compiler, Buffer *spare) {
    Visit again = *visit;
    again.row.problem = PROBLEM_NONE;
    CodeMatch match = build_and_compare(&again, compiler, true, spare);
    if (again.row.problem != PROBLEM_NONE) {
        return MATCH_DIFFERENT;
    }
    *visit = again;
    return match;
}

CodeMatch check_code(Visit *visit, Buffer *spare) {
    const Record *record = visit->record;
    Compiler *compiler = visit_compiler(visit);
    if (!compiler) {
        visit_parse(visit);
        error_set(&visit->reason, "the code was not compared, since farm does not know Warp %.*s",
                  STR_ARGS(visit_label(visit, visit_warp_version(visit))));
        visit_fail(visit, PROBLEM_UNCHECKED);
        return MATCH_UNCHECKED;
    }
    bool backward = record_has(record, DEVICE_CUDA, CODE_BACKWARD) ||
                    record_has(record, DEVICE_CPU, CODE_BACKWARD);
    CodeMatch match = build_and_compare(visit, compiler, backward, spare);
    if (match == MATCH_DIFFERENT && !backward && !visit->request->is_dataset) {
        match = compare_as_with_adjoints(visit, compiler, spare);
    }
    if (match == MATCH_DIFFERENT && record_metadata_text(record, "warp_version").length == 0) {
        error_set(&visit->reason,
                  "%s; the record names no Warp version, so --warp %.*s was assumed",
                  visit->reason.message, STR_ARGS(visit_warp_version(visit)));
    }
    return match;
}
