#include "common/arena.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void pieces_are_aligned_and_keep_what_they_hold(void **state) {
    (void)state;
    enum { COUNT = 300 };
    Arena arena = {0};
    unsigned char *pieces[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        pieces[i] = memset(arena_take(&arena, i * i * 5 + 1), (int)i, i * i * 5 + 1);
        assert_int_equal((uintptr_t)pieces[i] % ARENA_ALIGNMENT, 0);
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(pieces[i][0] == (unsigned char)i && pieces[i][i * i * 5] == (unsigned char)i);
    }
    arena_free(&arena);
}

#ifdef FARM_SANITIZED
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

// Reads the byte in another process.
static bool is_reported(const volatile char *byte) {
    FILE *report = tmpfile();
    pid_t child = fork();
    if (child == 0) {
        dup2(fileno(report), STDERR_FILENO);
        (void)*byte;
        _exit(0);
    }
    waitpid(child, NULL, 0);
    char text[512] = "";
    rewind(report);
    size_t length = fread(text, 1, sizeof text, report);
    fclose(report);
    return str_contains((Str){text, length}, STR("AddressSanitizer"));
}

static void the_sanitizer_sees_past_a_piece_and_after_a_reset(void **state) {
    (void)state;
    Arena arena = {0};
    char *odd = arena_take(&arena, 13);
    char *even = arena_take(&arena, 16);
    Str text = arena_copy(&arena, STR("padded"));
    assert_false(is_reported(odd + 12) || is_reported(even) || is_reported(even + 15));
    assert_false(is_reported(text.data + text.length + STR_PADDING - 1));
    assert_true(is_reported(odd + 13) && is_reported(even - 1) && is_reported(even + 16));
    assert_true(is_reported(text.data + text.length + STR_PADDING + 1));
    arena_reset(&arena);
    assert_true(is_reported(odd));
    arena_free(&arena);
}
#endif

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_are_aligned_and_keep_what_they_hold),
#ifdef FARM_SANITIZED
        cmocka_unit_test(the_sanitizer_sees_past_a_piece_and_after_a_reset),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
