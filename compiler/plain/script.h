// Reads the little Python that a function which launches kernels may have: names, sizes and calls.
#pragma once

#include "compiler/plain/printer.h"

// The places of wp.launch's arguments.
enum { LAUNCH_KERNEL, LAUNCH_DIM, LAUNCH_INPUTS, LAUNCH_ARGUMENTS = 5 };

_Noreturn void script_refuse(const Printer *printer, const Node *node);
const Object *script_global(const Program *program, const Node *node);
bool script_calls_warp(const Program *program, const Node *node, const char *names);
Variable *script_local(Printer *printer, const Node *node);
Variable *script_array(Printer *printer, const Node *node);
Code script_value(Printer *printer, const Node *node, Type type);
Code script_int(Printer *printer, const Node *node);

// A number, a tuple or list of them, or an array's shape. Returns their count.
int script_sizes(Printer *printer, const Node *node, Code *sizes);

// Takes the arguments that have these names, in this order. `device` makes no difference.
void script_bind(const Printer *printer, const Node *call, const char *const *names, size_t count,
                 const Node **bound);

bool script_is_zeroing(const Node *statement);

// False if the statement is no launch.
bool script_bind_launch(const Printer *printer, const Node *statement, const Node **bound);

const Routine *script_kernel(Printer *printer, const Node *node);

// A launch's inputs and then its outputs, one for each of the kernel's parameters.
const Node **script_arguments(Printer *printer, const Node *call, const Routine *kernel,
                              const Node *const *bound);
