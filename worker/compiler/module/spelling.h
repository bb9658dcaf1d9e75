// How constants are written in C++, and types in C++, in Warp's hashes and in messages.
#pragma once

#include "worker/compiler/module/module.h"

// `wp::vec_t<3, wp::float32>`; a reference is a pointer.
void spelling_append_cpp(Buffer *out, const Module *module, Type type);

// `1e-07`, `255u`, `wp::initializer_array<2,wp::int32>{0, 1}`
void spelling_append_constant(Buffer *out, const Target *target, const Constant *constant);

// `a1v3f4`
void spelling_append_code(Buffer *out, const Module *module, Type type);

// `array2d(vec3(float32))`, kept in the module's arena.
const char *spelling_for_user(const Module *module, Type type);
