#include "proto/message.h"

#include <msgpack.h>

static int append_packed(void *message, const char *bytes, size_t length) {
    buffer_append(message, (Str){bytes, length});
    return 0;
}

void message_put_number(Buffer *message, uint64_t value) {
    msgpack_pack_uint64(&(msgpack_packer){message, append_packed}, value);
}

void message_put_bytes_header(Buffer *message, size_t length) {
    msgpack_pack_bin(&(msgpack_packer){message, append_packed}, length);
}

void message_put_bytes(Buffer *message, Str bytes) {
    message_put_bytes_header(message, bytes.length);
    buffer_append(message, bytes);
}

// The unpacker reserves memory for as many items as an array or map claims to have.
static bool starts_container(unsigned char first) {
    return (first >= 0x80 && first <= 0x9f) || (first >= 0xdc && first <= 0xdf);
}

static bool take(MessageReader *reader, msgpack_object_type type, msgpack_object *field) {
    Str rest = reader->rest;
    if (reader->failed || rest.length == 0 || starts_container((unsigned char)rest.data[0])) {
        reader->failed = true;
        return false;
    }
    size_t used = 0;
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    msgpack_unpack_return status = msgpack_unpack_next(&unpacked, rest.data, rest.length, &used);
    *field = unpacked.data;
    msgpack_unpacked_destroy(&unpacked);
    if (status != MSGPACK_UNPACK_SUCCESS || field->type != type) {
        reader->failed = true;
        return false;
    }
    reader->rest = (Str){rest.data + used, rest.length - used};
    return true;
}

uint64_t message_take_number(MessageReader *reader) {
    msgpack_object field;
    return take(reader, MSGPACK_OBJECT_POSITIVE_INTEGER, &field) ? field.via.u64 : 0;
}

uint64_t message_take_at_most(MessageReader *reader, uint64_t limit) {
    uint64_t value = message_take_number(reader);
    if (value > limit) {
        reader->failed = true;
        return 0;
    }
    return value;
}

Str message_take_bytes(MessageReader *reader) {
    msgpack_object field;
    if (!take(reader, MSGPACK_OBJECT_BIN, &field) || field.via.bin.size == 0) {
        return STR("");
    }
    return (Str){field.via.bin.ptr, field.via.bin.size};
}

void message_take_cstring(MessageReader *reader, char *out, size_t size) {
    Str text = message_take_bytes(reader);
    if (text.length >= size || memchr(text.data, '\0', text.length)) {
        reader->failed = true;
        text.length = 0;
    }
    memcpy(out, text.data, text.length);
    out[text.length] = '\0';
}
