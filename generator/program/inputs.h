// The ranges of a kernel's inputs, from which all other ranges follow.
#pragma once

#include "generator/grammar/grammar.h"

// Of an argument, or of an array's elements.
Range range_of_values(Type type, ContractValues values);

// The lengths that an axis can have.
Range range_of_axis(Axis axis);

// Every value of an integer type; for a float, the magnitudes that are safely finite.
Range range_of_type(Scalar scalar);
