// Keeps two runs from writing the same batches.
//
// The locks are byte ranges of one empty file, which the system releases however a process ends.
// Parts of one division can run side by side; anything else excludes everything else.
#pragma once

#include "coordinator/dataset/plan.h"

typedef struct {
    int descriptor;
    bool is_unsupported; // the file system has no locks, so this one guards nothing
} Lock;

#define LOCK_NONE ((Lock){.descriptor = -1})

// Fails, after a moment, if another run is in the way. Release the lock even then.
bool lock_acquire(Lock *lock, const char *directory, Part part, Error *error);
void lock_release(Lock *lock);

// Parts take turns at changing the files that they share.
void lock_begin_turn(const Lock *lock);
void lock_end_turn(const Lock *lock);

// Whether any run is writing to the directory. Writes nothing.
bool lock_is_held(const char *directory);
