// Gives things their C++ names. The source's are kept wherever C++ allows it.
#pragma once

#include "compiler/plain/printer.h"

// The entry of a name in the current function. It is made if it is new.
Local *names_mention(Printer *printer, const Name *name);

// Gives each local its spelling, once all the function's names have been mentioned.
void names_spell_locals(Printer *printer);

// Whether the current function has no use for the name yet.
bool names_is_free(Printer *printer, Str name);

// A name for one more local: this one, with underscores if it is taken.
Str names_fresh(Printer *printer, Str wanted);

// The same, but `otherwise` if the first is taken.
Str names_either(Printer *printer, Str wanted, Str otherwise);

// A name that is the stem with a number.
Str names_numbered(Printer *printer, Str stem);

// The stem itself if it is free, and otherwise with a number from 2 on.
Str names_short(Printer *printer, Str stem);

// A name at the top of the file for `owner`. `suffix` is added if CUDA or our code has that name.
Str names_claim(Printer *printer, const Node *where, Str wanted, Str suffix, const void *owner);

// Returns a global name that the current function needs. If a local hides it, that gives way.
Str names_reach(Printer *printer, Str name);

// Prints the whole file again, with another name for each local that has this one.
_Noreturn void names_give_way(Printer *printer, Str name);

Str names_field(Printer *printer, Str name);
