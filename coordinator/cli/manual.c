#include "coordinator/cli/manual.h"

#include "common/version.h"
#include "coordinator/cli/help.h"
#include "coordinator/cli/run_options.h"

#include <ctype.h>

static const char DESCRIPTION[] =
    ".SH DESCRIPTION\n"
    ".B farm\n"
    "makes training data for code models. It writes Warp kernels in Python and compiles each to the\n"
    "C++ that Warp generates for it, byte for byte, with neither Python nor Warp installed.\n"
    "A dataset is a directory of batches, each with zstd\\-compressed JSON Lines and a manifest.\n"
    ".PP\n"
    "Results go to standard output; progress and errors go to standard error.\n";

static const char CLOSING_SECTIONS[] =
    ".SH CONFIG FILES\n"
    "A config file is one JSON object whose keys are the long options of a run, with _ or \\-\n"
    "between words:\n"
    ".PP\n.RS\n.EX\n"
    "{\"count\": \"100k\", \"batch_size\": 500, \"categories\": {\"all\": 1, \"physics\": 3}}\n"
    ".EE\n.RE\n.PP\n"
    "Ready ones are installed in\n"
    ".IR share/farm/configs .\n"
    ".SH EXIT STATUS\n"
    ".TP\n.B 0\nDone.\n"
    ".TP\n.B 1\nThe command failed, or the data is not valid.\n"
    ".TP\n.B 2\nBad usage. Nothing was written.\n"
    ".TP\n.BI 128+ n\nStopped by signal\n.IR n .\n"
    ".SH SEE ALSO\n"
    ".BR zstd (1),\n"
    ".BR jq (1)\n"
    ".PP\n"
    "The full manual is installed in\n"
    ".IR share/doc/farm .\n";

// As one line of text, which cannot be taken for a request.
static void append_escaped(Str text, Buffer *out) {
    BUFFER_LITERAL(out, "\\&");
    for (size_t i = 0; i < text.length; i++) {
        char byte = text.data[i];
        const char *escape = byte == '\\'   ? "\\e"
                             : byte == '-'  ? "\\-"
                             : byte == '\'' ? "\\(aq"
                             : byte == '`'  ? "\\(ga"
                             : byte == '~'  ? "\\(ti"
                                            : NULL;
        buffer_append(out, escape ? str_from(escape) : (Str){&byte, 1});
    }
}

static void append_line(Str text, Buffer *out) {
    append_escaped(text, out);
    buffer_append_char(out, '\n');
}

static void append_option(const Option *option, Buffer *out) {
    BUFFER_LITERAL(out, ".TP\n");
    if (option->letter) {
        buffer_printf(out, "\\fB\\-%c\\fR, ", option->letter);
    }
    BUFFER_LITERAL(out, "\\fB\\-\\-");
    append_escaped(str_from(option->name), out);
    if (option->value) {
        BUFFER_LITERAL(out, " \\fI");
        append_escaped(str_from(option->value), out);
    }
    BUFFER_LITERAL(out, "\\fR\n");
    append_line(str_from(option->help), out);
}

// The options of a run stand once, under OPTIONS.
static void append_options(const Command *command, Buffer *out) {
    bool takes_run_options = false;
    for (const Option *row = command->options; row && (row->name || row->include); row++) {
        takes_run_options |= row->include == RUN_OPTIONS && command != COMMANDS[0];
    }
    const Option *option;
    FOR_EACH_OPTION(option, walk, command->options) {
        if (!takes_run_options || walk.depth == 0) {
            append_option(option, out);
        }
    }
}

// Indented lines are examples and tables, which keep their layout.
static void append_details(const char *details, Buffer *out) {
    bool in_example = false;
    bool starts_paragraph = true;
    while (*details) {
        Str line = {details, strcspn(details, "\n")};
        details += line.length + (details[line.length] == '\n');
        bool is_example = str_starts_with(line, STR(" "));
        buffer_append_cstring(out, in_example && !is_example ? ".EE\n" : "");
        buffer_append_cstring(out, starts_paragraph && line.length > 0 ? ".PP\n" : "");
        buffer_append_cstring(out, is_example && !in_example ? ".EX\n" : "");
        in_example = is_example;
        starts_paragraph = line.length == 0;
        if (line.length > 0) {
            append_line(line, out);
        }
    }
    buffer_append_cstring(out, in_example ? ".EE\n" : "");
}

static void append_command(const Command *command, Buffer *out) {
    buffer_printf(out, ".SS farm %s ", command->name);
    append_line(str_from(command->arguments), out);
    buffer_append_char(out, (char)toupper((unsigned char)command->summary[0]));
    append_escaped(str_from(command->summary + 1), out);
    BUFFER_LITERAL(out, ".\n");
    append_options(command, out);
    append_details(command->details, out);
}

void manual_append(Buffer *out) {
    BUFFER_LITERAL(out, ".TH FARM 1 \"\" \"farm " FARM_VERSION "\" \"User Commands\"\n"
                        ".nr HY 0\n.nh\n.ad l\n"
                        ".SH NAME\nfarm \\- " HELP_TAGLINE "\n"
                        ".SH SYNOPSIS\n.B farm\n.RI [ options ]\n.br\n"
                        ".B farm\n.I command\n.RI [ arguments ]\n");
    buffer_append_cstring(out, DESCRIPTION);
    BUFFER_LITERAL(out, ".SH OPTIONS\nWith no command, farm generates a dataset.\n");
    append_options(COMMANDS[0], out);
    append_option(&HELP_OPTION, out);
    append_option(&VERSION_OPTION, out);
    append_details(COMMANDS[0]->details, out);
    BUFFER_LITERAL(out, ".SH COMMANDS\n");
    for (const Command *const *command = COMMANDS + 1; *command; command++) {
        if ((*command)->summary) {
            append_command(*command, out);
        }
    }
    buffer_append_cstring(out, CLOSING_SECTIONS);
}
