// The types that Warp itself defines in C++: meshes, queries and their results, and textures.
//
// In a Type of the kind TYPE_NATIVE, `columns` is the family. The members of a family share one C++
// type, and `rows` tells them apart: it is 0 where only running the kernel would tell.
#pragma once

#include "language/target.h"
#include "language/type.h"

typedef struct {
    Str name; // as in `wp.MeshQueryRay`
    Type type;
    const char *spelling; // in C++, without the namespace
    const char *code;     // in hashes; NULL if no annotation can name it
    const char *fields;   // separated and surrounded by spaces
    bool is_iterable;
    Availability availability;
} Native;

// The type that the table of built-ins calls by that name.
bool native_from_name(Str name, Type *type);

// NULL if the target lacks the type.
const Native *native_find(const Target *target, Type type);

bool native_is_texture(Type type);

bool native_find_field(const Native *native, Str name, Type *type);
