// The life of a worker process: take a job, run it, answer, until the coordinator hangs up.
#pragma once

#include "common/error.h"

// Fails if this process was not started as a worker, or is sent something other than a job.
bool worker_serve(Error *error);
