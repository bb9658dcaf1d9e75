// Has real Warp build records' sources and launch them.
#pragma once

#include "worker/verify/batch.h"

typedef struct {
    const char *name; // Warp's
    int block;
    // Called once the subject's source is loaded. `kernel` is for real_launch.
    void (*visit)(Batch *batch, Subject *subject, size_t kernel);
} RealDevice;

// A subject that Warp cannot build fails VERIFY_RUN.
void real_launch_each(Batch *batch, Subjects subjects, RealDevice device);

// The arrays after a launch on these inputs, valid until the next. NULL if the launch goes
// wrong, and then the subject has failed.
const uint8_t *real_launch(Batch *batch, Subject *subject, size_t kernel,
                           const LaunchInputs *inputs);
