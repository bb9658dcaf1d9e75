#include "language/builtins.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/shared_options.h"

static void append_overload(Buffer *out, const BuiltinOverload *overload) {
    buffer_append_cstring(out, overload->text);
    const char *separator = "  for ";
    for (Scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
        if (overload->signature.scalars >> scalar & 1U) {
            buffer_printf(out, "%s%.*s", separator, STR_ARGS(scalar_name(scalar)));
            separator = " ";
        }
    }
    buffer_append_char(out, '\n');
}

static int run_builtins(int count, char **words) {
    char version[SETTINGS_NAME_BYTES] = "";
    Error error;
    if (!options_parse(WARP_OPTIONS, count, words, version, NULL, &error)) {
        return command_fail(STATUS_USAGE, &error);
    }
    const Target *target = target_find(version);
    Builtins *builtins = builtins_create(target ? target : target_at(0));
    Buffer text = {0};
    for (size_t i = 0; i < builtins_count(builtins); i++) {
        const Builtin *builtin = builtins_at(builtins, i);
        for (size_t row = 0; row < builtin->overload_count; row++) {
            append_overload(&text, &builtin->overloads[row]);
        }
    }
    builtins_destroy(builtins);
    return command_print_and_free(&text);
}

const Command BUILTINS_COMMAND = {
    .name = "builtins",
    .arguments = "[--warp VERSION]",
    .summary = "list the built-in functions that the compiler knows",
    .details =
        "T is one of the scalar types after `for`, and A any type made of one. N, M and K are\n"
        "lengths, I is any integer, F any float, _ anything. A[2] is an array of two dimensions.\n"
        "`ints` is an int32 or a tuple of them.\n"
        "\n"
        "Examples:\n"
        "  farm builtins | grep ^quat_\n",
    .options = WARP_OPTIONS,
    .run = run_builtins,
};
