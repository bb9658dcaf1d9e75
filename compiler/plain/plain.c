#include "compiler/plain/plain.h"

#include "compiler/plain/function.h"
#include "compiler/plain/header.h"
#include "compiler/plain/host.h"
#include "compiler/plain/launch.h"
#include "compiler/plain/study.h"
#include "compiler/plain/types.h"
#include "compiler/plain/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct Plain {
    Arena arena; // of the vocabulary
    Table *vocabulary;
    Buffer sections[SECTION_COUNT];
    Buffer body;
    Buffer stack;
};

Plain *plain_create(void) {
    Plain *plain = memory_allocate(1, sizeof *plain);
    plain->vocabulary = words_create(&plain->arena);
    return plain;
}

void plain_destroy(Plain *plain) {
    if (!plain) {
        return;
    }
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        buffer_free(&plain->sections[i]);
    }
    buffer_free(&plain->body);
    buffer_free(&plain->stack);
    arena_free(&plain->arena);
    free(plain);
}

void printer_refuse(const Printer *printer, const Node *node, const char *format, ...) {
    char cause[sizeof printer->diagnostic->message];
    va_list details;
    va_start(details, format);
    vsnprintf(cause, sizeof cause, format, details);
    va_end(details);
    Source source = *program_source(printer->program, node);
    source.diagnostic = printer->diagnostic;
    source.refused = printer->refused;
    source_unsupported(&source, node->offset, "no plain CUDA for %s", cause);
}

static void print_includes(const Printer *printer) {
    static const struct {
        Include include;
        const char *line;
    } LINES[] = {
        {INCLUDE_ASSERT, "#include <cassert>\n"},
        {INCLUDE_INTEGERS, "#include <cstdint>\n"},
        {INCLUDE_STDIO, "#include <cstdio>\n"},
        {INCLUDE_HALF, "#include <cuda_fp16.h>\n"},
        {INCLUDE_MATH, "#include \"" PLAIN_HEADER_NAME "\"\n"},
    };
    for (size_t i = 0; i < COUNT_OF(LINES); i++) {
        if (printer->includes & LINES[i].include) {
            buffer_append_cstring(&printer->sections[SECTION_INCLUDES], LINES[i].line);
        }
    }
}

// Each part but the last ends in a blank line.
static Str join_sections(const Printer *printer) {
    Buffer *whole = &printer->sections[SECTION_INCLUDES];
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const Buffer *section = &printer->sections[i];
        buffer_append(whole, i > 0 ? buffer_text(section) : STR(""));
        buffer_append(whole, i < SECTION_STRUCTS && section->length > 0 ? STR("\n") : STR(""));
    }
    whole->length -= whole->length > 0;
    return buffer_text(whole);
}

static int compare_places(const void *first, const void *second) {
    const Node *a = (*(const Instance *const *)first)->function->node;
    const Node *b = (*(const Instance *const *)second)->function->node;
    return a->file != b->file ? a->file - b->file
                              : (a->offset > b->offset) - (a->offset < b->offset);
}

static void print_file(Printer *printer, const Node *host) {
    const Instances *kernels = &printer->program->kernels;
    size_t size = kernels->count * sizeof(Instance *);
    if (kernels->count == 0) {
        return;
    }
    Instance **in_order = memcpy(arena_take(printer->arena, size), kernels->items, size);
    qsort(in_order, kernels->count, sizeof(Instance *), compare_places);
    for (size_t i = 0; i < kernels->count; i++) {
        study_routine(printer, in_order[i]);
    }
    for (Routine *routine = printer->routines; routine; routine = routine->next) {
        function_print(printer, routine);
        if (routine->instance->function->kind == FUNCTION_KERNEL && !host) {
            launch_print_launcher(printer, routine);
        }
    }
    if (host) {
        host_print(printer, host);
    }
    printer->routine->names = (NameMap){0}; // no local hides anything at the top of the file
    types_print_structs(printer);
    print_includes(printer);
    if (printer->includes & INCLUDE_MATH) {
        buffer_clear(&printer->sections[SECTION_STAND_INS]);
    }
}

// Gives 0 once the file is printed, or else why it has jumped back.
static int attempt(Printer printer, const Node *host, Str *code) {
    jmp_buf refused;
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        buffer_clear(&printer.sections[i]);
    }
    buffer_clear(printer.stack);
    printer.refused = &refused;
    switch (setjmp(refused)) {
    case 0:
        print_file(&printer, host);
        *code = join_sections(&printer);
        return 0;
    case PRINTER_STARTS_AGAIN:
        return PRINTER_STARTS_AGAIN;
    default:
        return PRINTER_REFUSES;
    }
}

static bool try_printing(Printer blank, const Node *host, Str *code) {
    int outcome;
    while ((outcome = attempt(blank, host, code)) == PRINTER_STARTS_AGAIN) {
        blank.attempts++;
    }
    return outcome == 0;
}

// If a user's function cannot be followed, each kernel still gets its own launcher.
bool plain_print(Plain *plain, Program *program, PlainIndices indices, Str *code,
                 Diagnostic *diagnostic) {
    const Node *host = host_find(program);
    Table *yielded = NULL;
    Printer blank = {.program = program,
                     .target = program->target,
                     .arena = program->arena,
                     .indices = indices,
                     .vocabulary = plain->vocabulary,
                     .sections = plain->sections,
                     .body = &plain->body,
                     .stack = &plain->stack,
                     .diagnostic = diagnostic,
                     .yielded = &yielded};
    return try_printing(blank, host, code) ||
           (host && indices == PLAIN_INDICES_ANY && try_printing(blank, NULL, code));
}
