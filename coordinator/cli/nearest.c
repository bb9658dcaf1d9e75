#include "coordinator/cli/nearest.h"

#include "common/text.h"

enum { LONGEST_NAME = 40, SHORTEST_PART = 3 };

static bool alike(char a, char b) {
    return text_same_name((Str){&a, 1}, (Str){&b, 1});
}

static bool matches_at(Str text, size_t start, Str part) {
    return text_same_name((Str){text.data + start, part.length}, part);
}

bool nearest_is_exact(Str word, const char *name) {
    return text_same_name(word, str_from(name));
}

static bool starts_or_ends_with(Str text, Str part) {
    return part.length >= SHORTEST_PART && part.length <= text.length &&
           (matches_at(text, 0, part) || matches_at(text, text.length - part.length, part));
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

// The fewest letters to add, drop, change or swap with a neighbour.
static size_t edit_distance(Str a, Str b) {
    size_t cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= a.length; i++) {
        for (size_t j = 0; j <= b.length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t changed = cost[i - 1][j - 1] + !alike(a.data[i - 1], b.data[j - 1]);
            cost[i][j] = least(changed, least(cost[i - 1][j], cost[i][j - 1]) + 1);
            if (i > 1 && j > 1 && alike(a.data[i - 1], b.data[j - 2]) &&
                alike(a.data[i - 2], b.data[j - 1])) {
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a.length][b.length];
}

void nearest_consider(Nearest *nearest, const char *name) {
    Str word = nearest->word;
    Str candidate = str_from(name);
    if (word.length > LONGEST_NAME || candidate.length > LONGEST_NAME) {
        return;
    }
    size_t distance = edit_distance(word, candidate);
    // `--batch` and `--output-dir` are far in letters, but no harder to recognise than two slips.
    if (starts_or_ends_with(candidate, word) || starts_or_ends_with(word, candidate)) {
        distance = least(distance, 2);
    } else if (distance * 5 > candidate.length * 2) {
        return;
    }
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}
