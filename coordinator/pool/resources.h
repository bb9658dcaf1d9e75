// What the system allows this process: CPUs and file descriptors.
#pragma once

#include "common/error.h"

#include <stdint.h>

// The CPUs that the affinity mask and a container's quota leave; at least 1.
uint32_t resources_cpu_count(void);

// Raises the limit on descriptors as far as is allowed, and checks that an event loop and one
// worker can have theirs.
bool resources_claim_descriptors(Error *error);
