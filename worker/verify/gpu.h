// Has Warp launch records on a GPU. One process of the run uses it at a time, since each needs
// hundreds of megabytes there, and a GPU in exclusive mode admits no second.
#pragma once

#include "worker/verify/batch.h"

// Fills in the GPU's name, or why it cannot be used.
void gpu_inquire(const VerifyRequest *request, Arena *arena, VerifyStanding *standing);

// For the subjects that have run soundly on the CPU. Fails only if the machine does.
bool gpu_run(const Batch *batch, Error *error);
