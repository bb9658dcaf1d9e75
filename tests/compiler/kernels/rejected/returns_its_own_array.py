import warp as wp


@wp.func
def scratch() -> wp.array(dtype=int):
    return wp.zeros(4, dtype=int)


@wp.kernel
def k(out: wp.array(dtype=int)):
    out[0] = scratch()[0]
