#include "runner/toolchain.h"

#include "common/memory.h"
#include "common/text.h"
#include "common/version.h"
#include "compiler/plain/header.h"
#include "runner/embedded.h"
#include "runner/prelude.h"
#include "sandbox/scratch.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

enum { MOST_WORDS = 48, HEADER_SECONDS = 120 };
static const size_t COMPILER_MEMORY_BYTES = (size_t)3 << 30;
static const size_t COMPILER_FILE_BYTES = (size_t)512 << 20;

// Unoptimised code is the quickest to build, and keeps the calls by which the host knows an atomic.
// The sanitisers' libraries are not linked: the host has their hooks.
static const char *const HOST_FLAGS[] = {
    "-std=c++17",
    "-O0",
    "-w",
    "-Wfatal-errors",
    "-fdiagnostics-color=never",
    "-fPIC",
    "-fno-plt",
    "-fno-builtin-printf",
    "-fno-threadsafe-statics",
    "-fno-stack-protector",
    "-fwrapv",
    "-ffp-contract=off",
    "-fsanitize=thread,bounds,integer-divide-by-zero",
    "--param=tsan-instrument-func-entry-exit=0",
    NULL,
};

// A launcher is ordinary C++, but Warp's text has no host code.
static const char *const WARP_FLAGS[] = {
    "-nostdinc", "-fno-exceptions", "-fno-rtti", "-fno-asynchronous-unwind-tables", NULL,
};

// Finding the compilers

static bool find_tool(const char *name, Tool *tool) {
    const char *folders = strchr(name, '/') ? "" : getenv("PATH");
    for (const char *next = folders ? folders : "/usr/bin:/bin"; next;) {
        int length = (int)strcspn(next, ":");
        tool->program = path_format("%.*s%s%s", length, next, length > 0 ? "/" : "", name);
        next = next[length] ? next + length + 1 : NULL;
        if (tool->program.text[0] == '/' && access(tool->program.text, X_OK) == 0 &&
            realpath(tool->program.text, tool->prefix.text)) {
            *strrchr(tool->prefix.text, '/') = '\0';
            tool->prefix = path_join(tool->prefix.text, "..");
            return true;
        }
    }
    return false;
}

bool toolchain_open(Runner *runner, Error *error) {
    const char *chosen = getenv("CXX");
    const char *name = chosen && chosen[0] ? chosen : "c++";
    if (!find_tool(name, &runner->compiler)) {
        return error_set(error,
                         "running kernels needs a C++ compiler, and there is no `%s`: install g++, "
                         "or set CXX to the name or the full path of g++ or clang++",
                         name);
    }
    if (runner->settings.gpu && !find_tool("nvcc", &runner->nvcc)) {
        return error_set(error, "--gpu needs nvcc, and there is none on the PATH");
    }
    return true;
}

// Running them

typedef struct {
    const char *words[MOST_WORDS];
    size_t count;
} Words;

static void add_all(Words *words, const char *const *list) {
    while (*list) {
        words->words[words->count++] = *list++;
    }
}

#define ADD(words, ...) add_all(words, (const char *const[]){__VA_ARGS__, NULL})

typedef struct {
    Words arguments;
    const char *headers; // the prelude's folder
    const char *scratch;
    double seconds;
} Invocation;

static bool invoke(Runner *runner, const Invocation *invocation, SandboxOutcome *outcome,
                   Error *error) {
    static const char *const PARTS[] = {"bin",     "lib",  "lib64",  "libexec",
                                        "include", "nvvm", "targets"};
    const Tool *tools[] = {&runner->compiler, &runner->nvcc};
    Path *parts = memory_allocate(COUNT_OF(tools) * COUNT_OF(PARTS), sizeof(Path));
    Words readable = {0};
    ADD(&readable, invocation->headers, runner->settings.warp_headers);
    for (size_t i = 0; i < (runner->settings.gpu ? 2 : 1) * COUNT_OF(PARTS); i++) {
        parts[i] = path_join(tools[i / COUNT_OF(PARTS)]->prefix.text, PARTS[i % COUNT_OF(PARTS)]);
        ADD(&readable, parts[i].text);
    }
    Path programs = workshop_variable("PATH");
    Path libraries = workshop_variable("LD_LIBRARY_PATH");
    const char *environment[] = {programs.text, libraries.text, "CCACHE_DISABLE=1", NULL};
    SandboxPolicy policy = {.readable = readable.words,
                            .scratch = invocation->scratch,
                            .environment = environment,
                            .memory_bytes = COMPILER_MEMORY_BYTES,
                            .file_bytes = COMPILER_FILE_BYTES};
    SandboxCommand command = {.arguments = invocation->arguments.words,
                              .seconds = invocation->seconds};
    bool ran = workshop_run(runner, policy, command, outcome, error);
    free(parts);
    return ran;
}

static Invocation start_invocation(const Runner *runner, const Unit *unit, const char *headers) {
    Invocation invocation = {.headers = headers};
    Words *arguments = &invocation.arguments;
    if (unit->for_gpu) {
        ADD(arguments, runner->nvcc.program.text, "-ccbin", runner->compiler.program.text,
            "-std=c++17", "-w", "-arch=compute_75");
    } else {
        ADD(arguments, runner->compiler.program.text);
        add_all(arguments, HOST_FLAGS);
        add_all(arguments, unit->convention.is_plain ? (const char *[]){NULL} : WARP_FLAGS);
    }
    ADD(arguments, "-I", headers);
    if (!unit->convention.is_plain) {
        ADD(arguments, "-I", runner->settings.warp_headers);
    }
    return invocation;
}

// Linking is quick only without libraries, and the host has the C library already.
static void add_linking(Words *arguments, const Unit *unit) {
    if (unit->for_gpu) {
        add_all(arguments, unit->convention.is_plain
                               ? (const char *[]){"-shared", "-Xcompiler=-fPIC", NULL}
                               : (const char *[]){"-ptx", NULL});
    } else if (unit->convention.is_plain) {
        ADD(arguments, "-shared", "-nodefaultlibs", "-Wl,-Bsymbolic", "-lstdc++", "-lgcc_s",
            "-lgcc");
    } else {
        ADD(arguments, "-shared", "-nostdlib", "-Wl,-Bsymbolic", "-lgcc");
    }
}

// The prelude

static bool precompile(Runner *runner, const Unit *unit, const char *headers, Error *error) {
    Path prelude = path_join(headers, PRELUDE_FILE);
    Invocation invocation = start_invocation(runner, unit, headers);
    invocation.scratch = headers;
    invocation.seconds = HEADER_SECONDS;
    const char *compiled = PRELUDE_FILE ".gch";
    ADD(&invocation.arguments, "-x", "c++-header", prelude.text, "-o", compiled);
    SandboxOutcome outcome;
    if (!invoke(runner, &invocation, &outcome, error)) {
        return false;
    }
    return (outcome.end == SANDBOX_EXITED && outcome.code == 0) ||
           error_set(error, "%s cannot compile the headers: %.*s", runner->compiler.program.text,
                     STR_ARGS(text_trim(buffer_text(&runner->output))));
}

// $FARM_CACHE keeps them from one command to the next, so the name covers all that goes into them.
static Path headers_folder(const Runner *runner, const Unit *unit) {
    const RunnerSettings *settings = &runner->settings;
    Convention convention = unit->convention;
    struct stat compiler = {0};
    stat(runner->compiler.program.text, &compiler);
    Invocation invocation = start_invocation(runner, unit, "");
    Buffer facts = {0};
    buffer_printf(&facts, FARM_VERSION " %d %lld %s", convention.device,
                  (long long)compiler.st_mtime, PLAIN_HEADER);
    buffer_append(&facts, str_between(RUNNER_PRELUDES, RUNNER_PRELUDES_END));
    for (size_t i = 0; i < invocation.arguments.count; i++) {
        buffer_printf(&facts, " %s", invocation.arguments.words[i]);
    }
    Path folder = path_format("%s/headers-%s-%016" PRIx64,
                              runner->cache.text[0] ? runner->cache.text : settings->scratch,
                              convention.is_plain ? "plain" : convention.target->version,
                              (uint64_t)XXH3_64bits(facts.data, facts.length));
    buffer_free(&facts);
    return folder;
}

// The first runner to need them makes them, for all the runners of the command.
static bool provide_headers(Runner *runner, const Unit *unit, const char *headers, Error *error) {
    Path ready = path_join(headers, "ready");
    int lock = workshop_lock(headers, error);
    bool provided = lock >= 0 && access(ready.text, F_OK) == 0;
    if (lock >= 0 && !provided) {
        mkdir(headers, 0700);
        provided = prelude_write(headers, unit->convention, runner->settings.warp_headers,
                                 unit->for_gpu, error) &&
                   (unit->for_gpu || precompile(runner, unit, headers, error)) &&
                   workshop_write(ready.text, STR(""), error);
    }
    if (lock >= 0) {
        close(lock);
    }
    return provided;
}

// Units

Path toolchain_product(const Runner *runner) {
    return path_join(runner->build.text, "product");
}

bool toolchain_build(Runner *runner, const Unit *unit, SandboxOutcome *outcome, Error *error) {
    Path headers = headers_folder(runner, unit);
    Path prelude = path_join(headers.text, PRELUDE_FILE);
    Path product = toolchain_product(runner);
    const char *source = unit->for_gpu ? "unit.cu" : "unit.cpp";
    scratch_empty(runner->build.text);
    if (!provide_headers(runner, unit, headers.text, error) ||
        !workshop_write(path_join(runner->build.text, source).text, unit->text, error)) {
        return false;
    }
    Invocation invocation = start_invocation(runner, unit, headers.text);
    invocation.scratch = runner->build.text;
    invocation.seconds = unit->seconds;
    ADD(&invocation.arguments, "-include", prelude.text, source, "-o", product.text);
    add_linking(&invocation.arguments, unit);
    return invoke(runner, &invocation, outcome, error);
}
