import warp as wp
N = 8
@wp.struct
class S:
    w: float
    data: wp.array(dtype=float)
@wp.struct
class P:
    w: float
    k: int
@wp.func
def f1(x: float):
    return x + x
@wp.func
def f2(x: float, y: float):
    return x + y
@wp.func
def f3(x: float, y: float, z: float):
    return x + y
@wp.func
def fi(x: float):
    return int(x)
@wp.kernel
def case(a: wp.array(dtype=float), g: wp.array2d(dtype=float), c3: wp.array3d(dtype=float), ns: wp.array(dtype=int), ds: wp.array2d(dtype=wp.float64), vs: wp.array(dtype=wp.vec3), ms: wp.array(dtype=wp.mat33), zs: wp.array2d(dtype=wp.vec2), ps: wp.array(dtype=P), us: wp.array(dtype=wp.uint32), s: S, x: float, n: int, u: wp.uint32, h: wp.uint64, ok: bool, v: wp.vec3, m: wp.mat33):
    thread = wp.tid()
