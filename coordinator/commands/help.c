#include "coordinator/cli/help.h"

static int run_help(int count, char **words) {
    Operands operands;
    const Command *command = COMMANDS[0];
    Error error;
    if (!options_parse(NULL, count, words, NULL, &operands, &error) ||
        (operands.count > 0 && !command_find(operands.items[0], &command, &error))) {
        return command_fail(STATUS_USAGE, &error);
    }
    Buffer text = {0};
    help_append(command, &text);
    return command_print_and_free(&text);
}

const Command HELP_COMMAND = {
    .name = "help",
    .arguments = "[COMMAND]",
    .summary = "describe farm, or one of its commands",
    .run = run_help,
};
