import warp as wp


@wp.func
def is_inside(x: float):
    return x < 1.0


@wp.func
def is_inside(v: wp.vec2):
    return wp.length(v) < 1.0


for overload in (is_inside, *is_inside.user_overloads.values()):
    overload.is_differentiable = False


@wp.kernel
def clip(a: wp.array(dtype=float), v: wp.vec2):
    if is_inside(a[0]) or is_inside(v):
        a[1] = 0.0
