// The code for one element of a tile.
#pragma once

#include "compiler/plain/sweep.h"

// It may print statements first. The step has been prepared (block_prepare).
Code element_print(Printer *printer, const TileValue *value, const Position *position);

// The element of an array that an access reaches. `is_inside` is empty if it needs no check.
Code element_of_array(Printer *printer, const TileValue *access, const Position *position,
                      Code *is_inside);

Position element_at(Printer *printer, const Code *indices, size_t rank);

// `name` is "add", "min" or "max".
Code element_identity(Printer *printer, const Node *where, Str name, Type type);
Str element_name_total(Str name);
void element_accumulate(Printer *printer, const Node *where, Str name, Type type, Str total,
                        Code item);

// Gives each element of `memory` that of the value. False, with nothing done, if that would race.
bool element_fill(Printer *printer, Memory *memory, const TileValue *value, Str op);

// The only element of a tile.
Code element_only(Printer *printer, const TileValue *value);

// The `+` of `+=` if the value is `place + operand`, and so on. Otherwise empty.
Str element_compound_operator(const TileValue *place, const TileValue *value);
