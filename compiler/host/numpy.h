// The few scalars of numpy's from which constants are commonly made.
#pragma once

#include "compiler/host/host.h"

HostFunction numpy_finfo;
HostFunction numpy_iinfo;
HostFunction numpy_sqrt;

// `np.float32(x)` and its like. The callee's `array` is the scalar's type.
HostFunction numpy_convert;

const Object *numpy_scalar(Program *program, Scalar scalar, Number number);

// What `wp.float32(x)` or its like makes of one, which goes on being printed as numpy prints it.
const Object *numpy_in_warp_type(Program *program, const Object *scalar, Type type);
