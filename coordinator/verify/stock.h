// The records that wait to be checked: all of the input in turn, or a sample of it.
#pragma once

#include "coordinator/verify/reader.h"
#include "proto/verify.h"

// A record, or neighbours that are variants of one group and are checked together.
typedef struct {
    uint64_t number;
    size_t records;
    Buffer encoded; // as VerifyItems
} StockItem;

// Set `reader`, which stands on its first record, and zero the rest.
typedef struct {
    Reader *reader;
    bool has_ended;
    uint64_t read;
    uint64_t items_read;
    StockItem *items;
    size_t count, capacity;
    size_t dealt;
    size_t share;
} Stock;

// Reads all of the input, and keeps `count` records, or a few more to complete a group. Each has
// the same chance.
void stock_sample(Stock *stock, uint32_t count, uint32_t seed);

// Appends the next batch to a request, and returns how many records that is.
size_t stock_deal(Stock *stock, uint32_t workers, Buffer *request);
void stock_free(Stock *stock);
