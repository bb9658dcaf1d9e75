// The table of interned names, when it is fuller than any generated module makes it.
#include "common/buffer.h"
#include "common/memory.h"
#include "compiler/syntax/names.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

enum { CROWD = 40000 };

// From 2 to 25 bytes, so on both sides of what a name holds in place. Long ones begin alike.
static Str numbered(Buffer *text, size_t number) {
    buffer_clear(text);
    buffer_append_repeated(text, 'n', 1 + number % 20);
    buffer_append_unsigned(text, number);
    return buffer_text(text);
}

static Names *crowded_names(Name **interned) {
    Names *names = memory_allocate(1, sizeof *names);
    Buffer text = {0};
    names_trim(names);
    for (size_t i = 0; i < CROWD; i++) {
        interned[i] = names_intern(names, numbered(&text, i));
    }
    buffer_free(&text);
    return names;
}

static void each_of_more_names_than_buckets_keeps_its_own_text(void **state) {
    (void)state;
    Name **interned = memory_allocate(CROWD, sizeof(Name *));
    Names *names = crowded_names(interned);
    Buffer text = {0};
    for (size_t i = 0; i < CROWD; i++) {
        assert_ptr_equal(names_intern(names, numbered(&text, i)), interned[i]);
        assert_int_equal(interned[i]->text.length, text.length);
        assert_string_equal(interned[i]->text.data, buffer_cstring(&text));
    }
    buffer_free(&text);
    names_free(names);
    free(names);
    free(interned);
}

static void a_full_table_forgets_its_names_but_not_the_keywords(void **state) {
    (void)state;
    Name **interned = memory_allocate(CROWD, sizeof(Name *));
    Names *names = crowded_names(interned);
    Buffer text = {0};
    assert_true(names_trim(names));
    assert_true(names->count < 100);
    assert_false(names_trim(names));
    assert_int_equal(names_intern(names, STR("while"))->token, TOKEN_WHILE);
    buffer_free(&text);
    names_free(names);
    free(names);
    free(interned);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_more_names_than_buckets_keeps_its_own_text),
        cmocka_unit_test(a_full_table_forgets_its_names_but_not_the_keywords),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
