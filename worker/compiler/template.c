#include "worker/compiler/template.h"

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
