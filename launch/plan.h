// What a Launch holds. `stated.c` and `signature.c` fill one in, and `draw.c` chooses from it.
#pragma once

#include "common/random.h"
#include "language/contract.h"
#include "launch/launch.h"

enum {
    LAUNCH_MAX_STATED_BYTES = 64 << 10,
    LAUNCH_MAX_EXTENTS = 64,
    LAUNCH_MAX_FACTORS = 4,   // of one amount
    LAUNCH_MAX_VALUES = 1024, // arguments and fields together
    LAUNCH_MAX_DEPTH = 16,    // of structs in structs
    LAUNCH_MAX_STEPS = 256,
    LAUNCH_MAX_BLOCK = 1024,
    LAUNCH_MAX_THREADS = 1 << 20,
    LAUNCH_MAX_BYTES = 64 << 20, // of all arguments and arrays
};

// A size that each launch chooses anew.
typedef struct {
    Str name;
    int least;
    int most;
} Extent;

// A number, plus a multiple of a product of extents if there are any.
typedef struct {
    double number;
    uint8_t factors[LAUNCH_MAX_FACTORS];
    size_t factor_count;
    int multiple; // 0 stands for 1
} Amount;

typedef struct Input Input;

// An argument, or a field of a struct. For an array, all but `shape` describes its elements.
struct Input {
    Str name;
    Type type;
    Amount shape[LAUNCH_MAX_AXES];
    bool is_bounded; // otherwise it is any value of its type
    Amount low;
    Amount high;
    Structure form;
    Input *fields;
    size_t field_count;

    // Set by plan_finish.
    size_t offset; // in its struct
    size_t size;
    size_t alignment;
};

// As LaunchStep. A lone kernel has one, with nothing but its size.
typedef struct {
    Str kernel;
    size_t kernel_number;
    int axes;
    Amount size[LAUNCH_MAX_AXES];
    bool is_tiled;
    size_t *arguments;
    size_t argument_count;
} PlannedStep;

struct Launch {
    Extent extents[LAUNCH_MAX_EXTENTS];
    size_t extent_count;
    PlannedStep *steps;
    size_t step_count;
    bool is_program;
    int block;
    bool depends_on_order;
    Input *arguments;
    size_t argument_count;
    Input *temporaries;
    size_t temporary_count;
    size_t input_count; // with the fields
};

// A value for each extent.
typedef struct {
    int of[LAUNCH_MAX_EXTENTS];
} Extents;

// What a launch takes. The counts are doubles, which no product of extents overflows.
typedef struct {
    double threads; // of the largest step
    double longest_array;
    double bytes;
    size_t arrays;
} Cost;

// Room for the arguments (`depth` 0) or a struct's fields. NULL past a limit.
Input *plan_add_inputs(Launch *launch, Arena *arena, size_t count, int depth, Error *error);

// Lays the values out in memory, and sees that the launch can be made with its least extents.
bool plan_finish(Launch *launch, Error *error);

Extents plan_least_extents(const Launch *launch);
Cost plan_cost(const Launch *launch, const Extents *extents);
bool cost_is_allowed(Cost cost);
double amount_value(const Amount *amount, const Extents *extents);

// The arguments, and then the temporaries.
static inline Input *plan_input(const Launch *launch, size_t number) {
    return number < launch->argument_count ? &launch->arguments[number]
                                           : &launch->temporaries[number - launch->argument_count];
}

static inline size_t input_scalar_count(const Input *input) {
    return input->type.kind == TYPE_SCALAR ? 1 : type_component_count(input->type);
}

// Gives `count` values, which are in their range already, the input's form.
void forms_impose(const Input *input, const Extents *extents, Random *random, uint8_t *bytes,
                  size_t count, size_t stride);

bool stated_read(Launch *launch, Arena *arena, Str json, Error *error);
bool signature_read(Launch *launch, Arena *arena, Compiler *compiler, Str source, Error *error);

// Different values for the extents, where their ranges allow that.
Extents extents_choose(const Launch *launch, LaunchStyle style, Random *random);

// Writes `count` values, side by side. Array handles in them are left alone.
void values_fill(const Input *input, const Extents *extents, bool corners, Random *random,
                 uint8_t *bytes, size_t count);
