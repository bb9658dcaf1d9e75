#include "coordinator/run/merge.h"
#include "coordinator/cli/command.h"

static int run(int count, char **words) {
    Operands operands;
    Error error;
    if (!options_parse(NULL, count, words, NULL, &operands, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    bool is_named = operands.count > 0;
    for (size_t i = 0; i < operands.count; i++) {
        is_named = is_named && operands.items[i][0] != '\0';
    }
    if (!is_named) {
        error_set(&error, "a dataset directory is missing; --help shows how to name it");
        return command_fail(STATUS_USAGE, &error);
    }
    return merge_execute(operands.items, operands.count);
}

const Command MERGE_COMMAND = {
    .name = "merge",
    .arguments = "DIR [OTHER_DIR...]",
    .summary = "join the parts of a run into one dataset",
    .details =
        "Checks that the settings agree, copies the batches that DIR lacks from the other\n"
        "directories, which stay as they are, and writes the stats and the card. DIR may be\n"
        "new. If parts are still missing, names them and exits with 1.\n",
    .run = run,
};
