// Messages to and from a sandboxed program, which is held to caps on time, disk and output
// meanwhile.
#pragma once

#include "common/path.h"
#include "sandbox/sandbox.h"

enum { WIRE_MAX_MESSAGE_BYTES = 256 << 20, WIRE_MAX_SCRATCH_BYTES = 1 << 30 };

typedef struct {
    SandboxProcess process;
    int socket;
    Path scratch;
    Buffer answer;
    Buffer output; // the start of what it printed during the last exchange
} Wire;

typedef enum {
    WIRE_ANSWERED,
    WIRE_HUNG_UP,
    WIRE_TIMED_OUT,
    WIRE_FILLED_DISK,
    WIRE_GARBLED,
} WireStatus;

// Empties the message.
void wire_begin(Buffer *message);
void wire_put(Buffer *message, Str field);

WireStatus wire_exchange(Wire *wire, Str message, double seconds, Str *fields);

// Takes the next field off `fields`. False if there is none.
bool wire_take(Str *fields, Str *field);
