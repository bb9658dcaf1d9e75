// Seeded random numbers (SplitMix64). Integer arithmetic only, so every host draws the same.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} Random;

// A bijection in which every input bit affects every output bit.
static inline uint64_t random_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    value = (value ^ (value >> 27)) * UINT64_C(0x94d049bb133111eb);
    return value ^ (value >> 31);
}

static inline uint64_t random_next(Random *random) {
    random->state += UINT64_C(0x9e3779b97f4a7c15);
    return random_mix(random->state);
}

// Neighbouring seeds, and neighbouring streams of one seed, give unrelated sequences.
static inline Random random_seeded(uint64_t seed, uint64_t stream) {
    Random of_seed = {seed};
    return (Random){random_mix(random_next(&of_seed) ^ random_mix(stream))};
}

// From 0 to `bound` - 1.
static inline uint32_t random_below(Random *random, uint32_t bound) {
    return (uint32_t)(((random_next(random) >> 32) * bound) >> 32);
}

// From `low` to `high`, both included.
static inline int random_between(Random *random, int low, int high) {
    return low + (int)random_below(random, (uint32_t)(high - low + 1));
}

static inline bool random_percent(Random *random, uint32_t percent) {
    return random_below(random, 100) < percent;
}
