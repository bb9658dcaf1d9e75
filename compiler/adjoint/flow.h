// How gradients flow through a trace, and which values the backward pass must have right for that.
#pragma once

#include "compiler/adjoint/trace.h"

// Fills in the last fields of each variable.
void flow_analyse(const Trace *trace);

// Whether a gradient ought to pass through the step.
bool flow_is_differentiated(const Step *step);

// Whether the adjoint of a differentiated step reads that input.
bool flow_adjoint_reads(const Step *step, size_t input);

// The step whose adjoint depends on what this one computes in the replay, or NULL.
const Step *flow_needed_by(const Step *step);
