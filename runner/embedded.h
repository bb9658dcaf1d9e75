// What farm carries for the runner.
#pragma once

extern const char RUNNER_HOST[], RUNNER_HOST_END[];

// A name and a text for each file of runner/prelude/, all ended by NUL, and then an empty name.
extern const char RUNNER_PRELUDES[], RUNNER_PRELUDES_END[];
