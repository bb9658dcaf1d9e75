import warp as wp


@wp.kernel
def k(a: wp.array2d(dtype=float), b: wp.array(dtype=int), h: wp.uint64, x: float, n: int):
    t = wp.tile(wp.vec3(x))
    s = wp.tile_stack(8, int)
    for i in range(n):
        t += wp.tile_full((3, 256), wp.tile_reduce(wp.max, t, axis=1)[i], float)
        wp.tile_stack_push(s, wp.tile_sum(wp.tile_load(b, 4))[0], i > 2)
    a[0, 0] = wp.untile(t).x
