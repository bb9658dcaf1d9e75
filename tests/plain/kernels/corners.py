"""Kernels on which C++, Python and Warp would disagree if the translation were naive."""

import warp as wp

TENTH = 0.1
TAPS = wp.constant(wp.vec3(0.25, 0.5, -0.25))
gamma = 1.5


@wp.struct
class Body:
    alive: bool
    spin: wp.quat
    mass: wp.float64
    place: wp.vec3


@wp.struct
class Model:
    flag: wp.int8
    span: wp.vec4
    grid: wp.array2d(dtype=float)
    sums: wp.array(dtype=float)
    body: Body


@wp.func
def split(x: float, scale: float = 2.0):
    if x < 0.0:
        return -x, 0
    return x * scale, 1


@wp.func
def clamp(x: float):
    if x > 1.0:
        return wp.clamp(x, 0.0, 1.5)


@wp.func
def last_of(row: wp.array(dtype=float)):
    return row[row.shape[0] - 1] + row[-2]


@wp.kernel
def integers(
    a: wp.array(dtype=int), bits: wp.array(dtype=wp.uint32), d: int, out: wp.array2d(dtype=int)
):
    i = wp.tid()
    x = a[i] - 20
    out[i, 0] = x // d
    out[i, 1] = x % d
    out[i, 2] = x / -d + (x - (i - d))
    out[i, 3] = int(wp.int8(x * 9) + wp.int8(100)) + int(wp.uint8(x) >> wp.uint8(1))
    out[i, 4] = x & 3 | x ^ 5 << 2
    out[i, 5] = int(bits[i] * wp.uint32(0x9E3779B9) >> wp.uint32(7))
    out[i, 6] = int(wp.uint64(bits[i]) * wp.uint64(6364136223846793005) >> wp.uint64(40))
    out[i, 7] = int(float(x) * 0.37) + wp.sign(x) + wp.abs(x) + wp.step(x)
    out[i, 8] = wp.where((not x > 3 and -9 < x <= 0) or x & 1 == 1, --x, ~x)
    out[i, 9] = int(wp.int64(x) // wp.int64(7))
    out[i, 10] = 100
    out[i, 10] //= -d


@wp.kernel
def floats(
    a: wp.array(dtype=float), out: wp.array2d(dtype=float), wide: wp.array(dtype=wp.float64)
):
    i = wp.tid()
    x = a[i]
    out[i, 0] = x % 0.7 + x // 0.3
    out[i, 1] = wp.acos(x) + wp.asin(x)
    out[i, 2] = wp.sign(x) + wp.step(x) * 2.0 + wp.nonzero(x) * 4.0
    out[i, 3] = wp.frac(x) + wp.round(x) + wp.rint(0.5)
    out[i, 4] = wp.smoothstep(-1.0, 1.0, x) + wp.lerp(x, 3.0, 0.25) + x**2.0
    out[i, 5] = float(wp.sqrt(wp.abs(wp.float16(x))) * wp.float16(3.0))
    out[i, 6] = wp.degrees(x) * 0.01 + wp.radians(x) + wp.pi * gamma
    out[i, 7] = clamp(x) + wp.dot(TAPS, wp.vec3(x))
    out[i, 8] = float((wp.float64(0.1) - wp.float64(1) / wp.float64(10)) * wp.float64(1.0e9))
    wide[i] = (wp.float64(TENTH) * wp.float64(10.0) - wp.float64(1.0)) * wp.float64(1.0e9)


@wp.kernel
def scopes(
    a: wp.array(dtype=float), counts: wp.array(dtype=int), n: int, out: wp.array2d(dtype=float)
):
    block = 2.0 * a[0]
    i = wp.tid()
    if a[i] > 0.0:
        side = 1.0
    elif a[i] < -1.0:
        side = 2.0
    else:
        side = 3.0
    stop = counts[i] % 5 + 1
    total = float(0.0)
    for k in range(stop):
        stop += 1
        latest = a[k]
        total += latest
    out[i, 0] = side + total + latest + float(k) + block
    for j in range(n):
        j = j * 2
        total += float(j)
    for j in range(6, -6, counts[i] % 5 - 2):
        total += float(j) * 0.5
    for j in reversed(range(1, n)):
        total = total * 0.5 + float(j)
    out[i, 1] = total
    new, length = split(a[i])
    low, high = 1.0 - new, new
    low, high = high, low
    out[i, 2] = low - 2.0 * high + float(length) * wp.length(wp.vec2(new, 1.0))


@wp.kernel
def from_the_end(
    a: wp.array2d(dtype=float), picks: wp.array(dtype=int), out: wp.array2d(dtype=float)
):
    i, j = wp.tid()
    row = a[i - 1]
    v = wp.vec3(row[j], row[-1], a[-picks[j], j - 3])
    out[i, j] = v[-1] + v[picks[i] % 3 - 2] + last_of(row) + last_of(a[j])


@wp.kernel
def draws(seed: int, out: wp.array2d(dtype=float), points: wp.array2d(dtype=wp.vec3)):
    i = wp.tid()
    state = wp.rand_init(seed, i)
    points[i, 0] = wp.vec3(wp.randf(state), wp.randn(state), wp.randf(state, -1.0, 3.0))
    out[i, 0] = wp.randf(state) - 2.0 * wp.randf(state)
    out[i, 1] = wp.where(i % 2 == 0, wp.randf(state), 0.0) + float(wp.randi(state, -5, 9))
    out[i, 2] = float(wp.randu(state) >> wp.uint32(20)) + float(wp.randi(state) % 7)
    points[i, 1] = wp.sample_unit_sphere(state) + wp.sample_unit_sphere_surface(state)
    points[i, 2] = wp.sample_unit_hemisphere(state) - wp.sample_unit_hemisphere_surface(state)
    points[i, 3] = wp.sample_unit_cube(state)
    flat = wp.sample_unit_disk(state) + wp.sample_unit_ring(state) - wp.sample_triangle(state)
    flat = flat + wp.sample_unit_square(state)
    out[i, 3] = flat.x
    out[i, 4] = flat.y


@wp.kernel
def rotations(
    q: wp.array(dtype=wp.quat),
    t: wp.array(dtype=wp.transform),
    v: wp.array(dtype=wp.vec3),
    m: wp.array(dtype=wp.mat33),
    quats: wp.array2d(dtype=wp.quat),
    vectors: wp.array2d(dtype=wp.vec3),
    matrices: wp.array2d(dtype=wp.mat33),
):
    i = wp.tid()
    long = q[i] * 1.5
    axis, angle = wp.quat_to_axis_angle(long)
    quats[i, 0] = wp.quat_slerp(q[i], q[0], 0.3) * wp.quat_rpy(v[i].x, v[i].y, v[i].z)
    quats[i, 1] = wp.quat_from_matrix(wp.quat_to_matrix(q[i]))
    quats[i, 2] = wp.normalize(wp.quat()) + wp.quat(axis, angle) + wp.quat_inverse(long)
    vectors[i, 0] = (
        wp.quat_rotate(long, v[i]) + wp.quat_rotate_inv(long, v[0]) + wp.normalize(wp.vec3())
    )
    vectors[i, 1] = wp.transform_point(wp.transform_inverse(t[i]) * t[0], v[i]) * m[i]
    own = m[i] + wp.diag(wp.vec3(9.0))
    own[1] = own[1] + v[i] * 0.5
    matrices[i, 0] = wp.inverse(own) * wp.determinant(own) + wp.inverse(wp.mat33(1.0))
    matrices[i, 1] = wp.quat_to_matrix(long) + wp.skew(v[i]) + wp.matrix_from_cols(v[i], v[0], axis)
    twist = wp.spatial_vector(v[i], axis)
    force = wp.spatial_adjoint(m[i], own) * twist
    vectors[i, 2] = wp.spatial_top(wp.spatial_cross_dual(twist, force))
    vectors[i, 3] = wp.spatial_bottom(wp.spatial_cross(twist, force))


@wp.kernel
def structs(model: Model, bodies: wp.array(dtype=Body), out: wp.array(dtype=Body)):
    i = wp.tid()
    body = Body()
    body.alive = bodies[i].alive
    body.place = bodies[i].place + model.body.place * model.span[3]
    body.mass = model.body.mass + wp.float64(model.flag)
    out[i] = body
    model.sums[i % 3] += last_of(model.grid[i]) * float(model.sums.shape[0])


@wp.kernel
def atomics(
    a: wp.array(dtype=float),
    offsets: wp.array(dtype=int),
    low: wp.array(dtype=float),
    high: wp.array(dtype=wp.float64),
    box: wp.array(dtype=wp.vec3),
    tally: wp.array(dtype=wp.int64),
    own: wp.array3d(dtype=float),
):
    i, j, k = wp.tid()
    own[i, j, k] -= a[j] + float(wp.lower_bound(offsets, i + k))
    wp.atomic_min(low, i % 4, a[j] * a[k])
    wp.atomic_max(high, k, wp.float64(a[i] - 3.0))
    wp.atomic_min(box, 0, wp.vec3(a[i], -a[j], a[k]))
    wp.atomic_sub(tally, j, wp.int64(i))
