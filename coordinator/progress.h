// How far a command has come, on standard error: a bar with rate and time left on a terminal, and
// elsewhere a plain line now and then.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *unit; // such as "pairs"
    uint64_t done_at_start;
    double started;
    double shown;
    bool on_terminal;
} Progress;

Progress progress_start(const char *unit, uint64_t done);

// Call it as often as you like. `total` is 0 if it is not known.
void progress_show(Progress *progress, uint64_t done, uint64_t total);

// Takes the bar away.
void progress_end(const Progress *progress);

// Seconds on a steady clock.
double progress_clock(void);
