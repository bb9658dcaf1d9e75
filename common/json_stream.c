#include "common/json_stream.h"

#include "common/byte_stream.h"
#include "common/digest.h"
#include "common/memory.h"
#include "common/text.h"

#include <stdlib.h>

enum { SAMPLE_BYTES = 4096 };

typedef enum { LAYOUT_LINES, LAYOUT_OBJECTS, LAYOUT_ARRAY } Layout;

struct JsonStream {
    ByteStream *bytes;
    JsonStreamTotals totals;
    Buffer window;
    size_t taken; // of the window
    uint64_t line;
    bool ended;
    Layout layout;
    bool array_is_open;
};

// The search for an item's end, which goes on where it stopped when more text arrives.
typedef struct {
    size_t length;
    size_t depth;
    bool in_string;
    bool escaped;
} Search;

JsonStream *json_stream_create(void) {
    JsonStream *stream = memory_allocate(1, sizeof *stream);
    stream->bytes = byte_stream_create();
    return stream;
}

void json_stream_destroy(JsonStream *stream) {
    byte_stream_destroy(stream->bytes);
    buffer_free(&stream->window);
    free(stream);
}

static Str waiting(const JsonStream *stream) {
    Str window = buffer_text(&stream->window);
    return (Str){window.data + stream->taken, window.length - stream->taken};
}

static bool read_more(JsonStream *stream, Error *error) {
    Str kept = waiting(stream);
    if (stream->taken > 0) {
        memmove(stream->window.data, kept.data, kept.length);
        stream->window.length = kept.length;
        stream->taken = 0;
    }
    if (!byte_stream_read(stream->bytes, &stream->window, error)) {
        return false;
    }
    stream->ended = stream->window.length == kept.length;
    stream->totals.text_bytes += stream->window.length - kept.length;
    stream->totals.is_plain_zstd = byte_stream_is_plain_zstd(stream->bytes);
    return true;
}

static bool read_at_least(JsonStream *stream, size_t bytes, Error *error) {
    while (!stream->ended && waiting(stream).length < bytes) {
        if (!read_more(stream, error)) {
            return false;
        }
    }
    return true;
}

// Moves to the next item, past white space and the marks that joined files have in their middle.
static bool skip_filler(JsonStream *stream, Error *error) {
    while (read_at_least(stream, TEXT_BYTE_ORDER_MARK.length, error)) {
        Str rest = waiting(stream);
        char byte = rest.length > 0 ? rest.data[0] : '\0';
        if (str_starts_with(rest, TEXT_BYTE_ORDER_MARK)) {
            stream->taken += TEXT_BYTE_ORDER_MARK.length;
            continue;
        }
        if (stream->array_is_open && byte == ']') {
            stream->array_is_open = false;
        } else if (byte != '\n' && byte != '\r' && byte != ' ' && byte != '\t' &&
                   !(stream->array_is_open && byte == ',')) {
            return true;
        }
        stream->line += byte == '\n';
        stream->taken++;
    }
    return false;
}

// A lone carriage return ends a line too. JSON strings hold none, so it cannot cut one.
static bool find_line_end(Str text, Search *search) {
    const char *start = text.data + search->length;
    const char *end = text.data + text.length;
    const char *newline = memchr(start, '\n', (size_t)(end - start));
    const char *carriage = memchr(start, '\r', (size_t)((newline ? newline : end) - start));
    const char *found = carriage ? carriage : newline;
    search->length = (size_t)((found ? found : end) - text.data);
    return found != NULL;
}

// An object goes on if a key starts the next line, or if a list that is indented opens at the end
// of this one. A damaged line must not pass for such a start, which would hide the lines after it.
static bool opens_longer_object(Str line, Str after) {
    Str next = text_trim(after);
    bool is_indented = next.length > 0 && strchr(" \t", next.data[-1]);
    return str_is(line, "{") ||
           (str_starts_with(line, STR("{")) &&
            (str_starts_with(next, STR("\"")) || (is_indented && text_ends_with(line, STR("[")))));
}

static Layout detect_layout(Str text, size_t first_line_bytes) {
    Str line = text_trim((Str){text.data, first_line_bytes});
    if (opens_longer_object(line,
                            (Str){text.data + first_line_bytes, text.length - first_line_bytes})) {
        return LAYOUT_OBJECTS;
    }
    if (!str_starts_with(text, STR("["))) {
        return LAYOUT_LINES;
    }
    Str inside = text_trim((Str){text.data + 1, text.length - 1});
    return str_starts_with(inside, STR("{")) || str_is(inside, "]") ? LAYOUT_ARRAY : LAYOUT_LINES;
}

static bool check_is_text(Str sample, Error *error) {
    return !str_has(sample, '\0') ||
           error_set(error,
                     "binary data, not JSON in UTF-8: if it is UTF-16, save it as UTF-8; if it "
                     "is compressed with xz, bzip2 or zip, unpack it; if it is Parquet or "
                     "Arrow, convert it to JSON Lines");
}

// And a little of what follows it. A line that is too long is refused later.
static bool read_first_line(JsonStream *stream, Search *search, Error *error) {
    while (!find_line_end(waiting(stream), search) && !stream->ended &&
           search->length <= JSON_STREAM_MAX_ITEM_BYTES) {
        if (!read_more(stream, error)) {
            return false;
        }
    }
    return read_at_least(stream, search->length + SAMPLE_BYTES, error);
}

bool json_stream_open(JsonStream *stream, const char *path, Error *error) {
    buffer_clear(&stream->window);
    stream->taken = 0;
    stream->line = 1;
    stream->totals = (JsonStreamTotals){0};
    stream->ended = stream->array_is_open = false;
    Search first_line = {0};
    if (!byte_stream_open(stream->bytes, path, error) || !skip_filler(stream, error) ||
        !read_first_line(stream, &first_line, error) ||
        !check_is_text(text_prefix(waiting(stream), SAMPLE_BYTES), error)) {
        return false;
    }
    stream->layout = detect_layout(waiting(stream), first_line.length);
    stream->array_is_open = stream->layout == LAYOUT_ARRAY;
    stream->taken += stream->array_is_open;
    return true;
}

static bool find_object_end(Str text, Search *search) {
    while (search->length < text.length) {
        char byte = text.data[search->length++];
        if (search->in_string) {
            search->in_string = search->escaped || byte != '"';
            search->escaped = !search->escaped && byte == '\\';
        } else if (byte == '"') {
            search->in_string = true;
        } else if (byte == '{') {
            search->depth++;
        } else if (byte == '}' && --search->depth == 0) {
            return true;
        }
    }
    return false;
}

static bool find_item(JsonStream *stream, Str *text, Error *error) {
    bool by_braces = stream->layout != LAYOUT_LINES && waiting(stream).data[0] == '{';
    Search search = {0};
    for (;;) {
        Str rest = waiting(stream);
        bool found = by_braces ? find_object_end(rest, &search) : find_line_end(rest, &search);
        if (search.length > JSON_STREAM_MAX_ITEM_BYTES) {
            return error_set(
                error,
                "a record is longer than the limit of %d MiB; if it wraps a list of records, unwrap them with: jq -c '.[] | arrays[]'",
                JSON_STREAM_MAX_ITEM_BYTES >> 20);
        }
        if (found || stream->ended) {
            *text = (Str){rest.data, search.length};
            stream->totals.items++;
            stream->totals.digest +=
                digest_line((Str){rest.data, search.length + (found && !by_braces)});
            stream->taken += search.length;
            stream->line += by_braces ? text_count_newlines(*text) : 0;
            return true;
        }
        if (!read_more(stream, error)) {
            return false;
        }
    }
}

JsonStreamStatus json_stream_next(JsonStream *stream, JsonItem *item, Error *error) {
    bool readable = skip_filler(stream, error);
    item->line = stream->line;
    if (!readable) {
        return JSON_STREAM_FAILED;
    }
    if (waiting(stream).length > 0) {
        return find_item(stream, &item->text, error) ? JSON_STREAM_ITEM : JSON_STREAM_FAILED;
    }
    if (stream->array_is_open) {
        error_set(error, "the file ends before the array's closing ']'");
        return JSON_STREAM_FAILED;
    }
    return JSON_STREAM_END;
}

JsonStreamTotals json_stream_totals(const JsonStream *stream) {
    return stream->totals;
}
