// Takes any bytes for a package of two files, which `\n#\n` parts. Each kernel is cut out or
// refused with a reason, and every line of a cut has an origin.
#include "common/file.h"
#include "common/text.h"
#include "worker/harvest/cut.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static char folder[] = "/tmp/farm-fuzz-XXXXXX";

static void remove_folder(void) {
    unlink(path_join(folder, "a.py").text);
    unlink(path_join(folder, "b.py").text);
    rmdir(folder);
}

static void save(const char *name, Str text) {
    int descriptor = open(path_join(folder, name).text, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    if (descriptor < 0 || !file_write_all(descriptor, text) || close(descriptor) != 0) {
        abort();
    }
}

static void cut_all(Project *project, PythonFile *file) {
    Arena arena = {0};
    Cut cut = {0};
    Buffer description = {0};
    for (const Candidate *candidate = survey_file(project, file, &arena); candidate;
         candidate = candidate->next) {
        survey_append_description(candidate, &description);
        bool is_sound =
            cut_kernel(&cut, project, candidate, (Defines){0})
                ? text_count_newlines(buffer_text(&cut.text)) * sizeof(Origin) == cut.origins.length
                : cut.omission != OMISSION_NONE && cut.reason.message[0] != '\0';
        if (!is_sound) {
            abort();
        }
    }
    buffer_free(&description);
    cut_free(&cut);
    arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static bool has_folder;
    if (!has_folder && (!mkdtemp(folder) || atexit(remove_folder) != 0)) {
        abort();
    }
    has_folder = true;
    const char *text = (const char *)data;
    const char *parting = memmem(text, size, "\n#\n", 3);
    save("a.py", str_between(text, parting ? parting : text + size));
    save("b.py", parting ? str_between(parting, text + size) : STR(""));
    Project *project = project_create();
    project_allow(project, str_from(folder));
    PythonFile *file = project_file(project, str_from(path_join(folder, "a.py").text));
    if (file->tree) {
        cut_all(project, file);
    }
    project_destroy(project);
    return 0;
}
