from typing import Any

import warp as wp

AnyVector = wp.types.vector(length=Any, dtype=wp.Float)


@wp.struct
class Pair:
    a: float
    b: wp.vec2


@wp.func
def lift(x: Any, gain: Any = 2.0):
    return x * type(x)(gain)


@wp.func
def lift(x: wp.vec2, gain: float = 3.0):
    return x * gain


@wp.func
def total(v: AnyVector):
    s = v.dtype(0.0)
    for k in range(v.length):
        s += v[k]
    return s


@wp.func
def first(a: wp.array(dtype=Any)) -> Any:
    return a[0]


@wp.func
def low_bit(n: wp.Int):
    return n & type(n)(1)


@wp.kernel
def concrete(a: wp.array(dtype=float), d: wp.array(dtype=wp.float64), p: wp.array(dtype=Pair)):
    i = wp.tid()
    a[i] = lift(a[i]) + lift(p[i].b)[0] + total(wp.vec3(a[i])) + first(p).a
    d[i] = lift(first(d), 4) + total(wp.vec2d(d[i])) + wp.float64(low_bit(wp.uint8(i)))


@wp.kernel
def scale(a: wp.array2d(dtype=Any), k: Any):
    i, j = wp.tid()
    a[i, j] = a[i, j] * k + a.dtype(type(k).dtype(1))


@wp.overload
def scale(a: wp.array2d(dtype=wp.vec3), k: float): ...


for scalar in (wp.float16, wp.float64):
    wp.overload(scale, [wp.array2d(dtype=scalar), scalar])
wp.overload(scale, {"a": wp.array2d(dtype=int), "k": int})
wp.overload(scale, [wp.array2d(dtype=wp.int32), wp.int32])


@wp.kernel
def never_overloaded(a: wp.array(dtype=Any)):
    a[0] = a[1]
