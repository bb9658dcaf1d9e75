import warp as wp

TEMPLATE = """
    out[{index}] = {factor} * x;   // "quoted", and a back\\slash
"""
FACTOR = 2.5


@wp.struct
class Cell:
    mass: float
    load: wp.array(dtype=float)


@wp.func
def helper(x: float):
    return x * x


@wp.func
def root(x: float):
    return wp.sqrt(helper(x))


@wp.func_grad(root)
def root_gradient(x: float, adj_root: float):
    if x > 0.0:
        wp.adjoint[x] += adj_root / helper(x)
    else:
        wp.adjoint[x] = 0.0


@wp.func
def halves(v: wp.vec2, a: wp.array(dtype=float), i: int):
    return v[0] * a[i], v[1]


@wp.func_grad(halves)
def halves_gradient(v: wp.vec2, a: wp.array(dtype=float), i: int, first: float, second: float):
    wp.adjoint[v] -= wp.vec2(first, second)
    wp.adjoint[a][i] += first * v[0]
    wp.atomic_add(wp.adjoint[a], i + 1, wp.adjoint[v][0])


@wp.func
def weigh(c: Cell, i: int):
    return c.mass * c.load[i]


@wp.func_grad(weigh)
def weigh_gradient(c: Cell, i: int, adj_weight: float):
    wp.adjoint[c.mass] += adj_weight
    wp.adjoint[c.load][i] += adj_weight * c.mass


@wp.func
def take(counter: wp.array(dtype=int), slots: wp.array(dtype=int), i: int):
    slots[i] = wp.atomic_add(counter, 0, 1)
    return slots[i]


@wp.func_replay(take)
def take_again(counter: wp.array(dtype=int), slots: wp.array(dtype=int), i: int):
    return slots[i]


@wp.func_native(
    TEMPLATE.format(index="i", factor=FACTOR), adj_snippet="adj_x += 1.0f;", replay_snippet=""
)
def put(out: wp.array(dtype=float), i: int, x: float): ...


BODY = f"return a * {FACTOR}f;" + "\n"


@wp.func_native(BODY, replay_snippet=BODY.replace("a *", "1.0f *"))
def times(a: float) -> float:
    """Multiplies."""


LANES, ROUNDS, TYPE = 4, 2, "float"


@wp.func_native(f"{TYPE} sum = a * {ROUNDS};" f"if (sum > 0) {{ sum += {LANES}; }} return sum;")
def spread(a: float, b: float = FACTOR) -> float: ...


@wp.kernel
def apply(a: wp.array(dtype=float), c: Cell, n: wp.array(dtype=int)):
    i = wp.tid()
    p, q = halves(wp.vec2(root(a[i])), a, take(n, n, i))
    put(a, i, times(p + spread(q)) + weigh(c, i))
