// The kernel generator: settings and an index in, the Python text of one kernel out.
#pragma once

#include "common/error.h"
#include "common/str.h"
#include "language/target.h"

#include <stdint.h>

// Raise this whenever any seed's kernels change. Datasets of two versions are never mixed.
enum { SYNTH_VERSION = 2 };

enum { SYNTH_MAX_CATEGORIES = 32, SYNTH_MAX_WEIGHT = 1000, SYNTH_NAME_BYTES = 32 };

typedef struct {
    char name[SYNTH_NAME_BYTES];
    char summary[120];
    unsigned flags;
} SynthCategory;

// farm's own categories, and then those of a user's grammar files.
typedef struct {
    SynthCategory items[SYNTH_MAX_CATEGORIES];
    size_t count;
    uint64_t digest; // of those files, or 0
} SynthCatalog;

typedef enum {
    SYNTH_SIZE_SMALL,
    SYNTH_SIZE_MEDIUM,
    SYNTH_SIZE_LARGE,
    SYNTH_SIZE_HUGE,
    SYNTH_SIZE_MIXED
} SynthSize;

typedef struct {
    const Target *target;
    uint32_t seed;
    SynthSize size;
    bool backward;         // prefers forms whose adjoint is right
    const char *algorithm; // NULL for all
    const char *kind;      // "programs" or "variants", which is then the one category; or NULL
    const char *grammar;   // a folder of further grammar files; NULL or empty for none
    uint16_t weights[SYNTH_MAX_CATEGORIES]; // by category number; 0 leaves one out; not all 0
} SynthSettings;

// The texts are padded, and valid until the next call of synth_generate.
typedef struct {
    Str source; // constants, structs, functions, then one kernel
    Str name;
    Str algorithm; // lasts as long as the generator, and is not padded
    Str description;
    Str specification;
    Str launch;        // JSON: see docs/launch-contract.md
    bool needs_launch; // the signature alone is not enough to launch it
    size_t category;
    Str technique;        // of a variant, and otherwise empty; it lasts like `algorithm`
    uint64_t group_start; // the index of the first variant of its group
    uint32_t attempt;
} SynthKernel;

typedef struct Synth Synth;

// `grammar` is a folder, whose files are checked, or empty.
bool synth_read_catalog(const char *grammar, SynthCatalog *catalog, Error *error);

Synth *synth_create(const SynthSettings *settings, Error *error);
void synth_destroy(Synth *synth);
const SynthCatalog *synth_catalog(const Synth *synth);

// Both are pure functions of the settings and their arguments. `attempt` is 0 at first. Whoever
// refuses a kernel asks again with one more than its own.
size_t synth_category_of(const Synth *synth, uint64_t index);
bool synth_generate(Synth *synth, uint64_t index, uint32_t attempt, SynthKernel *kernel,
                    Error *error);
