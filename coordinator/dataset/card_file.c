#include "coordinator/dataset/card_file.h"

#include "common/text.h"
#include "coordinator/dataset/card.h"
#include "coordinator/dataset/card_header.h"
#include "coordinator/dataset/card_sources.h"
#include "coordinator/dataset/durable.h"
#include "coordinator/dataset/layout.h"

#include <errno.h>
#include <xxhash.h>

#define FENCE "---"
#define PAGE_START                                                                                 \
    "<!-- farm writes this part anew when the data changes. Add your text above or below it. -->"
#define PAGE_END "<!-- The end of farm's part: "
#define SEAL_END " -->"

enum { CARD_MAX_BYTES = 16 << 20, SEAL_DIGITS = 16 };

// A card without the marks is all `page`.
typedef struct {
    Str header; // empty if there is none
    Str above;
    Str page;
    Str seal; // a hash of farm's parts as it wrote them
    Str below;
} Card;

// Taking a card apart

static Str take_header(Str *text) {
    Str rest = *text;
    Str line = {0};
    while (text_next_line(&rest, &line) && text_trim(line).length == 0) {
    }
    if (line.length == 0 || !str_is(text_trim(line), FENCE)) {
        return STR("");
    }
    for (const char *start = rest.data; text_next_line(&rest, &line);) {
        if (str_is(line, FENCE) || str_is(line, FENCE "\r")) {
            *text = rest;
            return str_between(start, line.data);
        }
    }
    return STR("");
}

// Moves `rest` past the mark.
static bool take_up_to(Str *rest, Str mark, Str *before) {
    const char *found = memmem(rest->data, rest->length, mark.data, mark.length);
    if (found) {
        *before = str_between(rest->data, found);
        *rest = str_between(found + mark.length, rest->data + rest->length);
    }
    return found != NULL;
}

static Card take_apart(Str text) {
    size_t mark = str_starts_with(text, TEXT_BYTE_ORDER_MARK) ? TEXT_BYTE_ORDER_MARK.length : 0;
    text = (Str){text.data + mark, text.length - mark};
    Card card = {.header = take_header(&text)};
    card.below = text;
    bool is_marked = take_up_to(&card.below, STR(PAGE_START), &card.above) &&
                     take_up_to(&card.below, STR(PAGE_END), &card.page) &&
                     take_up_to(&card.below, STR(SEAL_END), &card.seal);
    return is_marked
               ? card
               : (Card){
                     .header = card.header, .above = STR("\n"), .page = text, .below = STR("\n")};
}

// Appends the header's entries that are farm's, or all the others. Comments are never farm's.
static void append_entries(Str header, bool of_farm, Buffer *out) {
    bool is_farms = false;
    for (Str line; text_next_line(&header, &line);) {
        if (line.length > 0 && !strchr(" \t\r-#", line.data[0])) {
            is_farms = str_starts_with(line, STR("size_categories:")) ||
                       str_starts_with(line, STR("configs:")) ||
                       str_starts_with(line, STR("dataset_info:"));
        }
        Str words = text_trim(line);
        if (of_farm == (is_farms && words.length > 0 && words.data[0] != '#')) {
            buffer_append(out, str_between(line.data, header.data));
        }
    }
}

// An editor that saves with other line ends changes nothing that anyone wrote.
static void append_seal(const Card *card, Buffer *out) {
    Buffer parts = {0};
    append_entries(card->header, true, &parts);
    buffer_append(&parts, card->page);
    size_t kept = 0;
    for (size_t i = 0; i < parts.length; i++) {
        parts.data[kept] = parts.data[i];
        kept += parts.data[i] != '\r';
    }
    buffer_append_hex(out, XXH3_64bits(parts.data, kept), SEAL_DIGITS);
    buffer_free(&parts);
}

static bool is_as_farm_left_it(const Card *card) {
    Buffer seal = {0};
    append_seal(card, &seal);
    bool matches = str_equal(buffer_text(&seal), card->seal);
    buffer_free(&seal);
    return matches;
}

// Putting one together

// farm's parts of `fresh`, among the rest of `old`.
static void compose(const Card *fresh, const Card *old, Buffer *out) {
    buffer_clear(out);
    BUFFER_LITERAL(out, FENCE "\n");
    append_entries(old->header.length > 0 ? old->header : fresh->header, false, out);
    append_entries(fresh->header, true, out);
    BUFFER_LITERAL(out, FENCE "\n");
    buffer_append(out, old->above);
    BUFFER_LITERAL(out, PAGE_START);
    buffer_append(out, fresh->page);
    BUFFER_LITERAL(out, PAGE_END);
    append_seal(fresh, out);
    BUFFER_LITERAL(out, SEAL_END);
    buffer_append(out, old->below);
}

typedef struct {
    Path path;
    Buffer found;
    Buffer rendered;
    Buffer plain; // the card of a dataset that had none
    Card old;
    Card fresh;
} Cards;

// Close them even after a failure, whose cause is in errno.
static bool cards_open(Cards *cards, const char *directory, const Stats *stats, Error *error) {
    *cards = (Cards){.path = path_join(directory, DATASET_CARD_FILE)};
    card_render(stats, &cards->rendered);
    if (settings_are_of_harvest(&stats->plan.settings)) {
        card_sources_append(directory, &cards->rendered);
    }
    buffer_append_char(&cards->rendered, '\n');
    cards->fresh = take_apart(buffer_text(&cards->rendered));
    compose(&cards->fresh, &cards->fresh, &cards->plain);
    bool is_read = file_read_regular(cards->path.text, CARD_MAX_BYTES, &cards->found, error);
    cards->old = take_apart(is_read ? buffer_text(&cards->found) : STR(""));
    return is_read;
}

static void cards_close(Cards *cards) {
    buffer_free(&cards->found);
    buffer_free(&cards->rendered);
    buffer_free(&cards->plain);
}

static bool is_cut(const Cards *cards) {
    return cards->old.seal.length == 0 &&
           str_starts_with(buffer_text(&cards->plain), buffer_text(&cards->found));
}

static bool judge(const Cards *cards, Error *error) {
    if (is_cut(cards)) {
        return error_set(error, "it is cut short");
    }
    if (str_starts_with(buffer_text(&cards->found), TEXT_BYTE_ORDER_MARK)) {
        return error_set(error, "a byte order mark hides its header from loaders");
    }
    return cards->old.header.length > 0
               ? card_header_fits(cards->old.header, cards->fresh.header, error)
               : error_set(error, "it has no header for loaders");
}

bool card_file_check(const char *directory, const Stats *stats, Error *error) {
    Cards cards;
    bool fits = cards_open(&cards, directory, stats, error);
    if (!fits && errno == ENOENT && file_check_link(cards.path.text, error)) {
        error_set(error, "%s is missing", cards.path.text);
    } else if (fits && !judge(&cards, error)) {
        fits = error_set(error, "%s does not describe the batches: %s", cards.path.text,
                         error->message);
    }
    cards_close(&cards);
    return fits;
}

// Returns whether the new text has all that the owner wrote.
static bool renew(Cards *cards, Buffer *out) {
    compose(&cards->fresh, &cards->old, out);
    Error unused;
    if (card_header_fits(take_apart(buffer_text(out)).header, cards->fresh.header, &unused)) {
        return is_cut(cards) || is_as_farm_left_it(&cards->old);
    }
    cards->old.header = STR("");
    compose(&cards->fresh, &cards->old, out);
    return false;
}

bool card_file_write(const char *directory, const Stats *stats, Error *error) {
    Cards cards;
    Buffer text = {0};
    bool is_read = cards_open(&cards, directory, stats, error);
    bool ok = is_read || durable_is_damage(errno);
    bool keeps_all = renew(&cards, &text) && is_read;
    ok = ok && (keeps_all || durable_set_aside(cards.path.text, error)) &&
         durable_write_file(directory, DATASET_CARD_FILE, buffer_text(&text), error);
    buffer_free(&text);
    cards_close(&cards);
    return ok;
}
