import warp as wp

PART, COUNT = "part", 3


@wp.kernel(module=f"{__name__}.{PART}_{COUNT}", enable_backward=False)
def fill(a: wp.array(dtype=float)):
    a[wp.tid()] = 1.0
