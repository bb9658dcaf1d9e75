// Every change to a dataset goes through here, so that tests can fail or crash each in turn.
//
// A file is written under a temporary name, flushed, and then renamed: readers see all of it or
// none. Errors name the path and the cause. Different files may be worked on by different threads.
#pragma once

#include "common/error.h"
#include "common/path.h"
#include "common/str.h"

// A zeroed DurableFile is closed.
typedef struct {
    char *temporary_path;
    int descriptor;
} DurableFile;

// Starts the file that will be called `path`.
bool durable_open(DurableFile *file, const char *path, Error *error);
bool durable_append(DurableFile *file, Str bytes, Error *error);

// Flushes the file and renames it to `path`, replacing what is there. Closes it even on failure.
// The name survives a power cut once its directory has been synced.
bool durable_commit(DurableFile *file, const char *path, Error *error);

// The same, but it fails if the name is taken.
bool durable_commit_new(DurableFile *file, const char *path, Error *error);

// Closes and deletes the file, if it is open.
void durable_discard(DurableFile *file);

// Open, append and commit in one, and then syncs the directory.
bool durable_write_file(const char *directory, const char *name, Str bytes, Error *error);

// Makes missing parents too. It is no error if the directory exists.
bool durable_make_directory(const char *path, Error *error);
bool durable_sync_directory(const char *path, Error *error);
bool durable_rename(const char *from, const char *to, Error *error);

// Fails if the name is taken.
bool durable_rename_new(const char *from, const char *to, Error *error);

// Frees the name for a file of farm's. Whatever has it gets another, and the user is told which.
bool durable_set_aside(const char *path, Error *error);

// It is no error if there is none. Only a folder of farm's own may go with its files.
bool durable_remove(const char *path, Error *error);
bool durable_remove_folder(const char *path, Error *error);

// What `path` is called while this process is writing it, and whether a name is of that form.
Path durable_temporary(const char *path);
bool durable_is_temporary(const char *name);

// Whether this errno from reading a file says that the file is lost, rather than out of reach.
bool durable_is_damage(int cause);
