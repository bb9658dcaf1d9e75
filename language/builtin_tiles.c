// The rows for tiles. Their operators stand with the other operators.
#include "common/memory.h"
#include "language/builtin_rows.h"

// clang-format off

#define NEW WITH(more_tiles)
#define OLD WITHOUT(more_tiles)
#define STORAGE ", storage: str = 'register'"
#define CHECKED ", bounds_check: bool = True"
#define ALIGNED ", aligned: bool = False"
#define TRIANGLE ", fill_mode: str = 'lower'"
#define PRECISION ", precision: str = 'default'"

#define MAKE(name, parameters, which, ...) \
    ROW(name "(shape: ints" parameters STORAGE ") -> tile", ANY, NO_ADJOINT, BY(which), __VA_ARGS__)

#define BY_RANK(name, parameters, ...) \
    ROW(name "(a: tile, i: int32" parameters, ANY, __VA_ARGS__), \
    ROW(name "(a: tile, i: int32, j: int32" parameters, ANY, __VA_ARGS__), \
    ROW(name "(a: tile, i: int32, j: int32, k: int32" parameters, ANY, __VA_ARGS__), \
    ROW(name "(a: tile, i: int32, j: int32, k: int32, l: int32" parameters, ANY, __VA_ARGS__)

#define BLOCK_QUERY(name, cpp, parameters, query) \
    ROW(name "(id: uint64, " parameters ") -> " query, ANY, NO_ADJOINT, .spelling = (cpp), NEW)
#define BLOCK_NEXT(name, cpp, query) \
    ROW(name "(query: " query ") -> tile", ANY, NO_ADJOINT, .spelling = (cpp), BY(TILE_OF_HITS), NEW)

static const BuiltinRow ROWS[] = {
    // Making tiles
    MAKE("tile_zeros", ", dtype: type", TILE_FILLED, OLD),
    MAKE("tile_zeros", ", dtype: type = float", TILE_FILLED, NEW),
    MAKE("tile_ones", ", dtype: type", TILE_FILLED, OLD),
    MAKE("tile_ones", ", dtype: type = float", TILE_FILLED, NEW),
    MAKE("tile_empty", ", dtype: type = float", TILE_FILLED, NEW),
    MAKE("tile_full", ", value: _, dtype: type", TILE_FILLED, OLD),
    MAKE("tile_full", ", value: _, dtype: type = None", TILE_FILLED, NEW),
    MAKE("tile_from_thread", ", value: _, thread_idx: int32", TILE_FILLED, NEW),
    MAKE("tile_randi", ", rng: uint32", TILE_RANDOM, NEW),
    MAKE("tile_randi", ", rng: uint32, min: int32, max: int32", TILE_RANDOM, NEW),
    MAKE("tile_randf", ", rng: uint32", TILE_RANDOM, NEW),
    MAKE("tile_randf", ", rng: uint32, min: float32, max: float32", TILE_RANDOM, NEW),
    ROW("tile_arange(stop: _, dtype: type = None" STORAGE ") -> tile", ANY, NO_ADJOINT, BY(TILE_RANGE)),
    ROW("tile_arange(start: _, stop: _, step: _ = None, dtype: type = None" STORAGE ") -> tile", ANY, NO_ADJOINT, BY(TILE_RANGE)),
    ROW("tile(x: _, preserve_type: bool = False) -> tile", ANY, BY(TILE_OF_THREADS)),
    ROW("untile(a: tile) -> _", ANY, BY(UNTILE)),

    // Arrays
    ROW("tile_load(a: _[], shape: ints, offset: ints = None" STORAGE CHECKED ") -> tile", ANY, BY(TILE_LOAD), OLD),
    ROW("tile_load(a: _[], shape: ints, offset: ints = None" STORAGE CHECKED ALIGNED ") -> tile", ANY, BY(TILE_LOAD), NEW),
    ROW("tile_store(a: _[], t: tile, offset: ints = None" CHECKED ")", ANY, CALL_NOT_REPLAYED, BY(TILE_STORE), OLD),
    ROW("tile_store(a: _[], t: tile, offset: ints = None" CHECKED ALIGNED ")", ANY, CALL_NOT_REPLAYED, BY(TILE_STORE), NEW),
    ROW("tile_atomic_add(a: _[], t: tile, offset: ints = None" CHECKED ") -> tile", ANY, CALL_NOT_REPLAYED, BY(TILE_STORE)),
    ROW("tile_load_indexed(a: _[], indices: tile, shape: ints, offset: ints = None, axis: int32 = 0" STORAGE ") -> tile",
        ANY, BY(TILE_LOAD)),
    ROW("tile_store_indexed(a: _[], indices: tile, t: tile, offset: ints = None, axis: int32 = 0)",
        ANY, CALL_NOT_REPLAYED, BY(TILE_STORE)),
    ROW("tile_atomic_add_indexed(a: _[], indices: tile, t: tile, offset: ints = None, axis: int32 = 0) -> tile",
        ANY, CALL_NOT_REPLAYED, BY(TILE_STORE)),

    // Views and elements
    ROW("tile_view(t: tile, offset: ints, shape: ints = None) -> tile", ANY, NO_ADJOINT, BY(TILE_VIEW)),
    ROW("tile_squeeze(t: tile, axis: ints = None) -> tile", ANY, BY(TILE_SQUEEZE)),
    ROW("tile_reshape(t: tile, shape: ints) -> tile", ANY, BY(TILE_RESHAPE)),
    ROW("tile_transpose(a: tile) -> tile", ANY, BY(TILE_TRANSPOSE)),
    ROW("tile_broadcast(a: tile, shape: ints) -> tile", ANY, BY(TILE_BROADCAST)),
    ROW("tile_assign(dst: tile, src: tile, offset: ints = None)", ANY, BY(TILE_ASSIGN)),
    BY_RANK("tile_extract", ") -> _", BY(TILE_EXTRACT)),
    ROW("tile_extract(a: tile, i: int32, j: int32, k: int32, l: int32, m: int32, n: int32 = None) -> _", ANY, BY(TILE_EXTRACT)),
    BY_RANK("tile_scatter_add", ", value: _, has_value: bool, atomic: bool = True)", BY(TILE_SCATTER), NEW),
    BY_RANK("tile_scatter_masked", ", value: _, has_value: bool)", BY(TILE_SCATTER), NEW),

    // Element by element
    ROW("tile_astype(t: tile, dtype: type) -> tile", ANY, BY(TILE_CONVERT)),
    ROW("tile_map(op: function, a: tile) -> tile", ANY, .spelling = "tile_unary_map", BY(TILE_MAP)),
    ROW("tile_map(op: function, a: tile, b: tile) -> tile", ANY, .spelling = "tile_binary_map", BY(TILE_MAP), OLD),
    ROW("tile_map(op: function, a: tile, b: _) -> tile", ANY, .spelling = "tile_binary_map", BY(TILE_MAP), NEW),
    ROW("tile_map(op: function, a: tile, b: _, c: _, d: _ = None, e: _ = None, f: _ = None, g: _ = None, h: _ = None) -> tile",
        ANY, BY(TILE_MAP), NEW),
    ROW("tile_axpy(alpha: _, src: tile, dest: tile)", ANY, BY(TILE_AXPY), NEW),

    // Reductions, scans and sorting
    ROW("tile_sum(a: tile) -> tile", ANY, BY(TILE_REDUCE)),
    ROW("tile_sum(a: tile, axis: int32) -> tile", ANY, BY(TILE_REDUCE), OLD),
    ROW("tile_sum(a: tile, axis: int32) -> tile", ANY, CALL_ADJOINT_HAS_INSTANCE, .spelling = "tile_sum_axis", BY(TILE_REDUCE), NEW),
    ROW("tile_reduce(op: function, a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_REDUCE)),
    ROW("tile_reduce(op: function, a: tile, axis: int32) -> tile", ANY, NO_ADJOINT, .spelling = "tile_reduce_axis", BY(TILE_REDUCE)),
    ROW("tile_min(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_EXTREME)),
    ROW("tile_max(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_EXTREME)),
    ROW("tile_argmin(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_EXTREME)),
    ROW("tile_argmax(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_EXTREME)),
    ROW("tile_dot(a: tile, b: tile) -> tile", ANY, BY(TILE_DOT), NEW),
    ROW("tile_scan_inclusive(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_SCAN)),
    ROW("tile_scan_exclusive(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_SCAN)),
    ROW("tile_scan_max_inclusive(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_SCAN), NEW),
    ROW("tile_scan_min_inclusive(a: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_SCAN), NEW),
    ROW("tile_sort(keys: tile, values: tile)", ANY, NO_ADJOINT, BY(TILE_SORT)),

    // Linear algebra. The older Warp has the rest of it only for a GPU of a known architecture.
    ROW("tile_diag_add(a: tile, d: tile) -> tile", ANY, NO_ADJOINT, BY(TILE_DIAGONAL)),
    ROW("tile_matmul(a: tile, b: tile, out: tile, alpha: T = 1, beta: T = 1" PRECISION ")",
        FLOATS, .spelling = "tile_matmul_acc", BY(TILE_PRODUCT), NEW),
    ROW("tile_matmul(a: tile, b: tile, alpha: T = 1" PRECISION ") -> tile", FLOATS, BY(TILE_PRODUCT), NEW),
    ROW("tile_cholesky(A: tile" TRIANGLE ") -> tile", ANY, CALL_ADJOINT_HAS_INSTANCE, BY(TILE_FACTOR), NEW),
    ROW("tile_cholesky_inplace(A: tile" TRIANGLE ", zero_opposite: bool = True)", ANY, NO_ADJOINT, BY(TILE_FACTOR), NEW),
    ROW("tile_lu(A: tile) -> tile, tile, tile", ANY, BY(TILE_FACTOR), NEW),
    ROW("tile_ldlt(A: tile" TRIANGLE ") -> tile, tile, tile", ANY, CALL_ADJOINT_HAS_INSTANCE, BY(TILE_FACTOR), NEW),
    ROW("tile_cholesky_solve(L: tile, y: tile" TRIANGLE ") -> tile", ANY, NO_ADJOINT, BY(TILE_SOLVE), NEW),
    ROW("tile_cholesky_solve_inplace(L: tile, y: tile" TRIANGLE ")", ANY, NO_ADJOINT, BY(TILE_SOLVE), NEW),
    ROW("tile_lower_solve(L: tile, y: tile) -> tile", ANY, CALL_NO_NAMESPACE, BY(TILE_SOLVE), NEW),
    ROW("tile_lower_solve_inplace(L: tile, y: tile)", ANY, MACRO, BY(TILE_SOLVE), NEW),
    ROW("tile_upper_solve(U: tile, z: tile) -> tile", ANY, MACRO, BY(TILE_SOLVE), NEW),
    ROW("tile_upper_solve_inplace(U: tile, z: tile)", ANY, MACRO, BY(TILE_SOLVE), NEW),
    ROW("tile_fft(inout: tile)", ANY, CALL_NO_NAMESPACE, BY(TILE_FOURIER), NEW),
    ROW("tile_ifft(inout: tile)", ANY, CALL_NO_NAMESPACE, BY(TILE_FOURIER), NEW),

    // Stacks that the threads of a block share
    ROW("tile_stack(capacity: int32, dtype: type) -> stack", ANY, NO_ADJOINT, .spelling = "tile_stack_init", BY(STACK), NEW),
    ROW("tile_stack_push(s: stack, value: _, has_value: bool) -> int32", ANY, NO_ADJOINT, BY(STACK_TOP), NEW),
    ROW("tile_stack_pop(s: stack) -> _, int32", ANY, NO_ADJOINT, BY(STACK_TOP), NEW),
    ROW("tile_stack_clear(s: stack)", ANY, NO_ADJOINT, NEW),
    ROW("tile_stack_count(s: stack) -> int32", ANY, NO_ADJOINT, NEW),

    // Queries that the threads of a block make together
    BLOCK_QUERY("tile_bvh_query_aabb", NULL, "low: vec3f, high: vec3f", "BvhQueryTiled"),
    BLOCK_QUERY("bvh_query_aabb_tiled", "tile_bvh_query_aabb", "low: vec3f, high: vec3f", "BvhQueryTiled"),
    BLOCK_QUERY("tile_bvh_query_ray", NULL, "start: vec3f, dir: vec3f", "BvhQueryTiled"),
    BLOCK_QUERY("bvh_query_ray_tiled", "tile_bvh_query_ray", "start: vec3f, dir: vec3f", "BvhQueryTiled"),
    BLOCK_QUERY("tile_mesh_query_aabb", NULL, "low: vec3f, high: vec3f", "MeshQueryAABBTiled"),
    BLOCK_QUERY("mesh_query_aabb_tiled", "tile_mesh_query_aabb", "low: vec3f, high: vec3f", "MeshQueryAABBTiled"),
    BLOCK_NEXT("tile_bvh_query_next", NULL, "BvhQueryTiled"),
    BLOCK_NEXT("bvh_query_next_tiled", "tile_bvh_query_next", "BvhQueryTiled"),
    BLOCK_NEXT("tile_mesh_query_aabb_next", NULL, "MeshQueryAABBTiled"),
    BLOCK_NEXT("mesh_query_aabb_next_tiled", "tile_mesh_query_aabb_next", "MeshQueryAABBTiled"),
    ROW("tile_query_valid(query: BvhQueryTiled) -> bool", ANY, NO_ADJOINT, NEW),
    ROW("tile_query_valid(query: MeshQueryAABBTiled) -> bool", ANY, NO_ADJOINT, NEW),
};

// The C++ function of each of Warp's own overloads, and two facts about its adjoint.
#define OVERLOAD(cpp, facts) "('" cpp "', " facts ")"
#define LONE(name, facts) {name, name "(" OVERLOAD(name, facts) ",)"}
#define PRODUCT ", " OVERLOAD("tile_matmul", "False, True")

static const struct {
    const char *name;
    const char *description;
} HASHED[] = {
    {"tile_sum", "tile_sum(" OVERLOAD("tile_sum_axis", "True, True") ", " OVERLOAD("tile_sum", "False, True") ")"},
    {"tile_matmul", "tile_matmul_acc(" OVERLOAD("tile_matmul_acc", "False, True") PRODUCT PRODUCT PRODUCT ")"},
    LONE("tile_diag_add", "False, False"),
    LONE("tile_fft", "False, True"),
    LONE("tile_ifft", "False, True"),
    LONE("tile_lu", "False, True"),
    LONE("tile_ldlt", "True, True"),
    LONE("tile_cholesky", "False, True"),
    LONE("tile_cholesky_inplace", "False, False"),
    LONE("tile_cholesky_solve", "False, False"),
    LONE("tile_cholesky_solve_inplace", "False, False"),
    LONE("tile_lower_solve", "False, True"),
    LONE("tile_lower_solve_inplace", "False, False"),
    LONE("tile_upper_solve", "False, False"),
    LONE("tile_upper_solve_inplace", "False, False"),
};

// clang-format on

const char *builtin_hashed_description(Str name) {
    for (size_t i = 0; i < COUNT_OF(HASHED); i++) {
        if (str_is(name, HASHED[i].name)) {
            return HASHED[i].description;
        }
    }
    return NULL;
}

BuiltinRows builtin_tile_rows(void) {
    return (BuiltinRows){ROWS, COUNT_OF(ROWS)};
}
