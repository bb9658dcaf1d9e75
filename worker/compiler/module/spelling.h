// The three ways in which a type is written: in C++, in Warp's hashes, and in messages.
#pragma once

#include "worker/compiler/module/module.h"

// `wp::vec_t<3, wp::float32>`; a reference is a pointer.
void spelling_append_cpp(Buffer *out, const Module *module, Type type);

// `a1v3f4`
void spelling_append_code(Buffer *out, const Module *module, Type type);

// `array2d(vec3(float32))`, kept in the module's arena.
const char *spelling_for_user(const Module *module, Type type);
