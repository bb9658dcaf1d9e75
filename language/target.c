#include "language/target.h"

#include "common/memory.h"

#include <string.h>

static const Target TARGETS[] = {
    {.version = "1.10.1"},
    {
        .version = "1.20.1",
        .subscript_annotations = true,
        .short_circuits = true,
        .ternary_loads_in_arms = true,
        .augmented_runs_once = true,
        .wide_literals = true,
        .merges_after_branches = true,
        .writes_through_slots = true,
        .converts_constants = true,
        .constant_components = true,
        .promotes_counters = true,
        .python_slices = true,
        .paths_start_at_names = true,
        .stores_clear_adjoints = true,
        .floors_integers = true,
        .atomic_int64 = true,
        .matrices_refuse_vectors = true,
        .kernel_options = true,
        .checks_kernel_results = true,
        .statics_see_counters = true,
        .function_values = true,
        .starred_arguments = true,
        .evaluates_native_results = true,
        .replays_all_results = true,
        .imports_sparse_on_demand = true,
        .prunes_integer_adjoints = true,
        .curlnoise_adjoint = true,
        .classifies_floats_only = true,
        .bit_builtins = true,
        .approximate_builtins = true,
        .drops_spatial_solvers = true,
        .drops_short_factories = true,
        .rigid_body_library = true,
        .query_families = true,
        .textures = true,
        .brain_floats = true,
        .references = true,
        .derivatives = true,
        .structs_hold_any_array = true,
        .handle_type = true,
        .fixed_array_factories = true,
        .more_tiles = true,
        .tile_slices = true,
        .tile_elements_differ = true,
        .tile_templates = true,
        .converts_tile_values = true,
        .maps_return_tiles = true,
        .reduces_from_identity = true,
        .tiled_struct_helpers = true,
        .while_zeroes_tiles = true,
        .braced_tiles = true,
        .negates_in_place = true,
        .loads_name_array = true,
        .views_take_integers = true,
        .field_paths = true,
        .stores_fields = true,
        .copies_before_store = true,
        .skips_statement_calls = true,
        .emits_else = true,
        .counted_loops = true,
        .unrolls_continue = true,
        .clears_nested_loops = true,
        .replays_while_tests = true,
        .hashes_options = true,
        .hashes_enumerators = true,
        .hashes_whole_scope = true,
        .hashes_builtins = true,
        .source_ends_at_margin = true,
        .kernels_in_hash_order = true,
        .adjoints_follow_calls = true,
        .integer_suffixes = true,
        .void_assert = true,
        .ranked_bounds = true,
        .lazy_tile_memory = true,
        .static_struct_helpers = true,
        .templated_cpu_kernels = true,
        .feature_macros = true,
    },
};

static bool has_behaviour(const Target *target, size_t offset) {
    return *(const bool *)((const char *)target + offset);
}

bool target_offers(const Target *target, Availability availability) {
    return (!availability.with || has_behaviour(target, availability.with)) &&
           (!availability.without || !has_behaviour(target, availability.without));
}

size_t target_count(void) {
    return COUNT_OF(TARGETS);
}

const Target *target_at(size_t index) {
    return &TARGETS[index];
}

const Target *target_find(const char *version) {
    for (size_t i = 0; i < COUNT_OF(TARGETS); i++) {
        if (strcmp(TARGETS[i].version, version) == 0) {
            return &TARGETS[i];
        }
    }
    return NULL;
}
