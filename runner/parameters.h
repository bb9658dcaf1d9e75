// Lays out a kernel's parameters in one block of bytes, as CUDA does: the launch's bounds, the
// arguments and, for a backward kernel, their adjoints. A CPU kernel finds its structs there too.
#pragma once

#include "common/arena.h"
#include "compiler/compiler.h"
#include "launch/inputs.h"

// How a kernel is called.
typedef struct {
    const Target *target;
    Device device;
    bool is_plain; // through its launcher, which takes the same arguments
    bool backward; // the second half of the arguments are the adjoints of the first
} Convention;

typedef struct {
    size_t offset;
    size_t size;
} Slot;

typedef struct {
    Slot bounds;
    Slot *arguments;
    Slot structs[2]; // on the CPU: all the arguments, and all the adjoints
    size_t size;
} Parameters;

Parameters parameters_lay_out(Arena *arena, Convention convention, const LaunchInputs *inputs);

// Leaves the arrays' addresses zero.
void parameters_fill(const Parameters *parameters, Convention convention,
                     const LaunchInputs *inputs, uint8_t *block);

// The places in the block that hold the address of an array's elements, and of its gradient.
size_t parameters_data_offset(const Parameters *parameters, const LaunchArray *array);
size_t parameters_gradient_offset(const Parameters *parameters, const LaunchArray *array);

size_t parameters_thread_count(const LaunchInputs *inputs, Device device);
