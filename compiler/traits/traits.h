// Finds the traits of a kernel, with those of the functions that it calls.
#pragma once

#include "compiler/compiler.h"
#include "compiler/traits/trait.h"

// Of the first kernel that was last built.
KernelTraits traits_of_kernel(const Compiler *compiler);
