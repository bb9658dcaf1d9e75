// What the two halves of a cut share: gather.c finds what a kernel needs, and paste.c writes it.
#pragma once

#include "worker/harvest/cut.h"
#include "worker/harvest/meaning.h"

// The names that a function, a class or a comprehension has bound so far.
typedef struct Locals {
    const struct Locals *outer;
    Table *names;
    bool is_class;
} Locals;

typedef struct Piece Piece;
typedef struct Edit Edit;

// Something that has one name in the record.
typedef struct Symbol {
    Str spelling;     // that it would like
    Str name;         // that it gets
    Str import;       // the dotted path, if it is a library's
    bool is_module;   // it was imported by `import`, not by `from`
    Str value;        // if it is given by --define
    Piece *last;      // of the pieces that make it
    const Edit *uses; // linked by `same_symbol`
    struct Symbol *next;
} Symbol;

// A span of a piece that becomes `text` or, without that, its symbol's name.
struct Edit {
    Span span;
    const char *written; // what stands there
    Symbol *symbol;
    Str text;
    const Locals *locals; // that would hide the symbol
    const Edit *same_symbol;
    Edit *next;
};

// The pieces that come from one file.
typedef struct {
    Piece **pieces; // by their place in it, once paste.c has sorted them
    size_t count;
    size_t pasted;
} Share;

// A statement that the record needs.
struct Piece {
    const Node *node;
    Scope *scope;
    Span span;
    Share *share;
    uint32_t rank; // among the pieces of its file
    Edit *edits;
    size_t edit_count;
    Piece *next;
};

typedef struct {
    Cut *cut;
    Project *project;
    const Candidate *candidate;
    Defines defines;
    bool has_failed;

    Piece *pieces; // in the order of their discovery: the kernel is the first
    Piece **last_piece;
    size_t piece_count;
    size_t piece_bytes;
    Symbol *symbols; // likewise
    Symbol **last_symbol;
    Table *known;    // pieces, shares, symbols and lines, by what they stand for
    Table *reserved; // names that the record leaves to Python and Warp
    Buffer imports;  // whole lines, which bind no symbol
    bool is_rebound; // a name that the kernel needs is bound both before and after it
} Cutter;

void cutter_gather(Cutter *cutter);
void cutter_paste(Cutter *cutter);

static inline bool locals_hide(const Locals *locals, Str name) {
    for (bool sees_class = true; locals; locals = locals->outer, sees_class = false) {
        if ((sees_class || !locals->is_class) && table_get(locals->names, name)) {
            return true;
        }
    }
    return false;
}
