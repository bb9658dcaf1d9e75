// Parsers for the values of options, which take them as people type them.
#pragma once

#include "coordinator/cli/options.h"

OptionParser parse_flag;   // bool
OptionParser parse_text;   // const char *, pointing into the command line; not empty
OptionParser parse_path;   // Path, with a leading ~/ expanded
OptionParser parse_u32;    // uint32_t from `minimum` to `maximum`: 100000, 100_000, 100k, 1e5
OptionParser parse_u64;    // uint64_t, likewise
OptionParser parse_bytes;  // uint64_t, likewise: 200MB, 1.5GiB
OptionParser parse_choice; // an enum: the position in `choices`, in any letter case

// Takes the next item of a list parted by commas or spaces. False at its end.
bool list_next(const char **list, Str *item);

// Finds `word` among `choices`, which end with NULL, in any letter case and taking `-` for `_`.
// The error names the nearest choice and lists them all; `noun` is what one of them is called.
bool choice_find(const char *const *choices, Str word, const char *noun, size_t *position,
                 Error *error);

// Reads a number such as 0.25 or 3, multiplied by 10 to the power `places`, which must leave it
// whole.
bool decimal_parse(Str text, int places, uint64_t *value);
