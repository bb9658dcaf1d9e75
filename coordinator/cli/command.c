#include "coordinator/cli/command.h"

#include "common/file.h"
#include "common/text.h"
#include "coordinator/cli/nearest.h"
#include "coordinator/console.h"

#include <unistd.h>

bool command_find(const char *name, const Command **command, Error *error) {
    Nearest nearest = {.word = str_from(name)};
    for (const Command *const *row = COMMANDS; *row; row++) {
        if (strcmp((*row)->name, name) == 0) {
            *command = *row;
            return true;
        }
        if ((*row)->summary) {
            nearest_consider(&nearest, (*row)->name);
        }
    }
    if (nearest.name) {
        return error_set(error, "unknown command '%s'; did you mean '%s'?", name, nearest.name);
    }
    return error_set(error, "unknown command '%s'; farm --help lists the commands and options",
                     name);
}

int command_fail(int status, const Error *error) {
    console_say("farm: %s", error->message);
    return status;
}

bool command_parse_one(const Option *table, int count, char **words, void *values, const char *noun,
                       const char **operand, Error *error) {
    Operands operands;
    if (!options_parse(table, count, words, values, &operands, error)) {
        return false;
    }
    if (operands.count == 0 || operands.items[0][0] == '\0') {
        return error_set(error, "the %s is missing; --help shows how to name it", noun);
    }
    if (operands.count > 1) {
        return error_set(error, "expected one %s, but '%s' follows '%s'", noun, operands.items[1],
                         operands.items[0]);
    }
    *operand = operands.items[0];
    return true;
}

int command_print(Str text) {
    if (file_write_all(STDOUT_FILENO, text)) {
        return STATUS_DONE;
    }
    Error error;
    error_from_errno(&error, "cannot write to standard output");
    return command_fail(STATUS_FAILED, &error);
}

int command_print_and_free(Buffer *text) {
    int status = command_print(buffer_text(text));
    buffer_free(text);
    return status;
}

int command_report_and_free(Buffer *text) {
    Buffer printable = {0};
    text_append_printable_lines(&printable, buffer_text(text));
    buffer_free(text);
    return command_print_and_free(&printable);
}
