#include "coordinator/cli/completion.h"

#include "coordinator/cli/command.h"
#include "coordinator/cli/run_options.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "generator/synth.h"
#include "language/target.h"

// `option` is the one whose value is being typed. Bash makes words of = and : of their own.
static const char OPENING[] =
    "# Completion of farm for bash, from: farm help --bash-completion\n"
    "# shellcheck shell=bash\n"
    "_farm() {\n"
    "    local word=$2 command=${COMP_WORDS[1]} option='' values='' options='' values_given=0 i\n"
    "    for ((i = 1; i < COMP_CWORD; i++)); do\n"
    "        case ${COMP_WORDS[i]} in\n"
    "        -?*) option=${COMP_WORDS[i]} values_given=0 ;;\n"
    "        =) ;;\n"
    "        *) values_given=1 ;;\n"
    "        esac\n"
    "    done\n"
    "    [[ $word == -* ]] && option=''\n"
    "    [[ $command == -* || $COMP_CWORD == 1 ]] && command=''\n";

static const char CLOSING[] =
    "    esac\n"
    "    COMPREPLY=()\n"
    "    if [[ $word == -* ]]; then\n"
    "        values=\"$options --help\"\n"
    "    elif [[ -z $values && ($COMP_CWORD == 1 || $command == help) ]]; then\n"
    "        values=$commands\n"
    "    elif [[ -z $values ]]; then\n"
    "        compopt -o default 2>/dev/null\n"
    "        return 0\n"
    "    fi\n"
    "    local earlier=${word%\"${word##*,}\"}\n"
    "    mapfile -t COMPREPLY < <(compgen -P \"$earlier\" -W \"$values\" -- \"${word##*,}\")\n"
    "}\n"
    "complete -F _farm farm\n";

// A space alone stands for a value that cannot be guessed, such as a number.
static void append_values(const Option *option, Buffer *out) {
    buffer_append_char(out, ' ');
    for (size_t i = 0; option->choices && option->choices[i]; i++) {
        buffer_printf(out, "%s ", option->choices[i]);
    }
    SynthCatalog catalog;
    Error unreachable;
    synth_read_catalog("", &catalog, &unreachable);
    for (size_t i = 0; option->parse == run_options_parse_categories && i < catalog.count; i++) {
        buffer_printf(out, "%s ", catalog.items[i].name);
    }
    for (size_t i = 0; option->parse == shared_options_parse_warp && i < target_count(); i++) {
        buffer_printf(out, "%s ", target_at(i)->version);
    }
}

static void append_option(const Option *option, Buffer *out) {
    buffer_printf(out, "        --%s", option->name);
    if (option->letter) {
        buffer_printf(out, " | -%c", option->letter);
    }
    buffer_printf(out, ") %svalues='", option->is_list ? "" : "((values_given)) || ");
    append_values(option, out);
    BUFFER_LITERAL(out, "' ;;\n");
}

static void append_command(const Command *command, Buffer *out) {
    bool is_default = command == COMMANDS[0];
    buffer_printf(out, "    %s%s)\n        options='%s", command->name, is_default ? " | ''" : "",
                  is_default ? "--version" : "");
    const Option *option;
    FOR_EACH_OPTION(option, walk, command->options) {
        buffer_printf(out, " --%s", option->name);
    }
    BUFFER_LITERAL(out, "'\n        case $option in\n");
    FOR_EACH_OPTION(option, walk, command->options) {
        if (option->value && option->parse != values_parse_path &&
            option->parse != values_parse_text) {
            append_option(option, out);
        }
    }
    BUFFER_LITERAL(out, "        esac\n        ;;\n");
}

void completion_append(Buffer *out) {
    Buffer names = {0};
    Buffer cases = {0};
    for (const Command *const *command = COMMANDS; *command; command++) {
        if ((*command)->summary) {
            buffer_printf(&names, " %s", (*command)->name);
            append_command(*command, &cases);
        }
    }
    buffer_printf(out, "%s    local commands='%s'\n    case $command in\n%s%s", OPENING,
                  buffer_cstring(&names), buffer_cstring(&cases), CLOSING);
    buffer_free(&names);
    buffer_free(&cases);
}
