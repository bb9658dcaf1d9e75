// The header of vector, matrix and quaternion operations that plain CUDA may include.
#pragma once

#define PLAIN_HEADER_NAME "farm_math.cuh"

extern const char PLAIN_HEADER[];
