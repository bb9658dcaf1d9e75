// The text of --help, from the tables of commands and options.
#pragma once

#include "coordinator/cli/command.h"

#define HELP_TAGLINE                                                                               \
    "make pairs of NVIDIA Warp kernels and the CUDA C++ that Warp generates for them"

// Every command takes these two, which never reach it.
extern const Option HELP_OPTION;
extern const Option VERSION_OPTION;

// The help of the default command is also the program's, and lists the other commands.
void help_append(const Command *command, Buffer *out);
