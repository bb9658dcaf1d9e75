import warp as wp

DRAG = 0.1


@wp.func
def blend(x: wp.vec3):
    return x * DRAG
