// The ranges of a kernel's inputs, from which all other ranges follow.
#pragma once

#include "generator/program/range.h"
#include "language/contract.h"

// An argument that is not an array, or a field of a struct.
Range range_of_argument(Type type);
Range range_of_elements(Type element, Str array_name);

// Every value of an integer type; for a float, the magnitudes that are safely finite.
Range range_of_type(Scalar scalar);
