// A job's runs in the form of runner/host/protocol.h.
#pragma once

#include "runner/job.h"

void job_append_part(Buffer *out, const void *part, size_t size);
void job_append_run(Arena *arena, Buffer *out, const Job *job, const Run *run);
