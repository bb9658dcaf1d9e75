#include "worker/compiler/template.h"

#include "common/pen.h"
#include "common/scan.h"

static inline ScanMatches is_gap(ScanBytes bytes) {
    return (ScanMatches)(bytes == '$');
}

// Appends the text up to the next gap, and returns that place. It is past `end` if there is none.
static inline const char *append_fixed(Buffer *out, const char *piece, const char *end) {
    char *pen = buffer_reserve(out, (size_t)(end - piece));
    size_t run;
    do {
        run = scan_first(scan_marks(piece, is_gap) | 1U << SCAN_BYTES);
        memcpy(pen, piece, SCAN_BYTES);
        piece += run;
        pen += run;
    } while (run == SCAN_BYTES && piece < end);
    pen_end(out, pen - (piece > end ? piece - end : 0));
    return piece;
}

void template_append(Buffer *out, Str template, const Str *words) {
    const char *end = template.data + template.length;
    for (const char *gap = template.data; (gap = append_fixed(out, gap, end)) < end; gap += 2) {
        pen_append_word(out, words[gap[1] - '0']);
    }
}
