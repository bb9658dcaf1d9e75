import warp as wp


@wp.kernel
def k(a: wp.array2d(dtype=float), b: wp.array(dtype=int), h: wp.uint64, x: float, n: int):
    t = wp.tile_load(a, (4, 8), offset=(n, 0), storage="shared")
    u = wp.tile_reshape(wp.tile_transpose(t), (2, -1))
    t[1:3, n] = wp.tile_squeeze(wp.tile_view(u, (0, 1), (2, 1)))
    t[n, -1] += t[wp.tile_load(b, 2), :][0, 0]
    wp.tile_assign(t, wp.tile_broadcast(t[0][::-1], (4, 8)), (0, 0))
