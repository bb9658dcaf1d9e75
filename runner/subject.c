#include "runner/subject.h"

#include "common/text.h"
#include "runner/entry.h"

#include <stdarg.h>
#include <stdio.h>

Convention subject_convention(const Runner *runner, const Reference *reference, bool backward) {
    return (Convention){.target = runner->settings.target,
                        .device = reference->device,
                        .is_plain = reference->purpose == RUNNER_PLAIN,
                        .backward = backward};
}

bool subject_run(const Subject *subject, bool backward, Job *job, Error *error) {
    EntryName entry = entry_name(subject->number, backward);
    job->entry = entry.text;
    job->number = subject->number;
    job->convention = subject_convention(subject->runner, subject->reference, backward);
    bool ran = job_run(subject->runner, subject->arena, job, error);
    job->entry = NULL;
    return ran;
}

Str subject_say(const Subject *subject, const char *format, ...) {
    char text[1024];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof(text), format, values);
    va_end(values);
    return arena_copy(subject->arena, str_from(text));
}

static Str find_argument_struct(Str kernel) {
    for (Str token; cpp_next_token(&kernel, &token);) {
        if (str_starts_with(token, STR("wp_args_"))) {
            return token;
        }
    }
    return (Str){0};
}

// A record does not hold this struct, but its kernel starts by reading each field, as in
// `wp::float32 var_dt = _wp_args->dt;`.
static void append_argument_struct(Buffer *out, Str name, Str kernel) {
    Str mark = STR(" = _wp_args->");
    buffer_printf(out, "\nstruct %.*s {\n", STR_ARGS(name));
    for (Str line; text_next_line(&kernel, &line);) {
        const char *found = memmem(line.data, line.length, mark.data, mark.length);
        const char *space = found ? memrchr(line.data, ' ', (size_t)(found - line.data)) : NULL;
        if (space) {
            buffer_printf(out, "%.*s %.*s\n", STR_ARGS(str_between(line.data, space)),
                          STR_ARGS(str_between(found + mark.length, line.data + line.length)));
        }
    }
    BUFFER_LITERAL(out, "};\n");
}

Str subject_support(Arena *arena, const Reference *reference) {
    Buffer text = {0};
    buffer_append(&text, reference->support);
    bool lacks_structs = reference->device == DEVICE_CPU &&
                         !str_contains(reference->forward, STR("struct wp_args_"));
    for (const CppItem *kernel = lacks_structs ? cpp_items(arena, reference->forward) : NULL;
         kernel; kernel = kernel->next) {
        Str name = find_argument_struct(kernel->text);
        if (name.length > 0 && !str_contains(reference->support, name)) {
            append_argument_struct(&text, name, kernel->text);
        }
    }
    Str support = arena_copy(arena, buffer_text(&text));
    buffer_free(&text);
    return support;
}
