#include "coordinator/cli/help.h"

#include <ctype.h>

enum { HELP_COLUMNS = 92, OPTION_COLUMNS = 30, COMMAND_COLUMNS = 14 };

const Option HELP_OPTION = {.name = "help", .letter = 'h', .help = "show the help"};
const Option VERSION_OPTION = {.name = "version",
                               .letter = 'V',
                               .help = "show the version, and the Warp releases that it can match"};

// Ends the row that began at `row_start`, with `text` wrapped in a column that starts at `indent`.
static void finish_row(size_t row_start, size_t indent, const char *text, Buffer *out) {
    size_t column = out->length - row_start;
    bool needs_line = column + 2 > indent;
    while (*text) {
        Str word = {text, strcspn(text, " ")};
        if (needs_line || column + 1 + word.length > HELP_COLUMNS) {
            buffer_append_char(out, '\n');
            column = 0;
            needs_line = false;
        }
        size_t spaces = column < indent ? indent - column : 1;
        buffer_append_repeated(out, ' ', spaces);
        buffer_append(out, word);
        column += spaces + word.length;
        text += word.length + strspn(text + word.length, " ");
    }
    buffer_append_char(out, '\n');
}

static void append_option(const Option *option, Buffer *out) {
    size_t start = out->length;
    if (option->letter) {
        buffer_printf(out, "  -%c, --%s", option->letter, option->name);
    } else {
        buffer_printf(out, "      --%s", option->name);
    }
    if (option->value) {
        buffer_printf(out, " %s", option->value);
    }
    finish_row(start, OPTION_COLUMNS, option->help, out);
}

static void append_commands(Buffer *out) {
    BUFFER_LITERAL(out, "\nCommands (farm COMMAND --help describes one):\n");
    for (const Command *const *command = COMMANDS; *command; command++) {
        size_t start = out->length;
        if ((*command)->summary) {
            buffer_printf(out, "  %s", (*command)->name);
            finish_row(start, COMMAND_COLUMNS, (*command)->summary, out);
        }
    }
}

static void append_sentence(const char *phrase, Buffer *out) {
    buffer_printf(out, "\n%c%s.\n", toupper((unsigned char)phrase[0]), phrase + 1);
}

void help_append(const Command *command, Buffer *out) {
    bool is_default = command == COMMANDS[0];
    if (is_default) {
        BUFFER_LITERAL(out, "Usage: farm [options]\n       farm COMMAND [arguments]\n");
        append_sentence(HELP_TAGLINE, out);
        append_commands(out);
    } else {
        const char *arguments = command->arguments;
        buffer_printf(out, "Usage: farm %s%s%s\n", command->name, *arguments ? " " : "", arguments);
        if (command->summary) {
            append_sentence(command->summary, out);
        }
    }
    BUFFER_LITERAL(out, "\nOptions:\n");
    const Option *option;
    FOR_EACH_OPTION(option, walk, command->options) {
        append_option(option, out);
    }
    append_option(&HELP_OPTION, out);
    if (is_default) {
        append_option(&VERSION_OPTION, out);
    }
    buffer_printf(out, "\n%s", command->details);
}
