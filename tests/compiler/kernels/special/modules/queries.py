import warp as wp


@wp.func
def depth(hit: wp.MeshQueryPoint):
    return hit.sign * hit.u


@wp.func
def count(query: wp.BvhQuery):
    item = int(0)
    total = int(0)
    while wp.bvh_query_next(query, item):
        total += 1
    return total


@wp.func
def either(tree: wp.uint64, p: wp.vec3, by_ray: bool):
    if by_ray:
        return wp.bvh_query_ray(tree, p, -p)
    return wp.bvh_query_aabb(tree, -p, p)


@wp.func
def ray(tree: wp.uint64, p: wp.vec3) -> wp.BvhQuery:
    return wp.bvh_query_ray(tree, p, -p)


@wp.kernel
def probe(mesh: wp.uint64, tree: wp.uint64, p: wp.vec3, out: wp.array(dtype=float)):
    item = int(count(wp.bvh_query_aabb(tree, -p, p)))
    if wp.bvh_query_next(either(tree, p, item > 0), item) or wp.bvh_query_next(ray(tree, p), item):
        out[item] = depth(wp.mesh_query_point(mesh, p, 1.0))
