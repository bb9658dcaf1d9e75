// The values that docs/launch-contract.md lets a kernel's arguments have.
#pragma once

#include "common/str.h"
#include "generator/program/range.h"
#include "language/type.h"

// An array with this many spare elements has N * N * N in all.
enum { CONTRACT_FLAT = -1 };

// An argument that is not an array, or a field of a struct.
Range contract_argument(Type type);
Range contract_elements(Type element, Str array_name);

// How many elements a 1-D array has beyond N.
int contract_spare_elements(Str array_name);

// Every value of an integer type; for a float, the magnitudes that are safely finite.
Range contract_limits(Scalar scalar);
