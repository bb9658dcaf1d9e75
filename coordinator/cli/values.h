// Parsers for flags, paths and names, which take them as people type them.
#pragma once

#include "coordinator/cli/options.h"

OptionParser values_parse_flag;   // bool
OptionParser values_parse_text;   // const char *, pointing into the command line; not empty
OptionParser values_parse_path;   // Path, with a leading ~/ expanded
OptionParser values_parse_choice; // an enum: the position in `choices`, in any letter case

// Takes the next item of a list parted by commas or spaces. False at its end.
bool values_next_item(const char **list, Str *item);

// Finds `word` among `choices`, which end with NULL, in any letter case and taking `-` for `_`.
// The error names the nearest choice and lists them all; `noun` is what one of them is called.
bool values_find_choice(const char *const *choices, Str word, const char *noun, size_t *position,
                        Error *error);
