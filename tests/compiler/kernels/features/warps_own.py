import warp as wp
import warp.sparse
from warp import norm_l1


@wp.func
def bsr_row_index(x: float):
    return x * 3.0


@wp.func
def norm_huber(x: float):
    return x


@wp.kernel
def measure(a: wp.array(dtype=float), v: wp.vec3, m: wp.mat44d, q: wp.quat):
    p, r, s = wp.transform_decompose(wp.transform_compose(v, q, v))
    a[0] = wp.norm_l2(p) + norm_l1(s) + bsr_row_index(norm_huber(r[0]))
    a[1] = wp.quat_between_vectors(v, p)[0] + float(wp.transform_from_matrix(m)[0])
