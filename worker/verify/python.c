#include "worker/verify/python.h"

#include "common/arena.h"
#include "common/memory.h"
#include "common/text.h"
#include "sandbox/scratch.h"
#include "worker/verify/wire.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { STATUS_SIGNAL = 128 }; // as in serve.py
enum { MAX_VARIABLES = 8, MAX_QUOTED_ERRORS = 3, MAX_FAULT_BYTES = 2000 };
static const size_t MEMORY_BYTES = (size_t)4 << 30;

struct Python {
    const VerifyRequest *request;
    bool gpu;
    bool is_conversing;
    bool has_obstacle;
    Error obstacle;
    Wire wire;
    Buffer message; // the caller's
    Buffer own_message;
    Buffer fault;
};

Python *python_create(const VerifyRequest *request, bool gpu) {
    Python *python = memory_allocate(1, sizeof *python);
    python->request = request;
    python->gpu = gpu;
    return python;
}

static SandboxOutcome stop(Python *python) {
    if (python->wire.process.pid > 0) {
        close(python->wire.socket);
    }
    python->is_conversing = false;
    return sandbox_stop(&python->wire.process);
}

void python_destroy(Python *python) {
    python_end_conversation(python);
    stop(python);
    scratch_remove(python->wire.scratch.text);
    buffer_free(&python->wire.answer);
    buffer_free(&python->wire.output);
    buffer_free(&python->message);
    buffer_free(&python->own_message);
    buffer_free(&python->fault);
    free(python);
}

// Starting

static const char **list_readable(const VerifyRequest *request, const char *scripts) {
    const char **paths = memory_allocate(request->readable.length + 2, sizeof *paths);
    size_t count = 0;
    paths[count++] = scripts;
    const char *end = request->readable.data + request->readable.length;
    for (const char *path = request->readable.data; path < end; path += strlen(path) + 1) {
        paths[count++] = path;
    }
    return paths;
}

typedef struct {
    const char *items[MAX_VARIABLES + 1];
    size_t count;
    Arena arena;
} Variables;

static void set_variable(Variables *variables, const char *name, Str value) {
    Path variable = path_format("%s=%.*s", name, STR_ARGS(value));
    variables->items[variables->count++] =
        arena_copy(&variables->arena, str_from(variable.text)).data;
}

static void pass_variable_on(Variables *variables, const char *name) {
    const char *value = getenv(name);
    if (value) {
        set_variable(variables, name, str_from(value));
    }
}

// Of the user's variables, it gets only those that find its libraries and choose its GPU.
static void list_variables(const Python *python, Variables *variables) {
    set_variable(variables, "HOME", str_from(python->wire.scratch.text));
    set_variable(variables, "PYTHONPATH", python->request->import_path);
    set_variable(variables, "PYTHONUTF8", STR("1"));
    set_variable(variables, "OPENBLAS_NUM_THREADS", STR("1")); // Threads do not survive a fork.
    set_variable(variables, "OMP_NUM_THREADS", STR("1"));
    pass_variable_on(variables, "LD_LIBRARY_PATH");
    if (python->gpu) {
        pass_variable_on(variables, "CUDA_DEVICE_ORDER");
        pass_variable_on(variables, "CUDA_VISIBLE_DEVICES");
    } else {
        set_variable(variables, "CUDA_VISIBLE_DEVICES", STR(""));
    }
}

// The seal is an argument, since a child could tamper with a message to the next.
static bool append_seal(const Python *python, Buffer *hexadecimal, Error *error) {
    Buffer seal = {0};
    bool made =
        python->request->unconfined ||
        sandbox_append_seal(python->gpu ? SANDBOX_SEAL_GPU : SANDBOX_SEAL_ALONE, &seal, error);
    for (size_t i = 0; i < seal.length; i++) {
        buffer_append_hex(hexadecimal, (uint8_t)seal.data[i], 2);
    }
    buffer_free(&seal);
    return made;
}

static bool start_on(Python *python, int socket, const char *seal, Error *error) {
    const VerifyRequest *request = python->request;
    Path scripts = path_format("%.*s/" VERIFY_SCRIPTS_FOLDER, STR_ARGS(request->folder));
    Path script = path_join(scripts.text, "start.py");
    Path program = path_format("%.*s", STR_ARGS(request->python));
    Path call = path_format("%d", SYS_seccomp);
    Variables variables = {0};
    list_variables(python, &variables);
    const char **readable = list_readable(request, scripts.text);
    SandboxPolicy policy = {.unconfined = request->unconfined,
                            .readable = readable,
                            .scratch = python->wire.scratch.text,
                            .environment = variables.items,
                            .gpu = python->gpu,
                            .memory_bytes = MEMORY_BYTES,
                            .file_bytes = WIRE_MAX_SCRATCH_BYTES};
    SandboxCommand command = {.arguments = (const char *[]){program.text, "-s", "-B", "-u",
                                                            script.text, call.text, seal, NULL},
                              .descriptors = {socket},
                              .descriptor_count = 1};
    bool started = sandbox_start(&policy, &command, &python->wire.process, error);
    free(readable);
    arena_free(&variables.arena);
    return started;
}

// A new folder each time, since the last one may hold anything.
static bool start(Python *python, Error *error) {
    Wire *wire = &python->wire;
    Path parent = path_format("%.*s", STR_ARGS(python->request->folder));
    scratch_remove(wire->scratch.text);
    int ends[2];
    if (!scratch_create(parent.text, "python", &wire->scratch, error)) {
        return false;
    }
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
        return error_from_errno(error, "cannot make a socket");
    }
    wire->socket = ends[0];
    Buffer seal = {0};
    bool started = append_seal(python, &seal, error) &&
                   start_on(python, ends[1], buffer_cstring(&seal), error);
    buffer_free(&seal);
    close(ends[1]);
    if (!started) {
        close(ends[0]);
    }
    return started;
}

// Faults

static void describe_death(SandboxOutcome outcome, Buffer *out) {
    int signal = outcome.end == SANDBOX_SIGNALLED ? outcome.code : outcome.code - STATUS_SIGNAL;
    if (signal == SIGSYS) {
        BUFFER_LITERAL(out, "the sandbox ended it for starting a process or a thread, sending a "
                            "signal, or using the network");
    } else if (signal == SIGFPE) {
        BUFFER_LITERAL(out, "it divided an integer by zero");
    } else if (signal > 0 && signal < NSIG) {
        buffer_printf(out, "it crashed: %s", strsignal(signal));
    } else {
        buffer_printf(out, "the process exited with status %d", outcome.code);
    }
}

static void give_up(Python *python, WireStatus status) {
    static const char *const CAUSES[] = {
        [WIRE_TIMED_OUT] = "it did not finish in time (see --timeout)",
        [WIRE_FILLED_DISK] = "it filled its scratch folder",
        [WIRE_GARBLED] = "it garbled the answers to farm",
    };
    SandboxOutcome outcome = stop(python);
    if (status == WIRE_HUNG_UP) {
        describe_death(outcome, &python->fault);
    } else {
        buffer_append_cstring(&python->fault, CAUSES[status]);
    }
}

// Compilers, CUDA and Python itself print their reasons.
static void quote_errors(Str output, Buffer *out) {
    size_t quoted = 0;
    for (Str line; quoted < MAX_QUOTED_ERRORS && text_next_line(&output, &line);) {
        const char *word = memmem(line.data, line.length, "rror", strlen("rror"));
        if (word && str_has(str_between(word, line.data + line.length), ':')) {
            const char *slash = memrchr(line.data, '/', (size_t)(word - line.data));
            buffer_append_char(out, '\n');
            buffer_append(out, str_between(slash ? slash + 1 : line.data, line.data + line.length));
            quoted++;
        }
    }
}

static bool take_fields(Str rest, Str *fields, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!wire_take(&rest, &fields[i])) {
            return false;
        }
    }
    return rest.length == 0;
}

static bool exchange(Python *python, const Buffer *message, double seconds, Str *fields,
                     size_t count) {
    Str rest, fault = {0};
    WireStatus status = wire_exchange(&python->wire, buffer_text(message), seconds, &rest);
    if (status == WIRE_ANSWERED &&
        !(wire_take(&rest, &fault) && take_fields(rest, fields, fault.length > 0 ? 0 : count))) {
        status = WIRE_GARBLED;
    }
    if (status == WIRE_ANSWERED && fault.length == 0) {
        return true;
    }
    buffer_clear(&python->fault);
    if (status == WIRE_ANSWERED) {
        buffer_append(&python->fault, text_prefix(fault, MAX_FAULT_BYTES));
    } else {
        give_up(python, status);
    }
    quote_errors(buffer_text(&python->wire.output), &python->fault);
    return false;
}

Str python_fault(const Python *python) {
    return text_prefix(buffer_text(&python->fault), MAX_FAULT_BYTES);
}

bool python_check(const Python *python, Error *error) {
    return !python->has_obstacle || error_set(error, "%s", python->obstacle.message);
}

// Conversations

static bool begin_conversation(Python *python, Error *error) {
    Buffer *message = &python->own_message;
    wire_begin(message);
    wire_put(message, STR("begin"));
    if (python->wire.process.pid == 0 && !start(python, error)) {
        return false;
    }
    python->is_conversing = exchange(python, message, PYTHON_SETUP_SECONDS, NULL, 0);
    return python->is_conversing || error_set(error, "Warp cannot be started%s: %.*s",
                                              python->request->unconfined ? "" : " in the sandbox",
                                              STR_ARGS(python_fault(python)));
}

void python_end_conversation(Python *python) {
    if (!python->is_conversing) {
        return;
    }
    wire_begin(&python->own_message);
    wire_put(&python->own_message, STR("end"));
    if (!exchange(python, &python->own_message, PYTHON_SETUP_SECONDS, NULL, 0)) {
        stop(python);
    }
    python->is_conversing = false;
    scratch_empty(python->wire.scratch.text);
}

bool python_is_conversing(const Python *python) {
    return python->is_conversing;
}

void python_request(Python *python, const char *name) {
    wire_begin(&python->message);
    wire_put(&python->message, str_from(name));
}

void python_put(Python *python, Str field) {
    wire_put(&python->message, field);
}

void python_put_number(Python *python, uint64_t number) {
    python_put(python, str_from(path_format("%" PRIu64, number).text));
}

bool python_ask(Python *python, double seconds, Str *fields, size_t count) {
    if (!python->has_obstacle && !python->is_conversing) {
        python->has_obstacle = !begin_conversation(python, &python->obstacle);
    }
    return !python->has_obstacle && exchange(python, &python->message, seconds, fields, count);
}
