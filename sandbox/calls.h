// Which system calls a sandboxed program may make, as seccomp filters.
//
// Landlock guards the opening of files and little else. So the filters list what is allowed, and
// leave out all that reaches past it: sockets, modes, times and attributes of files, truncation by
// name, tracing, System V and io_uring, namespaces, and leaving the process group.
#pragma once

#include "sandbox/sandbox.h"

// Appends the filter, as `struct sock_filter`, under which every program starts. A call that it
// lacks fails with ENOSYS, which makes libraries try an older way.
bool calls_append_filter(const SandboxPolicy *policy, bool signals_are_scoped, Buffer *out,
                         Error *error);
