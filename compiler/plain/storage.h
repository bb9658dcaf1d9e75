// Where a tile is kept: in shared memory only if other threads need its elements, and otherwise in
// a local. That is known last, so until then a thread's own element is marked in the text.
#pragma once

#include "compiler/plain/block.h"

// The element that the thread owns in the open sweep.
Code storage_own(Printer *printer, Memory *memory, bool is_written);

// The local in which a tile's first value is folded: the tile itself if it can be, or else `name`.
Str storage_total(Printer *printer, Memory *memory, Str name);

// Makes the declarations at `place` in the body, and settles the marks after it.
void storage_settle(Printer *printer, size_t place);
