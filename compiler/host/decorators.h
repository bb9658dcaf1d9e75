// What Warp's decorators, and the functions beside them, do when host code calls them.
#pragma once

#include "compiler/host/host.h"

HostFunction decorator_kernel;
HostFunction decorator_overload;
HostFunction decorator_func;
HostFunction decorator_func_native;
HostFunction decorator_func_grad;
HostFunction decorator_func_replay;
HostFunction decorator_struct;

// `wp.Kernel(...)` and `wp.Function(...)`, which are not followed.
HostFunction decorator_unknown;
HostFunction decorator_unknown_function;

HostFunction decorator_set_module_options;
HostFunction decorator_get_module_options;
HostFunction decorator_get_module;
HostFunction decorator_create_module;

// What the two halves share. A file's own mistakes are refused at once, as Warp raises them.
void decorator_check(Frame *frame, const Function *function);
Unit *decorator_unit(Frame *frame, const Invocation *call, const Module *home);
const Closure *decorator_closure(Frame *frame, const Invocation *call, const Object *decorated);
