#include "worker/verify/gpu.h"

#include "common/path.h"
#include "runner/cell.h"
#include "worker/verify/real_launch.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum { WARP_BLOCK = 256 };

void gpu_inquire(const VerifyRequest *request, Arena *arena, VerifyStanding *standing) {
    Python *python = python_create(request, true);
    Str name;
    Error obstacle;
    python_request(python, "name the GPU");
    if (python_ask(python, PYTHON_SETUP_SECONDS, &name, 1)) {
        standing->gpu_name = arena_copy(arena, name);
    } else if (!python_check(python, &obstacle)) {
        standing->gpu_trouble = arena_copy(arena, str_from(obstacle.message));
    } else {
        standing->gpu_trouble = arena_copy(arena, python_fault(python));
    }
    python_destroy(python);
}

static void require_finite_results(Batch *batch, Subject *subject, size_t kernel) {
    LaunchInputs inputs =
        launch_draw(batch->arena, subject->launch, LAUNCH_SMALL, subject->references->seed);
    const uint8_t *arrays = real_launch(batch, subject, kernel, &inputs);
    Buffer remark = {0};
    if (arrays && !results_are_finite(&inputs, arrays, &remark)) {
        batch_fail(batch, subject, VERIFY_RUN, "on the GPU, %s", buffer_cstring(&remark));
    }
    buffer_free(&remark);
}

// A GPU rounds in its own way, which can flip a comparison for one set of inputs but hardly for
// all.
static void compare_with_cpu(Batch *batch, Subject *subject, size_t kernel,
                             const Reference *reference) {
    Buffer difference = {0};
    bool settled = false;
    for (size_t i = 0; i < reference->trial_count && !settled; i++) {
        const uint8_t *arrays = real_launch(batch, subject, kernel, &reference->trials[i].inputs);
        buffer_clear(&difference);
        settled = !arrays || trial_matches(&reference->trials[i], arrays, &difference);
    }
    if (!settled) {
        batch_fail(batch, subject, VERIFY_RUN, "the devices disagree: on the GPU, %s",
                   buffer_cstring(&difference));
    }
    buffer_free(&difference);
}

static void visit(Batch *batch, Subject *subject, size_t kernel) {
    const Reference *reference = subject->references;
    if (reference->trial_count == 0 || launch_depends_on_order(subject->launch)) {
        require_finite_results(batch, subject, kernel);
    } else {
        compare_with_cpu(batch, subject, kernel, reference);
    }
    // After a failed launch, CUDA refuses all others in that process.
    if (batch_has_failed(subject, VERIFY_RUN)) {
        python_end_conversation(batch->python);
    }
}

bool gpu_run(const Batch *batch, Error *error) {
    Subjects sound = batch_choose_none(batch);
    for (Subject *subject = batch->subjects; subject < batch->subjects + batch->count; subject++) {
        VerifyState state = subject->outcomes[VERIFY_RUN].state;
        if (state == VERIFY_PASSED || state == VERIFY_UNSTABLE) {
            sound.items[sound.count++] = subject;
        }
    }
    Path path = path_format("%.*s/gpu.lock", STR_ARGS(batch->request->folder));
    int lock = open(path.text, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    bool usable = (lock >= 0 && flock(lock, LOCK_EX) == 0) ||
                  error_from_errno(error, "cannot lock %s", path.text);
    if (usable) {
        Batch on_gpu = *batch;
        on_gpu.python = python_create(batch->request, true);
        real_launch_each(&on_gpu, sound, (RealDevice){"cuda", WARP_BLOCK, visit});
        usable = python_check(on_gpu.python, error);
        python_destroy(on_gpu.python);
    }
    close(lock);
    return usable;
}
