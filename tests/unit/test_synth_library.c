// The grammar's reader, and the health of the library: a rule that always fails goes unnoticed
// in any one kernel.
#include "common/memory.h"
#include "generator/compose.h"
#include "generator/print/print.h"
#include "worker/jobs/record_builder.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MOST_ROUNDS = 4000, PASSES = 2, MOST_ADJOINT_TRIES = 40 };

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
    assert_refused("part a: float; array x; rank 9\n",
                   "a.grammar:1: expected a whole number from 1 to 4 before \"9\"");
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

typedef struct {
    const char *files;   // only those whose path contains this
    Composer *composers; // for each target, without and with adjoints
    size_t count;
    RecordBuilder **compilers;
    bool *is_used;   // by rule id
    bool *is_broken; // by part id
    size_t faults;
} Survey;

static void mark_rules(Survey *survey, const Program *program) {
    Buffer sentence = {0};
    if (!print_description(program, &sentence) && survey->faults++ < 10) {
        print_error("%s:%d: a slot is empty in \"%s\"\n", program->algorithm->file,
                    program->notes[0].rule->line, buffer_cstring(&sentence));
    }
    buffer_free(&sentence);
    for (size_t i = 0; i < program->count.notes; i++) {
        survey->is_used[program->notes[i].rule->id] = true;
    }
}

static size_t check_rule(const Survey *survey, const Rule *rule, bool reports) {
    if (survey->is_used[rule->id]) {
        return 0;
    }
    Blame blame = {0};
    for (size_t i = survey->count; i-- > 0 && !blame.file;) {
        blame = expander_blame(survey->composers[i].expander, rule);
    }
    if (reports && blame.file) {
        print_error("%s:%d: always fails, last at %s:%d\n", rule->part->file, rule->line,
                    blame.file, blame.line);
    } else if (reports) {
        print_error("%s:%d: is never mentioned, or reaches no output\n", rule->part->file,
                    rule->line);
    }
    return 1;
}

static size_t check_options(const Survey *survey, const Step *step, bool reports) {
    size_t unused = 0;
    for (; step; step = step->next) {
        unused += step->remark ? check_rule(survey, step->remark, reports) : 0;
        unused += check_options(survey, step->body, reports);
        unused += check_options(survey, step->otherwise, reports);
    }
    return unused;
}

static size_t count_unused(const Survey *survey, bool reports) {
    size_t unused = 0;
    for (const Part *part = survey->composers->grammar.parts; part; part = part->next) {
        for (size_t i = 0; i < part->rule_count && strstr(part->file, survey->files); i++) {
            const Rule *rule = &part->rules[i];
            unused +=
                check_rule(survey, rule, reports) ? 1 : check_options(survey, rule->body, reports);
        }
    }
    return unused;
}

static RecordBuilder *compiler_for(const SynthSettings *synth) {
    Settings settings = {.backward = synth->backward,
                         .categories.items[0].name = SETTINGS_HARVESTED};
    snprintf(settings.warp_version, sizeof settings.warp_version, "%s", synth->target->version);
    Error error;
    return record_builder_create(&settings, &error);
}

// False, with the reason, if it does not compile or its adjoint is wrong.
static bool is_sound(RecordBuilder *compiler, const Program *program, Error *error) {
    Buffer text = {0};
    Buffer name = {0};
    print_kernel_name(program, &name);
    print_module(program, buffer_text(&name), buffer_text(&name), &text);
    BuiltRecord record;
    bool is_sound =
        record_builder_adopt(compiler, 0, &(HarvestedKernel){.source = buffer_text(&text)}, &record,
                             error) &&
        record_builder_check_adjoint(compiler, error);
    if (!is_sound) {
        error_set(error, "%s:%d: %.*s: %s", program->algorithm->file, program->notes[0].rule->line,
                  STR_ARGS(program->algorithm->name), error->message);
    }
    buffer_free(&text);
    buffer_free(&name);
    return is_sound;
}

static const Program *draw_kernel(Survey *survey, const Part *algorithm, uint64_t round,
                                  Error *error) {
    Composer *composer = &survey->composers[round % survey->count];
    Commission commission = {.size =
                                 round / survey->count % 2 ? SYNTH_SIZE_LARGE : SYNTH_SIZE_MIXED,
                             .seed = round << 32 | algorithm->id,
                             .style_seed = round};
    const Program *program = compose_only(composer, algorithm, &commission, error);
    for (int tries = 1;
         program && round < survey->count && !is_sound(survey->compilers[round], program, error);
         tries++) {
        commission.attempt++;
        bool may_retry = program->is_differentiated && tries < MOST_ADJOINT_TRIES;
        program = may_retry ? compose_only(composer, algorithm, &commission, error) : NULL;
    }
    return program;
}

static void draw_round(Survey *survey, uint64_t round) {
    const Composer *composer = &survey->composers[round % survey->count];
    for (const Part *part = composer->grammar.parts; part; part = part->next) {
        if (!(part->flags & PART_ALGORITHM) || !strstr(part->file, survey->files) ||
            !algorithm_serves(part, composer->program.is_differentiated) ||
            (round >= survey->count && survey->is_broken[part->id])) {
            continue;
        }
        Error error;
        const Program *program = draw_kernel(survey, part, round, &error);
        if (program) {
            mark_rules(survey, program);
        } else if (!survey->is_broken[part->id]) {
            print_error("%s (Warp %s%s)\n", error.message, composer->program.target->version,
                        composer->program.is_differentiated ? ", --backward" : "");
            survey->is_broken[part->id] = true;
            survey->faults++;
        }
    }
}

static void every_rule_is_used_and_every_description_is_whole(void **state) {
    Survey survey = {.files = *state, .count = PASSES * target_count()};
    survey.composers = memory_allocate(survey.count, sizeof(Composer));
    survey.compilers = memory_allocate(survey.count, sizeof(RecordBuilder *));
    for (size_t i = 0; i < survey.count; i++) {
        SynthSettings settings = {.target = target_at(i / PASSES), .backward = i % PASSES};
        survey.compilers[i] = compiler_for(&settings);
        Error error;
        if (!composer_open(&survey.composers[i], &settings, &error)) {
            fail_msg("%s", error.message);
        }
    }
    survey.is_used = memory_allocate(survey.composers->grammar.rule_count, sizeof(bool));
    survey.is_broken = memory_allocate(survey.composers->grammar.part_count, sizeof(bool));
    uint64_t rounds = *survey.files ? MOST_ROUNDS / 4 : MOST_ROUNDS;
    for (uint64_t round = 0; round < rounds && (round % 64 || count_unused(&survey, false));
         round++) {
        draw_round(&survey, round);
    }
    survey.faults += count_unused(&survey, true);
    for (size_t i = 0; i < survey.count; i++) {
        composer_close(&survey.composers[i]);
        record_builder_destroy(survey.compilers[i]);
    }
    free(survey.is_used);
    free(survey.is_broken);
    free(survey.compilers);
    free(survey.composers);
    assert_int_equal(survey.faults, 0);
}

static void the_style_has_no_say_in_the_rules(void **state) {
    (void)state;
    Composer *composers = memory_allocate(2, sizeof *composers);
    Error error;
    for (size_t i = 0; i < 2; i++) {
        assert_true(composer_open(&composers[i], &(SynthSettings){.target = target_at(0)}, &error));
    }
    for (uint64_t seed = 0; seed < 400; seed++) {
        Commission one = {seed % composers->catalog.count, SYNTH_SIZE_LARGE, seed, .style_seed = 1};
        Commission other = one;
        other.style_seed++;
        if (composers->menus[one.category].count == 0) {
            continue;
        }
        const Program *a = compose(&composers[0], &one, &error);
        const Program *b = compose(&composers[1], &other, &error);
        assert_int_equal(a->count.notes, b->count.notes);
        for (size_t i = 0; i < a->count.notes; i++) {
            assert_int_equal(a->notes[i].rule->id, b->notes[i].rule->id);
        }
    }
    composer_close(&composers[0]);
    composer_close(&composers[1]);
    free(composers);
}

// With an argument, it looks only at the grammar files whose path contains that.
int main(int count, char **words) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_in_a_grammar_name_their_line),
        cmocka_unit_test(an_elif_knows_the_locals_that_it_assigns),
        cmocka_unit_test(the_style_has_no_say_in_the_rules),
        cmocka_unit_test_prestate(every_rule_is_used_and_every_description_is_whole,
                                  count > 1 ? words[1] : ""),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
