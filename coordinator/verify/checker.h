// The Python process that checks records against real Warp, and prints what it finds.
//
// Its scripts and all its files live in a temporary folder. SIGINT, SIGTERM and SIGHUP end it
// early.
#pragma once

#include "common/file.h"

#include <sys/types.h>

typedef struct {
    const char *python; // NULL: see python_find
    uint32_t workers;
    uint32_t timeout_seconds;
    uint32_t sample; // 0: all records
    uint32_t seed;
    uint32_t show;
    bool compile;
    bool run;
} CheckerOptions;

typedef struct {
    const char *warp_version;
    Path python;
    Path folder;
    pid_t process;
    int input;
    Buffer line;
} Checker;

bool checker_start(Checker *checker, const CheckerOptions *options, const char *warp_version,
                   Error *error);

// False if the process has ended: checker_finish then says why.
bool checker_send(Checker *checker, const char *file, uint64_t line, Str record);

// Waits for the process and removes the folder. Returns an exit status.
int checker_finish(Checker *checker);
