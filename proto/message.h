// The fields of a message: a flat run of MessagePack integers and byte strings.
//
// There are no arrays or maps, so a peer cannot make the reader reserve memory. A list is its
// length followed by its items.
#pragma once

#include "common/buffer.h"

void message_put_number(Buffer *message, uint64_t value);
void message_put_bytes(Buffer *message, Str bytes);

// The start of a byte string, for a sender that will not copy its contents into `message`.
void message_put_bytes_header(Buffer *message, size_t length);

// A field that is missing or of the wrong type reads as 0 or "" and sets `failed`, so a decoder
// takes all its fields and then asks message_finished once.
typedef struct {
    Str rest;
    bool failed;
} MessageReader;

uint64_t message_take_number(MessageReader *reader);
uint64_t message_take_at_most(MessageReader *reader, uint64_t limit);

// Points into the message.
Str message_take_bytes(MessageReader *reader);

// Copies a byte string that must fit, with its NUL, in `size` bytes.
void message_take_cstring(MessageReader *reader, char *out, size_t size);

// Every field was read well, and none is left.
static inline bool message_finished(const MessageReader *reader) {
    return !reader->failed && reader->rest.length == 0;
}
