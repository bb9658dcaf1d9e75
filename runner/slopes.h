// Finite differences: how each result of a forward kernel moves when one array does.
#pragma once

#include "common/random.h"
#include "runner/cell.h"
#include "runner/job.h"

// A long step and a short one, each ahead and behind.
enum { SLOPES_RUNS = 4 };

typedef struct {
    const Run *centre;
    const Run *runs;
    size_t moved; // the array
    double long_step;
    double tolerance; // within which, relatively, the two steps must agree
} Slopes;

// Fills in the inputs of SLOPES_RUNS runs.
Slopes slopes_plan(Arena *arena, const Run *centre, size_t moved, Run *runs, Random *random);

// How fast a number of the moved array moves.
double slopes_direction(const Slopes *slopes, const Cell *cell);

typedef struct {
    bool is_known; // the kernel wrote this float, and it lies at no kink or threshold
    double value;
    double error;
} Slope;

// Once the runs have their results.
Slope slopes_at(const Slopes *slopes, size_t array, const Cell *cell);
