import warp as wp


@wp.kernel
def axpy(x: wp.array(dtype=float), y: wp.array(dtype=float), a: float, out: wp.array(dtype=float)):
    i = wp.tid()
    out[i] = a * x[i] + y[i]


@wp.kernel
def total(x: wp.array(dtype=float), out: wp.array(dtype=float)):
    wp.atomic_add(out, 0, x[wp.tid()])


@wp.kernel
def tiny(x: wp.array(dtype=float), out: wp.array(dtype=float)):
    i = wp.tid()
    out[i] = 1.0e-9 * x[i]


@wp.kernel
def halve(counts: wp.array(dtype=int, ndim=2), out: wp.array(dtype=int, ndim=2)):
    i, j = wp.tid()
    out[i, j] = counts[i, j] // 2


@wp.struct
class Spring:
    stiffness: float
    anchor: wp.vec3


@wp.func
def pull(spring: Spring, place: wp.vec3):
    return spring.stiffness * (spring.anchor - place)


@wp.kernel
def forces(places: wp.array(dtype=wp.vec3), spring: Spring, out: wp.array(dtype=wp.vec3)):
    i = wp.tid()
    if i < places.shape[0]:
        out[i] = pull(spring, places[i])


@wp.kernel
def ramp(out: wp.array(dtype=float)):
    i = wp.tid()
    out[i] = float(i)


@wp.kernel
def compact(x: wp.array(dtype=float), count: wp.array(dtype=wp.uint32), out: wp.array(dtype=float)):
    i = wp.tid()
    slot = wp.atomic_add(count, 0, wp.uint32(1))
    out[int(slot % wp.uint32(out.shape[0]))] = x[i]


@wp.kernel
def idle(x: wp.array(dtype=float)):
    if x[wp.tid()] > 100.0:
        x[0] = 0.0
