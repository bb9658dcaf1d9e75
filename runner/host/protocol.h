// What the runner and the host program say to each other. The host is the small program in which a
// stranger's kernel runs. It is given inputs and returns arrays: it never sees an expected value.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { HOST_JOB_DESCRIPTOR = 3, HOST_RESULT_DESCRIPTOR = 4 };
enum { HOST_WARP_SIZE = 32, HOST_MAX_BLOCK = 1024, HOST_NAME_BYTES = 256 };

// CUDA allows a block this much.
enum { HOST_SHARED_BYTES = 48 << 10 };

enum { HOST_IN_SHARED = -1, HOST_IN_TEMPORARY = -2, HOST_IN_GLOBAL = -3 };

// Every part of a job starts at a multiple of this.
enum { HOST_ALIGNMENT = 8 };

// A job is this, the two seccomp filters, and then its runs.
typedef struct {
    uint64_t loading_seal_bytes;
    uint64_t running_seal_bytes;
    uint64_t run_count;
    bool on_gpu;
} HostJob;

// One launch of a run or, without an entry, the zeroing of one array.
typedef struct {
    char entry[HOST_NAME_BYTES];
    uint64_t tasks; // on the CPU, threads from this one on are not started
    uint32_t blocks;
    uint32_t block_size;
    uint64_t parameter_offset;
    uint64_t zeroed_array;
} HostLaunch;

// A run is this, its HostLaunches, its HostPointers, the size of each array, the parameters, and
// then each array. Only a program of Warp's kernels has more than one launch.
typedef struct {
    uint64_t launch_count;
    uint64_t step_limit; // of accesses to arrays and shared memory; 0: none
    uint64_t pointer_count;
    uint64_t array_count;
    uint64_t result_count; // the other arrays are temporaries
    uint64_t parameter_bytes;
    bool is_launcher; // the entry is host code, which chooses its own grids
    bool last_to_first;
    bool forbids_lost_updates;
    bool checks_each_axis; // an index must fit its own axis, and not only the array
} HostRun;

// A place among the parameters that must hold an array's address.
typedef struct {
    uint64_t offset;
    uint64_t array;
} HostPointer;

typedef enum {
    HOST_SILENT, // the program ended without a report
    HOST_FINISHED,
    HOST_BROKEN, // no fault of the kernel's
    HOST_NOT_LOADED,
    HOST_STRAY_READ,
    HOST_STRAY_WRITE,
    HOST_ACCESS_FROM_HOST,
    HOST_LOST_UPDATE,
    HOST_WRONG,
    HOST_TOO_MANY_STEPS,
    HOST_CRASHED,
} HostEnd;

// The result is this, and then the arrays of each finished run, without padding.
typedef struct {
    uint32_t end; // a HostEnd
    uint32_t finished_runs;
    int64_t array;  // where the fault is: an index, or one of HOST_IN_*
    int64_t offset; // in bytes from the start of that array
    uint64_t shared_bytes;
    char text[HOST_NAME_BYTES];
} HostReport;

static inline uint64_t host_aligned(uint64_t size) {
    return (size + HOST_ALIGNMENT - 1) / HOST_ALIGNMENT * HOST_ALIGNMENT;
}
