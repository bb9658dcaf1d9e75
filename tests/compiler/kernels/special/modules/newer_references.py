import warp as wp


@wp.struct
class Tally:
    total: float
    direction: wp.vec3


@wp.func_native("x *= 2.0f;", "adj_x *= 2.0f;")
def double(x: wp.ref[float]): ...


@wp.func
def count(total: wp.ref[float], direction: wp.ref[wp.vec3], x: float):
    total = x
    total += 1.0
    direction[0] = total
    direction.y -= x
    double(total)


@wp.func
def note(tally: wp.ref[Tally], x: float):
    tally.total *= 0.5
    count(tally.total, tally.direction, x)


@wp.kernel(enable_backward=False)
def gather(tallies: wp.array[Tally], a: wp.array[float]):
    i = wp.tid()
    local = Tally()
    note(local, a[i])
    note(tallies[i], local.total)
    count(a[i], local.direction, 1.0)
