#include "common/memory.h"
#include "runner/embedded.h"
#include "runner/toolchain.h"
#include "sandbox/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool find_cache(Runner *runner, Error *error) {
    const char *cache = getenv("FARM_CACHE");
    if (!cache || !cache[0]) {
        return true;
    }
    return ((mkdir(cache, 0700) == 0 || errno == EEXIST) && realpath(cache, runner->cache.text)) ||
           error_from_errno(error, "cannot use %s, which FARM_CACHE names", cache);
}

static bool furnish(Runner *runner, Error *error) {
    if (!find_cache(runner, error) ||
        !scratch_create(runner->settings.scratch, "runner", &runner->folder, error) ||
        !scratch_create(runner->folder.text, "build", &runner->build, error)) {
        return false;
    }
    runner->host = path_join(runner->folder.text, "host");
    return workshop_write(runner->host.text, str_between(RUNNER_HOST, RUNNER_HOST_END), error);
}

// The seals need only seccomp, so they hold under `--no-sandbox` too.
Runner *runner_open(const RunnerSettings *settings, Error *error) {
    Runner *runner = memory_allocate(1, sizeof(Runner));
    runner->settings = *settings;
    if ((settings->unconfined || sandbox_check(error)) && toolchain_open(runner, error) &&
        sandbox_append_seal(SANDBOX_SEAL_ALONE, &runner->loading_seal, error) &&
        sandbox_append_seal(SANDBOX_SEAL_COMPUTE, &runner->running_seal, error) &&
        sandbox_append_seal(SANDBOX_SEAL_GPU, &runner->gpu_seal, error) && furnish(runner, error)) {
        return runner;
    }
    runner_close(runner);
    return NULL;
}

void runner_close(Runner *runner) {
    if (!runner) {
        return;
    }
    if (runner->folder.text[0]) {
        scratch_remove(runner->folder.text);
    }
    buffer_free(&runner->loading_seal);
    buffer_free(&runner->running_seal);
    buffer_free(&runner->gpu_seal);
    buffer_free(&runner->output);
    free(runner);
}
