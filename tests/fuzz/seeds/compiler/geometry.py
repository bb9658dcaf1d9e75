import warp as wp


@wp.kernel
def k(a: wp.array2d(dtype=float), b: wp.array(dtype=int), h: wp.uint64, x: float, n: int):
    p = wp.vec3(a[0, 0])
    found = wp.zeros(4, dtype=wp.vec3)
    for i in wp.hash_grid_query(h, p, x):
        hit = wp.mesh_query_ray(h, p, wp.mesh_get(h).points[i], x)
        found[i] = hit.normal * wp.volume_sample(h, p, wp.Volume.LINEAR, dtype=float)
    q = wp.bvh_query_aabb(h, p, found[0])
    while wp.bvh_query_next(q, n):
        wp.array(a.ptr, (n,), float)[0] = wp.frac(a[n, 0])
