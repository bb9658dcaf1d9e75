// What farm carries for the runner: the host program, and the texts of runner/prelude/.
#pragma once

extern const char RUNNER_HOST[], RUNNER_HOST_END[];
extern const char RUNNER_MATH[], RUNNER_CUDA[], RUNNER_INTRINSICS[], RUNNER_ENTRY[];
