// Cuts Python source into tokens, turning indentation into INDENT and DEDENT.
#pragma once

#include "common/buffer.h"
#include "compiler/syntax/names.h"
#include "compiler/syntax/source.h"

// Kept from one module to the next, so that it stays in the processor's cache. Zeroed, it is ready.
typedef struct {
    Buffer outline;
    Buffer tokens;
    Buffer named;
} LexerStorage;

// The tokens are kept in `storage`, and end with TOKEN_END.
const Token *lexer_run(const Source *source, Names *names, LexerStorage *storage);
void lexer_storage_free(LexerStorage *storage);
