// The decorators and other parts of Python's standard library that shape definitions.
#pragma once

#include "compiler/host/host.h"

HostFunction standard_staticmethod;
HostFunction standard_classmethod;
HostFunction standard_property;

// The member of a LIBRARY_STANDARD, or NULL.
const Object *standard_member(Str name);
