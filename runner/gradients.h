// Holds a record's backward kernel to finite differences of its forward kernel.
//
// Each array of floats is moved along a random direction. The slopes of all the results, weighted
// at random, must add up to what the backward kernel makes of those weights.
#pragma once

#include "runner/subject.h"

// Sets the reference's `has_gradients` and `gradient_fault`.
bool gradients_check(const Subject *subject, Error *error);
