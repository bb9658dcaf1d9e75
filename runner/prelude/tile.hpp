// Stands in for Warp's tile.h in CUDA text. Warp's other headers are read as for the CPU, since for
// a GPU they use its assembly. Its tiles are read as for a GPU, and so are shared by a block.
#pragma once

#include "libm.hpp"

#include "cuda.hpp"
#include "intrinsics.hpp"

namespace wp {
alignas(16) inline thread_local char dynamic_smem_base[96 << 10];
}

#if !__has_builtin(__is_trivially_destructible)
#define __is_trivially_destructible __has_trivial_destructor
#endif

#define __CUDA_ARCH__ 750
#define __CUDACC_RTC__ 1
#include_next <tile.h>
