// The SHA-256 hashes from which Warp takes the suffixes of kernel and struct names.
#pragma once

#include "compiler/module/program.h"

// Each sets the digest and the symbol. A kernel's depends on all that it mentions, as that is now.
void digest_struct(Program *program, Struct *definition);
void digest_kernel(Program *program, Instance *kernel);

// The flaw is NULL if the digest has been found.
const Flaw *digest_try_kernel(Program *program, Instance *kernel);

// The C++ name of a function that is given these functions, by parameter.
Str digest_choice(Program *program, const Instance *instance, const Object *const *callables);
