#include "coordinator/progress.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

typedef struct {
    char text[256];
} Shown;

// What a run that began with 1,000 pairs shows after `seconds`.
static Shown show_after(double seconds, bool on_terminal, uint64_t done, uint64_t total) {
    FILE *capture = tmpfile();
    int saved = dup(STDERR_FILENO);
    dup2(fileno(capture), STDERR_FILENO);
    Progress progress = progress_start("pairs", 1000);
    progress.started -= seconds;
    progress.shown -= seconds;
    progress.on_terminal = on_terminal;
    progress_show(&progress, done, total);
    dup2(saved, STDERR_FILENO);
    close(saved);
    Shown shown = {""};
    assert_true(pread(fileno(capture), shown.text, sizeof shown.text - 1, 0) >= 0);
    fclose(capture);
    return shown;
}

static void the_rate_counts_only_this_runs_work(void **state) {
    (void)state;
    assert_string_equal(show_after(3600, false, 37000, 100000).text,
                        " 37%  37,000 of 100,000 pairs  10/s  1 h 45 min left\n");
}

static void a_log_gets_no_line_in_the_first_seconds(void **state) {
    (void)state;
    assert_string_equal(show_after(0, false, 2000, 100000).text, "");
}

static void what_is_not_known_is_not_shown(void **state) {
    (void)state;
    assert_string_equal(show_after(3600, false, 37000, 0).text, "37,000 pairs  10/s\n");
    assert_string_equal(show_after(3600, false, 1000, 2000).text, " 50%  1,000 of 2,000 pairs\n");
}

static void the_bar_fits_on_one_line(void **state) {
    (void)state;
    const char *erase = "\r\033[K";
    Shown shown = show_after(3600, true, 2000000000, 4000000000);
    assert_ptr_equal(strstr(shown.text, "\r\033[K[#####-----]  50%"), shown.text);
    assert_in_range(strlen(shown.text) - strlen(erase), 1, 79);
    assert_null(strchr(shown.text, '\n'));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_rate_counts_only_this_runs_work),
        cmocka_unit_test(a_log_gets_no_line_in_the_first_seconds),
        cmocka_unit_test(what_is_not_known_is_not_shown),
        cmocka_unit_test(the_bar_fits_on_one_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
