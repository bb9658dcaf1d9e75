import math

import numpy as np
import warp as wp

N = wp.constant(3)
LONG = 40
HALF = 0.5
YES = True
WIDE = wp.constant(wp.float64(0.1))
MASK = wp.constant(wp.uint32(255))
BIG = wp.constant(wp.int64(-5))
UP = wp.constant(wp.vec3(0.0, 1.0, 0.1))
CELL = wp.vec2i(1, -2)
TURN = wp.mat22(0.0, -1.0, 1.0, 0.0)
NO_TURN = wp.quat(0.0, 0.0, 0.0, 1.0)
real = wp.float64
vec5 = wp.types.vector(length=5, dtype=float)
vec2b = wp.types.vector(2, wp.bool)
mat23 = wp.types.matrix(shape=(2, 3), dtype=wp.float32)
mat55 = wp.types.matrix((5, 5), float)


@wp.struct
class Inner:
    w: float
    id: int
    dir: wp.vec3
    data: wp.array(dtype=float)


@wp.struct
class Outer:
    inner: Inner
    pose: wp.transform
    basis: wp.mat33
    on: bool
    small: wp.int8
    points: wp.array(dtype=wp.vec3)
    grid: wp.array2d(dtype=float)
    items: wp.array(dtype=Inner)


@wp.struct
class Empty:
    pass


@wp.func
def twice(x: float):
    return x + x


@wp.func
def twice(x: wp.vec3):
    return wp.vec3(twice(x.x), 0.0, x[2])


@wp.func
def split(x: float, scale: float = 2.0, shift: int = -1):
    return x * scale, int(x) + shift


@wp.func
def forward_split(x: float) -> tuple[float, int]:
    return split(x)


@wp.func
def put(target: wp.array(dtype=float), at: int):
    if at < 0:
        return
    target[at] = 1.0


@wp.func
def make(w: float):
    made = Inner()
    made.w = w
    return made


@wp.func
def one():
    return 1


@wp.kernel
def case(
    a: wp.array(dtype=float),
    g: wp.array2d(dtype=float),
    c3: wp.array3d(dtype=int),
    ns: wp.array(dtype=int),
    ds: wp.array(dtype=wp.float64),
    ls: wp.array(dtype=wp.int64),
    bs: wp.array(dtype=wp.uint8),
    flags: wp.array(dtype=bool),
    vs: wp.array(dtype=wp.vec3),
    vg: wp.array2d(dtype=wp.vec3),
    cells: wp.array(dtype=wp.vec2i),
    ms: wp.array(dtype=wp.mat33),
    qs: wp.array(dtype=wp.quat),
    ts: wp.array(dtype=wp.transform),
    ins: wp.array(dtype=Inner),
    outs: wp.array2d(dtype=Outer),
    o: Outer,
    x: float,
    n: int,
    u: wp.uint32,
    ok: bool,
    v: wp.vec3,
    m: wp.mat33,
    q: wp.quat,
    t: wp.transform,
):
    i = wp.tid()
