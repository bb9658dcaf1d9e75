"""Sources for `farm verify --run`: some keep the launch contract and some break it."""


def kernel(parameters, *body, before=""):
    lines = "".join(f"    {line}\n" for line in body)
    return f"{before}@wp.kernel\ndef case({parameters}):\n{lines}"


FLOATS = "x: wp.array(dtype=float)"
INTS = "k: wp.array(dtype=int)"
TID = "i = wp.tid()"
STRUCTS = """@wp.struct
class Inner:
    turn: wp.quat
    count: int
    small: wp.float16
    on: bool

@wp.struct
class Outer:
    inner: Inner
    gain: float
    mass: wp.array(dtype=float)

"""


def helper(result):
    return f"@wp.func\ndef helper(a: float):\n    return {result}\n\n"


# Each asserts a clause of the contract, so it runs only if its arguments keep that clause.
SOUND = [
    kernel(
        f"{FLOATS}, mass: wp.array(dtype=wp.float64), h: wp.array(dtype=wp.float16), dt: float",
        TID,
        "assert wp.abs(x[i]) <= 2.0 and wp.abs(float(h[i])) <= 2.0",
        "assert float(mass[i]) >= 0.1 and float(mass[i]) <= 1.0 and dt >= 0.1 and dt <= 1.0",
        "assert x.shape[0] >= 16 and x.shape[0] <= 64",
    ),
    kernel(
        f"{INTS}, parent: wp.array(dtype=wp.int64), row_offsets: wp.array(dtype=int), n: int",
        TID,
        "extent = k.shape[0]",
        "assert k[i] >= 0 and k[i] < extent and n >= 1 and n <= extent",
        "assert int(parent[i]) >= -1 and int(parent[i]) < extent",
        "assert row_offsets[i] <= row_offsets[i + 1] and row_offsets[i + 1] <= extent",
    ),
    kernel(
        "grid: wp.array3d(dtype=wp.vec3), flat: wp.array(dtype=float)",
        "i, j, k = wp.tid()",
        "n = grid.shape[2]",
        "assert flat.shape[0] == n * n * n",
        "flat[(i * n + j) * n + k] = grid[k, i, j][0]",
    ),
    kernel("a: wp.array4d(dtype=wp.uint8)", "i, j, k, m = wp.tid()", "a[m, k, j, i] = wp.uint8(m)"),
    kernel(
        "q: wp.array(dtype=wp.quat), t: wp.array(dtype=wp.transform), r: wp.quat, u: wp.transform",
        TID,
        "assert wp.abs(wp.length(q[i] * r) - 1.0) < 0.001",
        "assert wp.abs(wp.length(wp.transform_get_rotation(t[i] * u)) - 1.0) < 0.001",
    ),
    kernel(
        "m: wp.mat33, s: wp.spatial_matrix, v: wp.vec3i, w: wp.array(dtype=wp.vec2i), on: bool,"
        " mask: wp.array(dtype=bool), seed: wp.uint32, big: wp.uint64, half: wp.float16",
        TID,
        "assert wp.abs(m[2, 1]) <= 2.0 and wp.abs(s[5, 5]) <= 2.0 and v[2] >= 1",
        "assert float(half) > 0.09",
        "mask[w[i][1]] = on",
    ),
    kernel(
        "outer: Outer, inners: wp.array(dtype=Inner)",
        TID,
        "assert outer.mass[i] >= 0.1 and outer.gain >= 0.1 and outer.inner.count >= 1",
        "assert inners[i].count >= 1 and float(inners[i].small) > 0.09",
        "assert wp.abs(wp.length(inners[i].turn * outer.inner.turn) - 1.0) < 0.001",
        before=STRUCTS,
    ),
    # Atomics are no race, even where the order of the threads shows in the result.
    kernel(f"{FLOATS}, total: wp.array(dtype=float)", TID, "wp.atomic_add(total, 0, x[i])"),
    kernel(
        f"{INTS}, count: wp.array(dtype=int)",
        TID,
        "slot = wp.atomic_add(count, 0, 1)",
        "k[slot % k.shape[0]] = i",
    ),
    # Built as one module, these two must still each call their own function.
    kernel("", "assert helper(1.0) == 2.0", before=helper("a + 1.0")),
    kernel("", "assert helper(1.0) == 3.0", before=helper("a + 2.0")),
]

# What the report must say, and the source.
UNSOUND = [
    ("out of bounds: it reads x[", kernel(FLOATS, TID, "x[i] = x[i + 1]")),
    (
        "j < arr.shape[1]",
        kernel("a: wp.array2d(dtype=float)", "i, j = wp.tid()", "a[0, j + 1] = 0.0"),
    ),
    ("assert x[i] > 0.0", kernel(FLOATS, TID, "assert x[i] > 0.0")),
    ("is nan", kernel(FLOATS, TID, "x[i] = wp.sqrt(x[i])")),
    ("zeros and range ends", kernel(FLOATS, TID, "x[i] = 1.0 / x[i]")),
    ("divides an integer by zero", kernel(INTS, TID, "k[i] = 100 // k[i]")),
    ("does not end", kernel(FLOATS, TID, "while x[i] < 3.0:", "    x[i] = 0.0")),
    (
        "inners[0].turn[0] is inf",
        kernel(
            "inners: wp.array(dtype=Inner)",
            "inners[0].turn = wp.quat(wp.inf, 0.0, 0.0, 0.0)",
            before=STRUCTS,
        ),
    ),
    ("has a race: x[", kernel(FLOATS, TID, "x[i] = x[wp.max(i - 1, 0)]")),
    ("has a race: k[", kernel(INTS, TID, "k[i // 2] = i")),
    ("Warp rejects the source", kernel(FLOATS, TID, "x[i] = y")),
]
