#include "runner/features.h"

#include "common/memory.h"
#include "runner/cpp.h"

typedef struct {
    const char *previous; // the token before; NULL: any
    const char *start;    // of the token
    const char *header;   // the start of the name in an #include; NULL: none
    const char *feature;
} Sign;

static const Sign MISLEADING[] = {
    {"asm", "(", NULL, "inline assembly"},
    {"asm", "volatile", NULL, "inline assembly"},
    {NULL, "__asm", NULL, "inline assembly"},
    {NULL, "no_sanitize", NULL, "attributes that hide its accesses"},
    {NULL, "__no_sanitize", NULL, "attributes that hide its accesses"},
};

static const Sign MISSING[] = {
    {NULL, "cooperative_groups", "<cooperative_groups", "cooperative groups"},
    {"cub", "::", "<cub/", "CUB"},
    {"thrust", "::", "<thrust/", "Thrust"},
    {"cuda", "::", "<cuda/", "libcu++"},
    {"wmma", "::", "<mma.h", "tensor cores"},
    {NULL, "half2", NULL, "pairs of halves"},
    {NULL, "__float2half2", NULL, "pairs of halves"},
    {NULL, "__nv_bfloat", "<cuda_bf16", "bfloat16"},
    {NULL, "cudaTextureObject_t", NULL, "textures"},
    {NULL, "curandState", "<curand", "cuRAND"},
    {NULL, "cublas", "<cublas", "cuBLAS"},
    {NULL, "cudaMallocManaged", NULL, "managed memory"},
    {NULL, "cudaLaunch", NULL, "launches without <<<>>>"},
    {NULL, "cudaStreamCreate", NULL, "streams of its own"},
    {NULL, "cudaEvent", NULL, "events"},
};

static bool shows(const Sign *sign, Str previous, Str token) {
    if (token.data[0] == '#') {
        return sign->header && str_contains(token, str_from(sign->header));
    }
    return token.data[0] == sign->start[0] && str_starts_with(token, str_from(sign->start)) &&
           (!sign->previous || str_is(previous, sign->previous));
}

static const char *find(const Sign *signs, size_t count, Str code) {
    Str previous = STR("");
    for (Str token; cpp_next_token(&code, &token); previous = token) {
        for (size_t i = 0; i < count; i++) {
            if (shows(&signs[i], previous, token)) {
                return signs[i].feature;
            }
        }
    }
    return NULL;
}

// Every kernel of Warp 1.10.1 names the storage.
static bool uses_tiles(Str code) {
    Str scope = {0};
    Str joiner = {0};
    for (Str token; cpp_next_token(&code, &token); scope = joiner, joiner = token) {
        if (str_starts_with(token, STR("tile")) && str_is(scope, "wp") &&
            !str_is(token, "tile_shared_storage_t")) {
            return true;
        }
    }
    return false;
}

const char *features_find_misleading(Str code, bool allows_tiles) {
    return !allows_tiles && uses_tiles(code) ? "tiles in a launch that is not one of blocks"
                                             : find(MISLEADING, COUNT_OF(MISLEADING), code);
}

const char *features_find_missing(Str code) {
    return find(MISSING, COUNT_OF(MISSING), code);
}
