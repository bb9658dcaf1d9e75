#include "generator/grammar/folder.h"

#include "common/digest.h"
#include "common/file.h"
#include "common/random.h"
#include "common/text.h"

#include <dirent.h>
#include <stdlib.h>

// What is wrong with a line, or NULL. Its words may end up in comments and docstrings.
static const char *fault_of(Str line) {
    if (line.length > GRAMMAR_MAX_LINE_BYTES) {
        return "is longer than 2,000 bytes";
    }
    for (size_t at = 0, length; at < line.length; at += length) {
        uint32_t character = 0;
        length = text_decode((Str){line.data + at, line.length - at}, &character);
        if (length == 0) {
            return "is not UTF-8";
        }
        if (character < ' ' || character == '\\' || (character >= 0x7f && character < 0xa0)) {
            return character == '\t' ? "has a tab, where the grammar needs spaces"
                                     : "has a backslash or a control character";
        }
    }
    return NULL;
}

// Appends the lines without what editors leave at their ends.
static bool append_tidied(const char *file, Str text, Buffer *out, Error *error) {
    if (str_starts_with(text, TEXT_BYTE_ORDER_MARK)) {
        text = str_between(text.data + TEXT_BYTE_ORDER_MARK.length, text.data + text.length);
    }
    Str line;
    for (int number = 1; text_next_line(&text, &line); number++) {
        Str words = text_trim(line);
        line.length = words.length > 0 ? (size_t)(words.data - line.data) + words.length : 0;
        const char *fault = fault_of(line);
        if (fault) {
            return error_set(error, "%s:%d: this line %s", file, number, fault);
        }
        buffer_append(out, line);
        BUFFER_LITERAL(out, "\n");
    }
    return true;
}

bool grammar_read_saved(Grammar *grammar, const char *folder, const char *name, Str bytes,
                        uint64_t *digest, Error *error) {
    const char *file =
        arena_copy(&grammar->arena, str_from(path_shown(path_join(folder, name).text).text)).data;
    Buffer decoded = {0};
    Buffer tidy = {0};
    bool is_text = (text_append_as_utf8(bytes, &decoded) ||
                    error_set(error, "%s: it is neither UTF-8 nor UTF-16", file)) &&
                   append_tidied(file, buffer_text(&decoded), &tidy, error);
    Str text = arena_copy(&grammar->arena, buffer_text(&tidy));
    buffer_free(&decoded);
    buffer_free(&tidy);
    *digest = random_mix(*digest + digest_line(str_from(name))) + digest_line(text);
    return is_text && grammar_read(grammar, file, text, error);
}

static int is_grammar_file(const struct dirent *entry) {
    return entry->d_name[0] != '.' && text_ends_with(str_from(entry->d_name), STR(".grammar"));
}

static int compare_names(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool read_files(Grammar *grammar, const char *folder, struct dirent *const *entries,
                       int count, uint64_t *digest, Error *error) {
    if (count == 0 || count > GRAMMAR_MAX_FILES) {
        return error_set(error, "%s must hold 1 to %d files named NAME.grammar, not %d",
                         path_shown(folder).text, GRAMMAR_MAX_FILES, count);
    }
    Buffer bytes = {0};
    size_t total = 0;
    bool is_read = true;
    for (int i = 0; is_read && i < count; i++) {
        const char *name = entries[i]->d_name;
        buffer_clear(&bytes);
        is_read =
            file_read_regular(path_join(folder, name).text, GRAMMAR_MAX_BYTES, &bytes, error) &&
            ((total += bytes.length) <= GRAMMAR_MAX_BYTES ||
             error_set(error, "the grammar files in %s have more than %d MiB",
                       path_shown(folder).text, GRAMMAR_MAX_BYTES >> 20)) &&
            grammar_read_saved(grammar, folder, name, buffer_text(&bytes), digest, error);
    }
    buffer_free(&bytes);
    return is_read;
}

bool grammar_read_folder(Grammar *grammar, const char *folder, uint64_t *digest, Error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_grammar_file, compare_names);
    if (count < 0) {
        return error_from_errno(error, "cannot read the grammar folder %s",
                                path_shown(folder).text);
    }
    bool is_read = read_files(grammar, folder, entries, count, digest, error);
    for (int i = 0; i < count; i++) {
        free(entries[i]);
    }
    free((void *)entries);
    return is_read;
}
