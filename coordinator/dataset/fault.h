// Fault points: the steps at which a test can make the disk fail or the coordinator die.
//
// They exist only in builds with FARM_FAULT_POINTS. There, FARM_DISK_FAULT chooses what happens:
//
//   fail:N    step N, counted from 1, fails with an I/O error
//   full:N    step N and every later one fails with a full disk
//   crash:N   the process is killed before step N
//   trace     every step is printed
#pragma once

#include <stdbool.h>

// Call it before each change to the disk. If it returns true, the step has failed and errno is set.
#ifdef FARM_FAULT_POINTS
bool fault_strikes(const char *step, const char *path);
#else
#define fault_strikes(step, path) false
#endif
