#include "common/json_text.h"

#include "common/memory.h"
#include "common/random.h"

#include <cJSON.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

static void assert_written_as(Str text, const char *expected) {
    Buffer out = {0};
    json_append_string(&out, text);
    assert_string_equal(buffer_cstring(&out), expected);
    buffer_free(&out);
}

static void escapes_are_the_short_ones(void **state) {
    (void)state;
    assert_written_as((Str){NULL, 0}, "\"\"");
    assert_written_as(STR("a\"b\\c\n\t\r\b\f"), "\"a\\\"b\\\\c\\n\\t\\r\\b\\f\"");
    assert_written_as(STR("\0\x02\x1f"), "\"\\u0000\\u0002\\u001f\"");
    assert_written_as(STR(" !#/\x7f\xc3\xa9"), "\" !#/\x7f\xc3\xa9\"");
}

// The text is in a block of its exact size, so that a sanitizer sees any read past its end.
static void assert_agrees_with_cjson(Buffer *text) {
    char *exact = memory_resize(NULL, text->length);
    memcpy(exact, text->data, text->length);
    cJSON *string = cJSON_CreateString(buffer_cstring(text));
    char *expected = cJSON_PrintUnformatted(string);
    assert_written_as((Str){exact, text->length}, expected);
    cJSON_free(expected);
    cJSON_Delete(string);
    free(exact);
}

static void every_byte_is_right_in_every_place(void **state) {
    (void)state;
    enum { LENGTH = 140 };
    Buffer text = {0};
    for (int byte = 1; byte < 256; byte++) {
        for (size_t place = 0; place < LENGTH; place++) {
            buffer_clear(&text);
            buffer_append_repeated(&text, 'x', LENGTH);
            text.data[place] = (char)byte;
            assert_agrees_with_cjson(&text);
        }
    }
    buffer_free(&text);
}

static void texts_of_every_length_and_density_are_right(void **state) {
    (void)state;
    static const char SPECIAL[] = "\n\"\\\x01";
    static const uint32_t PERCENTS[] = {0, 2, 30, 100};
    Random random = random_seeded(1, 0);
    Buffer text = {0};
    for (size_t length = 1; length < 9000; length += length < 400 ? 1 : 231) {
        for (size_t i = 0; i < COUNT_OF(PERCENTS); i++) {
            for (buffer_clear(&text); text.length < length;) {
                bool special = random_percent(&random, PERCENTS[i]);
                buffer_append_char(&text, special ? SPECIAL[random_below(&random, 4)]
                                                  : (char)random_between(&random, ' ', 255));
            }
            assert_agrees_with_cjson(&text);
        }
    }
    buffer_free(&text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(escapes_are_the_short_ones),
        cmocka_unit_test(every_byte_is_right_in_every_place),
        cmocka_unit_test(texts_of_every_length_and_density_are_right),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
