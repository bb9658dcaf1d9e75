#include "coordinator/verify/python.h"

#include "common/memory.h"
#include "coordinator/console.h"

#include <stdlib.h>
#include <unistd.h>

#define USER_VENVS ".local/share/farm/venvs"

// An empty variable counts as unset.
static const char *variable(const char *name) {
    const char *value = getenv(name);
    return value && value[0] ? value : NULL;
}

static Path below(const char *folder, const char *name) {
    return folder ? path_join(folder, name) : (Path){""};
}

// Where `make test` puts them, for the farm of a checkout.
static Path venvs_beside_executable(void) {
    char *executable = realpath("/proc/self/exe", NULL);
    if (executable) {
        *strrchr(executable, '/') = '\0';
    }
    Path folder = below(executable, "venvs");
    free(executable);
    return folder;
}

Path python_find(const char *chosen, const char *warp_version) {
    chosen = chosen ? chosen : variable("FARM_PYTHON");
    if (chosen) {
        Path of_venv = path_join(chosen, "bin/python");
        return access(of_venv.text, X_OK) == 0 ? of_venv : path_format("%s", chosen);
    }
    Path folders[] = {below(variable("FARM_VENVS"), "."), venvs_beside_executable(),
                      below(variable("HOME"), USER_VENVS)};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        Path python = path_format("%s/warp-%s/bin/python", folders[i].text, warp_version);
        if (folders[i].text[0] && access(python.text, X_OK) == 0) {
            return python;
        }
    }
    return path_format("python3");
}

void python_advise_install(const char *warp_version) {
    console_say("Name a Python that has it with --python, or install it where farm looks:");
    console_say("  python3 -m venv ~/" USER_VENVS "/warp-%s", warp_version);
    console_say("  ~/" USER_VENVS "/warp-%s/bin/pip install warp-lang==%s", warp_version,
                warp_version);
}
