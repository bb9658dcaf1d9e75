#include "coordinator/cli/help.h"
#include "coordinator/cli/completion.h"
#include "coordinator/cli/manual.h"
#include "coordinator/cli/values.h"

#include <stddef.h>

typedef struct {
    bool manual;
    bool completion;
} HelpOptions;

static const Option OPTIONS[] = {
    {.name = "man",
     .help = "print the manual page, in roff",
     .parse = values_parse_flag,
     .offset = offsetof(HelpOptions, manual)},
    {.name = "bash-completion",
     .help = "print the completion script for bash",
     .parse = values_parse_flag,
     .offset = offsetof(HelpOptions, completion)},
    {0},
};

static int run_help(int count, char **words) {
    HelpOptions options = {0};
    Operands operands;
    const Command *command = COMMANDS[0];
    Error error;
    if (!options_parse(OPTIONS, count, words, &options, &operands, &error) ||
        (operands.count > 0 && !command_find(operands.items[0], &command, &error))) {
        return command_fail(STATUS_USAGE, &error);
    }
    Buffer text = {0};
    if (options.manual) {
        manual_append(&text);
    } else if (options.completion) {
        completion_append(&text);
    } else {
        help_append(command, &text);
    }
    return command_print_and_free(&text);
}

const Command HELP_COMMAND = {
    .name = "help",
    .arguments = "[COMMAND]",
    .summary = "describe farm, or one of its commands",
    .details = "Examples:\n"
               "  farm help export\n"
               "  farm help --man | man -l -\n"
               "  source <(farm help --bash-completion)\n",
    .options = OPTIONS,
    .run = run_help,
};
