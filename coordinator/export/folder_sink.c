#include "coordinator/export/folder_sink.h"

#include "coordinator/dataset/durable.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FILES_PER_FOLDER = 100 };

// What holds a record at the top of the output: its file, or its batch's folder.
static Path entry_in(const char *folder, const FolderSink *sink, uint64_t number) {
    return sink->format == FORMAT_FLAT
               ? path_format("%s/pair_%06" PRIu64 ".json", folder, number)
               : path_format("%s/batch_%03" PRIu64, folder, number / FILES_PER_FOLDER);
}

static uint64_t records_per_entry(const FolderSink *sink) {
    return sink->format == FORMAT_FLAT ? 1 : FILES_PER_FOLDER;
}

static Path record_file(const FolderSink *sink, uint64_t number) {
    Path entry = entry_in(sink->filling.text, sink, number);
    return sink->format == FORMAT_FLAT
               ? entry
               : path_format("%s/cuda_synth_%04" PRIu64 ".json", entry.text, number);
}

static bool starts_batch(const FolderSink *sink, uint64_t number) {
    return sink->format == FORMAT_JSON && number % FILES_PER_FOLDER == 0;
}

static bool check_empty(DIR *folder, const char *path, Error *error) {
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0) {
            return error_set(error, "%s is not empty: it holds %s; choose another folder", path,
                             entry->d_name);
        }
    }
    return true;
}

bool folder_sink_open(FolderSink *sink, const char *path, ExportFormat format, Error *error) {
    *sink = (FolderSink){.format = format, .path = path_without_last_slashes(path)};
    DIR *folder = opendir(path);
    if (!folder && errno != ENOENT) {
        return error_from_errno(error, "cannot use %s as a folder", path);
    }
    sink->fills_inside = folder != NULL;
    bool usable = folder ? check_empty(folder, path, error) : file_check_link(path, error);
    if (folder) {
        closedir(folder);
    }
    if (!usable) {
        return false;
    }
    sink->filling = durable_temporary(sink->fills_inside ? path_join(path, "unfinished").text
                                                         : sink->path.text);
    return durable_make_directory(sink->filling.text, error);
}

// Flushing each of so many small files would take minutes, so the commit flushes them all at once.
bool folder_sink_write(FolderSink *sink, Str record, Error *error) {
    Path path = record_file(sink, sink->count);
    if (starts_batch(sink, sink->count) &&
        mkdir(entry_in(sink->filling.text, sink, sink->count).text, 0777) != 0) {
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

// All or none. Until the end, the emptying folder shows that the export is unfinished.
static bool move_entries_up(const FolderSink *sink, Error *error) {
    const char *inside = sink->filling.text;
    const char *top = sink->path.text;
    uint64_t step = records_per_entry(sink);
    uint64_t moved = 0;
    while (moved < sink->count && durable_rename_new(entry_in(inside, sink, moved).text,
                                                     entry_in(top, sink, moved).text, error)) {
        moved += step;
    }
    if (moved >= sink->count && durable_sync_directory(top, error) &&
        durable_remove(inside, error)) {
        return true;
    }
    for (uint64_t number = 0; number < moved; number += step) {
        rename(entry_in(top, sink, number).text, entry_in(inside, sink, number).text);
    }
    return false;
}

bool folder_sink_commit(FolderSink *sink, Error *error) {
    bool ok = flush_file_system(sink->filling.text, error) &&
              (sink->fills_inside ? move_entries_up(sink, error)
                                  : durable_rename_new(sink->filling.text, sink->path.text, error));
    if (ok) {
        sink->filling.text[0] = '\0';
    }
    return ok;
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
            rmdir(entry_in(sink->filling.text, sink, number).text);
        }
    }
    rmdir(sink->filling.text);
    sink->filling.text[0] = '\0';
}
