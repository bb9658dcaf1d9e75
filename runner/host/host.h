// The parts of the host program. A kernel calls into it through plain functions that take no
// context, so each part keeps its state in a static variable, and a fault ends the program.
#pragma once

#include "runner/host/protocol.h"

#include <stddef.h>

// What a kernel's library may link to.
#define HOST_EXPORT __attribute__((visibility("default")))

typedef struct {
    char *bytes;
    size_t size;
} Span;

// One run of the job, taken apart.
typedef struct {
    const HostRun *header;
    const HostLaunch *launches;
    const HostPointer *pointers;
    char *parameters;
    Span *arrays; // the inputs, and afterwards the results
} Run;

typedef void Entry(char *parameters, size_t task);

// report.c

void report_shared_bytes(size_t size);
void report_results(const Run *run);
void report_failed_assertion(const char *text);
void report_check_assertions(void);
_Noreturn void report_end(HostEnd end, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
_Noreturn void report_end_at(HostEnd end, int64_t array, int64_t offset);

// memory.c

void *memory_map(size_t size, int protection);
void memory_catch_faults(void);

// Those of the kernel's library.
typedef struct {
    Span shared;
    Span global;
} Variables;

// Copies the arrays to places far apart, and points the parameters at them.
void memory_place(const Run *run, Variables variables);
void memory_collect(const Run *run);
void memory_zero(size_t array);
void memory_start_block(void);
void memory_set_dynamic_shared(size_t size);

// While the arrays are closed, any access to one is the fault of host code.
void memory_open(bool is_open);
void *memory_add_temporary(size_t size);
bool memory_drop_temporary(void *memory);

// Whether the address is in device memory. If so, the range must lie within one array.
bool memory_check_device(const void *address, size_t size, bool is_write);

// `code` is the address of the instruction that is about to read or write.
void memory_access(char *address, size_t size, bool is_write, void *code);

// races.c

typedef struct Trace Trace;

// The history of each byte of an array, or of shared memory.
typedef struct {
    Span span;
    int64_t array;
    Trace *traces; // NULL until it is first written
} Watched;

void races_access(Watched *watched, size_t offset, size_t size, bool is_write, void *code);
void races_forget(Watched *watched);

// Judges the last write, which has happened by now.
void races_settle(void);

// threads.c

// A point in the run, as one thread sees it. Threads are numbered from 1.
typedef struct {
    uint32_t thread;
    uint32_t time;
} Moment;

typedef struct {
    unsigned x, y, z;
} Dimensions;

typedef struct {
    Dimensions blocks;
    Dimensions threads;
    uint64_t tasks; // threads from this one on are not started
    bool last_to_first;
    Entry *entry;
    char *parameters;
} Grid;

void threads_launch(const Grid *grid);
bool threads_are_running(void);
Moment threads_now(void);

// Whether no barrier lies between that moment of another thread and the running thread's present.
bool threads_concurrent(Moment moment);

// runtime.c

void runtime_run(const Run *run, Entry *launcher);

// hooks.c

void hooks_start(const HostRun *run);

// gpu.c

typedef struct Gpu Gpu;

Gpu *gpu_open(void);
void gpu_load(Gpu *gpu, const char *ptx_path);

// Without a launcher, the run's entry is a kernel of the PTX.
void gpu_run(Gpu *gpu, const Run *run, Entry *launcher);
