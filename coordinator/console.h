// Messages, on standard error.
#pragma once

#include "common/str.h"

#define CONSOLE_ERASE_LINE "\r\033[K"

// Prints a line, in place of the progress bar if one is showing.
void console_say(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Prints the text as it is. It goes in one write, so that the lines of processes do not mix.
void console_write(Str text);

// Whether a line can be erased.
bool console_is_terminal(void);
