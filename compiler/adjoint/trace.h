// A kernel as one list of steps, with the bodies of its functions in place of their calls. It keeps
// of the instructions only what decides how gradients flow.
#pragma once

#include "compiler/ir.h"

typedef struct Step Step;
typedef struct Region Region;

typedef enum { REGION_FUNCTION, REGION_BRANCH, REGION_LOOP } RegionKind;

typedef struct {
    Type type;
    const Constant *constant;
    Step *origin; // NULL for a constant, and for a kernel's parameter
    const Region *region;
    const Step *last_change;
    uint64_t identity; // the same for variables that are computed in the same way

    // What flow.h finds out.
    bool is_active;        // it varies with an array of floats
    bool is_useful;        // what the kernel stores varies with it
    const Step *needed_by; // a step whose adjoint depends on its value, if the replay is to give it
    const Step *wanted_by; // the same, also where a call in the replay gives it
    size_t wanted_until;   // the position of the last step that reads it for such a purpose
} Variable;

struct Region {
    RegionKind kind;
    const Region *parent;
    Variable *control; // a branch's condition, or what decides whether a loop goes on
    bool is_reversed;  // the adjoint takes this loop's rounds from the last to the first
    bool is_left;      // it ends with a jump
    uint32_t line;
    size_t first_step;
    size_t end_step;
};

typedef enum {
    STEP_COMPUTE,
    STEP_LOAD,       // an array, indices
    STEP_STORE,      // an array, indices, a value; or a pointer and a value
    STEP_ACCUMULATE, // an array, indices, a value
    STEP_CHANGE,     // a variable, indices, a value; it changes that variable
    STEP_RESULT,     // what a function returns, and the arguments of its call
    STEP_BREAK,
    STEP_CONTINUE,
    STEP_RETURN,
} StepKind;

typedef struct {
    Variable **items;
    size_t count;
} Variables;

struct Step {
    StepKind kind;
    Str name;       // of the C++ function
    unsigned flags; // CALL_*
    Variables inputs;
    Variables outputs;
    uint64_t place; // the element or component that it reads or writes, or 0
    const Region *region;
    size_t position;
    const Source *source;
    uint32_t line;
    Step *previous;
    Step *next;
};

typedef struct {
    Step *first;
    Step *last;
    size_t count;
    size_t effort;    // the instructions and variables that it has gone through
    size_t allowance; // past this much of it, a call stays one step
} Trace;

Trace trace_kernel(const Program *program, const Instance *kernel, size_t allowance);

// Whether `inner` is `outer` or lies within it.
bool region_is_within(const Region *inner, const Region *outer);

// The innermost region of that kind, from `region` outwards; NULL if there is none.
const Region *region_around(const Region *region, RegionKind kind);
