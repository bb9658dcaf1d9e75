#include "worker/loop.h"

#include "common/memory.h"
#include "worker/harvest/harvest_job.h"
#include "worker/jobs/generate_job.h"
#include "worker/link.h"
#include "worker/records/jobs.h"
#include "worker/score/jobs.h"
#include "worker/verify/verify_job.h"

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

static const JobType *const JOB_TYPES[] = {
    &GENERATE_JOB_TYPE, &VALIDATE_JOB_TYPE, &ANALYZE_JOB_TYPE, &EXPORT_JOB_TYPE, &SHAPES_JOB_TYPE,
    &HARVEST_JOB_TYPE,  &FIND_JOB_TYPE,     &GRADE_JOB_TYPE,   &VERIFY_JOB_TYPE,
};

enum { JOB_TYPE_COUNT = COUNT_OF(JOB_TYPES) };

static void submit_to_coordinator(void) {
    // If the coordinator died before this line, the first read or send ends the worker instead.
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    prctl(PR_SET_NAME, "farm");
    // A terminal signals the whole process group, but what then stops is the coordinator's choice.
    signal(SIGINT, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
}

// The position in JOB_TYPES of the job that a request names, or -1.
static int take_job_type(MessageReader *request, Error *error) {
    if (message_take_number(request) != PROTOCOL_VERSION) {
        error_set(error, "this worker speaks only version %d of the protocol", PROTOCOL_VERSION);
        return -1;
    }
    Str name = message_take_bytes(request);
    for (int i = 0; i < JOB_TYPE_COUNT; i++) {
        if (str_is(name, JOB_TYPES[i]->name)) {
            return i;
        }
    }
    error_set(error, "this worker knows no job called '%.*s'", STR_ARGS(name));
    return -1;
}

static void answer(Link *link, Job jobs[JOB_TYPE_COUNT], MessageReader *request) {
    Error reason;
    int type = take_job_type(request, &reason);
    if (type < 0) {
        link_send_failed(link, &reason);
        return;
    }
    Job *job = &jobs[type];
    job->link = link;
    buffer_clear(&job->result);
    if (JOB_TYPES[type]->run(job, request, &reason)) {
        link_send_done(link, buffer_text(&job->result));
    } else {
        link_send_failed(link, &reason);
    }
}

static bool answer_all(Link *link, Job jobs[JOB_TYPE_COUNT], Error *error) {
    Frame frame;
    FrameStatus status;
    while ((status = link_receive(link, &frame, error)) == FRAME_READY) {
        if (frame.type != FRAME_JOB) {
            return error_set(error, "a frame that is no job");
        }
        answer(link, jobs, &frame.fields);
    }
    return status == FRAME_INCOMPLETE;
}

bool worker_serve(Error *error) {
    Link link;
    if (!link_open(&link, PROTOCOL_DESCRIPTOR)) {
        return error_set(error, "farm starts its workers itself; choose how many with --workers");
    }
    submit_to_coordinator();
    Job jobs[JOB_TYPE_COUNT] = {0};
    bool served = answer_all(&link, jobs, error);
    for (size_t i = 0; i < JOB_TYPE_COUNT; i++) {
        if (jobs[i].state && JOB_TYPES[i]->release) {
            JOB_TYPES[i]->release(jobs[i].state);
        }
        buffer_free(&jobs[i].result);
    }
    link_free(&link);
    return served || error_set(error, "a worker received %s", error->message);
}
