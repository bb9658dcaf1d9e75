// The size and the arguments of one launch, as bytes in the layout of Warp's C++ types.
#pragma once

#include "common/str.h"

enum { LAUNCH_MAX_AXES = 4 };

// An argument's bytes leave this much room, zeroed and aligned to 8, for each `wp::array_t` in it.
enum { LAUNCH_ARRAY_HANDLE_BYTES = 56 };

typedef enum {
    LAUNCH_BOOL,
    LAUNCH_INT8,
    LAUNCH_UINT8,
    LAUNCH_INT16,
    LAUNCH_UINT16,
    LAUNCH_INT32,
    LAUNCH_UINT32,
    LAUNCH_INT64,
    LAUNCH_UINT64,
    LAUNCH_FLOAT16,
    LAUNCH_FLOAT32,
    LAUNCH_FLOAT64,
} LaunchScalar;

// Scalars that lie side by side in a value: one number, the components of a vector, or such a
// field of a struct.
typedef struct {
    Str path; // empty, or as in ".body.velocity"
    LaunchScalar scalar;
    size_t offset;
    size_t count;
} LaunchColumn;

// Where the numbers are in one value. Bytes outside the columns are padding or array handles.
typedef struct {
    size_t size;
    const LaunchColumn *columns;
    size_t column_count;
} LaunchLayout;

typedef struct {
    Str name;
    LaunchLayout layout;
    uint8_t *bytes;
} LaunchArgument;

typedef struct {
    Str name;        // as in "mass", or "model.mass" for a struct's field
    size_t argument; // the argument that holds its handle
    size_t handle_offset;
    int rank;
    int shape[LAUNCH_MAX_AXES];
    LaunchLayout element;
    size_t length;  // in elements
    uint8_t *bytes; // contiguous rows
} LaunchArray;

// One statement of a program: a launch or, without a kernel, the zeroing of one array.
typedef struct {
    Str kernel;
    size_t kernel_number; // the first step that launches the same kernel
    int axes;
    int size[LAUNCH_MAX_AXES];
    bool is_tiled;
    const size_t *arguments; // the program's own, and past their count its temporaries
    size_t argument_count;
} LaunchStep;

typedef struct {
    int axes; // 0 for a program
    int size[LAUNCH_MAX_AXES];
    int block; // threads in a CUDA block
    // As by `wp.launch_tiled`: each point of `size` is a block, which on the CPU has one thread.
    bool is_tiled;
    bool tid_has_lane; // of such a launch: `wp.tid()` has one more result, the thread in its block
    // To reach a large launch, an extent went past the most that the record states. The kernel
    // may then overflow or take long, which is no fault of its own.
    bool is_stretched;
    LaunchArgument *arguments;
    size_t argument_count;
    LaunchArray *arrays;
    size_t array_count;
    const int *extents; // the value of each that the launch states

    // Of a program alone, which is tiled if any of its steps is.
    const LaunchStep *steps;
    size_t step_count;
    const LaunchArray *temporaries; // all zero; they are no part of the results
    size_t temporary_count;
} LaunchInputs;
