import warp as wp


@wp.func
def weighted(pair: tuple[wp.vec3, float]):
    return pair[0] * pair[1]


@wp.kernel
def scale(points: wp.array(dtype=wp.vec3), lists: wp.fabricarray(dtype=float)):
    i = wp.tid()
    pair = (points[i], lists[i])
    points[i] = weighted(pair)
