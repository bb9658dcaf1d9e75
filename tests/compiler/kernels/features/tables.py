import contextlib
import itertools
from typing import Any, NamedTuple

import warp as wp


@wp.kernel
def gather(values: wp.array(dtype=Any), indices: wp.array(dtype=Any), out: wp.array(dtype=Any)):
    for stage in range(values.shape[0]):
        out[stage] = values[indices[wp.tid()]]


class Family(NamedTuple):
    kernel: object
    real: type = wp.float64


FAMILY = Family(gather)
for real, index in itertools.product([FAMILY.real, wp.vec2], (wp.int32, wp.int64)):
    wp.overload(FAMILY.kernel, [wp.array(dtype=t) for t in (real, index, real)])


# Locals of the kernel have these names too.
@contextlib.contextmanager
def stage():
    yield


@contextlib.contextmanager
def values():
    yield
