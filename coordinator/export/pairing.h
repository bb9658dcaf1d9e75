// Completes the prompts of the task `rewrite`, each with the code of another variant of its group.
// The members of a group are neighbours, but different workers may have read them.
#pragma once

#include "common/arena.h"
#include "proto/export.h"

enum { PAIRING_MAX_MEMBERS = 8 };

typedef struct {
    ExportVariant variant;
    Str text; // empty if it can only be a prompt
    uint64_t shape;
} PairingMember;

// One group. A zeroed Pairing is empty and ready.
typedef struct {
    PairingMember members[PAIRING_MAX_MEMBERS];
    size_t count;
    Arena texts;
} Pairing;

// Whether the variant can be added. Otherwise the group is complete.
bool pairing_admits(const Pairing *pairing, const ExportVariant *variant);

// Copies its texts.
void pairing_add(Pairing *pairing, PairingMember member);

// The member whose code can be the prompt to which this one is the answer, or NULL.
const PairingMember *pairing_find_prompt(const Pairing *pairing, size_t answer);

void pairing_append_text(const PairingMember *prompt, const PairingMember *answer, Buffer *out);
void pairing_clear(Pairing *pairing);
void pairing_free(Pairing *pairing);
