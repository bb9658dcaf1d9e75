#include "worker/compiler/template.h"

#include "common/pen.h"
#include "common/scan.h"

void template_append(Buffer *out, const char *template, const Str *words) {
    for (;;) {
        const char *gap = strchrnul(template, '$');
        buffer_append(out, str_between(template, gap));
        if (*gap == '\0') {
            return;
        }
        buffer_append(out, words[gap[1] - '0']);
        template = gap + 2;
    }
}

static inline ScanMatches is_fixed(ScanBytes bytes) {
    return (ScanMatches)((bytes != '$') & (bytes != '\0'));
}

void template_append_quickly(Buffer *out, Str template, const Str *words) {
    for (const char *piece = template.data;;) {
        const char *gap = piece + scan_while(piece, is_fixed);
        pen_append_word(out, str_between(piece, gap));
        if (*gap == '\0') {
            return;
        }
        pen_append_word(out, words[gap[1] - '0']);
        piece = gap + 2;
    }
}
