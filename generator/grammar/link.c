// Checks the mentions of parts, and finds what each rule costs: about one for each operation.
#include "generator/grammar/grammar.h"

// A loop's body is written once, but Warp may unroll it.
enum { LOOP_COST = 3 };

enum { MAX_DEPTH = 32 };

// The most that one part or repeat claims when a budget is shared.
enum { PART_APPETITE = 600 };

typedef enum { COST_UNKNOWN, COST_ESTIMATED, COST_FINAL } Progress;

typedef struct {
    Progress *progress; // by part id
    const Rule *rule;
    Error *error;
    bool failed;
    int depth; // of parts within parts
} Linker;

static int capped(int value) {
    return value < COST_UNBOUNDED ? value : COST_UNBOUNDED;
}

static Cost cost_sum(Cost a, Cost b) {
    return (Cost){capped(a.least + b.least), capped(a.appetite + b.appetite)};
}

static Cost cost_either(Cost a, Cost b) {
    int least = a.least < b.least ? a.least : b.least;
    int most_a = a.least == COST_UNBOUNDED ? least : a.least + a.appetite;
    int most_b = b.least == COST_UNBOUNDED ? least : b.least + b.appetite;
    return (Cost){least, capped((most_a > most_b ? most_a : most_b) - least)};
}

static void check_mention(Linker *linker, const Node *node) {
    const Part *part = node->part;
    const char *problem = NULL;
    if (!part->file) {
        problem = "is not defined";
    } else if (node->kind == NODE_ARRAY && part->arrays.count + part->outputs.count == 0) {
        problem = "has no array";
    } else if (node->kind == NODE_PART && node->count != part->parameter_count) {
        problem = "takes another number of arguments";
    }
    if (problem && !linker->failed) {
        linker->failed = true;
        error_set(linker->error, "%s:%d: $%.*s %s", linker->rule->part->file, linker->rule->line,
                  STR_ARGS(part->name), problem);
    }
}

static Cost node_cost(Linker *linker, Node *node) {
    if (!node) {
        return (Cost){0, 0};
    }
    Cost cost = {node->kind == NODE_CHOICE ? COST_UNBOUNDED : 0, 0};
    for (size_t i = 0; i < node->count; i++) {
        Cost child = node_cost(linker, node->children[i]);
        node->calls_parts |= node->children[i]->calls_parts;
        cost = node->kind == NODE_CHOICE ? cost_either(cost, child) : cost_sum(cost, child);
    }
    if (node->kind == NODE_PART || node->kind == NODE_ARRAY) {
        node->part = node->part->file || !node->part->hidden ? node->part : node->part->hidden;
        check_mention(linker, node);
    }
    switch (node->kind) {
    case NODE_PART:
        node->calls_parts |= node->part->rule_count > 0;
        return cost_sum(cost, node->part->cost);
    case NODE_INDEX:
    case NODE_OPERATION:
    case NODE_CONSTRUCT:
    case NODE_TERNARY:
        return cost_sum(cost, (Cost){1, 0});
    default:
        return cost;
    }
}

static Cost steps_cost(Linker *linker, Step *step) {
    Cost total = {0, 0};
    for (; step; step = step->next) {
        Cost cost = cost_sum(node_cost(linker, step->target), node_cost(linker, step->value));
        cost = cost_sum(cost, steps_cost(linker, step->body));
        cost = cost_sum(cost, steps_cost(linker, step->otherwise));
        node_cost(linker, step->gloss_slots);
        if (step->kind == STEP_REPEAT) {
            step->cost = cost;
            step->appetite = step->limit * (cost.least + cost.appetite);
            step->appetite = step->appetite < PART_APPETITE ? step->appetite : PART_APPETITE;
            cost = (Cost){0, step->appetite};
        } else if (step->kind == STEP_FOR || step->kind == STEP_WHILE) {
            cost.least += LOOP_COST;
        } else if (step->kind == STEP_IF || step->operation) {
            cost.least++;
        }
        total = cost_sum(total, cost);
    }
    return total;
}

static void update_part(Linker *linker, Part *part) {
    Cost cost = {part_is_input(part) ? 1 : COST_UNBOUNDED, 0};
    for (size_t i = 0; i < part->rule_count; i++) {
        Rule *rule = &part->rules[i];
        linker->rule = rule;
        rule->cost = steps_cost(linker, rule->body);
        cost = cost_either(cost, rule->cost);
    }
    cost.appetite = cost.appetite < PART_APPETITE ? cost.appetite : PART_APPETITE;
    part->cost = cost;
}

static void link_part(Linker *linker, Part *part);

// These return whether the cost of every part mentioned is final.
static bool link_node(Linker *linker, const Node *node) {
    bool is_final = true;
    if (node && node->kind == NODE_PART) {
        link_part(linker, node->part);
        is_final = !node->part->hidden && linker->progress[node->part->id] == COST_FINAL;
    }
    for (size_t i = 0; node && i < node->count; i++) {
        is_final &= link_node(linker, node->children[i]);
    }
    return is_final;
}

static bool link_steps(Linker *linker, const Step *step) {
    bool is_final = true;
    for (; step; step = step->next) {
        is_final &= link_node(linker, step->target);
        is_final &= link_node(linker, step->value);
        is_final &= link_steps(linker, step->body);
        is_final &= link_steps(linker, step->otherwise);
    }
    return is_final;
}

// Costs the parts that this one mentions first, so that only recursion needs a second look.
static void link_part(Linker *linker, Part *part) {
    if (linker->progress[part->id] != COST_UNKNOWN || linker->depth == MAX_DEPTH) {
        return;
    }
    linker->progress[part->id] = COST_ESTIMATED;
    part->cost = (Cost){part_is_input(part) ? 1 : COST_UNBOUNDED, 0};
    bool is_final = true;
    linker->depth++;
    for (size_t i = 0; i < part->rule_count; i++) {
        is_final &= link_steps(linker, part->rules[i].body);
    }
    linker->depth--;
    update_part(linker, part);
    linker->progress[part->id] = is_final ? COST_FINAL : COST_ESTIMATED;
}

static uint64_t rules_named(const Part *part, Str word) {
    uint64_t found = 0;
    for (size_t i = 0; i < part->rule_count; i++) {
        const Names *words = &part->rules[i].words;
        found |= (uint64_t)(words->count > 0 && str_equal(words->groups->words[0], word)) << i;
    }
    return found;
}

static bool link_restrictions(const Part *algorithm, Error *error) {
    for (Restriction *only = algorithm->restrictions; only; only = only->next) {
        only->part = only->part->file || !only->part->hidden ? only->part : only->part->hidden;
        const NameGroup *words = only->words.groups;
        for (size_t i = 0; i < words->count; i++) {
            uint64_t found = rules_named(only->part, words->words[i]);
            if (!found) {
                return error_set(error, "%s:%d: $%.*s has no rule %.*s", algorithm->file,
                                 algorithm->line, STR_ARGS(only->part->name),
                                 STR_ARGS(words->words[i]));
            }
            only->allowed |= found;
        }
    }
    return true;
}

bool grammar_link(Grammar *grammar, Error *error) {
    Linker linker = {.error = error};
    linker.progress = ARENA_ARRAY(&grammar->arena, Progress, grammar->part_count);
    for (Part *part = grammar->parts; part; part = part->next) {
        link_part(&linker, part);
        linker.failed = linker.failed || !link_restrictions(part, error);
    }
    for (int pass = 0; pass < 2; pass++) {
        for (Part *part = grammar->parts; part; part = part->next) {
            if (linker.progress[part->id] != COST_FINAL) {
                update_part(&linker, part);
            }
        }
    }
    return !linker.failed;
}
