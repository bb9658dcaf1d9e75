// The Warp releases that farm can imitate. They differ only in the named behaviours below: nothing
// else in the program compares versions. A behaviour that is false is that of the oldest release.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *version;

    // What source is accepted, and what it means.
    bool subscript_annotations;   // `wp.array[float]` is accepted
    bool short_circuits;          // `and` and `or` skip operands that cannot matter
    bool ternary_loads_in_arms;   // an array element in `x if c else y` is read inside its arm
    bool augmented_runs_once;     // `x += e` evaluates `e` once
    bool wide_literals;           // `wp.float64(0.1)` does not pass through float32
    bool merges_after_branches;   // the values of `if` and `else` are merged once, after both
    bool writes_through_slots;    // `a[i].y = e` writes in place and keeps its gradient
    bool converts_constants;      // `wp.vec3(0, 1, 0)` converts its constants to the vector's type
    bool constant_components;     // `GRAVITY.y` is a component, not the whole constant
    bool promotes_counters;       // a dynamic loop may change the counter of an unrolled one
    bool python_slices;           // a vector's slice bounds are clamped as Python clamps them
    bool paths_start_at_names;    // `a[i].pi` is never taken for `wp.pi`
    bool stores_clear_adjoints;   // what `a[i] = e` replaces gets no gradient
    bool floors_integers;         // `-7 // 2` is -4, not -3
    bool atomic_int64;            // `a[i] += e` is atomic for 64-bit signed integers too
    bool matrices_refuse_vectors; // `wp.mat33(a, b, c)` no longer takes columns
    bool kernel_options; // `launch_bounds`, `grid_stride`, `name`, and `inline` for functions
    bool checks_kernel_results;    // a kernel may not be annotated with a result
    bool statics_see_counters;     // `wp.static(i)` waits for its loop, and each value is hashed
    bool function_values;          // a local may hold a function
    bool starred_arguments;        // `f(*v)` passes a vector's components
    bool evaluates_native_results; // a snippet's result may be annotated in any way
    bool replays_all_results;      // a custom replay is called whatever the function returns
    bool imports_sparse_on_demand; // `import warp` does not import warp.sparse

    // The built-in functions.
    bool prunes_integer_adjoints; // ranges, shapes and casts to integers have no adjoint
    bool curlnoise_adjoint;
    bool classifies_floats_only; // `isnan` and its kin refuse integers
    bool bit_builtins;           // `copysign` and `bit_count` exist
    bool approximate_builtins;   // so do `div_approx`, `inverse_approx` and `value`
    bool drops_spatial_solvers;  // `spatial_jacobian` and `spatial_mass` are gone
    bool drops_short_factories;  // so are `wp.vec` and `wp.mat`
    bool rigid_body_library;     // `quat_twist`, `velocity_at_point` and their kin exist
    bool query_families;         // queries by sphere, by group, from a root, in any precision
    bool textures;
    bool brain_floats;           // `wp.bfloat16`
    bool references;             // `wp.ref` and `wp.address_of`
    bool derivatives;            // `wp.grad`
    bool structs_hold_any_array; // an indexed or a fabric one too
    bool handle_type;            // `wp.handle` is another name for `wp.uint64`
    bool fixed_array_factories;  // `wp.empty` exists, and a fixed array starts uninitialised

    // Tiles.
    bool more_tiles;           // random ones, stacks, `tile_dot`, algebra without MathDx, and so on
    bool tile_slices;          // a subscript may slice a tile, or count from its end
    bool tile_elements_differ; // tiles of different elements are of different types
    bool tile_templates;       // a function's tile is a reference, and its type a template's
    bool converts_tile_values; // `tile_full` and `tile_arange` take their values as the `dtype`
    bool maps_return_tiles;    // `tile_map` needs no tile for its result among its arguments
    bool reduces_from_identity; // `tile_reduce` along an axis is told where to start
    bool tiled_struct_helpers;  // a struct in a tile gets arithmetic, atomics and shuffles
    bool while_zeroes_tiles;    // a `while` clears the adjoints of tiles as a `for` does
    bool braced_tiles;          // a register tile starts as `{}`, not as `(0.0)`

    // How a body is lowered.
    bool negates_in_place;      // `-1.5` is one constant, not two
    bool loads_name_array;      // an element's load names its array, and indices are loaded first
    bool views_take_integers;   // a row view builds no slices
    bool field_paths;           // a field's address is spelled from its root variable
    bool stores_fields;         // a local struct's field is assigned directly
    bool copies_before_store;   // a stored element is copied before the place is computed
    bool skips_statement_calls; // a call that is a whole statement does not quote its own line
    bool emits_else;            // `else`, not a second test
    bool counted_loops;         // a long constant range is a plain counter
    bool unrolls_continue;      // `continue` does not prevent unrolling
    bool clears_nested_loops;   // a loop's reverse pass also clears the adjoints of inner `for`s
    bool replays_while_tests;   // a `while` test is indented, and replayed like other code

    // Names and hashes.
    bool hashes_options;        // decorator options are part of a kernel's hash
    bool hashes_enumerators;    // and so are the members of an IntEnum that it mentions
    bool hashes_whole_scope;    // an assignment hides a constant everywhere in its function
    bool hashes_builtins;       // `tile_matmul` and its kin count among the functions that it calls
    bool source_ends_at_margin; // a comment at the left margin ends a function's source
    bool kernels_in_hash_order;
    bool adjoints_follow_calls; // a function has an adjoint if a backward kernel reaches it

    // The text around the bodies.
    bool integer_suffixes; // `255u`, `-5ll`, and `-INFINITY` for `-inf`
    bool void_assert;      // `assert(((void)"text",v))`
    bool ranked_bounds;    // `launch_bounds_t<N>`
    bool lazy_tile_memory; // a kernel without tiles sets up no shared memory
    bool static_struct_helpers;
    bool templated_cpu_kernels; // specialised for contiguous arrays
    bool feature_macros;        // the longer module header
} Target;

// Which targets have a row of some table: the offset in Target of a behaviour that it needs, and of
// one that rules it out. Either may be 0.
typedef struct {
    size_t with;
    size_t without;
} Availability;

#define ALWAYS .availability = {0}
#define WITH(behaviour) .availability.with = offsetof(Target, behaviour)
#define WITHOUT(behaviour) .availability.without = offsetof(Target, behaviour)

bool target_offers(const Target *target, Availability availability);

size_t target_count(void);

// The first is the default, and the last the newest.
const Target *target_at(size_t index);

// NULL if farm does not know that version.
const Target *target_find(const char *version);
