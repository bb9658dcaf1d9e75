#include "coordinator/reports/overlap.h"

#include "common/human.h"
#include "coordinator/status.h"
#include "proto/shapes.h"

#include <inttypes.h>

typedef struct {
    Input *input;
    NumberMap *shapes;
    Overlap *overlap; // NULL while shapes are collected
} Scan;

static void count_record(Overlap *overlap, Split split, uint64_t other_splits) {
    overlap->records[split]++;
    overlap->shared[split] += other_splits != 0;
    for (int other = 0; other < OVERLAP_SPLITS; other++) {
        overlap->shared_with[split][other] += other_splits >> other & 1;
    }
}

static bool take_row(void *context, const ScanRow *row, MessageReader *fields, Error *error) {
    (void)fields, (void)error;
    Scan *scan = context;
    dealer_report_row(scan->input, row, NULL);
    Split split = scan->input->files[row->place.file].split;
    if (row->is_record && scan->overlap) {
        count_record(scan->overlap, split, number_map_get(scan->shapes, row->shape));
    } else if (row->is_record) {
        *number_map_at(scan->shapes, row->shape) |= 1U << split;
    }
    return true;
}

static int scan_shapes(Scan scan, PoolOptions options, Error *error) {
    DealerClient client = {
        .job = SHAPES_JOB, .stops_at_problem = true, .context = &scan, .row = take_row};
    return dealer_run(scan.input, options, &client, error);
}

int overlap_collect(Input *input, PoolOptions options, NumberMap *shapes, Error *error) {
    return scan_shapes((Scan){input, shapes, NULL}, options, error);
}

int overlap_measure(Input *first, Input *second, PoolOptions options, Overlap *overlap,
                    Error *error) {
    *overlap = (Overlap){0};
    NumberMap shapes = {0};
    int status = overlap_collect(first, options, &shapes, error);
    if (status == STATUS_DONE) {
        status = scan_shapes((Scan){second, &shapes, overlap}, options, error);
    }
    number_map_free(&shapes);
    return status;
}

static const char *split_name(int split) {
    return split == SPLIT_UNKNOWN ? "unknown" : SPLIT_NAMES[split];
}

static uint64_t total(const uint64_t *by_split) {
    uint64_t sum = 0;
    for (int split = 0; split < OVERLAP_SPLITS; split++) {
        sum += by_split[split];
    }
    return sum;
}

void overlap_append_json(const Overlap *overlap, Buffer *out) {
    buffer_printf(out, "{\"records\": %" PRIu64 ", \"shared\": %" PRIu64 ", \"splits\": {",
                  total(overlap->records), total(overlap->shared));
    for (int split = 0, written = 0; split < OVERLAP_SPLITS; split++) {
        if (overlap->records[split] == 0) {
            continue;
        }
        buffer_printf(out, "%s\"%s\": {\"records\": %" PRIu64 ", \"shared\": %" PRIu64,
                      written++ ? ", " : "", split_name(split), overlap->records[split],
                      overlap->shared[split]);
        for (int other = 0; other < OVERLAP_SPLITS; other++) {
            buffer_printf(out, ", \"with_%s\": %" PRIu64, split_name(other),
                          overlap->shared_with[split][other]);
        }
        buffer_append_char(out, '}');
    }
    BUFFER_LITERAL(out, "}}");
}

void overlap_append_words(const Overlap *overlap, const char *first, const char *second,
                          Buffer *out) {
    buffer_printf(out, "Overlap: %s of the %s records of %s have a shape that is in %s\n",
                  human_count(total(overlap->shared)).text,
                  human_count(total(overlap->records)).text, second, first);
    for (int split = 0; split < SPLIT_UNKNOWN; split++) {
        for (int other = 0; other < SPLIT_UNKNOWN; other++) {
            if (overlap->shared_with[split][other] > 0) {
                buffer_printf(out, "  %s of its %s %s records, in the %s split\n",
                              human_count(overlap->shared_with[split][other]).text,
                              human_count(overlap->records[split]).text, split_name(split),
                              split_name(other));
            }
        }
    }
    if (total(overlap->shared) > 0) {
        BUFFER_LITERAL(out, "`farm export --exclude` leaves such records out.\n");
    }
}
