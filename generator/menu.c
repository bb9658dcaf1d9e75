#include "generator/menu.h"

// In a category that borrows, an algorithm of its own counts for so many borrowed ones.
enum { OWN_PREFERENCE = 6, BEST_FIT = 64 };

// An algorithm that needs more than so many budgets is never drawn. A menu's cheapest needs one.
enum { WORST_OVERRUN = 6 };

bool algorithm_serves(const Part *algorithm, bool is_differentiated) {
    Condition pass = is_differentiated ? WHEN_BACKWARD : WHEN_FORWARD;
    for (size_t i = 0; i < algorithm->rule_count; i++) {
        if (!(algorithm->rules[i].excluded & pass)) {
            return true;
        }
    }
    return false;
}

static uint32_t weight_in(const SynthCategory *category, const Part *algorithm) {
    if (category_has(category, algorithm)) {
        return algorithm->weight * OWN_PREFERENCE;
    }
    return category->flags & CATEGORY_BORROWS ? algorithm->weight : 0;
}

Menu menu_of_category(Grammar *grammar, const SynthCategory *category, const Part *only,
                      bool is_differentiated) {
    size_t most = 0;
    for (const Part *part = grammar->parts; part; part = part->next) {
        most += (part->flags & PART_ALGORITHM) != 0;
    }
    Offer *offers = ARENA_ARRAY(&grammar->arena, Offer, most);
    Menu menu = {.offers = offers, .least_cost = COST_UNBOUNDED};
    uint32_t total = 0;
    for (const Part *part = grammar->parts; part; part = part->next) {
        bool is_offered = part->flags & PART_ALGORITHM && (!only || part == only) &&
                          algorithm_serves(part, is_differentiated);
        uint32_t weight = is_offered ? weight_in(category, part) : 0;
        if (weight > 0) {
            total += weight;
            menu.has_own |= category_has(category, part);
            offers[menu.count++] = (Offer){part, total};
            menu.least_cost =
                part->cost.least < menu.least_cost ? part->cost.least : menu.least_cost;
        }
    }
    return menu;
}

// What overruns the budget is rare, and so is what cannot make use of it.
static uint32_t fit(Cost cost, int budget) {
    if (cost.least > WORST_OVERRUN * budget) {
        return 0;
    }
    int most = cost.least + cost.appetite;
    int misfits = (3 * cost.least > 4 * budget) + (cost.least > 2 * budget) +
                  (cost.least > 3 * budget) + (3 * most < 2 * budget) + (3 * most < budget);
    return BEST_FIT >> 2 * (misfits < 3 ? misfits : 3);
}

const Part *menu_draw(const Menu *menu, Random *random) {
    uint32_t point = random_below(random, menu->offers[menu->count - 1].end);
    const Offer *offer = menu->offers;
    for (size_t count = menu->count; count > 1; count -= count / 2) {
        offer += offer[count / 2 - 1].end <= point ? count / 2 : 0;
    }
    return offer->algorithm;
}

const Part *menu_choose(const Menu *menu, int budget, Random *random) {
    const Part *algorithm;
    do {
        algorithm = menu_draw(menu, random);
    } while (random_below(random, BEST_FIT) >= fit(algorithm->cost, budget));
    return algorithm;
}
