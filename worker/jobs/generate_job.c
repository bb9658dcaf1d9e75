#include "worker/jobs/generate_job.h"

#include "common/digest.h"
#include "common/memory.h"
#include "proto/shard.h"
#include "worker/jobs/mischief.h"
#include "worker/jobs/packer.h"
#include "worker/jobs/record_builder.h"

#include <stdlib.h>

typedef struct {
    RecordBuilder *builder;
    Settings settings;            // the builder's
    Packer *packers[SPLIT_COUNT]; // each made when its split first has a record
} Tools;

typedef struct {
    Job *job;
    Tools *tools;
    ShardRequest request;
    ShardResult result;
    uint64_t records;
    uint64_t text_bytes;
} Shard;

static bool same_settings(const Settings *a, const Settings *b) {
    Buffer encoded[2] = {0};
    settings_encode(a, &encoded[0]);
    settings_encode(b, &encoded[1]);
    bool same = str_equal(buffer_text(&encoded[0]), buffer_text(&encoded[1]));
    buffer_free(&encoded[0]);
    buffer_free(&encoded[1]);
    return same;
}

static bool prepare_builder(Tools *tools, const Settings *settings, Error *error) {
    if (!tools->builder || !same_settings(&tools->settings, settings)) {
        record_builder_destroy(tools->builder);
        tools->builder = record_builder_create(settings, error);
        tools->settings = *settings;
    }
    return tools->builder != NULL;
}

static bool begin_file(Shard *shard, Split split, Error *error) {
    Packer **packer = &shard->tools->packers[split];
    if (!*packer) {
        *packer = packer_create();
    }
    double share = (double)shard->request.settings.shares[split] / SETTINGS_WHOLE_SHARE;
    return packer_begin(*packer, shard->job, (PackerFile){split, shard->request.level, share},
                        error);
}

static bool add_record(Shard *shard, const BuiltRecord *record, Error *error) {
    Split split = settings_split_of(&shard->request.settings, record->split_key);
    SplitTally *tally = &shard->result.tally.splits[split];
    if (tally->records == 0 && !begin_file(shard, split, error)) {
        return false;
    }
    Packer *packer = shard->tools->packers[split];
    Str line = record_builder_write(shard->tools->builder, packer_text(packer));
    tally->records++;
    tally->text_bytes += line.length;
    tally->digest += digest_line(line);
    shard->result.tally.categories[record->category]++;
    shard->result.tally.plain += record_builder_wrote_plain(shard->tools->builder);
    shard->result.last_record_bytes = line.length;
    shard->records++;
    shard->text_bytes += line.length;
    return packer_advance(packer, error);
}

static bool wants_more(const Shard *shard) {
    const ShardRequest *request = &shard->request;
    return shard->records < request->least ||
           (shard->records < request->most && shard->text_bytes < request->enough_bytes);
}

static bool build(Shard *shard, uint64_t index, BuiltRecord *record, Error *error) {
    ShardRequest *request = &shard->request;
    RecordBuilder *builder = shard->tools->builder;
    if (!settings_are_of_harvest(&request->settings)) {
        return record_builder_build(builder, index, request->first + request->most, record, error);
    }
    HarvestedKernel kernel = harvested_kernel_decode(&request->kernels);
    return record_builder_adopt(builder, index, &kernel, record, error);
}

static bool make_records(Shard *shard, Error *error) {
    while (wants_more(shard)) {
        uint64_t index = shard->request.first + shard->records;
        mischief_at_record(index);
        BuiltRecord record;
        if (!build(shard, index, &record, error) || !add_record(shard, &record, error)) {
            return false;
        }
        job_pulse(shard->job, shard->records);
    }
    return true;
}

static bool finish_files(Shard *shard, Error *error) {
    for (size_t split = 0; split < SPLIT_COUNT; split++) {
        SplitTally *tally = &shard->result.tally.splits[split];
        Packed packed = {0};
        if (tally->records > 0 && !packer_finish(shard->tools->packers[split], &packed, error)) {
            return false;
        }
        tally->stored_bytes = packed.bytes;
        shard->result.stored_hashes[split] = packed.hash;
    }
    return true;
}

static bool run(Job *job, MessageReader *request, Error *error) {
    if (!job->state) {
        job->state = memory_allocate(1, sizeof(Tools));
    }
    Shard shard = {.job = job, .tools = job->state};
    if (!shard_request_decode(request, &shard.request)) {
        return error_set(error, "the request for a shard makes no sense");
    }
    if (!prepare_builder(shard.tools, &shard.request.settings, error) ||
        !make_records(&shard, error) || !finish_files(&shard, error)) {
        return false;
    }
    shard_result_encode(&shard.result, &job->result);
    return true;
}

static void release(void *state) {
    Tools *tools = state;
    record_builder_destroy(tools->builder);
    for (size_t split = 0; split < SPLIT_COUNT; split++) {
        packer_destroy(tools->packers[split]);
    }
    free(tools);
}

const JobType GENERATE_JOB_TYPE = {SHARD_JOB, run, release};
