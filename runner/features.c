#include "runner/features.h"

#include "common/memory.h"
#include "runner/cpp.h"

typedef struct {
    const char *previous; // the token before; NULL: any
    const char *start;    // of the token
    const char *header;   // the start of the name in an #include; NULL: none
    const char *feature;
} Sign;

static const Sign SIGNS[] = {
    {"asm", "(", NULL, "inline assembly"},
    {"asm", "volatile", NULL, "inline assembly"},
    {NULL, "__asm", NULL, "inline assembly"},
    {NULL, "no_sanitize", NULL, "attributes that hide its accesses"},
    {NULL, "__no_sanitize", NULL, "attributes that hide its accesses"},
    {"extern", "__shared__", NULL, "dynamic shared memory"},
    {NULL, "cooperative_groups", "<cooperative_groups", "cooperative groups"},
    {"cub", "::", "<cub/", "CUB"},
    {"thrust", "::", "<thrust/", "Thrust"},
    {"wmma", "::", "<mma.h", "tensor cores"},
    {NULL, "__half", "<cuda_fp16", "CUDA's half types"},
    {NULL, "__nv_bfloat", "<cuda_bf16", "CUDA's half types"},
    {NULL, "cudaTextureObject_t", NULL, "textures"},
    {NULL, "curandState", "<curand", "cuRAND"},
};

static bool shows(const Sign *sign, Str previous, Str token) {
    if (token.data[0] == '#') {
        return sign->header && str_contains(token, str_from(sign->header));
    }
    return token.data[0] == sign->start[0] && str_starts_with(token, str_from(sign->start)) &&
           (!sign->previous || str_is(previous, sign->previous));
}

// Compiled for the CPU, Warp's headers give a tile to one thread, not to a block.
static bool is_tile_operation(Str previous, Str token) {
    return str_is(previous, "::") && str_starts_with(token, STR("tile")) &&
           !str_is(token, "tile_shared_storage_t");
}

const char *features_find_unsupported(Str code, Device device) {
    Str previous = STR("");
    for (Str token; cpp_next_token(&code, &token); previous = token) {
        if (device == DEVICE_CUDA && is_tile_operation(previous, token)) {
            return "Warp's tiles";
        }
        for (size_t i = 0; i < COUNT_OF(SIGNS); i++) {
            if (shows(&SIGNS[i], previous, token)) {
                return SIGNS[i].feature;
            }
        }
    }
    return NULL;
}
