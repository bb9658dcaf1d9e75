// Measures each record, and sends the sum of a job's figures at its end.
#include "common/memory.h"
#include "common/text.h"
#include "worker/inspect/census.h"
#include "worker/records/jobs.h"
#include "worker/records/scan_job.h"

#include <xxhash.h>

// An example of about this many lines shows its category and still fits on a screen.
enum { EXAMPLE_LINES = 12 };

static const struct {
    Str name;
    Str mark;
} PATTERNS[] = {
    {STR_INIT("extern_c_global"), STR_INIT("extern \"C\" __global__")},
    {STR_INIT("grid_stride_loop"), STR_INIT("gridDim.x")},
    {STR_INIT("shared_memory"), STR_INIT("tile_shared_storage_t")},
    {STR_INIT("atomics"), STR_INIT("wp::atomic_")},
    {STR_INIT("matrices"), STR_INIT("wp::mat_t")},
    {STR_INIT("vectors"), STR_INIT("wp::vec_t")},
};

static void measure_code(Survey *survey, Str code, Measure lines, Measure characters) {
    if (code.data) {
        survey_measure(survey, lines, text_count_nonblank_lines(code));
        survey_measure(survey, characters, text_count_characters(code));
    }
}

// The hash breaks ties, so that the choice does not depend on the order of records.
static uint64_t misfit(Str source, size_t lines) {
    uint64_t distance = lines > EXAMPLE_LINES ? lines - EXAMPLE_LINES : EXAMPLE_LINES - lines;
    return distance << 32 | (uint32_t)XXH3_64bits(source.data, source.length);
}

static void offer_example(Survey *survey, const Visit *visit, size_t lines) {
    const Record *record = visit->record;
    Device device = record_main_device(record);
    Example example = {
        .misfit = misfit(record->source, lines),
        .is_cuda = device == DEVICE_CUDA,
        .texts = {[EXAMPLE_CATEGORY] = visit->row.category,
                  [EXAMPLE_NAME] = record_metadata_text(record, "kernel_name"),
                  [EXAMPLE_DESCRIPTION] = record_metadata_text(record, "description"),
                  [EXAMPLE_SOURCE] = record->source,
                  [EXAMPLE_CODE] = record->code[device][CODE_FORWARD]},
    };
    survey_offer_example(survey, &example);
}

static void analyze_record(void *context, Visit *visit) {
    Survey *survey = context;
    const Record *record = visit->record;
    size_t lines = text_count_nonblank_lines(record->source);
    survey_measure(survey, MEASURE_PYTHON_LINES, lines);
    survey_measure(survey, MEASURE_PYTHON_CHARS, text_count_characters(record->source));
    measure_code(survey, record->code[DEVICE_CUDA][CODE_FORWARD], MEASURE_CUDA_LINES,
                 MEASURE_CUDA_CHARS);
    measure_code(survey, record->code[DEVICE_CPU][CODE_FORWARD], MEASURE_CPU_LINES,
                 MEASURE_CPU_CHARS);
    Str code = record->code[record_main_device(record)][CODE_FORWARD];
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        counter_add(&survey->counted[COUNTED_PATTERNS], PATTERNS[i].name,
                    str_contains(code, PATTERNS[i].mark));
    }
    const Compiler *compiler = visit_parse(visit);
    if (compiler) {
        census_take(compiler_tree(compiler), survey);
    }
    offer_example(survey, visit, lines);
}

static bool run(Job *job, MessageReader *reader, Error *error) {
    ScanRequest request = scan_request_decode(reader);
    Survey survey = {0};
    bool done = scan_job_run(job, &request, reader, analyze_record, &survey, error);
    Buffer summary = {0};
    survey_encode(&survey, &summary);
    job_send(job, SCAN_SUMMARY, buffer_text(&summary));
    buffer_free(&summary);
    survey_free(&survey);
    return done;
}

const JobType ANALYZE_JOB_TYPE = {ANALYZE_JOB, run, scan_job_release};
