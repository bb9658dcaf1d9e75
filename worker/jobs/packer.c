#include "worker/jobs/packer.h"

#include "common/memory.h"
#include "proto/frame.h"

#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

struct Packer {
    Job *job;
    uint32_t channel;
    ZSTD_CCtx *zstd;
    XXH3_state_t *hash;
    uint64_t sent_bytes;
    ZSTD_outBuffer out;
    char space[FRAME_MAX_DATA_BYTES];
};

Packer *packer_create(void) {
    Packer *packer = memory_allocate(1, sizeof *packer);
    packer->zstd = ZSTD_createCCtx();
    packer->hash = XXH3_createState();
    return packer;
}

void packer_destroy(Packer *packer) {
    if (packer) {
        ZSTD_freeCCtx(packer->zstd);
        XXH3_freeState(packer->hash);
        free(packer);
    }
}

static bool succeeded(size_t code, Error *error) {
    return !ZSTD_isError(code) || error_set(error, "cannot compress: %s", ZSTD_getErrorName(code));
}

static bool set(Packer *packer, ZSTD_cParameter parameter, int value, Error *error) {
    return succeeded(ZSTD_CCtx_setParameter(packer->zstd, parameter, value), error);
}

bool packer_begin(Packer *packer, Job *job, uint32_t channel, uint32_t level, Error *error) {
    if (!packer->zstd || !packer->hash) {
        return error_set(error, "cannot compress: out of memory");
    }
    packer->job = job;
    packer->channel = channel;
    packer->sent_bytes = 0;
    packer->out = (ZSTD_outBuffer){packer->space, sizeof packer->space, 0};
    XXH3_64bits_reset(packer->hash);
    ZSTD_CCtx_reset(packer->zstd, ZSTD_reset_session_and_parameters);
    return set(packer, ZSTD_c_compressionLevel, (int)level, error) &&
           set(packer, ZSTD_c_checksumFlag, 1, error);
}

static void send_output(Packer *packer) {
    Str bytes = {packer->space, packer->out.pos};
    XXH3_64bits_update(packer->hash, bytes.data, bytes.length);
    job_send(packer->job, packer->channel, bytes);
    packer->sent_bytes += bytes.length;
    packer->out.pos = 0;
}

static bool compress(Packer *packer, Str text, ZSTD_EndDirective directive, Error *error) {
    ZSTD_inBuffer in = {text.data, text.length, 0};
    size_t unflushed;
    do {
        unflushed = ZSTD_compressStream2(packer->zstd, &packer->out, &in, directive);
        if (!succeeded(unflushed, error)) {
            return false;
        }
        if (packer->out.pos == packer->out.size) {
            send_output(packer);
        }
    } while (directive == ZSTD_e_end ? unflushed > 0 : in.pos < in.size);
    return true;
}

bool packer_add(Packer *packer, Str text, Error *error) {
    return compress(packer, text, ZSTD_e_continue, error);
}

bool packer_finish(Packer *packer, Packed *packed, Error *error) {
    if (!compress(packer, STR(""), ZSTD_e_end, error)) {
        return false;
    }
    send_output(packer);
    *packed = (Packed){packer->sent_bytes, XXH3_64bits_digest(packer->hash)};
    return true;
}
