// Turns each global name that a piece of a cut uses into a symbol, and queues what makes that.
#pragma once

#include "worker/harvest/cutter.h"

// Where a name is used.
typedef struct {
    Cutter *cutter;
    Piece *piece;
    const Locals *locals;
    bool sees_class; // that the piece was taken out of
} Site;

Piece *needs_piece(Cutter *cutter, Scope *scope, const Node *node, Span span);
Piece *needs_statement(Cutter *cutter, Scope *scope, const Node *statement);

// Gives the kernel's name a symbol of its own, apart from whatever else the file binds to it.
void needs_kernel(Cutter *cutter);

void needs_chain(const Site *site, Chain chain);

// A definition of the piece's scope.
void needs_definition(const Site *site, const Node *definition);

// The function that Warp looks up by name for an operator, if the project has one.
void needs_operator(const Site *site, Str function);

void needs_edit(const Site *site, Span span, Str text);

// Only the first failure is kept.
void needs_fail(const Site *site, uint32_t offset, Omission omission, const char *format, ...)
    __attribute__((format(printf, 4, 5)));
