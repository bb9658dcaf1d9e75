import warp as wp, b, warp.sparse
from b import *
from . import b as c
try:
    from b import N as M
except ImportError:
    M = 1
wp.config.max_unroll = 2; U = wp.get_module("u")
wp.set_module_options({"max_unroll": M}, module=U)
T = [i for i in range(3)]
T.append(lambda x: x + M)

@wp.kernel(module=U, module_options={"a": (1, 2)}, enable_backward=False)
def k(a: wp.array(dtype=c.S), t: Any):
    """Doc."""
    a[0].x = -b.f(b.C.E.A) * T[0] + sim.X.value + wp.sparse.g
wp.overload(k, [int])
def main(n):
    if n:
        z = 1
        @wp.kernel
        def j(): f(z)
#
import enum, a
from warp import func, struct
N = 1
@struct
class S:
    x: int
    def m(self): pass
class C:
    class E(enum.IntEnum):
        def m(self): pass
        A = N
    def m(self): pass
@func
def f(x: int): return x + a.M
@func
def mul(x: S, y: S): return x
