#include "coordinator/verify/setup.h"

#include "common/file.h"
#include "common/text.h"
#include "language/installation.h"
#include "sandbox/sandbox.h"
#include "sandbox/scratch.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LOCATE_SECONDS = 120, LOCATE_MAX_BYTES = 1 << 20, MAX_QUOTED_BYTES = 300 };

extern const char VERIFY_SCRIPTS[]; // see scripts.S

static bool write_script(const char *folder, const char *name, Str text, Error *error) {
    Path path = path_join(folder, name);
    int file = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool written = file >= 0 && file_write_all(file, text);
    if (!written) {
        error_from_errno(error, "cannot write %s", path.text);
    }
    if (file >= 0) {
        close(file);
    }
    return written;
}

static bool unpack_scripts(const char *folder, Error *error) {
    if (mkdir(folder, 0700) != 0 || mkdir(path_join(folder, "warp_check").text, 0700) != 0) {
        return error_from_errno(error, "cannot make %s", folder);
    }
    for (const char *name = VERIFY_SCRIPTS; name[0];) {
        Str text = str_from(name + strlen(name) + 1);
        if (!write_script(folder, name, text, error)) {
            return false;
        }
        name = text.data + text.length + 1;
    }
    return true;
}

// `lacks` completes "the records need Warp, but this Python".
static bool run_locate(Setup *setup, const char *python, const char *version, Error *lacks) {
    Path script = path_join(setup->folder.text, VERIFY_SCRIPTS_FOLDER "/locate.py");
    Path answer = path_join(setup->folder.text, "description");
    SandboxPolicy policy = {.unconfined = true, .environment = (const char *const *)environ};
    SandboxCommand command = {.arguments =
                                  (const char *[]){python, script.text, version, answer.text, NULL},
                              .seconds = LOCATE_SECONDS,
                              .output_bytes = LOCATE_MAX_BYTES};
    Buffer output = {0};
    SandboxOutcome outcome;
    Error cause;
    bool answered = false;
    if (!sandbox_run(&policy, &command, &output, &outcome, &cause)) {
        error_set(lacks, "cannot be started%s", strrchr(cause.message, ':'));
    } else if (!file_read(answer.text, LOCATE_MAX_BYTES, &setup->description, &cause) ||
               setup->description.length == 0) {
        Str said = text_prefix(text_trim(buffer_text(&output)), MAX_QUOTED_BYTES);
        error_set(lacks, "gave no answer: is it Python?%s%.*s", said.length ? "\n" : "",
                  STR_ARGS(said));
    } else {
        answered = true;
    }
    buffer_free(&output);
    return answered;
}

static Str take_field(Str *rest) {
    Str field = {rest->data, strnlen(rest->data, rest->length)};
    size_t taken = field.length + (field.length < rest->length);
    *rest = (Str){rest->data + taken, rest->length - taken};
    return field;
}

static bool read_description(Str rest, VerifyRequest *request, Error *lacks) {
    Str obstacle = take_field(&rest);
    request->python = take_field(&rest);
    request->import_path = take_field(&rest);
    request->headers = take_field(&rest);
    request->gpu = take_field(&rest).length > 0 && request->run;
    request->readable = rest;
    return obstacle.length == 0 ||
           error_set(lacks, "%.*s", STR_ARGS(text_prefix(obstacle, MAX_QUOTED_BYTES)));
}

bool setup_open(Setup *setup, const char *python, VerifyRequest *request, Error *error) {
    *setup = (Setup){0};
    if ((!request->unconfined && !sandbox_check(error)) ||
        !scratch_create(NULL, "farm-verify", &setup->folder, error) ||
        !unpack_scripts(path_join(setup->folder.text, VERIFY_SCRIPTS_FOLDER).text, error)) {
        return false;
    }
    request->folder = str_from(setup->folder.text);
    Path version = path_format("%.*s", STR_ARGS(request->warp_version));
    Path program = installation_python(python, version.text);
    Error lacks;
    return (run_locate(setup, program.text, version.text, &lacks) &&
            read_description(buffer_text(&setup->description), request, &lacks)) ||
           installation_missing(program.text, version.text, lacks.message, error);
}

void setup_close(Setup *setup) {
    scratch_remove(setup->folder.text);
    buffer_free(&setup->description);
}
