// The commands. Each is one file that defines a Command, and one row in command_list.h.
#pragma once

#include "coordinator/cli/options.h"
#include "coordinator/status.h"

typedef struct {
    const char *name;
    const char *arguments; // as the usage line shows them, such as "DIR [options]"
    const char *summary;   // one line, for the list of commands; NULL keeps it out of the list
    const char *details;   // whole lines, which the command's help shows after the options
    const Option *options; // NULL for none
    // Gets the words after the command's name, and returns the exit status. --help never gets here.
    int (*run)(int count, char **words);
} Command;

// Ended by NULL. The first runs when no command is named.
extern const Command *const COMMANDS[];

// The error names the nearest command.
bool command_find(const char *name, const Command **command, Error *error);

// Prints the error and returns `status`, so that a command can `return command_fail(...)`.
int command_fail(int status, const Error *error);

// Parses the options of a command that takes exactly one operand, called `noun` in errors.
bool command_parse_one(const Option *table, int count, char **words, void *values, const char *noun,
                       const char **operand, Error *error);

// Writes a result to standard output, and returns the exit status.
int command_print(Str text);
int command_print_and_free(Buffer *text);

// For results that quote paths: no control character but the newline reaches the terminal.
int command_report_and_free(Buffer *text);
