// How constants are written in C++, and types in C++, in Warp's hashes and in messages.
#pragma once

#include "compiler/module/program.h"

enum { SPELLINGS_SLOT_BITS = 9 };

typedef struct {
    Type type;
    Str text;
    char bytes[64];
} KnownSpelling;

// Zeroed, it knows none.
struct Spellings {
    KnownSpelling slots[1 << SPELLINGS_SLOT_BITS];
};

static inline KnownSpelling *spelling_slot(const Program *program, Type type) {
    return &program->spellings
                ->slots[type.bits * UINT64_C(0x9e3779b97f4a7c15) >> (64 - SPELLINGS_SLOT_BITS)];
}

// `wp::vec_t<3, wp::float32>`; a reference is a pointer.
void spelling_append_cpp(Buffer *out, const Program *program, Type type);

// The same as text, which may be read to 32 bytes and is valid until the next call. It is
// remembered, unless it depends on the module.
Str spelling_work_out_cpp(const Program *program, Type type);

static inline Str spelling_cpp(const Program *program, Type type) {
    const KnownSpelling *known = spelling_slot(program, type);
    return type_equal(known->type, type) && known->text.data ? known->text
                                                             : spelling_work_out_cpp(program, type);
}

// `4,2`
void spelling_append_sizes(Buffer *out, const int64_t *sizes, size_t count);

// `1e-07`, `255u`, `wp::initializer_array<2,wp::int32>{0, 1}`
void spelling_append_constant(Buffer *out, const Target *target, const Constant *constant);

// A qualified name of Python's as Warp turns it into one of C++: `make__locals__scale`.
Str spelling_key(const Program *program, Str qualified_name);

// The codes of the parameters' types, by which Warp sorts overloads.
Str spelling_signature(const Program *program, const Signature *signature);

// `a1v3f4`
void spelling_append_code(Buffer *out, const Program *program, Type type);

// `array2d(vec3(float32))`, kept in the module's arena.
const char *spelling_for_user(const Program *program, Type type);
