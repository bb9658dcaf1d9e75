#include "common/file.h"
#include "compiler/compiler.h"
#include "compiler/plain/header.h"
#include "coordinator/cli/command.h"
#include "coordinator/cli/defines.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/shared_options.h"
#include "coordinator/cli/values.h"
#include "coordinator/console.h"
#include "language/installation.h"

#include <stddef.h>
#include <stdlib.h>
#include <unistd.h>

typedef struct {
    Device device;
    bool backward;
    bool plain;
    bool plain_header;
    uint32_t block_dim;
    Buffer defines;
    const char *python;
    char warp_version[SETTINGS_NAME_BYTES];
} CompileOptions;

static const char *const DEVICE_CHOICES[] = {[DEVICE_CUDA] = "cuda", [DEVICE_CPU] = "cpu", NULL};

static const Option OPTIONS[] = {
    {.name = "device",
     .letter = 'd',
     .value = "cuda|cpu",
     .help = "whose code to print (default cuda)",
     .parse = values_parse_choice,
     .offset = offsetof(CompileOptions, device),
     .choices = DEVICE_CHOICES},
    {.name = "backward",
     .help = "add the adjoint kernels, and warn where they are known to be wrong",
     .parse = values_parse_flag,
     .offset = offsetof(CompileOptions, backward)},
    {.name = "plain",
     .help = "print plain CUDA, with a launcher for each kernel, in place of Warp's text",
     .parse = values_parse_flag,
     .offset = offsetof(CompileOptions, plain)},
    {.name = "plain-header",
     .help = "print " PLAIN_HEADER_NAME ", which plain CUDA may include; takes no file",
     .parse = values_parse_flag,
     .offset = offsetof(CompileOptions, plain_header)},
    {.name = "block-dim",
     .value = "N",
     .help = "threads in a CUDA block, for tiles (default 256; on the CPU it is 1)",
     .parse = numbers_parse_u32,
     .offset = offsetof(CompileOptions, block_dim),
     .minimum = 1,
     .maximum = 1024},
    {.include = DEFINE_OPTIONS, .offset = offsetof(CompileOptions, defines)},
    {.name = "python",
     .value = "PATH",
     .help = "the Python, or virtual environment, from which Warp's own files are read",
     .parse = values_parse_text,
     .offset = offsetof(CompileOptions, python)},
    {.include = WARP_OPTIONS, .offset = offsetof(CompileOptions, warp_version)},
    {0},
};

// `shown_path` is what a message calls the file, so that an editor can find the place.
static void report(Diagnostic diagnostic, SourceFile file, const char *shown_path) {
    Path place = path_shown(diagnostic.file_name);
    diagnostic.file_name = diagnostic.file_name == file.name ? shown_path : place.text;
    Buffer text = {0};
    diagnostic_render(&diagnostic, &text);
    console_write(buffer_text(&text));
    buffer_free(&text);
}

static void warn_of_gradients(const Compiler *compiler, SourceFile file, const char *shown_path) {
    Diagnostic warnings[COMPILER_MAX_WARNINGS];
    size_t count = compiler_check_gradients(compiler, warnings);
    for (size_t i = 0; i < count; i++) {
        report(warnings[i], file, shown_path);
    }
}

static void warn_of_missing_kernels(const Compiler *compiler, const char *shown_path) {
    if (compiler_kernel_count(compiler) == 0) {
        console_say("farm: warning: %s has no @wp.kernel that importing it defines", shown_path);
    }
    size_t left_out = compiler_kernels_left_out(compiler);
    if (left_out > 0) {
        console_say(
            "farm: warning: this is one Warp module of %s, and others hold %zu of its kernels",
            shown_path, left_out);
    }
}

static int print_module(Compiler *compiler, SourceFile file, const char *shown_path,
                        const CompileOptions *options) {
    if (!options->plain) {
        warn_of_gradients(compiler, file, shown_path);
        Buffer code = {0};
        compiler_emit_module(compiler, options->device, &code);
        return command_print_and_free(&code);
    }
    Str code;
    Diagnostic diagnostic;
    if (compiler_print_plain(compiler, PLAIN_INDICES_ANY, &code, &diagnostic)) {
        return command_print(code);
    }
    report(diagnostic, file, shown_path);
    return STATUS_FAILED;
}

static int compile(SourceFile file, const char *shown_path, const CompileOptions *options) {
    const Target *target = target_find(options->warp_version);
    target = target ? target : target_at(0);
    Installation warp;
    Error missing;
    bool has_warp = installation_find(options->python, target->version, &warp, &missing);
    if (!has_warp && options->python) {
        return command_fail(STATUS_FAILED, &missing);
    }
    Compiler *compiler = compiler_create(target);
    compiler_configure(compiler,
                       (CompilerSettings){
                           .block_dim = options->device == DEVICE_CPU ? 1 : options->block_dim,
                           .warp_folder = has_warp ? warp.package.text : NULL,
                           .search_path = getenv("PYTHONPATH"),
                           .defines = buffer_text(&options->defines),
                       });
    Diagnostic diagnostic;
    int status = STATUS_FAILED;
    if (compiler_build(compiler, file, options->backward, &diagnostic)) {
        warn_of_missing_kernels(compiler, shown_path);
        status = print_module(compiler, file, shown_path, options);
    } else {
        report(diagnostic, file, shown_path);
    }
    compiler_destroy(compiler);
    return status;
}

static bool check_plain(const CompileOptions *options, Error *error) {
    if (options->plain_header) {
        return error_set(error, "--plain-header takes no file and no other option");
    }
    return !options->plain || (!options->backward && options->device == DEVICE_CUDA) ||
           error_set(error, "plain CUDA has neither backward kernels nor a CPU form");
}

static int run_compile(int count, char **words) {
    CompileOptions options = {.device = DEVICE_CUDA, .block_dim = COMPILER_DEFAULT_BLOCK_DIM};
    const char *path;
    Error error;
    if (count == 1 && strcmp(words[0], "--plain-header") == 0) {
        return command_print(str_from(PLAIN_HEADER));
    }
    bool is_parsed =
        command_parse_one(OPTIONS, count, words, &options, "Python file", &path, &error);
    if (!check_plain(&options, &error) || !is_parsed) {
        buffer_free(&options.defines);
        return command_fail(STATUS_USAGE, &error);
    }
    Buffer text = {0};
    bool is_piped = strcmp(path, "-") == 0;
    bool is_read = is_piped ? file_read_descriptor(STDIN_FILENO, "standard input",
                                                   COMPILER_MAX_SOURCE_BYTES, &text, &error)
                            : file_read(path, COMPILER_MAX_SOURCE_BYTES, &text, &error);
    SourceFile file = {is_piped ? COMPILER_RECORD_FILE : path_base_name(path), buffer_text(&text),
                       is_piped ? NULL : path};
    int status = is_read ? compile(file, is_piped ? "<stdin>" : path_shown(path).text, &options)
                         : command_fail(STATUS_FAILED, &error);
    buffer_free(&text);
    buffer_free(&options.defines);
    return status;
}

const Command COMPILE_COMMAND = {
    .name = "compile",
    .arguments = "FILE.py|- [options]",
    .summary = "print the module that Warp generates for your own kernels",
    .details =
        "The output is Warp's, byte for byte, or the file is refused with the place and the cause.\n"
        "Its imports are followed, but nothing is run.\n"
        "- reads standard input, as a file named " COMPILER_RECORD_FILE ".\n"
        "\n"
        "Examples:\n"
        "  farm compile kernels.py > kernels.cu\n"
        "  farm compile kernels.py --plain > kernels.cu\n"
        "  farm compile kernels.py -d cpu --backward --warp 1.20.1\n",
    .options = OPTIONS,
    .run = run_compile,
};
