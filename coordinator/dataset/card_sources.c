#include "coordinator/dataset/card_sources.h"

#include "common/text.h"
#include "coordinator/dataset/layout.h"

#include <cJSON.h>

enum { REPORT_MAX_BYTES = 256 << 20, MOST_ROWS = 2000 };

// Nothing in a name may end its cell, or pass for a mark of the card's own.
static void append_name(const cJSON *file, const char *key, Buffer *out) {
    const char *name = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(file, key));
    BUFFER_LITERAL(out, "| `");
    size_t start = out->length;
    text_append_printable(out, str_from(name ? name : "?"));
    for (char *at = out->data + start; at < out->data + out->length; at++) {
        *at = (char)(strchr("`|<\n", *at) ? '?' : *at);
    }
    BUFFER_LITERAL(out, "` ");
}

static void append_table(const cJSON *files, Buffer *out) {
    BUFFER_LITERAL(out, "\n## Sources\n\n| Project | File | Pairs |\n|---|---|--:|\n");
    const cJSON *file = files->child;
    for (int row = 0; file && row < MOST_ROWS; row++, file = file->next) {
        append_name(file, "project", out);
        append_name(file, "path", out);
        buffer_printf(out, "| %.0f |\n",
                      cJSON_GetNumberValue(cJSON_GetObjectItemCaseSensitive(file, "records")));
    }
    buffer_printf(out, "\n`" DATASET_HARVEST_FILE "` has %swhat was left out.\n",
                  file ? "the other files, and " : "");
}

void card_sources_append(const char *directory, Buffer *out) {
    Buffer text = {0};
    Error unused;
    Path path = path_join(directory, DATASET_HARVEST_FILE);
    cJSON *report = file_read_regular(path.text, REPORT_MAX_BYTES, &text, &unused)
                        ? cJSON_ParseWithLength(text.data, text.length)
                        : NULL;
    const cJSON *files = cJSON_GetObjectItemCaseSensitive(report, "files");
    if (cJSON_IsArray(files)) {
        append_table(files, out);
    }
    cJSON_Delete(report);
    buffer_free(&text);
}
