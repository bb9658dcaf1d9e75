#include "worker/jobs/packer.h"

#include "common/digest.h"
#include "common/memory.h"

#include <stdlib.h>
#include <zstd.h>

// Text is held back, up to this much for all the files of a batch. zstd is an eighth faster on a
// file that it gets whole, as it does by default. And each turn that it takes pushes the compiler's
// tables out of the processor's cache.
enum { MOST_HELD_BYTES = 11 << 20 };

// At the slow levels, such long turns would keep the worker silent for seconds. A file that ends
// within its first turn has a known size, to which zstd fits its tables.
enum { LAST_FAST_LEVEL = 5, SHORT_TURN_BYTES = 256 << 10 };

struct Packer {
    Job *job;
    uint32_t channel;
    ZSTD_CCtx *zstd;
    Hasher *hasher;
    uint64_t sent_bytes;
    size_t turn_bytes;
    Buffer waiting;
    Buffer packed;
};

Packer *packer_create(void) {
    Packer *packer = memory_allocate(1, sizeof *packer);
    packer->zstd = ZSTD_createCCtx();
    return packer;
}

void packer_destroy(Packer *packer) {
    if (packer) {
        ZSTD_freeCCtx(packer->zstd);
        hasher_destroy(packer->hasher);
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

static size_t turn_bytes(PackerFile file) {
    size_t held = file.level <= LAST_FAST_LEVEL ? (size_t)(file.share * MOST_HELD_BYTES) : 0;
    return held > SHORT_TURN_BYTES ? held : SHORT_TURN_BYTES;
}

bool packer_begin(Packer *packer, Job *job, PackerFile file, Error *error) {
    if (!packer->zstd) {
        return error_set(error, "cannot compress: out of memory");
    }
    packer->job = job;
    packer->channel = file.channel;
    packer->sent_bytes = 0;
    packer->turn_bytes = turn_bytes(file);
    buffer_clear(&packer->waiting);
    hasher_destroy(packer->hasher);
    packer->hasher = hasher_create();
    ZSTD_CCtx_reset(packer->zstd, ZSTD_reset_session_and_parameters);
    return set(packer, ZSTD_c_compressionLevel, (int)file.level, error) &&
           set(packer, ZSTD_c_checksumFlag, 1, error);
}

static void send_output(Packer *packer, Str bytes) {
    hasher_add(packer->hasher, bytes);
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

bool packer_advance(Packer *packer, Error *error) {
    return packer->waiting.length < packer->turn_bytes ||
           compress_waiting(packer, ZSTD_e_continue, error);
}

bool packer_finish(Packer *packer, Packed *packed, Error *error) {
    if (!compress_waiting(packer, ZSTD_e_end, error)) {
        return false;
    }
    *packed = (Packed){packer->sent_bytes, hasher_result(packer->hasher)};
    return true;
}
