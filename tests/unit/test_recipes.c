// The reader of recipes names the line of a mistake.
#include "common/memory.h"
#include "generator/recipe/recipe.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void a_mistake_is_reported_with_its_line(void **state) {
    (void)state;
    static const char *const MISTAKES[][2] = {
        {"x = 1", "r:1: expected an algorithm"},
        {"local a|b\nconst a = 1", "r:2: expected an algorithm, or a declaration of a new name"},
        {"algorithm a\n    x = {1|2", "r:2: a bracket is not closed"},
        {"algorithm a\n    x = @f(1)", "r:2: there is no such macro: f"},
        {"macro f(p) = %p\nalgorithm a\n    x = @f(1, 2)", "r:3: the macro takes another number"},
        {"macro f = @f\nalgorithm a\n    x = @f", "r:3: macros are nested too deeply"},
        {"algorithm a\n    x = {c: 1|2}\n    y = {c: 1|2|3}", "r:3: the choice has another number"},
        {"choice c: p, q\nalgorithm a\n    ?c x = 1", "r:3: a choice is tested"},
        {"extent n\nalgorithm a\n    launch n", "r:1: the declaration is incomplete"},
        {"algorithm a\n    run k", "r:2: this is not declared, or as something else: k"},
    };
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        Arena arena = {0};
        RecipeShelf shelf = {0};
        const Recipe *first = NULL;
        Error error = {"it was read"};
        bool is_read = recipe_shelve(&shelf, &arena, "r", str_from(MISTAKES[i][0]), &error) &&
                       recipe_read_all(&shelf, &arena, &first, &error);
        arena_free(&arena);
        if (is_read || !strstr(error.message, MISTAKES[i][1])) {
            fail_msg("expected \"%s\", got \"%s\"", MISTAKES[i][1], error.message);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_mistake_is_reported_with_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
