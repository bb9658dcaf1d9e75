import warp as wp


@wp.kernel
def k(a: wp.array2d(dtype=float), b: wp.array(dtype=int), h: wp.uint64, x: float, n: int):
    t = wp.tile_diag_add(wp.tile_load(a, (4, 4)), wp.tile_arange(0.0, 0.4, 0.1))
    y = wp.tile_cholesky_solve(wp.tile_cholesky(t, "upper"), wp.tile_matmul(t, t, alpha=x))
    p, q, r = wp.tile_lu(y)
    wp.tile_fft(wp.tile_zeros((2, 512), dtype=wp.vec2))
    wp.tile_atomic_add(a, wp.tile_map(wp.mul, p, x) / 2.0)
