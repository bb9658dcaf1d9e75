// Proves that integers are not negative. Then an index needs no wrapping, and `/` rounds down.
#pragma once

#include "compiler/plain/printer.h"

bool sign_is_nonnegative(const Printer *printer, const Node *node);

// Call it where the variable is declared.
void sign_declare(const Printer *printer, Variable *variable);

// What has been learnt from conditions.
typedef struct Proof {
    Variable *variable;
    struct Proof *next;
} Proof;

// Takes it that the condition is `holds`, until sign_forget is given the list.
void sign_assume(const Printer *printer, const Node *condition, bool holds, Proof **proofs);
void sign_forget(const Proof *proofs);
