#include "worker/jobs/packer.h"

#include "common/memory.h"

#include <stdlib.h>
#include <xxhash.h>
#include <zstd.h>

// zstd is an eighth faster on a file that it gets whole, since it then needs no window of its own.
// So text is held back if the file looks like fitting in this much memory, as a default batch does.
// At the slow levels the worker would then be silent for seconds.
enum { MOST_HELD_BYTES = 11 << 20, SAMPLE_BYTES = 1 << 20, LAST_FAST_LEVEL = 5 };

// What zstd gets at a time otherwise. A file that ends sooner has a known size, to which zstd fits
// its tables.
enum { TURN_BYTES = 256 << 10 };

struct Packer {
    Job *job;
    uint32_t channel;
    ZSTD_CCtx *zstd;
    XXH3_state_t *hash;
    uint64_t sent_bytes;
    bool is_holding;
    Buffer waiting;
    Buffer packed;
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
        buffer_free(&packer->waiting);
        buffer_free(&packer->packed);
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
    packer->is_holding = level <= LAST_FAST_LEVEL;
    buffer_clear(&packer->waiting);
    XXH3_64bits_reset(packer->hash);
    ZSTD_CCtx_reset(packer->zstd, ZSTD_reset_session_and_parameters);
    return set(packer, ZSTD_c_compressionLevel, (int)level, error) &&
           set(packer, ZSTD_c_checksumFlag, 1, error);
}

static void send_output(Packer *packer, Str bytes) {
    XXH3_64bits_update(packer->hash, bytes.data, bytes.length);
    job_send(packer->job, packer->channel, bytes);
    packer->sent_bytes += bytes.length;
}

static bool compress_waiting(Packer *packer, ZSTD_EndDirective directive, Error *error) {
    ZSTD_inBuffer in = {packer->waiting.data, packer->waiting.length, 0};
    size_t room = ZSTD_compressBound(in.size) + ZSTD_CStreamOutSize();
    char *space = buffer_reserve(&packer->packed, room);
    size_t unflushed;
    do {
        ZSTD_outBuffer out = {space, room, 0};
        unflushed = ZSTD_compressStream2(packer->zstd, &out, &in, directive);
        if (!succeeded(unflushed, error)) {
            return false;
        }
        send_output(packer, (Str){space, out.pos});
    } while (directive == ZSTD_e_end ? unflushed > 0 : in.pos < in.size);
    buffer_clear(&packer->waiting);
    return true;
}

Buffer *packer_text(Packer *packer) {
    return &packer->waiting;
}

bool packer_advance(Packer *packer, double share_done, Error *error) {
    size_t length = packer->waiting.length;
    if (packer->is_holding && length >= SAMPLE_BYTES) {
        packer->is_holding = (double)length <= share_done * MOST_HELD_BYTES;
    }
    return packer->is_holding || length < TURN_BYTES ||
           compress_waiting(packer, ZSTD_e_continue, error);
}

bool packer_finish(Packer *packer, Packed *packed, Error *error) {
    if (!compress_waiting(packer, ZSTD_e_end, error)) {
        return false;
    }
    *packed = (Packed){packer->sent_bytes, XXH3_64bits_digest(packer->hash)};
    return true;
}
