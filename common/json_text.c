#include "common/json_text.h"

void json_append_string(Buffer *out, Str text) {
    buffer_append_char(out, '"');
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        if (byte == '\n') {
            BUFFER_LITERAL(out, "\\n");
        } else if ((unsigned char)byte < ' ') {
            BUFFER_LITERAL(out, "\\u");
            buffer_append_hex(out, (uint64_t)byte, 4);
        } else {
            if (byte == '"' || byte == '\\') {
                buffer_append_char(out, '\\');
            }
            buffer_append_char(out, byte);
        }
    }
    buffer_append_char(out, '"');
}
