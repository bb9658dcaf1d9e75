#include "compiler/template.h"

#include "common/pen.h"
#include "common/simd.h"

static inline SimdMatches is_gap(SimdBytes bytes) {
    return (SimdMatches)(bytes == '$');
}

// Appends the text up to the next gap, and returns that place. It is past `end` if there is none.
static inline const char *append_fixed(Buffer *out, const char *piece, const char *end) {
    char *pen = buffer_reserve(out, (size_t)(end - piece));
    size_t run;
    do {
        run = simd_first(simd_marks(piece, is_gap) | 1U << SIMD_BYTES);
        memcpy(pen, piece, SIMD_BYTES);
        piece += run;
        pen += run;
    } while (run == SIMD_BYTES && piece < end);
    pen_end(out, pen - (piece > end ? piece - end : 0));
    return piece;
}

void template_append(Buffer *out, Str template, const Str *words) {
    const char *end = template.data + template.length;
    for (const char *gap = template.data; (gap = append_fixed(out, gap, end)) < end; gap += 2) {
        buffer_append_word(out, words[gap[1] - '0']);
    }
}
