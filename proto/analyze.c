#include "proto/analyze.h"

#include "common/text.h"

#include <stdlib.h>

const char *const MEASURE_NAMES[MEASURE_COUNT] = {
    "python_lines", "python_chars", "cuda_lines",      "cuda_chars",
    "cpp_lines",    "cpp_chars",    "operation_count", "statement_count",
};
const char *const COUNTED_NAMES[COUNTED_COUNT] = {"patterns", "features", "operations", "builtins"};

void survey_offer_example(Survey *survey, const Example *example) {
    size_t slot = 0;
    while (slot < survey->example_count &&
           !str_equal(survey->examples[slot].texts[EXAMPLE_CATEGORY],
                      example->texts[EXAMPLE_CATEGORY])) {
        slot++;
    }
    bool is_new = slot == survey->example_count;
    if (is_new ? slot == SURVEY_MAX_EXAMPLES : survey->examples[slot].misfit <= example->misfit) {
        return;
    }
    survey->example_count += is_new;
    survey->examples[slot] = *example;
    arena_reset(&survey->example_texts[slot]);
    for (size_t i = 0; i < EXAMPLE_TEXT_COUNT; i++) {
        Str text = text_prefix(example->texts[i], SURVEY_MAX_EXAMPLE_BYTES);
        survey->examples[slot].texts[i] = arena_copy(&survey->example_texts[slot], text);
    }
}

static void measure_encode(const NumberMap *measure, Buffer *message) {
    NumberEntry *entries = number_map_sorted(measure);
    message_put_number(message, measure->count);
    for (size_t i = 0; i < measure->count; i++) {
        message_put_number(message, entries[i].key);
        message_put_number(message, entries[i].value);
    }
    free(entries);
}

static void measure_absorb(NumberMap *measure, MessageReader *reader) {
    for (uint64_t left = message_take_number(reader); left > 0 && !reader->failed; left--) {
        uint64_t value = message_take_at_most(reader, UINT32_MAX);
        uint64_t records = message_take_at_most(reader, UINT32_MAX);
        if (records > 0) {
            *number_map_at(measure, value) += records;
        }
    }
}

static void counter_encode(const Counter *counter, Buffer *message) {
    message_put_number(message, counter->length);
    for (size_t i = 0; i < counter->length; i++) {
        message_put_bytes(message, counter->entries[i].name);
        message_put_number(message, counter->entries[i].count);
    }
}

static void counter_absorb(Counter *counter, MessageReader *reader) {
    for (uint64_t left = message_take_number(reader); left > 0 && !reader->failed; left--) {
        Str name = message_take_bytes(reader);
        counter_add(counter, name, message_take_number(reader));
    }
}

static void example_encode(const Example *example, Buffer *message) {
    message_put_number(message, example->misfit);
    message_put_number(message, example->is_cuda);
    for (size_t i = 0; i < EXAMPLE_TEXT_COUNT; i++) {
        message_put_bytes(message, example->texts[i]);
    }
}

static Example example_decode(MessageReader *reader) {
    Example example = {.misfit = message_take_number(reader)};
    example.is_cuda = message_take_at_most(reader, 1);
    for (size_t i = 0; i < EXAMPLE_TEXT_COUNT; i++) {
        example.texts[i] = message_take_bytes(reader);
    }
    return example;
}

void survey_encode(const Survey *survey, Buffer *message) {
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        measure_encode(&survey->measures[i], message);
    }
    for (size_t i = 0; i < COUNTED_COUNT; i++) {
        counter_encode(&survey->counted[i], message);
    }
    message_put_number(message, survey->example_count);
    for (size_t i = 0; i < survey->example_count; i++) {
        example_encode(&survey->examples[i], message);
    }
}

void survey_absorb(Survey *survey, MessageReader *reader) {
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        measure_absorb(&survey->measures[i], reader);
    }
    for (size_t i = 0; i < COUNTED_COUNT; i++) {
        counter_absorb(&survey->counted[i], reader);
    }
    for (uint64_t left = message_take_at_most(reader, SURVEY_MAX_EXAMPLES); left > 0; left--) {
        Example example = example_decode(reader);
        survey_offer_example(survey, &example);
    }
}

void survey_free(Survey *survey) {
    for (size_t i = 0; i < MEASURE_COUNT; i++) {
        number_map_free(&survey->measures[i]);
    }
    for (size_t i = 0; i < COUNTED_COUNT; i++) {
        counter_free(&survey->counted[i]);
    }
    for (size_t i = 0; i < survey->example_count; i++) {
        arena_free(&survey->example_texts[i]);
    }
    survey->example_count = 0;
}
