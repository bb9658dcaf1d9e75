#include "worker/jobs/job.h"

#include "worker/link.h"

void job_send(Job *job, uint32_t channel, Str bytes) {
    link_send_data(job->link, channel, bytes);
}

void job_pulse(Job *job, uint64_t units) {
    link_pulse(job->link, units);
}
