// Makes a worker misbehave, for the tests of the pool. Only builds with FARM_FAULT_POINTS have it.
//
//   FARM_MISCHIEF="INDEX ENDING HEX"   On reaching that record, send those raw bytes (if any) to
//                                      the coordinator, then: continue, exit, crash, hang or close.
//   FARM_MISCHIEF_ONCE=PATH            Only the worker that creates this file does so.
#pragma once

#include <stdint.h>

// The files of a harvest count as records from this index on.
enum { MISCHIEF_FIRST_FILE = 1000000000 };

#ifdef FARM_FAULT_POINTS
void mischief_at_record(uint64_t index);
#else
static inline void mischief_at_record(uint64_t index) {
    (void)index;
}
#endif
