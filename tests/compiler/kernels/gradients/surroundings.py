import warp as wp


@wp.struct
class Pair:
    x: float
    y: float


@wp.func
def squares(g: wp.array2d(dtype=float), row: int, n: int):
    total = float(1.0)
    for j in range(n):
        total += g[row, j] * g[row, j]
    return total


@wp.func
def put_sine(source: wp.array(dtype=float), target: wp.array(dtype=float), at: int):
    target[at] = wp.sin(source[at])


@wp.kernel
def case(
    a: wp.array(dtype=float),
    b: wp.array(dtype=float),
    out: wp.array(dtype=float),
    g: wp.array2d(dtype=float),
    vs: wp.array(dtype=wp.vec3),
    ws: wp.array(dtype=wp.vec3),
    counter: wp.array(dtype=int),
    n: int,
):
    i = wp.tid()
