// The odds of a rule: its weight, the kernel's liking for it, and how well it fits the budget.
#include "generator/expand/expander.h"

enum {
    MOST_LIKING = 5,
    BEST_FIT = 64,
    MAX_DRAWS = 4,
};

static bool is_used(const Expander *expander, const Rule *rule) {
    size_t note = expander->note_of_rule[rule->id];
    return (note < expander->program->count.notes) & (expander->program->notes[note].rule == rule);
}

// Each kernel favours some rules, which makes kernels differ more than one set of weights would.
static uint32_t liking(const Expander *expander, const Rule *rule) {
    return MOST_LIKING - (hash_combine(expander->program->approach.salt, rule->id) & 3);
}

// What overruns the budget is rare, and so is what cannot make use of it.
static uint32_t fit(Cost cost, int budget, int credit) {
    int excess = cost.least - budget - credit;
    bool is_modest = 3 * (cost.least + cost.appetite) < budget;
    return BEST_FIT >> 2 * (is_modest + (excess > 0) + (excess > 2) + (excess > 6));
}

static uint32_t kernel_conditions(const Expander *expander) {
    return expander->conditions | (WHEN_1D << expander->program->count.threads >> 1 & WHEN_RANKS);
}

// From 0, for a rule that cannot be taken, to MOST_LIKING * BEST_FIT.
static inline uint32_t appeal(const Expander *expander, const Part *part, size_t choice,
                              int budget) {
    if (choice == part->rule_count) {
        return part_is_input(part) ? 3 * fit((Cost){1, 2}, budget, 0) : 0;
    }
    const Rule *rule = &part->rules[choice];
    if ((rule->excluded & kernel_conditions(expander)) |
        (is_used(expander, rule) & rule->has_name) |
        (note_ruled_out(expander, rule) == UINT64_MAX)) {
        return 0;
    }
    // Credit for a rule that can recur would never run out.
    return liking(expander, rule) * fit(rule->cost, budget, rule->has_name * expander->credit);
}

static int weigh_all(Expander *expander, const Part *part, int budget, uint64_t tried) {
    int choice = NO_CHOICE;
    uint32_t total = 0;
    for (size_t i = 0; i <= part->rule_count; i++) {
        uint32_t weight = i < part->rule_count ? part->rules[i].weight : part->input_weight;
        uint32_t odds = tried >> i & 1 ? 0 : weight * appeal(expander, part, i, budget);
        total += odds;
        choice = odds > 0 && draw(expander, total) < odds ? (int)i : choice;
    }
    return choice;
}

// Draws by weight and accepts by appeal, which mostly spares weighing every rule.
int choose_rule(Expander *expander, const Part *part, int budget, uint64_t tried) {
    for (int i = 0; i < MAX_DRAWS && part->rule_count > MAX_DRAWS && !tried; i++) {
        uint64_t bits = random_next(&expander->program->random);
        int choice = part->tickets[(bits >> 32) * part->ticket_count >> 32];
        if ((bits & UINT16_MAX) * MOST_LIKING * BEST_FIT >> 16 <
            appeal(expander, part, choice, budget)) {
            return choice;
        }
    }
    return weigh_all(expander, part, budget, tried);
}
