// Refuses a program at a node of any of its files: at once, or by a Flaw when that comes to matter.
#pragma once

#include "compiler/module/program.h"

// The program is wrong.
#define refuse_wrong(program, node, ...)                                                           \
    source_reject(program_source(program, node), (node)->offset, __VA_ARGS__)

// The program may be right, but farm cannot promise Warp's text for it.
#define refuse_unsupported(program, node, ...)                                                     \
    source_unsupported(program_source(program, node), (node)->offset, __VA_ARGS__)

#define flaw_wrong(program, node, ...)                                                             \
    flaw_create(program, DIAGNOSTIC_ERROR, node, program_format(program, __VA_ARGS__).data)
#define flaw_unsupported(program, node, ...)                                                       \
    flaw_create(program, DIAGNOSTIC_UNSUPPORTED, node, program_format(program, __VA_ARGS__).data)

const Flaw *flaw_create(const Program *program, DiagnosticKind kind, const Node *where,
                        const char *message);

// Says why an object, which may be NULL, cannot serve as `wanted` ("a type", "a value").
const Flaw *flaw_of_object(const Program *program, const Node *node, const Object *object,
                           const char *wanted);

// Keeps the first flaw.
static inline void flaw_note(const Flaw **first, const Flaw *flaw) {
    *first = *first ? *first : flaw;
}

// Does nothing if the flaw is NULL.
void refuse_if_flawed(const Program *program, const Flaw *flaw);

_Noreturn void refuse_object(const Program *program, const Node *node, const Object *object,
                             const char *wanted);

// For a piece of Python that has no place in a kernel or function.
_Noreturn void refuse_construct(const Program *program, const Node *node);

// A name or dotted name as written, or "this", for messages.
const char *refusal_describe(const Program *program, const Node *node);
