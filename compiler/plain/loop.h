// `for` over a range, as a counting loop of C++.
#pragma once

#include "compiler/plain/code.h"

// Opens the loop, up to its first statement.
void loop_open(Printer *printer, const Node *loop, Str remark);

// For a loop whose counter is `_`.
Str loop_name_counter(Printer *printer, const Node *loop);
