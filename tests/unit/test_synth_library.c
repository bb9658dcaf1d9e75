// The grammar's reader, and the health of the library: a rule that always fails goes unnoticed
// in any one kernel.
#include "common/memory.h"
#include "generator/categories.h"
#include "generator/compose.h"
#include "generator/print/print.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST_ROUNDS = 20000 };

static void assert_refused(const char *text, const char *expected) {
    Grammar *grammar = memory_allocate(1, sizeof *grammar);
    Error error = {0};
    assert_false(grammar_read(grammar, "a.grammar", str_from(text), &error) &&
                 grammar_link(grammar, &error));
    assert_string_equal(error.message, expected);
    grammar_free(grammar);
    free(grammar);
}

static void mistakes_in_a_grammar_name_their_line(void **state) {
    (void)state;
    assert_refused("part a\n-: 1.0\n-: sine(1.0)\n",
                   "a.grammar:3: expected a known function before \"1.0)\"");
    assert_refused("part a\n-: x + 1.0\n", "a.grammar:2: expected a value before \"x + 1.0\"");
    assert_refused("part a\n\n-: $b\n", "a.grammar:3: $b is not defined");
    assert_refused("part a(x)\n-: $a\n", "a.grammar:2: $a takes another number of arguments");
    assert_refused("part a\npart a\n",
                   "a.grammar:2: expected a part that is not defined yet before \"a\"");
    assert_refused("part a: float; array mass, charge\n",
                   "a.grammar:1: expected a name with the same meaning in the launch contract "
                   "before \"charge\"");
}

// Without this, the range of a local after the chain would leave out the later branches.
static void an_elif_knows_the_locals_that_it_assigns(void **state) {
    (void)state;
    Grammar *grammar = memory_allocate(1, sizeof *grammar);
    Error error = {0};
    Str text = STR("part a(x, y)\n-:\n    if x > 1.0: y = 1.0\n    elif x > 0.0: x -= y\n");
    assert_true(grammar_read(grammar, "a.grammar", text, &error));
    const Step *chain = grammar_part(grammar, STR("a"))->rules[0].body;
    assert_int_equal(chain->assigned, 3);
    assert_int_equal(chain->otherwise->assigned, 1);
    grammar_free(grammar);
    free(grammar);
}

// Returns how many rules it saw for the first time.
static size_t mark_rules(const Program *program, bool *is_used) {
    Buffer sentence = {0};
    if (!print_note_sentence(program, 0, &sentence)) {
        fail_msg("a slot is empty in \"%s\"", buffer_cstring(&sentence));
    }
    buffer_free(&sentence);
    size_t found = 0;
    for (size_t i = 0; i < program->count.notes; i++) {
        found += !is_used[program->notes[i].rule->id];
        is_used[program->notes[i].rule->id] = true;
    }
    return found;
}

static void every_rule_is_used_and_every_description_is_whole(void **state) {
    (void)state;
    Composer *composers = memory_allocate(target_count(), sizeof *composers);
    for (size_t i = 0; i < target_count(); i++) {
        composer_open(&composers[i], target_at(i));
    }
    size_t unused = composers->grammar.rule_count;
    bool *is_used = memory_allocate(unused, sizeof *is_used);
    for (uint64_t round = 0; round < MOST_ROUNDS && unused > 0; round++) {
        for (size_t category = 0; category < category_count(); category++) {
            const Program *program = compose(&composers[round % target_count()], category,
                                             SYNTH_SIZE_MIXED, random_seeded(category, round));
            unused -= mark_rules(program, is_used);
        }
    }
    for (const Part *part = composers->grammar.parts; part; part = part->next) {
        for (const Rule *rule = part->rules; rule < part->rules + part->rule_count; rule++) {
            if (!is_used[rule->id]) {
                print_error("%s:%d: this rule always fails\n", part->file, rule->line);
            }
        }
    }
    assert_int_equal(unused, 0);
    for (size_t i = 0; i < target_count(); i++) {
        composer_close(&composers[i]);
    }
    free(is_used);
    free(composers);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_a_grammar_name_their_line),
        cmocka_unit_test(an_elif_knows_the_locals_that_it_assigns),
        cmocka_unit_test(every_rule_is_used_and_every_description_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
