#include "worker/compiler/template.h"

#include "common/pen.h"
#include "common/scan.h"

static inline ScanMatches is_fixed(ScanBytes bytes) {
    return (ScanMatches)((bytes != '$') & (bytes != '\0'));
}

// Appends all up to the next gap or the end, and returns that place.
static inline const char *append_fixed(Buffer *out, const char *piece, size_t most) {
    char *pen = buffer_reserve(out, most);
    for (size_t run = SCAN_BYTES; run == SCAN_BYTES; piece += run, pen += run) {
        run = scan_first(~scan_marks(piece, is_fixed));
        memcpy(pen, piece, SCAN_BYTES);
    }
    pen_end(out, pen);
    return piece;
}

void template_append(Buffer *out, Str template, const Str *words) {
    const char *gap = append_fixed(out, template.data, template.length);
    for (; *gap == '$'; gap = append_fixed(out, gap + 2, template.length)) {
        pen_append_word(out, words[gap[1] - '0']);
    }
}
