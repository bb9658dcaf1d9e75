// Reads one line of a file of answers.
#pragma once

#include "common/buffer.h"
#include "common/error.h"

enum { ANSWER_MAX_ID_BYTES = 200 };

// A zeroed Answer is ready to be read into. Its texts are valid until it is read again.
typedef struct {
    Str id;
    Str completion;
    Buffer strings;
    Buffer chat;
} Answer;

bool answer_read(Answer *answer, Str json, Error *error);
void answer_free(Answer *answer);
