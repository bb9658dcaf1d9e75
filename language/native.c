#include "language/native.h"

#include "common/memory.h"

enum {
    MESH,
    MESH_POINT,
    MESH_RAY,
    MESH_QUERY,
    MESH_QUERY_TILED,
    BVH_QUERY,
    BVH_QUERY_TILED,
    GRID_QUERY,
    GRID_QUERY_HALF,
    GRID_QUERY_DOUBLE,
    TEXTURE_1D,
    TEXTURE_2D,
    TEXTURE_3D,
};
enum { ANY_SHAPE, BOX, RAY, CAPSULE, SPHERE };

// clang-format off
#define NATIVE(word, family, member, ...) \
    {.name = STR_INIT(word), .type = {.kind = TYPE_NATIVE, .rows = (member), .columns = (family)}, __VA_ARGS__}
#define NAMED(cpp, hashed) .spelling = (cpp), .code = (hashed)
#define ITERABLE .is_iterable = true

static const Native NATIVES[] = {
    NATIVE("Mesh", MESH, 0, NAMED("Mesh", NULL), .fields = " points velocities indices "),
    NATIVE("MeshQueryPoint", MESH_POINT, 0, NAMED("mesh_query_point_t", "mqp"), .fields = " result sign face u v "),
    NATIVE("MeshQueryRay", MESH_RAY, 0, NAMED("mesh_query_ray_t", "mqr"), .fields = " result sign face t u v normal "),
    NATIVE("MeshQueryAABB", MESH_QUERY, BOX, NAMED("mesh_query_aabb_t", "mqa"), ITERABLE, WITHOUT(query_families)),
    NATIVE("MeshQueryAABB", MESH_QUERY, BOX, NAMED("mesh_query_aabb_t", "mqab"), ITERABLE, WITH(query_families)),
    NATIVE("MeshQuerySphere", MESH_QUERY, SPHERE, NAMED("mesh_query_aabb_t", NULL), ITERABLE, WITH(query_families)),
    NATIVE("MeshQuery", MESH_QUERY, ANY_SHAPE, NAMED("mesh_query_aabb_t", "mqa"), ITERABLE, WITH(query_families)),
    NATIVE("MeshQueryAABBTiled", MESH_QUERY_TILED, 0, NAMED("mesh_query_aabb_thread_block_t", NULL), WITH(more_tiles)),
    NATIVE("BvhQuery", BVH_QUERY, ANY_SHAPE, NAMED("bvh_query_t", "bvhq")),
    NATIVE("BvhQueryAabb", BVH_QUERY, BOX, NAMED("bvh_query_t", NULL), WITH(query_families)),
    NATIVE("BvhQueryRay", BVH_QUERY, RAY, NAMED("bvh_query_t", NULL), WITH(query_families)),
    NATIVE("BvhQueryCapsule", BVH_QUERY, CAPSULE, NAMED("bvh_query_t", NULL), WITH(query_families)),
    NATIVE("BvhQuerySphere", BVH_QUERY, SPHERE, NAMED("bvh_query_t", NULL), WITH(query_families)),
    NATIVE("BvhQueryTiled", BVH_QUERY_TILED, 0, NAMED("bvh_query_thread_block_t", NULL), WITH(more_tiles)),
    NATIVE("HashGridQuery", GRID_QUERY, 0, NAMED("hash_grid_query_t", "hgq"), ITERABLE, WITHOUT(query_families)),
    NATIVE("HashGridQuery", GRID_QUERY, 0, NAMED("hash_grid_query_f", "hgq"), ITERABLE, WITH(query_families)),
    NATIVE("HashGridQueryH", GRID_QUERY_HALF, 0, NAMED("hash_grid_query_h", "hgqh"), ITERABLE, WITH(query_families)),
    NATIVE("HashGridQueryD", GRID_QUERY_DOUBLE, 0, NAMED("hash_grid_query_d", "hgqd"), ITERABLE, WITH(query_families)),
    NATIVE("Texture1D", TEXTURE_1D, 0, NAMED("texture1d_t", "t1"), .fields = " width ", WITH(textures)),
    NATIVE("Texture2D", TEXTURE_2D, 0, NAMED("texture2d_t", "t2"), .fields = " width height ", WITH(textures)),
    NATIVE("Texture3D", TEXTURE_3D, 0, NAMED("texture3d_t", "t3"), .fields = " width height depth ", WITH(textures)),
};

// A field has the same type in whatever holds it.
static const struct {
    const char *names;
    Type type;
} FIELDS[] = {
    {" result ",                  {.kind = TYPE_SCALAR, .scalar = SCALAR_BOOL}},
    {" face width height depth ", {.kind = TYPE_SCALAR, .scalar = SCALAR_INT32}},
    {" sign t u v ",              {.kind = TYPE_SCALAR, .scalar = SCALAR_FLOAT32}},
    {" normal ",                  {.kind = TYPE_VECTOR, .scalar = SCALAR_FLOAT32, .rows = 3}},
    {" points velocities ",       {.kind = TYPE_VECTOR, .scalar = SCALAR_FLOAT32, .rows = 3, .dimensions = 1}},
    {" indices ",                 {.kind = TYPE_SCALAR, .scalar = SCALAR_INT32, .dimensions = 1}},
};
// clang-format on

bool native_from_name(Str name, Type *type) {
    for (size_t i = 0; i < COUNT_OF(NATIVES); i++) {
        if (str_equal(NATIVES[i].name, name)) {
            *type = NATIVES[i].type;
            return true;
        }
    }
    return false;
}

const Native *native_find(const Target *target, Type type) {
    for (size_t i = 0; i < COUNT_OF(NATIVES); i++) {
        if (type_equal(NATIVES[i].type, type_element(type)) &&
            target_offers(target, NATIVES[i].availability)) {
            return &NATIVES[i];
        }
    }
    return NULL;
}

bool native_is_texture(Type type) {
    return type.columns >= TEXTURE_1D;
}

bool native_find_field(const Native *native, Str name, Type *type) {
    for (size_t i = 0; native->fields && i < COUNT_OF(FIELDS); i++) {
        if (str_is_listed(name, FIELDS[i].names)) {
            *type = FIELDS[i].type;
            return str_is_listed(name, native->fields);
        }
    }
    return false;
}
