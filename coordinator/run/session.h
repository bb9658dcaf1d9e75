// A command's hold on the dataset that it changes: the checks before, and the finish after.
#pragma once

#include "coordinator/dataset/dataset.h"
#include "coordinator/dataset/inventory.h"
#include "coordinator/dataset/lock.h"

typedef struct {
    const char *directory;
    Part part; // what is locked
    Lock lock;
    Dataset dataset;     // as it was found
    Plan plan;           // what it is to become
    Inventory inventory; // the command takes it
} Session;

// Locks the directory for a run of `wanted`, and makes it if need be. Where it holds anything but
// a dataset of the same settings, fails and writes nothing. The plan covers both what is wanted and
// what was planned before. Close the session even after a failure.
bool session_open(Session *session, const char *directory, const Plan *wanted, Part part,
                  Error *error);

// Answers Ctrl-C while no pool runs. Opening a session calls it; call it again after a pool.
void session_watch_signals(void);

// The first change, which comes after the inventory and after every refusal. Writes the plan down,
// withdraws reports that will be outdated, and sweeps up after runs that were killed.
bool session_begin(Session *session, Error *error);

// Leaves a note that this part is made here, for resume, status and merge.
bool session_mark_part(const Session *session, Part part, Error *error);
bool session_unmark_parts(const Session *session, Error *error);

// Once all batches are there: writes the stats and the card.
bool session_finish(Session *session, Stats *stats, Error *error);

void session_close(Session *session);
