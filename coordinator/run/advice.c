#include "coordinator/run/advice.h"

#include "common/human.h"

#include <inttypes.h>

// No quoting that every shell has knows escapes. The slash keeps a last newline from being dropped.
static void append_escaped(const char *directory, Buffer *out) {
    BUFFER_LITERAL(out, "\"$(printf '");
    for (const unsigned char *next = (const unsigned char *)directory; *next; next++) {
        bool is_plain = *next >= ' ' && *next <= '~' && !strchr("'\\%!-", *next);
        buffer_printf(out, is_plain ? "%c" : "\\%03o", *next);
    }
    BUFFER_LITERAL(out, "/')\"");
}

static void append_quoted(const char *path, Buffer *out) {
    buffer_append_char(out, '\'');
    for (const char *next = path; *next; next++) {
        buffer_append(out, *next == '\'' ? STR("'\\''") : (Str){next, 1});
    }
    buffer_append_char(out, '\'');
}

static void append_shell_path(const char *path, Buffer *out) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+";
    if (path[0] == '-') {
        BUFFER_LITERAL(out, "./");
    }
    if (path[strspn(path, PLAIN)] == '\0') {
        buffer_append_cstring(out, path);
    } else if (strcmp(path_shown(path).text, path) == 0) {
        append_quoted(path, out);
    } else {
        append_escaped(path, out);
    }
}

Path advice_command(const char *command, const char *directory) {
    Buffer word = {0};
    append_shell_path(directory, &word);
    Path line = path_format("farm %s %s", command, buffer_cstring(&word));
    buffer_free(&word);
    return line;
}

bool advice_on_versions(const char *directory, const Plan *found, uint32_t version, Error *error) {
    uint32_t theirs = found->settings.generator_version;
    Buffer command = {0};
    plan_append_command(found, &command);
    error_set(error,
              "%s was made by generator version %u, and this farm has version %u, which writes "
              "other kernels. Nothing was changed. You can:\n"
              "  - use the dataset as it is: every farm reads it\n"
              "  - finish, mend or extend it with a farm whose --version shows generator %u\n"
              "  - make a new one: %s -o NEW_DIR",
              directory, theirs, version, theirs, buffer_cstring(&command));
    buffer_free(&command);
    return false;
}

static void append_split_counts(const Stats *stats, Buffer *out) {
    if (stats->plan.settings.shares[SPLIT_TRAIN] == SETTINGS_WHOLE_SHARE) {
        return;
    }
    for (Split split = 0; split < SPLIT_COUNT; split++) {
        buffer_printf(out, "%s%s %s", split ? ", " : "  ", SPLIT_NAMES[split],
                      human_count(stats->tally.splits[split].records).text);
    }
    buffer_append_char(out, '\n');
}

void advice_append_summary(const char *directory, const Stats *stats, Buffer *out) {
    const Settings *settings = &stats->plan.settings;
    SplitTally total = tally_total(&stats->tally);
    buffer_printf(out, "%s is complete: %s %s in %s %s\n", path_shown(directory).text,
                  human_count(total.records).text, human_plural(total.records, "pair", "pairs"),
                  human_count(stats->batches).text,
                  human_plural(stats->batches, "batch", "batches"));
    buffer_printf(out, "  Warp %s, device %s%s, ", settings->warp_version,
                  DEVICES_NAMES[settings->devices], settings->backward ? " with backward" : "");
    if (settings_are_of_harvest(settings)) {
        buffer_printf(out, "harvested, licence %s\n", settings->license);
    } else {
        buffer_printf(out, "seed %u, %zu %s\n", settings->seed, settings->categories.count,
                      human_plural(settings->categories.count, "category", "categories"));
    }
    append_split_counts(stats, out);
    buffer_printf(out, "  %s of text, %s on disk, digest xxh3:%016" PRIx64 "\n",
                  human_bytes(total.text_bytes).text, human_bytes(total.stored_bytes).text,
                  total.digest);
}

void advice_append_lacks(const Inventory *inventory, uint32_t of, Buffer *out) {
    buffer_append(out, buffer_text(&inventory->damage));
    if (inventory_lack_count(inventory) == 0) {
        return;
    }
    BUFFER_LITERAL(out, "  batches to make: ");
    inventory_append_lacking(inventory, out);
    if (of > 1) {
        BUFFER_LITERAL(out, "\n  parts missing or unfinished: ");
        inventory_append_lacking_parts(inventory, of, out);
    }
    buffer_append_char(out, '\n');
}
