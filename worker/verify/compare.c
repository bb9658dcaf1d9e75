// Compares a record's code fields with what Warp generates for its source.

#include "common/text.h"
#include "worker/verify/batch.h"

enum { EXCERPT_BYTES = 120, EXCERPT_BYTES_AFTER = 20, MAX_FACT_BYTES = 100 };

// The answer to "generate". The code is in the order of CodePart.
enum { FIELD_NAME, FIELD_HEADER, FIELD_CODE, FIELD_COUNT = FIELD_CODE + RECORD_PARTS };

static const char *const DEVICE_NAMES[] = {[DEVICE_CUDA] = "cuda", [DEVICE_CPU] = "cpu"};

static void label_by_metadata(Batch *batch, Subject *subject) {
    const char *const keys[] = {"index", "category"};
    Buffer label = {0};
    size_t facts = 0;
    buffer_append(&label, subject->label);
    for (size_t i = 0; i < 2; i++) {
        const RecordMember *fact = record_find(&subject->record.metadata, keys[i]);
        if (fact) {
            buffer_printf(&label, "%s%s ", facts++ ? ", " : " (", keys[i]);
            text_append_printable(
                &label, text_prefix(fact->text.data ? fact->text : fact->json, MAX_FACT_BYTES));
        }
    }
    buffer_append_cstring(&label, facts ? "): " : ": ");
    subject->label = arena_copy(batch->arena, buffer_text(&label));
    buffer_free(&label);
}

// Quoted and escaped, so that a difference in white space can be seen.
static void append_excerpt(Buffer *out, const char *whose, Str text, size_t start) {
    buffer_printf(out, "\n%-8s", whose);
    Str rest = str_between(text.data + start, text.data + text.length);
    Str line;
    if (!text_next_line(&rest, &line)) {
        BUFFER_LITERAL(out, "(the text has ended)");
        return;
    }
    line = text_prefix(line, EXCERPT_BYTES);
    buffer_append_char(out, '\'');
    for (size_t i = 0; i < line.length; i++) {
        unsigned char byte = (unsigned char)line.data[i];
        buffer_printf(out, byte < ' ' || byte == '\177' ? "\\x%02x" : "%c", byte);
    }
    buffer_append_char(out, '\'');
}

static void report_difference(Batch *batch, Subject *subject, const char *key, Str warps, Str own) {
    size_t same = 0;
    while (same < warps.length && same < own.length && warps.data[same] == own.data[same]) {
        same++;
    }
    Str before = text_prefix(warps, same);
    const char *newline = memrchr(before.data, '\n', before.length);
    Str in_line = str_between(newline ? newline + 1 : before.data, before.data + before.length);
    size_t shown = EXCERPT_BYTES - EXCERPT_BYTES_AFTER;
    size_t start = before.length - (in_line.length < shown ? in_line.length : shown);
    Buffer excerpts = {0};
    append_excerpt(&excerpts, "Warp:", warps, start);
    append_excerpt(&excerpts, "record:", own, start);
    batch_fail(batch, subject, VERIFY_COMPARE, "%s differs at line %zu, column %zu%s", key,
               text_count_newlines(before) + 1, text_count_characters(in_line) + 1,
               buffer_cstring(&excerpts));
    buffer_free(&excerpts);
}

static void compare_code(Batch *batch, Subject *subject, Device device, const Str *warps) {
    for (CodePart part = 0; part < (CodePart)RECORD_PARTS; part++) {
        const char *key = RECORD_CODE_KEYS[device][part];
        Str own = subject->record.code[device][part];
        if (!own.data && warps[part].length > 0) {
            batch_fail(batch, subject, VERIFY_COMPARE, "%s is missing", key);
        } else if (!str_equal(own, warps[part])) {
            report_difference(batch, subject, key, warps[part], own);
        }
    }
}

// Whether the record holds code for the device, or claims to.
static bool is_for_device(const Record *record, Device device) {
    Str claimed = record_metadata_text(record, "device");
    return record_has(record, device, CODE_SUPPORT) || record_has(record, device, CODE_FORWARD) ||
           record_has(record, device, CODE_BACKWARD) || str_is(claimed, DEVICE_NAMES[device]) ||
           str_is(claimed, "both");
}

static bool generate(Batch *batch, Subject *subject, Device device, VerifyCheck check,
                     Str *fields) {
    const Record *record = &subject->record;
    bool backward = record_has(record, DEVICE_CUDA, CODE_BACKWARD) ||
                    record_has(record, DEVICE_CPU, CODE_BACKWARD);
    python_request(batch->python, "generate");
    python_put(batch->python, subject->module);
    python_put(batch->python, str_from(DEVICE_NAMES[device]));
    python_put(batch->python, backward ? STR("backward") : STR(""));
    Str name = record_metadata_text(record, "kernel_name");
    if (!python_ask(batch->python, batch->request->timeout_seconds, fields, FIELD_COUNT)) {
        batch_judge(batch, subject, check, VERIFY_FAILED, python_fault(batch->python));
    } else if (name.data && !str_equal(name, fields[FIELD_NAME])) {
        batch_fail(batch, subject, check,
                   "the kernel is called %.*s, which is not its metadata's kernel_name",
                   STR_ARGS(text_prefix(fields[FIELD_NAME], MAX_FACT_BYTES)));
    } else {
        return true;
    }
    subject->module = (Str){0};
    return false;
}

static void compare_devices(Batch *batch, Subject *subject) {
    for (Device device = 0; device < (Device)RECORD_DEVICES; device++) {
        Str fields[FIELD_COUNT];
        if (!is_for_device(&subject->record, device)) {
            continue;
        }
        if (!generate(batch, subject, device, VERIFY_COMPARE, fields)) {
            return;
        }
        if (device == DEVICE_CUDA && batch->request->compile) {
            subject->cuda_header = arena_copy(batch->arena, fields[FIELD_HEADER]);
        }
        compare_code(batch, subject, device, &fields[FIELD_CODE]);
    }
    batch_judge(batch, subject, VERIFY_COMPARE, VERIFY_PASSED, STR(""));
}

// A bare source runs as the CPU text that Warp makes of it.
static void borrow_warps_code(Batch *batch, Subject *subject) {
    Str fields[FIELD_COUNT];
    if (generate(batch, subject, DEVICE_CPU, VERIFY_RUN, fields)) {
        Str *code = subject->record.code[DEVICE_CPU];
        code[CODE_SUPPORT] = arena_copy(batch->arena, fields[FIELD_CODE + CODE_SUPPORT]);
        code[CODE_FORWARD] = arena_copy(batch->arena, fields[FIELD_CODE + CODE_FORWARD]);
    }
}

static Str module_of(Arena *arena, Str source) {
    Buffer text = {0};
    BUFFER_LITERAL(&text, COMPILER_RECORD_PRELUDE);
    buffer_append(&text, source);
    Str module = arena_copy(arena, buffer_text(&text));
    buffer_free(&text);
    return module;
}

void batch_compare(Batch *batch, Subject *subject, Str json) {
    Record *record = &subject->record;
    Error reason;
    size_t lines_before;
    RecordStatus status = record_read(record, json, &lines_before, &reason);
    label_by_metadata(batch, subject);
    Str version = record_metadata_text(record, "warp_version");
    bool is_bare = !is_for_device(record, DEVICE_CUDA) && !is_for_device(record, DEVICE_CPU);
    if (status != RECORD_READ && status != RECORD_NO_CODE) {
        batch_fail(batch, subject, VERIFY_COMPARE, "%s", reason.message);
    } else if (version.length > 0 && !str_equal(version, batch->request->warp_version)) {
        batch_fail(batch, subject, VERIFY_COMPARE, "the record is for Warp %.*s, not %.*s",
                   STR_ARGS(text_prefix(version, MAX_FACT_BYTES)),
                   STR_ARGS(batch->request->warp_version));
    } else if (is_bare && !batch->request->run) {
        batch_fail(batch, subject, VERIFY_COMPARE,
                   "the record holds no code to compare; --run can still launch its source");
    } else {
        subject->module = module_of(batch->arena, record->source);
        (is_bare ? borrow_warps_code : compare_devices)(batch, subject);
    }
}
