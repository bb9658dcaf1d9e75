// The SHA-256 hashes from which Warp takes the suffixes of kernel and struct names.
#pragma once

#include "compiler/module/module.h"

// Each sets the digest and the symbol. A kernel's depends on the whole module, once it is loaded.
void digest_struct(Module *module, Struct *definition);
void digest_kernel(Module *module, Function *kernel);
