// Finds the command that the first word names, and runs it.
#include "common/version.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/help.h"
#include "coordinator/surroundings.h"
#include "generator/synth.h"
#include "language/target.h"

static bool has_word(int count, char **words, const char *word, const char *short_form) {
    for (int i = 0; i < count && strcmp(words[i], "--") != 0; i++) {
        if (strcmp(words[i], word) == 0 || strcmp(words[i], short_form) == 0) {
            return true;
        }
    }
    return false;
}

static int print_version(void) {
    Buffer text = {0};
    buffer_printf(&text, "farm %s (generator %d; Warp", FARM_VERSION, SYNTH_VERSION);
    for (size_t i = 0; i < target_count(); i++) {
        buffer_printf(&text, "%s %s", i > 0 ? "," : "", target_at(i)->version);
    }
    BUFFER_LITERAL(&text, ")\n");
    return command_print_and_free(&text);
}

int main(int argc, char **argv) {
    surroundings_settle();
    int count = argc - 1;
    char **words = argv + 1;
    const Command *command = COMMANDS[0];
    if (count > 0 && words[0][0] != '-') {
        Error error;
        if (!command_find(words[0], &command, &error)) {
            return command_fail(STATUS_USAGE, &error);
        }
        count--;
        words++;
    }
    if (has_word(count, words, "--help", "-h")) {
        Buffer text = {0};
        help_append(command, &text);
        return command_print_and_free(&text);
    }
    if (has_word(count, words, "--version", "-V")) {
        return print_version();
    }
    return command->run(count, words);
}
