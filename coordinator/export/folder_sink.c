#include "coordinator/export/folder_sink.h"

#include "coordinator/dataset/durable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILES_PER_FOLDER = 100 };

static Path batch_folder(const FolderSink *sink, uint64_t number) {
    return path_format("%s/batch_%03" PRIu64, sink->filling.text, number / FILES_PER_FOLDER);
}

static Path record_file(const FolderSink *sink, uint64_t number) {
    if (sink->format == FORMAT_FLAT) {
        return path_format("%s/pair_%06" PRIu64 ".json", sink->filling.text, number);
    }
    return path_format("%s/cuda_synth_%04" PRIu64 ".json", batch_folder(sink, number).text, number);
}

static bool starts_batch(const FolderSink *sink, uint64_t number) {
    return sink->format == FORMAT_JSON && number % FILES_PER_FOLDER == 0;
}

static bool is_staged(const FolderSink *sink) {
    return strcmp(sink->filling.text, sink->path.text) != 0;
}

static bool is_empty(DIR *folder) {
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            return false;
        }
    }
    return true;
}

bool folder_sink_open(FolderSink *sink, const char *path, ExportFormat format, Error *error) {
    int length = (int)strlen(path);
    while (length > 1 && path[length - 1] == '/') {
        length--;
    }
    *sink = (FolderSink){.format = format, .path = path_format("%.*s", length, path)};
    DIR *folder = opendir(path);
    if (!folder && errno != ENOENT) {
        return error_from_errno(error, "cannot use %s as a folder", path);
    }
    if (!folder) {
        sink->filling = path_format("%s.%d" DURABLE_TEMPORARY_SUFFIX, sink->path.text, getpid());
        return durable_make_directory(sink->filling.text, error);
    }
    bool usable = is_empty(folder);
    closedir(folder);
    if (!usable) {
        return error_set(error, "%s is not empty; remove it, or choose another folder", path);
    }
    sink->filling = sink->path;
    return true;
}

// Flushing each of so many small files would take minutes, so the commit flushes them all at once.
bool folder_sink_write(FolderSink *sink, Str record, Error *error) {
    Path path = record_file(sink, sink->count);
    if (starts_batch(sink, sink->count) && mkdir(batch_folder(sink, sink->count).text, 0777) != 0) {
        return error_from_errno(error, "cannot make the folder of %s", path.text);
    }
    int descriptor = open(path.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (descriptor < 0) {
        return error_from_errno(error, "cannot create %s", path.text);
    }
    sink->count++;
    bool written = file_write_all(descriptor, record);
    return (close(descriptor) == 0 && written) ||
           error_from_errno(error, "cannot write %s", path.text);
}

static bool flush_file_system(const char *path, Error *error) {
    int descriptor = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) {
        return error_from_errno(error, "cannot open %s", path);
    }
    bool flushed = syncfs(descriptor) == 0 || error_from_errno(error, "cannot flush %s", path);
    close(descriptor);
    return flushed;
}

bool folder_sink_commit(FolderSink *sink, Error *error) {
    if (!flush_file_system(sink->filling.text, error) ||
        (is_staged(sink) && !durable_rename(sink->filling.text, sink->path.text, error))) {
        return false;
    }
    sink->filling.text[0] = '\0';
    return true;
}

void folder_sink_close(FolderSink *sink) {
    if (!sink->filling.text[0]) {
        return;
    }
    for (uint64_t number = sink->count; number-- > 0;) {
        unlink(record_file(sink, number).text);
    }
    for (uint64_t number = 0; number <= sink->count; number++) {
        if (starts_batch(sink, number)) {
            rmdir(batch_folder(sink, number).text);
        }
    }
    if (is_staged(sink)) {
        rmdir(sink->filling.text);
    }
    sink->filling.text[0] = '\0';
}
