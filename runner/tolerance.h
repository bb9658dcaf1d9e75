// Works out how far each result may be off, from how the record's own code answers to rounding.
// docs/scoring.md gives the rule.
#pragma once

#include "common/arena.h"
#include "common/random.h"
#include "runner/trial.h"

// A copy in which every float has changed by about a millionth. With an equal `random`, the two
// signs change it in opposite directions.
LaunchInputs tolerance_nudge(Arena *arena, const LaunchInputs *inputs, Random random, int sign);

// A trial with the tolerance that its expected results have by their size alone.
Trial tolerance_start(Arena *arena, const LaunchInputs *inputs, const uint8_t *expected);

// Widens the tolerance to cover results of the same code that differ by rounding. Fails, and
// appends the difference, if one is more than `factor` times what the trial allowed so far.
bool tolerance_cover(Trial *trial, const uint8_t *results, double factor, Buffer *difference);
