// The scan job that measures records. It has no options of its own, and nothing follows a row: all
// its figures are in a Survey, which it sends on SCAN_SUMMARY.
#pragma once

#include "common/counter.h"
#include "proto/scan.h"

#define ANALYZE_JOB "analyze"

enum { SURVEY_MAX_EXAMPLES = 32, SURVEY_MAX_EXAMPLE_BYTES = 24 << 10 };

// Numbers taken of each record. Lines are non-blank lines, and code is the forward kernel.
typedef enum {
    MEASURE_PYTHON_LINES,
    MEASURE_PYTHON_CHARS,
    MEASURE_CUDA_LINES,
    MEASURE_CUDA_CHARS,
    MEASURE_CPU_LINES,
    MEASURE_CPU_CHARS,
    MEASURE_OPERATIONS,
    MEASURE_STATEMENTS,
    MEASURE_COUNT,
} Measure;

// Things counted by name.
typedef enum {
    COUNTED_PATTERNS,   // records whose code has it
    COUNTED_FEATURES,   // records whose source has it
    COUNTED_OPERATIONS, // uses
    COUNTED_BUILTINS,   // calls
    COUNTED_COUNT,
} Counted;

// As analysis.json spells them.
extern const char *const MEASURE_NAMES[MEASURE_COUNT];
extern const char *const COUNTED_NAMES[COUNTED_COUNT];

typedef enum {
    EXAMPLE_CATEGORY,
    EXAMPLE_NAME,
    EXAMPLE_DESCRIPTION,
    EXAMPLE_SOURCE,
    EXAMPLE_CODE,
    EXAMPLE_TEXT_COUNT,
} ExampleText;

typedef struct {
    uint64_t misfit; // the example with the least stands for its category
    bool is_cuda;
    Str texts[EXAMPLE_TEXT_COUNT];
} Example;

// The figures of any number of records. A zeroed Survey is that of none.
typedef struct {
    NumberMap measures[MEASURE_COUNT]; // a value to the number of records that have it
    Counter counted[COUNTED_COUNT];
    Example examples[SURVEY_MAX_EXAMPLES];
    Arena example_texts[SURVEY_MAX_EXAMPLES];
    size_t example_count;
} Survey;

static inline void survey_measure(Survey *survey, Measure measure, uint64_t value) {
    ++*number_map_at(&survey->measures[measure], value);
}

// Keeps a copy if it is its category's best so far. Long texts are cut.
void survey_offer_example(Survey *survey, const Example *example);

void survey_encode(const Survey *survey, Buffer *message);

// Adds an encoded survey to this one.
void survey_absorb(Survey *survey, MessageReader *reader);
void survey_free(Survey *survey);
