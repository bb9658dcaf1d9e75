// Finds the traits of the code on which a function's writes and results depend. It goes through the
// statements from the last to the first, with the names whose values are still wanted.
#include "common/memory.h"
#include "compiler/traits/survey.h"

#include <stdlib.h>

// A bit for each name. Names past the last bit are never wanted, so no trait is found wrongly.
__extension__ typedef unsigned __int128 Wanted;
enum { MAX_NAMES = 128 };

// Each takes a value once more around a loop. One that is carried further is taken for unwanted.
enum { MAX_PASSES = 32 };

// Beside its traits, what a statement is found to do. One that does none of these is dead.
enum {
    WORKS = 1U << TRAIT_COUNT, // it gives a value that is wanted
    BREAKS = WORKS << 1,
    CONTINUES = WORKS << 2,
    RETURNS = WORKS << 3,
    ALL_TRAITS = WORKS - 1,
};

typedef struct {
    const Survey *survey;
    NumberMap bits; // from 1, by the address of a Name
    Wanted wanted;
    Wanted after_round; // of the innermost loop
    Wanted *at_heads;   // of loops, by node; each pass carries them one round further
    bool has_news;
} Walk;

static Traits use_block(Walk *walk, const Node *block);

static Wanted bit_of(const Walk *walk, const Node *name) {
    uint64_t bit = number_map_get(&walk->bits, (uintptr_t)name->name);
    return bit > 0 ? (Wanted)1 << (bit - 1) : 0;
}

static void want(Walk *walk, const Node *name) {
    if (!bit_of(walk, name) && walk->bits.count < MAX_NAMES) {
        uint64_t *bit = number_map_at(&walk->bits, (uintptr_t)name->name);
        *bit = walk->bits.count;
    }
    walk->wanted |= bit_of(walk, name);
}

// A choice that constants make is no use of a technique, and nor is either of its ways.
static bool is_fixed_choice(const Walk *walk, const Node *node, Traits own) {
    return (own & TRAIT(BRANCH) && survey_is_fixed(walk->survey, node->child)) ||
           (own & TRAIT(SELECT) && survey_is_fixed(walk->survey, node->child->next));
}

static Traits use_value(Walk *walk, const Node *node) {
    if (node->kind == NODE_NAME) {
        want(walk, node);
    }
    Traits own = survey_own_traits(walk->survey, node);
    Traits traits = own | survey_callee(walk->survey, node).traits.useful;
    FOR_EACH_CHILD(child, node) {
        traits |= use_value(walk, child);
    }
    return is_fixed_choice(walk, node, own) ? 0 : traits;
}

static bool is_wanted(const Walk *walk, const Node *target) {
    if (target->kind == NODE_TUPLE) {
        bool found = false;
        FOR_EACH_CHILD(element, target) {
            found = found || is_wanted(walk, element);
        }
        return found;
    }
    if (target->kind == NODE_NAME) {
        return (walk->wanted & bit_of(walk, target)) != 0;
    }
    return survey_written_element(walk->survey, target) ||
           (target->child && is_wanted(walk, target->child));
}

// As `wp.tile_matmul(a, b, sums)` does.
static bool changes_wanted_argument(const Walk *walk, const Node *call) {
    const Builtin *builtin = survey_fact(walk->survey, call)->builtin;
    if (!builtin || !str_is_listed(builtin->name, " tile_assign tile_axpy tile_matmul ")) {
        return false;
    }
    size_t changed = str_is(builtin->name, "tile_assign") ? 0 : 2;
    size_t place = 0;
    for (const Node *argument = call->child->next; argument; argument = argument->next, place++) {
        bool is_named = argument->kind == NODE_KEYWORD;
        if (is_named ? str_is_listed(argument->name->text, " dst dest out ") : place == changed) {
            return is_wanted(walk, is_named ? argument->child : argument);
        }
    }
    return false;
}

// Of a value that nothing wants, only the calls with an effect count.
static Traits use_effects(Walk *walk, const Node *node) {
    if (survey_own_traits(walk->survey, node) & (TRAIT(ATOMIC) | TRAIT(TILE_WRITE)) ||
        survey_callee(walk->survey, node).writes_arrays || changes_wanted_argument(walk, node)) {
        return WORKS | use_value(walk, node);
    }
    Traits traits = 0;
    FOR_EACH_CHILD(child, node) {
        traits |= use_effects(walk, child);
    }
    return traits;
}

// A name's old value is no longer wanted, unless only a part of it is written.
static Traits use_target(Walk *walk, const Node *target) {
    if (target->kind == NODE_NAME) {
        walk->wanted &= ~bit_of(walk, target);
        return 0;
    }
    if (target->kind != NODE_TUPLE) {
        return use_value(walk, target);
    }
    Traits traits = 0;
    FOR_EACH_CHILD(element, target) {
        traits |= use_target(walk, element);
    }
    return traits;
}

static Traits use_assignment(Walk *walk, const Node *statement) {
    const Node *value = node_child(statement, node_child_count(statement) - 1);
    const Node *end = statement->kind == NODE_ASSIGN ? value : statement->child->next;
    bool matters = false;
    for (const Node *target = statement->child; target != end; target = target->next) {
        matters = matters || is_wanted(walk, target);
    }
    if (!matters || value->kind == NODE_ABSENT) {
        return use_effects(walk, value);
    }
    Traits traits = WORKS;
    for (const Node *target = statement->child; target != end; target = target->next) {
        traits |= (statement->kind == NODE_AUGMENTED ? use_value : use_target)(walk, target);
    }
    return traits | use_value(walk, value);
}

static Traits use_branch(Walk *walk, const Node *statement) {
    Wanted after = walk->wanted;
    Traits traits = use_block(walk, node_child(statement, 1));
    Wanted in_first_way = walk->wanted;
    walk->wanted = after;
    traits |= use_block(walk, node_child(statement, 2));
    walk->wanted |= in_first_way;
    if (survey_is_fixed(walk->survey, statement->child)) {
        return traits & ~(Traits)ALL_TRAITS;
    }
    if (!traits) {
        return use_effects(walk, statement->child);
    }
    return traits | use_value(walk, statement->child) | (traits & WORKS ? TRAIT(BRANCH) : 0) |
           (traits & (BREAKS | RETURNS) ? TRAIT(EXIT) : 0);
}

static Traits use_loop(Walk *walk, const Node *loop) {
    bool is_for = loop->kind == NODE_FOR;
    const Node *heading = node_child(loop, is_for);
    Wanted *head = &walk->at_heads[function_node_index(walk->survey->instance->function, loop)];
    Wanted after = walk->wanted;
    Wanted outer = walk->after_round;
    walk->wanted = walk->after_round = after | *head;
    Traits traits = use_block(walk, heading->next);
    walk->after_round = outer;
    if (!(traits & (WORKS | RETURNS))) {
        walk->wanted = after;
        return 0;
    }
    traits |= is_for ? use_target(walk, loop->child) : 0;
    traits |= use_value(walk, heading) | survey_own_traits(walk->survey, loop);
    walk->has_news |= (walk->wanted & ~*head) != 0;
    *head |= walk->wanted;
    walk->wanted |= after;
    const Constant *test = is_for ? NULL : survey_fact(walk->survey, heading)->constant;
    bool may_not_run =
        test ? !number_is_true(test->number) : !is_for && survey_is_fixed(walk->survey, heading);
    return traits & (may_not_run ? WORKS | RETURNS : ~(Traits)(BREAKS | CONTINUES));
}

static Traits use_statement(Walk *walk, const Node *statement) {
    switch (statement->kind) {
    case NODE_ASSIGN:
    case NODE_AUGMENTED:
    case NODE_ANNOTATED:
        return use_assignment(walk, statement);
    case NODE_EXPRESSION:
        return use_effects(walk, statement->child);
    case NODE_IF:
        return use_branch(walk, statement);
    case NODE_FOR:
    case NODE_WHILE:
        return use_loop(walk, statement);
    case NODE_BREAK:
    case NODE_CONTINUE:
        walk->wanted = walk->after_round;
        return statement->kind == NODE_BREAK ? BREAKS : CONTINUES;
    case NODE_RETURN:
        walk->wanted = 0;
        return statement->child && statement->child->kind != NODE_ABSENT
                   ? RETURNS | WORKS | use_value(walk, statement->child)
                   : RETURNS;
    default:
        return 0;
    }
}

static bool always_jumps(const Survey *survey, const Node *node) {
    if (node->kind == NODE_BLOCK) {
        const Node *statement = node->child;
        while (statement && !always_jumps(survey, statement)) {
            statement = statement->next;
        }
        return statement != NULL;
    }
    if (node->kind == NODE_IF) {
        bool first = always_jumps(survey, node_child(node, 1));
        bool second = always_jumps(survey, node_child(node, 2));
        return survey_is_fixed(survey, node->child) ? first || second : first && second;
    }
    return survey_fact(survey, node)->is_reached &&
           (node->kind == NODE_RETURN || node->kind == NODE_BREAK || node->kind == NODE_CONTINUE);
}

static Traits use_block(Walk *walk, const Node *block) {
    Buffer statements = {0};
    FOR_EACH_CHILD(statement, block) {
        if (survey_fact(walk->survey, statement)->is_reached) {
            buffer_append(&statements, (Str){(const char *)&statement, sizeof(const Node *)});
        }
        if (always_jumps(walk->survey, statement)) {
            break;
        }
    }
    Traits traits = 0;
    for (size_t i = statements.length / sizeof(const Node *); i > 0; i--) {
        traits |= use_statement(walk, ((const Node **)statements.data)[i - 1]);
    }
    buffer_free(&statements);
    return traits;
}

void use_find(const Survey *survey, Summary *summary) {
    const Function *function = survey->instance->function;
    Walk walk = {.survey = survey,
                 .at_heads = memory_allocate(function_node_count(function), sizeof(Wanted))};
    unsigned passes = 0;
    do {
        walk.has_news = false;
        walk.wanted = 0;
        summary->traits.useful = use_block(&walk, node_child(function->node, 1)) & ALL_TRAITS;
    } while (walk.has_news && ++passes < MAX_PASSES);
    free(walk.at_heads);
    number_map_free(&walk.bits);
}
