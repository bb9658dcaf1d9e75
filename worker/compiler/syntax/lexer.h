// Cuts Python source into tokens, turning indentation into INDENT and DEDENT.
#pragma once

#include "common/buffer.h"
#include "worker/compiler/syntax/names.h"
#include "worker/compiler/syntax/source.h"

// The tokens are kept in `storage`, and end with TOKEN_END.
const Token *lexer_run(const Source *source, Names *names, Buffer *storage);
