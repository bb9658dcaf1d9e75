// Reads choices and tests, each at its first mention.
#include "generator/recipe/reader.h"

static Choice *add_choice(RecipeReader *reader, Str name, ChoiceKind kind, int count) {
    Choice *choice = ARENA_NEW(reader->arena, Choice);
    *choice = (Choice){.kind = kind, .id = ++reader->choice_count, .count = count};
    if (name.length > 0) {
        *table_at(&reader->choices, name, reader->arena) = choice;
    }
    return choice;
}

static void add_test(RecipeReader *reader, Str name, const Choice *choice, int number) {
    Test *test = ARENA_NEW(reader->arena, Test);
    *test = (Test){.choice = choice, .number = number};
    *table_at(&reader->tests, name, reader->arena) = test;
}

static void read_option(RecipeReader *reader, ChoiceKind kind, Str name, Str needs) {
    Choice *option = add_choice(reader, STR(""), kind, 2);
    option->cases = ARENA_ARRAY(reader->arena, Case, 2);
    add_test(reader, name, option, 1);
    reader_needs(reader, needs, option->cases[1].needs);
}

static ChoiceKind kind_named(Str name) {
    return str_is(name, "technique") ? CHOICE_TECHNIQUE
           : str_is(name, "pass")    ? CHOICE_PASS
           : str_is(name, "release") ? CHOICE_RELEASE
                                     : CHOICE_FREE;
}

static void read_declared(RecipeReader *reader, const Outline *line) {
    Str rest = line->text;
    Str keyword = take_until(&rest, " ");
    if (!str_is(keyword, "choice")) {
        Str name = take_until(&rest, " when ");
        read_option(reader, str_is(keyword, "option") ? CHOICE_OPTION : CHOICE_CONDITION, name,
                    rest);
        return;
    }
    Str name = take_until(&rest, ": ");
    Choice *choice = add_choice(reader, name, kind_named(name), 0);
    choice->cases = ARENA_ARRAY(reader->arena, Case, RECIPE_MAX_CASES);
    if (choice->kind == CHOICE_TECHNIQUE) {
        reader->recipe->technique = choice;
    }
    for (; rest.data; choice->count++) {
        if (choice->count == RECIPE_MAX_CASES) {
            reader_refuse(reader, "a choice has too many cases", name);
        }
        Str needs = take_until(&rest, ", ");
        Case *next = &choice->cases[choice->count];
        next->name = take_until(&needs, " when ");
        add_test(reader, next->name, choice, choice->count);
        reader_needs(reader, needs, next->needs);
    }
}

// A name that nothing declares is an option.
Test reader_test(RecipeReader *reader, Str *rest) {
    bool is_negated = take_prefix(rest, "!");
    Str name = take_word(rest);
    if (name.length == 0) {
        reader_refuse(reader, "expected the name of an option or a case", *rest);
    }
    if (!table_get(reader->tests, name)) {
        const Outline *line = reader_declaration(reader, '?', name);
        if (line) {
            read_declared(reader, line);
        } else {
            read_option(reader, CHOICE_OPTION, name, (Str){0});
        }
    }
    const Test *test = table_get(reader->tests, name);
    if (!test) {
        reader_refuse(reader, "a choice is tested, not one of its cases", name);
    }
    return (Test){test->choice, test->number, is_negated};
}

void reader_needs(RecipeReader *reader, Str words, Test needs[RECIPE_MAX_NEEDS]) {
    for (int i = 0; words.length > 0; i++) {
        if (i == RECIPE_MAX_NEEDS) {
            reader_refuse(reader, "there are too many conditions", words);
        }
        needs[i] = reader_test(reader, &words);
        take_prefix(&words, " ");
    }
}

const Choice *reader_choice(RecipeReader *reader, Str name, int count) {
    if (name.length > 0 && !table_get(reader->choices, name)) {
        const Outline *line = reader_declaration(reader, '?', name);
        if (line) {
            read_declared(reader, line);
        }
    }
    const Choice *choice = name.length > 0 ? table_get(reader->choices, name) : NULL;
    if (choice && choice->count != count) {
        reader_refuse(reader, "the choice has another number of cases elsewhere", name);
    }
    return choice ? choice : add_choice(reader, name, CHOICE_FREE, count);
}
