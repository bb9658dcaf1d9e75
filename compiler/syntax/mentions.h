// A summary of the names below a node, by which a search can pass over most of the tree. It may
// say too much, but never too little.
//
// Each name has one of 62 bits. The other two say that the search should look whatever it seeks.
#pragma once

#include <stdint.h>

typedef uint64_t Mentions;

enum {
    // A name has this until it is known to be no constant or type of a library's.
    MENTIONS_DOUBT = 1,
    // Such a name is called or is part of a dotted name, or there is code that only a host can run.
    MENTIONS_NOTABLE = 2,
};

static inline Mentions mentions_of_new_name(uint32_t hash) {
    return UINT64_C(4) << hash % 62 | MENTIONS_DOUBT;
}

static inline Mentions mentions_as_path(Mentions mentions) {
    return mentions | (mentions & MENTIONS_DOUBT) * MENTIONS_NOTABLE;
}
