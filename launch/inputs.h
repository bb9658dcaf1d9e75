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

typedef struct {
    int axes;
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
} LaunchInputs;
