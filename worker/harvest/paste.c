// Names the symbols of a cut, puts its pieces in order, and writes them.
#include "worker/harvest/cutter.h"

#include "common/path.h"
#include "common/text.h"

#include <stdlib.h>

typedef struct {
    Cutter *cutter;
    Cut *cut;
    bool wants_gap; // the last thing written was an import or a definition
} Paster;

// Names

static bool is_prelude(const Symbol *symbol) {
    return str_is(symbol->import, "warp") && str_is(symbol->spelling, "wp");
}

static bool can_be_called(const Cutter *cutter, const Symbol *symbol, Str name) {
    if (table_get(cutter->reserved, name) || (str_is(name, "wp") && !is_prelude(symbol))) {
        return false;
    }
    for (const Edit *use = symbol->uses; use; use = use->same_symbol) {
        bool is_as_written = use->span.end - use->span.start == name.length &&
                             memcmp(use->written, name.data, name.length) == 0;
        if (!is_as_written && locals_hide(use->locals, name)) {
            return false;
        }
    }
    return true;
}

// Those nearest the kernel choose first.
static void name_symbols(Cutter *cutter) {
    Arena *arena = &cutter->cut->arena;
    for (Symbol *symbol = cutter->symbols->next; symbol; symbol = symbol->next) {
        symbol->name = symbol->spelling;
        for (unsigned number = 2; !can_be_called(cutter, symbol, symbol->name); number++) {
            Path numbered = path_format("%.*s_%u", STR_ARGS(symbol->spelling), number);
            symbol->name = arena_copy(arena, str_from(numbered.text));
        }
        *table_at(&cutter->reserved, symbol->name, arena) = symbol;
    }
}

// The head of the record

static void end_line(Cut *cut, Origin origin) {
    buffer_append_char(&cut->text, '\n');
    buffer_append(&cut->origins, (Str){(const char *)&origin, sizeof origin});
}

static void append_import(const Symbol *symbol, Buffer *out) {
    Str path = symbol->import;
    const char *dot = memrchr(path.data, '.', path.length);
    Str last = dot ? str_between(dot + 1, path.data + path.length) : path;
    if (dot && !symbol->is_module) {
        buffer_printf(out, "from %.*s import %.*s", STR_ARGS(str_between(path.data, dot)),
                      STR_ARGS(last));
    } else {
        buffer_printf(out, "import %.*s", STR_ARGS(path));
        last = path;
    }
    if (!str_equal(last, symbol->name)) {
        buffer_printf(out, " as %.*s", STR_ARGS(symbol->name));
    }
    buffer_append_char(out, '\n');
}

// `import` comes before `from`.
static int compare_imports(const void *one, const void *other) {
    const char *left = ((const Str *)one)->data;
    const char *right = ((const Str *)other)->data;
    return *left != *right ? *right - *left : strcmp(left, right);
}

static void paste_imports(Paster *paster) {
    Cutter *cutter = paster->cutter;
    for (const Symbol *symbol = cutter->symbols; symbol; symbol = symbol->next) {
        if (symbol->import.length > 0 && !(is_prelude(symbol) && str_is(symbol->name, "wp"))) {
            append_import(symbol, &cutter->imports);
        }
    }
    Str rest = buffer_text(&cutter->imports);
    size_t count = text_count_newlines(rest);
    Str *lines = ARENA_ARRAY(&paster->cut->arena, Str, count);
    for (size_t i = 0; i < count && text_next_line(&rest, &lines[i]); i++) {
        lines[i] = arena_copy(&paster->cut->arena, lines[i]);
    }
    qsort(lines, count, sizeof *lines, compare_imports);
    for (size_t i = 0; i < count; i++) {
        buffer_append(&paster->cut->text, lines[i]);
        end_line(paster->cut, (Origin){0});
        paster->wants_gap = true;
    }
}

static void separate(Paster *paster, bool is_definition) {
    for (int i = 0; i < 2 && paster->cut->text.length > 0 && (paster->wants_gap || is_definition);
         i++) {
        end_line(paster->cut, (Origin){0});
    }
    paster->wants_gap = is_definition;
}

static void paste_defines(Paster *paster) {
    for (const Symbol *symbol = paster->cutter->symbols; symbol; symbol = symbol->next) {
        if (symbol->value.length > 0) {
            separate(paster, false);
            buffer_printf(&paster->cut->text, "%.*s = %.*s", STR_ARGS(symbol->name),
                          STR_ARGS(symbol->value));
            end_line(paster->cut, (Origin){0});
        }
    }
}

// Pieces

// Each new line loses the indentation that the piece had.
static void copy(Cut *cut, const Piece *piece, Span span) {
    const PythonFile *file = piece->scope->file;
    const char *text = file->source.text.data;
    Str indentation = span_indentation(file, piece->span.start);
    for (const char *newline; (newline = memchr(text + span.start, '\n', span.end - span.start));) {
        buffer_append(&cut->text, str_between(text + span.start, newline));
        end_line(cut, (Origin){file, span_line(file, span.start)});
        span.start = (uint32_t)(newline + 1 - text);
        if (str_starts_with(str_between(newline + 1, text + span.end), indentation)) {
            span.start += indentation.length;
        }
    }
    buffer_append(&cut->text, str_between(text + span.start, text + span.end));
}

static int compare_edits(const void *one, const void *other) {
    const Span *left = &((const Edit *)one)->span;
    const Span *right = &((const Edit *)other)->span;
    return left->start != right->start ? (left->start > right->start) - (left->start < right->start)
                                       : (left->end > right->end) - (left->end < right->end);
}

static void write_piece(Paster *paster, const Piece *piece) {
    Cut *cut = paster->cut;
    Edit *edits = ARENA_ARRAY(&cut->arena, Edit, piece->edit_count);
    size_t count = 0;
    for (const Edit *edit = piece->edits; edit; edit = edit->next) {
        edits[count++] = *edit;
    }
    qsort(edits, count, sizeof *edits, compare_edits);
    separate(paster, piece->node->kind == NODE_FUNCTION || piece->node->kind == NODE_CLASS);
    uint32_t copied = piece->span.start;
    for (const Edit *edit = edits; edit < edits + count; edit++) {
        copy(cut, piece, (Span){copied, edit->span.start});
        buffer_append(&cut->text, edit->text.data ? edit->text : edit->symbol->name);
        copied = edit->span.end;
    }
    copy(cut, piece, (Span){copied, piece->span.end});
    end_line(cut, (Origin){piece->scope->file, span_line(piece->scope->file, piece->span.end)});
}

static void paste_through(Paster *paster, Share *share, uint32_t rank);

// After the files that it takes from. Of one that is under way, as where two import each other,
// only what it takes need come first.
static void paste_piece(Paster *paster, const Piece *piece) {
    for (const Edit *edit = piece->edits; edit; edit = edit->next) {
        const Piece *maker = edit->symbol ? edit->symbol->last : NULL;
        if (maker && maker->share != piece->share) {
            paste_through(paster, maker->share, maker->share->pasted ? maker->rank : UINT32_MAX);
        }
    }
    write_piece(paster, piece);
}

// The pieces of a file, as far as that rank.
static void paste_through(Paster *paster, Share *share, uint32_t rank) {
    while (share->pasted < share->count && share->pieces[share->pasted]->rank <= rank) {
        paste_piece(paster, share->pieces[share->pasted++]);
    }
}

static int compare_pieces(const void *one, const void *other) {
    uint32_t left = (*(Piece *const *)one)->rank;
    uint32_t right = (*(Piece *const *)other)->rank;
    return (left > right) - (left < right);
}

// The kernel comes last, but for its overload, unless that would change what it sees.
static void sort_pieces(Cutter *cutter) {
    for (Piece *piece = cutter->pieces; piece; piece = piece->next) {
        bool goes_last = !cutter->is_rebound &&
                         (piece == cutter->pieces || piece->node == cutter->candidate->overload);
        piece->rank = piece->span.start + (goes_last ? UINT32_MAX / 2 : 0);
        Share *share = piece->share;
        share->pieces =
            share->pieces ? share->pieces : ARENA_ARRAY(&cutter->cut->arena, Piece *, share->count);
        share->pieces[share->pasted++] = piece;
        if (share->pasted == share->count) {
            qsort(share->pieces, share->count, sizeof(Piece *), compare_pieces);
            share->pasted = 0;
        }
    }
}

void cutter_paste(Cutter *cutter) {
    Paster paster = {cutter, cutter->cut, false};
    name_symbols(cutter);
    sort_pieces(cutter);
    paste_imports(&paster);
    paste_defines(&paster);
    paste_through(&paster, cutter->pieces->share, UINT32_MAX);
}
