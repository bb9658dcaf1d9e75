// Messages and progress, on standard error.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Prints a line, in place of the progress bar if one is showing.
void console_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A bar with rate and time left on a terminal; elsewhere a plain line now and then.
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
double console_clock(void);
