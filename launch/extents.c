// Chooses the extents of one launch: all different, so that code which confuses two goes wrong.
#include "launch/plan.h"

#include <math.h>

enum {
    WIDEST_SPREAD = 48,
    SMALL_COUNT = 1024, // of threads, and of the elements of an array
    LARGEST_BLOCK = 1024,
    LARGE_SPREAD = 256,
    LARGE_BYTES = 24 << 20,
    WARP_SIZE = 32,
};

static bool is_taken(const Extents *extents, size_t count, size_t own) {
    for (size_t i = 0; i < count; i++) {
        if (i != own && extents->of[i] == extents->of[own]) {
            return true;
        }
    }
    return false;
}

// Each is at most `spread` above its least value.
static Extents draw_within(const Launch *launch, int spread, Random *random) {
    Extents extents = {0};
    for (size_t i = 0; i < launch->extent_count; i++) {
        const Extent *extent = &launch->extents[i];
        int room = extent->most - extent->least;
        int choices = 1 + (room < spread ? room : spread);
        int first = random_between(random, 0, choices - 1);
        for (int tries = 0; tries == 0 || (tries < choices && is_taken(&extents, i, i)); tries++) {
            extents.of[i] = extent->least + (first + tries) % choices;
        }
    }
    return extents;
}

static Extents choose_small(const Launch *launch, Random *random) {
    for (int spread = WIDEST_SPREAD;; spread /= 2) {
        bool is_last = spread <= (int)launch->extent_count + 1;
        Extents extents =
            draw_within(launch, is_last ? (int)launch->extent_count + 1 : spread, random);
        Cost cost = plan_cost(launch, &extents);
        bool is_small = cost.threads <= SMALL_COUNT && cost.longest_array <= SMALL_COUNT;
        if (is_last || is_small) {
            return cost_is_allowed(cost) ? extents : plan_least_extents(launch);
        }
    }
}

// Raises each extent of the launch's size to its next odd value that no other has.
static bool grow(const Launch *launch, Extents *extents) {
    bool has_grown[LAUNCH_MAX_EXTENTS] = {0};
    bool any = false;
    for (size_t place = 0; place < launch->step_count * LAUNCH_MAX_AXES; place++) {
        const Amount *size = &launch->steps[place / LAUNCH_MAX_AXES].size[place % LAUNCH_MAX_AXES];
        for (size_t i = 0; i < size->factor_count; i++) {
            size_t own = size->factors[i];
            if (has_grown[own] || launch->extents[own].least == launch->extents[own].most) {
                continue;
            }
            do {
                extents->of[own] += 1 + extents->of[own] % 2;
            } while (is_taken(extents, launch->extent_count, own));
            any = has_grown[own] = true;
        }
    }
    return any;
}

// Whether some step has whole warps, whatever the extents are.
static bool is_always_whole(const Launch *launch) {
    for (const PlannedStep *step = launch->steps; step < launch->steps + launch->step_count;
         step++) {
        double fixed = step->is_tiled ? WARP_SIZE : 1;
        for (const Amount *size = step->size; size < step->size + step->axes; size++) {
            fixed *= size->factor_count == 0 ? size->number
                     : size->number == 0     ? fmax(size->multiple, 1)
                                             : 1;
        }
        if (fmod(fixed, WARP_SIZE) == 0) {
            return true;
        }
    }
    return false;
}

// Where the arrays would grow too large first, the launch has as many threads as they allow.
static Extents choose_large(const Launch *launch, Random *random) {
    Extents extents = choose_small(launch, random);
    double wanted = LARGEST_BLOCK + random_between(random, 1, LARGE_SPREAD);
    for (int step = 0; step < LARGEST_BLOCK; step++) {
        Cost present = plan_cost(launch, &extents);
        Extents grown = extents;
        bool is_ragged = (int)present.threads % WARP_SIZE != 0 || is_always_whole(launch);
        if ((present.threads >= wanted && is_ragged) || !grow(launch, &grown)) {
            break;
        }
        Cost cost = plan_cost(launch, &grown);
        if (!cost_is_allowed(cost) || cost.bytes > LARGE_BYTES) {
            break;
        }
        extents = grown;
    }
    return extents;
}

Extents extents_choose(const Launch *launch, LaunchStyle style, Random *random) {
    return style == LAUNCH_LARGE ? choose_large(launch, random) : choose_small(launch, random);
}
