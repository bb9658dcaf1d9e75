// The reason why an operation failed, in words for the user.
//
// A function that can fail returns bool and takes an Error as its last parameter.
#pragma once

#include <stdbool.h>

typedef struct {
    char message[1024];
} Error;

// Both return false, so that a failing path reads `return error_set(error, ...)`.
bool error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// Adds ": " and the text of the current errno.
bool error_from_errno(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
