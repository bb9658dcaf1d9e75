// The names in a launcher of plain CUDA, for the code that prints one and the code that calls it.
#pragma once

#include "common/str.h"

#define LAUNCHER_START "extern \"C\" void launch_"

// What follows an array's name in that of one of its extents.
static inline Str launcher_extent_suffix(int rank, int axis) {
    static const Str NUMBERED[] = {STR_INIT("_dim0"), STR_INIT("_dim1"), STR_INIT("_dim2"),
                                   STR_INIT("_dim3")};
    if (rank > 2) {
        return NUMBERED[axis];
    }
    return rank == 1 ? STR("_len") : axis == 0 ? STR("_rows") : STR("_cols");
}
