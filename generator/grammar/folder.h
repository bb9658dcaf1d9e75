// Reads a user's folder of grammar files. They may be a stranger's, so everything is bounded.
#pragma once

#include "generator/grammar/grammar.h"

enum { GRAMMAR_MAX_FILES = 256, GRAMMAR_MAX_BYTES = 4 << 20, GRAMMAR_MAX_LINE_BYTES = 2000 };

// Reads every NAME.grammar, in the order of the names. The digest is of those and of the texts, and
// is the same however the files are encoded or their lines end.
bool grammar_read_folder(Grammar *grammar, const char *folder, uint64_t *digest, Error *error);

// One file's bytes. `folder` only goes into messages.
bool grammar_read_saved(Grammar *grammar, const char *folder, const char *name, Str bytes,
                        uint64_t *digest, Error *error);
