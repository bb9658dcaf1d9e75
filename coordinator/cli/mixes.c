#include "coordinator/cli/mixes.h"

#include "coordinator/cli/nearest.h"
#include "coordinator/cli/numbers.h"
#include "coordinator/cli/values.h"

#include <stdio.h>

// Weights are read in thousandths, and shares in hundredths of a percent.
enum { WEIGHT_PLACES = 3, PERCENT_PLACES = 2, FRACTION_PLACES = 4 };

// `name`, `name:amount` or `name=amount`.
typedef struct {
    Str name;
    Str amount;
    bool has_amount;
} Portion;

static Portion portion_of(Str item) {
    for (size_t i = 0; i < item.length; i++) {
        if (item.data[i] == ':' || item.data[i] == '=') {
            return (Portion){{item.data, i}, {item.data + i + 1, item.length - i - 1}, true};
        }
    }
    return (Portion){item, STR("1"), false};
}

typedef struct {
    const SynthCatalog *catalog;
    uint64_t of[SYNTH_MAX_CATEGORIES];
    bool is_named[SYNTH_MAX_CATEGORIES];
} Weights;

static bool find_category(const Weights *weights, Str name, size_t *category, Error *error) {
    const char *names[SYNTH_MAX_CATEGORIES + 1] = {0};
    for (size_t i = 0; i < weights->catalog->count; i++) {
        names[i] = weights->catalog->items[i].name;
    }
    return values_find_choice(names, name, "category", category, error);
}

static bool add_weight(Weights *weights, Portion portion, Error *error) {
    uint64_t weight = 0;
    if (!numbers_read_decimal(portion.amount, WEIGHT_PLACES, &weight)) {
        return error_set(error,
                         "the weight of %.*s must be a number such as 3 or 0.125, not '%.*s'",
                         STR_ARGS(portion.name), STR_ARGS(portion.amount));
    }
    if (nearest_is_exact(portion.name, "all")) {
        for (size_t i = 0; i < weights->catalog->count; i++) {
            weights->of[i] = weights->is_named[i] ? weights->of[i] : weight;
        }
        return true;
    }
    size_t category = 0;
    if (!find_category(weights, portion.name, &category, error)) {
        return false;
    }
    if (weights->is_named[category] && weights->of[category] != weight) {
        return error_set(error, "%s has two different weights",
                         weights->catalog->items[category].name);
    }
    weights->of[category] = weight;
    weights->is_named[category] = true;
    return true;
}

static uint64_t greatest_common_divisor(uint64_t a, uint64_t b) {
    return b == 0 ? a : greatest_common_divisor(b, a % b);
}

static bool mix_of(const Weights *weights, CategoryMix *mix, Error *error) {
    uint64_t divisor = 0;
    for (size_t i = 0; i < weights->catalog->count; i++) {
        divisor = greatest_common_divisor(divisor, weights->of[i]);
    }
    if (divisor == 0) {
        return error_set(error, "no category is chosen; farm categories lists them");
    }
    *mix = (CategoryMix){0};
    for (size_t i = 0; i < weights->catalog->count; i++) {
        uint64_t weight = weights->of[i] / divisor;
        if (weight > SETTINGS_MAX_WEIGHT) {
            return error_set(error, "as whole numbers, the weights put %s above the limit of %d",
                             weights->catalog->items[i].name, SETTINGS_MAX_WEIGHT);
        }
        if (weight > 0) {
            WeightedCategory *category = &mix->items[mix->count++];
            snprintf(category->name, sizeof category->name, "%s", weights->catalog->items[i].name);
            category->weight = (uint32_t)weight;
        }
    }
    return true;
}

bool mixes_read_categories(const SynthCatalog *catalog, const char *text, CategoryMix *mix,
                           Error *error) {
    Weights weights = {.catalog = catalog};
    for (Str item; values_next_item(&text, &item);) {
        if (!add_weight(&weights, portion_of(item), error)) {
            return false;
        }
    }
    return mix_of(&weights, mix, error);
}

static bool refuse_shares(const char *text, Error *error) {
    return error_set(error,
                     "'%s' is not three percentages, for train, validation and test, such as "
                     "98/1/1 or 99.5/0/0.5",
                     text);
}

// Shares come either all by name, or all three in order.
static bool find_amounts(const char *text, Str *amounts, Error *error) {
    const char *const separators = "/, \t";
    size_t count = 0;
    size_t named = 0;
    for (const char *rest = text + strspn(text, separators); *rest; count++) {
        Str item = {rest, strcspn(rest, separators)};
        rest += item.length;
        rest += strspn(rest, separators);
        Portion portion = portion_of(item);
        size_t split = count;
        if (portion.has_amount &&
            !values_find_choice(SPLIT_NAMES, portion.name, "split", &split, error)) {
            return false;
        }
        if (split >= SPLIT_COUNT || amounts[split].data) {
            return refuse_shares(text, error);
        }
        amounts[split] = portion.has_amount ? portion.amount : item;
        named += portion.has_amount;
    }
    return (named > 0 ? named == count : count == SPLIT_COUNT) || refuse_shares(text, error);
}

static bool read_shares(const Str *amounts, int places, uint32_t *shares, uint32_t *sum) {
    *sum = 0;
    for (size_t i = 0; i < SPLIT_COUNT; i++) {
        Str amount = amounts[i].data ? amounts[i] : STR("0");
        if (places == PERCENT_PLACES && amount.length > 0) {
            amount.length -= amount.data[amount.length - 1] == '%';
        }
        uint64_t share = 0;
        if (!numbers_read_decimal(amount, places, &share) || share > SETTINGS_WHOLE_SHARE) {
            return false;
        }
        shares[i] = (uint32_t)share;
        *sum += shares[i];
    }
    return true;
}

bool mixes_parse_shares(const Option *option, const char *text, void *field, Error *error) {
    (void)option;
    Str amounts[SPLIT_COUNT] = {{0}};
    uint32_t sum = 0;
    if (!find_amounts(text, amounts, error)) {
        return false;
    }
    if (read_shares(amounts, FRACTION_PLACES, field, &sum) && sum == SETTINGS_WHOLE_SHARE) {
        return true;
    }
    if (!read_shares(amounts, PERCENT_PLACES, field, &sum)) {
        return refuse_shares(text, error);
    }
    return sum == SETTINGS_WHOLE_SHARE ||
           error_set(error, "the shares of '%s' add up to %g, not 100", text, sum / 100.0);
}
