#include "coordinator/verify/stock.h"

#include "common/interrupt.h"
#include "common/memory.h"
#include "common/random.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BATCH_BYTES = 6 << 20, READ_AHEAD_BYTES = 64 << 20, LARGEST_GROUP = 16 };

static StockItem *add_item(Stock *stock) {
    if (stock->count == stock->capacity) {
        stock->capacity = 2 * stock->capacity + VERIFY_MAX_ITEMS;
        stock->items = memory_resize(stock->items, stock->capacity * sizeof *stock->items);
    }
    stock->items[stock->count] = (StockItem){0};
    return &stock->items[stock->count++];
}

// A hash of what follows the key `group`, or 0. Only the workers parse records, and a guess that is
// wrong merely sends neighbours to the same one.
static uint32_t guess_group(Str record) {
    Str key = STR("\"group\"");
    const char *end = record.data + record.length;
    const char *start = memmem(record.data, record.length, key.data, key.length);
    const char *after = start;
    while (after && after < end && *after != ',' && *after != '}') {
        after++;
    }
    return start ? str_hash(str_between(start, after)) | 1U << 31 : 0;
}

static void keep_record(const Stock *stock, StockItem *item) {
    const Reader *reader = stock->reader;
    Path place = path_format("%s:%" PRIu64, path_shown(reader->file->path).text, reader->item.line);
    verify_item_encode(&(VerifyItem){stock->read, str_from(place.text), reader->item.text},
                       &item->encoded);
    item->records++;
}

// Moves past the reader's record and the rest of its group, and keeps them unless `item` is NULL.
static void read_into(Stock *stock, StockItem *item) {
    if (item) {
        buffer_free(&item->encoded);
        *item = (StockItem){.number = stock->read};
    }
    uint32_t group = guess_group(stock->reader->item.text);
    size_t members = 0;
    do {
        if (item) {
            keep_record(stock, item);
        }
        stock->read++;
        stock->has_ended = interrupt_signal() || !reader_next(stock->reader);
    } while (group && !stock->has_ended && ++members < LARGEST_GROUP &&
             guess_group(stock->reader->item.text) == group);
    stock->items_read++;
}

static void drop_spare_groups(Stock *stock, size_t wanted, Random *random) {
    size_t records = 0;
    for (size_t i = 0; i < stock->count; i++) {
        records += stock->items[i].records;
    }
    while (records > wanted) {
        StockItem *item = &stock->items[random_below(random, (uint32_t)stock->count)];
        if (records - item->records < wanted) {
            return;
        }
        records -= item->records;
        buffer_free(&item->encoded);
        *item = stock->items[--stock->count];
    }
}

static int by_number(const void *left, const void *right) {
    uint64_t a = ((const StockItem *)left)->number, b = ((const StockItem *)right)->number;
    return (a > b) - (a < b);
}

void stock_sample(Stock *stock, uint32_t count, uint32_t seed) {
    Random random = random_seeded(seed, 0);
    while (!stock->has_ended && stock->count < count) {
        read_into(stock, add_item(stock));
    }
    while (!stock->has_ended) {
        uint64_t place = random_next(&random) % (stock->items_read + 1);
        read_into(stock, place < count ? &stock->items[place] : NULL);
    }
    drop_spare_groups(stock, count, &random);
    qsort(stock->items, stock->count, sizeof *stock->items, by_number);
}

static void read_ahead(Stock *stock, size_t count) {
    stock->count = stock->dealt = stock->share = 0;
    for (size_t bytes = 0; !stock->has_ended && stock->count < count && bytes < READ_AHEAD_BYTES;) {
        bytes += stock->reader->item.text.length;
        read_into(stock, add_item(stock));
    }
}

static size_t divide_up(size_t total, size_t parts) {
    return (total + parts - 1) / parts;
}

size_t stock_deal(Stock *stock, uint32_t workers, Buffer *request) {
    size_t round = (size_t)workers * VERIFY_MAX_ITEMS;
    if (stock->dealt == stock->count) {
        read_ahead(stock, round);
    }
    // Even shares, so that a short input, or the end of a long one, keeps every worker busy.
    if (stock->share == 0 && stock->count > 0) {
        stock->share = divide_up(stock->count, workers * divide_up(stock->count, round));
    }
    size_t count = 0;
    for (size_t taken = 0;
         taken < stock->share && stock->dealt < stock->count && request->length < BATCH_BYTES &&
         count + stock->items[stock->dealt].records <= VERIFY_MAX_ITEMS;
         taken++) {
        StockItem *item = &stock->items[stock->dealt++];
        buffer_append(request, buffer_text(&item->encoded));
        buffer_free(&item->encoded);
        count += item->records;
    }
    return count;
}

void stock_free(Stock *stock) {
    for (size_t i = 0; i < stock->count; i++) {
        buffer_free(&stock->items[i].encoded);
    }
    free(stock->items);
}
