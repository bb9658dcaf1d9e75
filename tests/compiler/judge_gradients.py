"""Runs in Warp's Python. Prints, for each kernel of a file, whether its gradient is right."""

import importlib.util
import json
import sys

import numpy as np
import warp as wp

THREADS = 8
SHAPES = [(THREADS,)] * 3 + [(THREADS, 4)] + [(THREADS, 3)] * 2
DTYPES = [float] * 4 + [wp.vec3] * 2
STEP = 2.0**-10

rng = np.random.default_rng(1)
start, along, weights = ([rng.uniform(-1, 1, shape) for shape in SHAPES] for _ in range(3))
# Warp 1.10.1 leaves the seed in the gradient of a mere output.
along[2][:] = along[5][:] = 0


def dot(left, right):
    return sum(float((a * b).sum()) for a, b in zip(left, right, strict=True))


def launch(kernel, step):
    arrays = [
        wp.array(x + step * dx, dtype=dtype, requires_grad=True)
        for x, dx, dtype in zip(start, along, DTYPES, strict=True)
    ]
    wp.launch(kernel, THREADS, [*arrays, wp.full(THREADS, 2, dtype=int), 3])
    return arrays


def is_right(kernel):
    """Compares the slope of a weighted sum of all arrays with its central difference."""
    ahead, behind = (dot([x.numpy() for x in launch(kernel, h)], weights) for h in (STEP, -STEP))
    with wp.Tape() as tape:
        arrays = launch(kernel, 0)
    for array, weight in zip(arrays, weights, strict=True):
        array.grad.assign(weight.astype(np.float32))
    tape.backward()
    slope = dot([array.grad.numpy() for array in arrays], along)
    return abs(slope - (ahead - behind) / (2 * STEP)) < 0.005


wp.config.kernel_cache_dir = sys.argv[2]
wp.config.mode = "debug"
spec = importlib.util.spec_from_file_location("cases", sys.argv[1])
module = sys.modules["cases"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(module)
kernels = [value for value in vars(module).values() if isinstance(value, wp.Kernel)]
print(json.dumps([is_right(kernel) for kernel in kernels]))
