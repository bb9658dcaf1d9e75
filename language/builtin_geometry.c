// The rows for meshes, bounding volume hierarchies, hash grids, volumes and textures.
#include "common/memory.h"
#include "language/builtin_rows.h"

// clang-format off

#define NEW WITH(query_families)
#define OLD WITHOUT(query_families)
#define ROOT ", root: int32 = -1"
#define BOX "(id: uint64, low: vec3f, high: vec3f"
#define RAY "(id: uint64, start: vec3f, dir: vec3f"
#define BALL "(id: uint64, center: vec3f, radius: float32"
#define VOXEL "(id: uint64, i: int32, j: int32, k: int32"
#define SAMPLE "(id: uint64, uvw: vec3f, sampling_mode: int32"

// The second form leaves what it finds in its arguments.
#define CLOSEST(name, limit, sign, options, ...) \
    ROW(name "(id: uint64, point: vec3f, " limit ": float32" options ") -> MeshQueryPoint", ANY, TAKES_RESULT, __VA_ARGS__), \
    ROW(name "(id: uint64, point: vec3f, " limit ": float32, " sign "face: int32, bary_u: float32, bary_v: float32" \
        options ") -> bool", ANY, 0, __VA_ARGS__)
#define INSIDE "inside: float32, "

#define CAST_RAY(options, ...) \
    ROW("mesh_query_ray" RAY ", max_t: float32" options ") -> MeshQueryRay", ANY, TAKES_RESULT, __VA_ARGS__), \
    ROW("mesh_query_ray" RAY ", max_t: float32, t: float32, bary_u: float32, bary_v: float32, sign: float32, " \
        "normal: vec3f, face: int32" options ") -> bool", ANY, 0, __VA_ARGS__)

#define NEXT(name, query, options, cpp, ...) \
    ROW(name "(query: " query ", index: int32" options ") -> bool", ANY, NO_ADJOINT, .spelling = (cpp), __VA_ARGS__)
#define NEXT_IN_BVH(query, cpp) NEXT("bvh_query_next", query, ", max_dist: float32 = inf", cpp, NEW)

#define TRIANGLES(vertex) \
    "intersect_tri_tri(v0: " vertex ", v1: " vertex ", v2: " vertex ", u0: " vertex ", u1: " vertex ", u2: " vertex ") -> int32"

#define MAPPING(name, point) \
    ROW(name "(id: uint64, " point ": vec3f) -> vec3f", ANY), \
    ROW(name "(id: uint64, " point ": vec3d) -> vec3d", ANY, NEW)

#define TEXEL(texture, place) \
    ROW("texture_sample(tex: " texture ", " place ", dtype: type, lod: float32 = -1) -> _", ANY, BY(TEXEL), WITH(textures))

static const BuiltinRow ROWS[] = {
    // Meshes
    ROW("mesh_get(id: uint64) -> Mesh", ANY, NO_ADJOINT),
    ROW("mesh_get_point(id: uint64, index: int32) -> vec3f", ANY, NO_ADJOINT),
    ROW("mesh_get_velocity(id: uint64, index: int32) -> vec3f", ANY, NO_ADJOINT),
    ROW("mesh_get_index(id: uint64, index: int32) -> int32", ANY, NO_ADJOINT),
    ROW("mesh_get_bvh(id: uint64) -> uint64", ANY, NO_ADJOINT, NEW),
    ROW("mesh_get_group_root(id: uint64, group: int32) -> int32", ANY, NO_ADJOINT, NEW),
    ROW("mesh_eval_position(id: uint64, face: int32, bary_u: float32, bary_v: float32) -> vec3f", ANY),
    ROW("mesh_eval_velocity(id: uint64, face: int32, bary_u: float32, bary_v: float32) -> vec3f", ANY),
    ROW("mesh_eval_face_normal(id: uint64, face: int32) -> vec3f", ANY, NO_ADJOINT),
    CLOSEST("mesh_query_point", "max_dist", INSIDE, "", ALWAYS),
    CLOSEST("mesh_query_point_no_sign", "max_dist", "", "", ALWAYS),
    CLOSEST("mesh_query_furthest_point_no_sign", "min_dist", "", "", ALWAYS),
    CLOSEST("mesh_query_point_sign_normal", "max_dist", INSIDE, ", epsilon: float32 = 0.001", ALWAYS),
    CLOSEST("mesh_query_point_sign_winding_number", "max_dist", INSIDE, ", accuracy: float32 = 2, threshold: float32 = 0.5", ALWAYS),
    CLOSEST("mesh_query_point_sign_parity", "max_dist", INSIDE, ", n_sample: int32 = 1, perturbation_scale: float32 = 0.1", NEW),
    CAST_RAY("", OLD),
    CAST_RAY(ROOT, NEW),
    ROW("mesh_query_ray_anyhit" RAY ", max_t: float32" ROOT ") -> bool", ANY, NO_ADJOINT, NEW),
    ROW("mesh_query_ray_count_intersections" RAY ROOT ") -> int32", ANY, NO_ADJOINT, NEW),
    ROW("mesh_query_aabb" BOX ") -> MeshQueryAABB", ANY, NO_ADJOINT),
    ROW("mesh_query_sphere" BALL ") -> MeshQuerySphere", ANY, NO_ADJOINT, NEW),
    NEXT("mesh_query_aabb_next", "MeshQueryAABB", "", NULL, ALWAYS),
    NEXT("mesh_query_aabb_next", "MeshQuerySphere", "", "mesh_query_sphere_next", NEW),
    NEXT("mesh_query_aabb_next", "MeshQuery", "", "mesh_query_next_dynamic", NEW),
    NEXT("mesh_query_next", "MeshQueryAABB", "", "mesh_query_aabb_next", NEW),
    NEXT("mesh_query_next", "MeshQuerySphere", "", "mesh_query_sphere_next", NEW),
    NEXT("mesh_query_next", "MeshQuery", "", "mesh_query_next_dynamic", NEW),

    // Bounding volume hierarchies
    ROW("bvh_query_aabb" BOX ") -> BvhQuery", ANY, NO_ADJOINT, OLD),
    ROW("bvh_query_aabb" BOX ROOT ") -> BvhQueryAabb", ANY, NO_ADJOINT, NEW),
    ROW("bvh_query_ray" RAY ") -> BvhQuery", ANY, NO_ADJOINT, OLD),
    ROW("bvh_query_ray" RAY ROOT ") -> BvhQueryRay", ANY, NO_ADJOINT, NEW),
    ROW("bvh_query_capsule" RAY ", radius: float32" ROOT ") -> BvhQueryCapsule", ANY, NO_ADJOINT, NEW),
    ROW("bvh_query_sphere" BALL ROOT ") -> BvhQuerySphere", ANY, NO_ADJOINT, NEW),
    NEXT("bvh_query_next", "BvhQuery", "", NULL, OLD),
    NEXT_IN_BVH("BvhQueryAabb", NULL),
    NEXT_IN_BVH("BvhQueryRay", "bvh_query_ray_next"),
    NEXT_IN_BVH("BvhQueryCapsule", "bvh_query_capsule_next"),
    NEXT_IN_BVH("BvhQuerySphere", "bvh_query_sphere_next"),
    NEXT_IN_BVH("BvhQuery", "bvh_query_next_dynamic"),
    ROW("bvh_get_group_root(id: uint64, group: int32) -> int32", ANY, NO_ADJOINT, NEW),

    // Hash grids
    ROW("hash_grid_query(id: uint64, point: vec3f, max_dist: float32) -> HashGridQuery", ANY, NO_ADJOINT),
    ROW("hash_grid_query(id: uint64, point: vec3h, max_dist: float16) -> HashGridQueryH", ANY, NO_ADJOINT, NEW),
    ROW("hash_grid_query(id: uint64, point: vec3d, max_dist: float64) -> HashGridQueryD", ANY, NO_ADJOINT, NEW),
    ROW("hash_grid_query(id: uint64, point: vec3f, max_dist: float32, group: int32) -> HashGridQuery", ANY, NO_ADJOINT, NEW),
    ROW("hash_grid_query(id: uint64, point: vec3h, max_dist: float16, group: int32) -> HashGridQueryH", ANY, NO_ADJOINT, NEW),
    ROW("hash_grid_query(id: uint64, point: vec3d, max_dist: float64, group: int32) -> HashGridQueryD", ANY, NO_ADJOINT, NEW),
    NEXT("hash_grid_query_next", "HashGridQuery", "", NULL, ALWAYS),
    NEXT("hash_grid_query_next", "HashGridQueryH", "", NULL, NEW),
    NEXT("hash_grid_query_next", "HashGridQueryD", "", NULL, NEW),
    ROW("hash_grid_point_id(id: uint64, index: int32) -> int32", ANY, NO_ADJOINT),

    // Triangles and edges
    ROW(TRIANGLES("vec3f"), ANY, NO_ADJOINT),
    ROW(TRIANGLES("vec3d"), ANY, NO_ADJOINT),
    ROW("closest_point_edge_edge(p1: vec3f, q1: vec3f, p2: vec3f, q2: vec3f, epsilon: float32) -> vec3f", ANY),

    // Volumes
    ROW("volume_sample" SAMPLE ", dtype: type) -> _", ANY, BY(VOXEL)),
    ROW("volume_sample_grad" SAMPLE ", grad: _, dtype: type) -> _", ANY, BY(VOXEL)),
    ROW("volume_lookup" VOXEL ", dtype: type) -> _", ANY, NO_ADJOINT, BY(VOXEL)),
    ROW("volume_store" VOXEL ", value: _)", ANY, NO_ADJOINT, BY(VOXEL)),
    ROW("volume_sample_index" SAMPLE ", voxel_data: A[], background: A) -> A", ANY, BY(VOXEL)),
    ROW("volume_sample_grad_index" SAMPLE ", voxel_data: A[], background: A, grad: _) -> A", ANY, BY(VOXEL)),
    ROW("volume_sample_f" SAMPLE ") -> float32", ANY),
    ROW("volume_sample_v" SAMPLE ") -> vec3f", ANY),
    ROW("volume_sample_i(id: uint64, uvw: vec3f) -> int32", ANY, CALL_INTEGER_WORK),
    ROW("volume_sample_grad_f" SAMPLE ", grad: vec3f) -> float32", ANY),
    ROW("volume_lookup_f" VOXEL ") -> float32", ANY, NO_ADJOINT),
    ROW("volume_lookup_v" VOXEL ") -> vec3f", ANY, NO_ADJOINT),
    ROW("volume_lookup_i" VOXEL ") -> int32", ANY, NO_ADJOINT),
    ROW("volume_lookup_index" VOXEL ") -> int32", ANY, NO_ADJOINT),
    ROW("volume_store_f" VOXEL ", value: float32)", ANY, NO_ADJOINT),
    ROW("volume_store_v" VOXEL ", value: vec3f)", ANY, NO_ADJOINT),
    ROW("volume_store_i" VOXEL ", value: int32)", ANY, NO_ADJOINT),
    ROW("volume_voxel_count(id: uint64) -> int32", ANY, NO_ADJOINT, NEW),
    MAPPING("volume_index_to_world", "uvw"),
    MAPPING("volume_index_to_world_dir", "uvw"),
    MAPPING("volume_world_to_index", "xyz"),
    MAPPING("volume_world_to_index_dir", "xyz"),

    // Textures
    TEXEL("Texture1D", "u: float32"),
    TEXEL("Texture2D", "uv: vec2f"),
    TEXEL("Texture2D", "u: float32, v: float32"),
    TEXEL("Texture3D", "uvw: vec3f"),
    TEXEL("Texture3D", "u: float32, v: float32, w: float32"),
};

// clang-format on

BuiltinRows builtin_geometry_rows(void) {
    return (BuiltinRows){ROWS, COUNT_OF(ROWS)};
}
