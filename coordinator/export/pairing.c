#include "coordinator/export/pairing.h"

bool pairing_admits(const Pairing *pairing, const ExportVariant *variant) {
    return pairing->count == 0 || (pairing->count < PAIRING_MAX_MEMBERS &&
                                   pairing->members[0].variant.group == variant->group);
}

void pairing_add(Pairing *pairing, PairingMember member) {
    member.text = arena_copy(&pairing->texts, member.text);
    member.variant.quote = arena_copy(&pairing->texts, member.variant.quote);
    pairing->members[pairing->count++] = member;
}

// It is not enough that the old code fails the check: adding a token use of the technique to it
// must not make a right answer. So it has something that is banned, or is for another launch.
static bool needs_rewriting(const ExportVariant *old, const ExportVariant *new) {
    return old->contradicted & new->technique ||
           (old->failed & new->technique && old->launch != new->launch);
}

const PairingMember *pairing_find_prompt(const Pairing *pairing, size_t answer) {
    for (size_t step = 1; step < pairing->count; step++) {
        const PairingMember *other = &pairing->members[(answer + step) % pairing->count];
        if (needs_rewriting(&other->variant, &pairing->members[answer].variant)) {
            return other;
        }
    }
    return NULL;
}

void pairing_append_text(const PairingMember *prompt, const PairingMember *answer, Buffer *out) {
    const char *gap = answer->text.data + answer->variant.gap;
    buffer_append(out, str_between(answer->text.data, gap));
    buffer_append(out, prompt->variant.quote);
    buffer_append(out, str_between(gap, answer->text.data + answer->text.length));
}

void pairing_clear(Pairing *pairing) {
    pairing->count = 0;
    arena_reset(&pairing->texts);
}

void pairing_free(Pairing *pairing) {
    arena_free(&pairing->texts);
}
