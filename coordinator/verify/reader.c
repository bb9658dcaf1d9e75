#include "coordinator/verify/reader.h"

#include <inttypes.h>

static void check_record_count(Reader *reader) {
    const Expected *expected = reader->file->expected;
    uint64_t found = json_stream_totals(reader->stream).items;
    if (expected && found != expected->tally.records) {
        findings_add_file(&reader->input->findings, PROBLEM_GAP, reader->file->path,
                          "it holds %" PRIu64 " records, but its manifest says %" PRIu64, found,
                          expected->tally.records);
    }
}

bool reader_next(Reader *reader) {
    Input *input = reader->input;
    Error error;
    while (reader->file || reader->files_opened < input->file_count) {
        bool readable = true;
        if (!reader->file) {
            reader->file = &input->files[reader->files_opened++];
            readable = json_stream_open(reader->stream, reader->file->path, &error);
        }
        JsonStreamStatus status =
            readable ? json_stream_next(reader->stream, &reader->item, &error) : JSON_STREAM_FAILED;
        if (status == JSON_STREAM_ITEM) {
            return true;
        }
        if (status == JSON_STREAM_FAILED) {
            findings_add_file(&input->findings, PROBLEM_UNREADABLE, reader->file->path, "%s",
                              error.message);
        } else {
            check_record_count(reader);
        }
        reader->file = NULL;
    }
    return false;
}
