// A sandboxed Python that has Warp, and answers one request at a time
// (verifier/warp_check/serve.py).
//
// It imports Warp once, and forks a sealed child for each conversation. A message is its length,
// and then fields that each start with their own; a length is a native uint64_t. The first field of
// a request is its name. That of an answer is the fault, if there is one. A record's code can write
// answers, so they are only ever bytes to compare or to quote.
#pragma once

#include "common/error.h"
#include "proto/verify.h"

// The time allowed for starting, or for a compiler to read Warp's headers, besides its kernels.
enum { PYTHON_SETUP_SECONDS = 120 };

typedef struct Python Python;

// Starts nothing yet. `request` must outlast it.
Python *python_create(const VerifyRequest *request, bool gpu);
void python_destroy(Python *python);

// Starts a request, or adds a field to it.
void python_request(Python *python, const char *name);
void python_put(Python *python, Str field);
void python_put_number(Python *python, uint64_t number);

// Sends the request, and begins a conversation if there is none. The `count` fields of the answer
// are valid until the next one. False if there is a fault instead, such as a crash or a hang.
bool python_ask(Python *python, double seconds, Str *fields, size_t count);

// The last fault, with what a compiler said of it.
Str python_fault(const Python *python);

// False if the last fault cost the conversation, and with it all that had been loaded.
bool python_is_conversing(const Python *python);
void python_end_conversation(Python *python);

// Fails if Python could not be started. The faults since then are not the records'.
bool python_check(const Python *python, Error *error);
