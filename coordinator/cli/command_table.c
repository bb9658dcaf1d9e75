#include "coordinator/cli/command.h"

#define X(command) extern const Command command;
#include "coordinator/cli/command_list.h"
#undef X

#define X(command) &(command),
const Command *const COMMANDS[] = {
#include "coordinator/cli/command_list.h"
    NULL,
};
