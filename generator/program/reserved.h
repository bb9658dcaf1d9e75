// Names that nothing in a kernel may have.
#pragma once

#include "common/str.h"

// Python's keywords and what kernels call; and, since Warp puts the names of arguments and fields
// into its text as they are, C++'s keywords and the names that this text uses beside them.
bool name_is_reserved(Str name);
