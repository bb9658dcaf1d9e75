#include "worker/rewrite/technique.h"

#include "common/memory.h"

struct Technique {
    const char *name;
    const char *labels; // of the variants that are written with it
    Traits needed;      // one, or none
    Traits banned;
};

// The ways to choose between values. A reduction of a tile is one.
#define CHOICES (TRAIT(BRANCH) | TRAIT(SELECT) | TRAIT(EXTREMUM) | TRAIT(TILE))
#define BY_ELEMENTS (TRAIT(ELEMENT_READ) | TRAIT(LOOP))

// clang-format off
static const Technique TECHNIQUES[] = {
    {"branches", " branches ", TRAIT(BRANCH), CHOICES & ~TRAIT(BRANCH)},
    {"selects", " selects gather_with_selects boolean_expression ", TRAIT(SELECT), CHOICES & ~TRAIT(SELECT)},
    {"minima and maxima", " min_max ", TRAIT(EXTREMUM), CHOICES & ~TRAIT(EXTREMUM)},
    {"sign arithmetic", " sign_arithmetic ", TRAIT(SIGN), CHOICES},
    {"an early exit", " early_exit ", TRAIT(EXIT), TRAIT(SELECT) | TRAIT(EXTREMUM) | TRAIT(WHILE)},
    {"straight-line code", " unrolled_loop estrin_scheme parallel_bits ", 0, TRAIT(LOOP) | TRAIT(ATOMIC) | TRAIT(BIT_COUNT)},
    {"a while loop", " binary_search clear_lowest_bit ", TRAIT(WHILE), TRAIT(FOR) | TRAIT(BIT_COUNT)},
    {"a counted loop", " serial_chunks counted_loop ", TRAIT(FOR), TRAIT(WHILE) | TRAIT(STRIDE) | TRAIT(TILE) | TRAIT(BIT_COUNT)},
    {"a strided loop", " strided_loop ", TRAIT(STRIDE), TRAIT(TILE)},
    {"a single loop", " running_update raw_moments ", TRAIT(LOOP), TRAIT(SECOND_LOOP) | TRAIT(TILE)},
    {"hoisted loads", " hoisted_loads ", TRAIT(LOOP), TRAIT(INVARIANT_ELEMENT)},
    {"atomics", " atomics thread_per_entry thread_per_end ", TRAIT(ATOMIC), TRAIT(LOOP) | TRAIT(TILE)},
    {"gathering", " gather thread_per_output thread_per_row row_views two_passes three_passes ", 0, TRAIT(FOREIGN_WRITE) | TRAIT(ATOMIC) | TRAIT(TILE)},
    {"whole tiles", " whole_tiles ", TRAIT(TILE_WRITE), BY_ELEMENTS},
    {"a tile reduction", " tile_reduction ", TRAIT(TILE_REDUCTION), BY_ELEMENTS},
    {"a tile scan", " tile_scan ", TRAIT(TILE_SCAN), BY_ELEMENTS},
    {"a tile product", " tile_product ", TRAIT(TILE_PRODUCT), TRAIT(ELEMENT_READ)},
    {"a quaternion", " quaternion ", TRAIT(QUATERNION), TRAIT(MATRIX) | TRAIT(CROSS_PRODUCT)},
    {"a rotation matrix", " rotation_matrix ", TRAIT(MATRIX), TRAIT(QUATERNION) | TRAIT(CROSS_PRODUCT)},
    {"cross products", " rodrigues_formula ", TRAIT(CROSS_PRODUCT), TRAIT(QUATERNION) | TRAIT(MATRIX)},
    {"the built-in bit count", " builtin ", TRAIT(BIT_COUNT), TRAIT(LOOP)},
};

// Each can follow "use".
static const char *const WORDS[TRAIT_COUNT] = {
    [TRAIT_BRANCH] = "`if`",
    [TRAIT_EXIT] = "`break` or `return` under an `if`",
    [TRAIT_SELECT] = "`wp.where`",
    [TRAIT_EXTREMUM] = "`wp.min`, `wp.max` or `wp.clamp`",
    [TRAIT_SIGN] = "`wp.sign` or `wp.abs`",
    [TRAIT_LOOP] = "a loop",
    [TRAIT_FOR] = "a `for` loop",
    [TRAIT_WHILE] = "a `while` loop",
    [TRAIT_STRIDE] = "a `range` with a step other than 1 or -1",
    [TRAIT_SECOND_LOOP] = "a second loop",
    [TRAIT_INVARIANT_ELEMENT] = "an array's element in a loop that does not change its indices",
    [TRAIT_ELEMENT_READ] = "a read of a single element of an array",
    [TRAIT_FOREIGN_WRITE] = "a write to an array whose first indices are not the variables from `wp.tid()`, in order",
    [TRAIT_ATOMIC] = "a `wp.atomic_` function",
    [TRAIT_TILE] = "tiles",
    [TRAIT_TILE_WRITE] = "`wp.tile_store` or `wp.tile_atomic_add`",
    [TRAIT_TILE_REDUCTION] = "a reduction of a tile, such as `wp.tile_sum`, `wp.tile_max` or `wp.tile_reduce`",
    [TRAIT_TILE_SCAN] = "a `wp.tile_scan_` function",
    [TRAIT_TILE_PRODUCT] = "`wp.tile_matmul`",
    [TRAIT_QUATERNION] = "a quaternion",
    [TRAIT_MATRIX] = "a matrix",
    [TRAIT_CROSS_PRODUCT] = "`wp.cross`",
    [TRAIT_BIT_COUNT] = "`wp.bit_count`",
    [TRAIT_NATIVE] = "a native snippet",
};
// clang-format on

static const char *words_for_first(Traits traits) {
    return WORDS[__builtin_ctz(traits)];
}

static Traits banned_in(const Technique *technique, KernelTraits kernel) {
    return kernel.present & (technique->banned | TRAIT(NATIVE));
}

const Technique *technique_of_label(Str label) {
    for (size_t i = 0; i < COUNT_OF(TECHNIQUES) && !str_has(label, ' ') && !str_has(label, '\0');
         i++) {
        if (str_is_listed(label, TECHNIQUES[i].labels)) {
            return &TECHNIQUES[i];
        }
    }
    return NULL;
}

uint64_t technique_bit(const Technique *technique) {
    return UINT64_C(1) << (technique - TECHNIQUES);
}

bool technique_check(const Technique *technique, KernelTraits kernel, Error *fault) {
    Traits banned = banned_in(technique, kernel);
    if (technique->needed & ~kernel.useful) {
        return error_set(fault, "the technique is %s, so the results must come from %s%s%s",
                         technique->name, words_for_first(technique->needed),
                         banned ? ", and the code must not use " : "",
                         banned ? words_for_first(banned) : "");
    }
    return !banned || error_set(fault, "the technique is %s, so the code must not use %s",
                                technique->name, words_for_first(banned));
}

uint64_t techniques_failed(KernelTraits kernel) {
    uint64_t set = techniques_contradicted(kernel);
    for (size_t i = 0; i < COUNT_OF(TECHNIQUES); i++) {
        set |= TECHNIQUES[i].needed & ~kernel.useful ? technique_bit(&TECHNIQUES[i]) : 0;
    }
    return set;
}

uint64_t techniques_contradicted(KernelTraits kernel) {
    uint64_t set = 0;
    for (size_t i = 0; i < COUNT_OF(TECHNIQUES); i++) {
        set |= banned_in(&TECHNIQUES[i], kernel) ? technique_bit(&TECHNIQUES[i]) : 0;
    }
    return set;
}

void technique_append_rule(const Technique *technique, Buffer *out) {
    buffer_printf(out, "Technique: %s.", technique->name);
    if (technique->needed) {
        buffer_printf(out, " Use %s.", words_for_first(technique->needed));
    }
    for (Traits rest = technique->banned; rest; rest &= rest - 1) {
        buffer_printf(out, "%s %s", rest == technique->banned ? " Do not use" : "; nor",
                      words_for_first(rest));
    }
    BUFFER_LITERAL(out, ".\n");
}
