// Runs a program that handles a stranger's code. It has no network, none of the user's files or
// environment, writes only in its scratch folder, signals no process outside, and has caps on time,
// memory, processes and output. Nothing that it starts outlives it, or farm.
//
// The program itself is one that farm trusts, such as a compiler, and may start others. Before a
// stranger's code runs, it must install a seal: that is the cap on processes.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

#include <sys/types.h>

typedef struct {
    bool unconfined;                // `--no-sandbox`: only the caps on time and output hold
    const char *const *readable;    // files and folders beside the system's libraries; ends in NULL
    const char *scratch;            // the working folder and TMPDIR; NULL if it may write nothing
    const char *const *environment; // all its variables, as "NAME=value"; ends in NULL
    bool gpu;                       // it may open NVIDIA's devices; no cap on address space
    size_t memory_bytes;            // of each process's address space; 0: no cap
    size_t file_bytes;              // of any file that it writes; 0: no cap
} SandboxPolicy;

enum { SANDBOX_MAX_DESCRIPTORS = 2, SANDBOX_FIRST_DESCRIPTOR = 3 };

typedef struct {
    const char *const *arguments;             // the program's path comes first; ends in NULL
    int descriptors[SANDBOX_MAX_DESCRIPTORS]; // passed as 3 and up
    size_t descriptor_count;
    double seconds;      // of CPU time; a generous multiple bounds the time on the clock
    size_t output_bytes; // a program that prints more is ended
} SandboxCommand;

typedef enum {
    SANDBOX_EXITED,    // `code` is the exit status
    SANDBOX_SIGNALLED, // `code` is the signal; SIGSYS after a forbidden system call
    SANDBOX_TIMED_OUT,
    SANDBOX_FLOODED,
} SandboxEnd;

typedef struct {
    SandboxEnd end;
    int code;
} SandboxOutcome;

// Fails, and says why, where the system cannot confine.
bool sandbox_check(Error *error);

// Waits for the program, and appends its standard output and error to `output`. Fails only if it
// could not be started.
bool sandbox_run(const SandboxPolicy *policy, const SandboxCommand *command, Buffer *output,
                 SandboxOutcome *outcome, Error *error);

// A program that goes on while farm talks to it through its descriptors.
typedef struct {
    pid_t pid;
    int output; // its standard output and error
    int lifeline[2];
} SandboxProcess;

// With 0 `seconds` there is no cap on CPU time. The clock and the output are the caller's to watch.
bool sandbox_start(const SandboxPolicy *policy, const SandboxCommand *command,
                   SandboxProcess *process, Error *error);

// Ends the program, unless it has ended, and all that it started.
SandboxOutcome sandbox_stop(SandboxProcess *process);

// A program of farm's own prepares itself in the sandbox, and then installs one of these seccomp
// filters, with prctl(PR_SET_SECCOMP), before a stranger's code runs in it.
typedef enum {
    // Any attempt to start a process, thread or program, to signal or to make a socket ends it with
    // SIGSYS. It can still load a library that the policy lets it read, and abort.
    SANDBOX_SEAL_ALONE,
    // The same, but for the threads and the socket that NVIDIA's driver makes.
    SANDBOX_SEAL_GPU,
    // It can only compute: read, write, pread and pwrite on what is open, private memory, its own
    // signal mask and handlers, abort and exit. Any other call ends it with SIGSYS.
    SANDBOX_SEAL_COMPUTE,
} SandboxSeal;

// Appends the filter's instructions, as `struct sock_filter`.
bool sandbox_append_seal(SandboxSeal seal, Buffer *out, Error *error);
