// The options of the Warp module that a cut's kernel is in.
//
// A record's kernel is in the module of its own file. One that names another module loses that
// argument, and the options of that module become the record's.
#pragma once

#include "worker/harvest/needs.h"

// Queues what sets the options. `site` is in the kernel's piece.
void module_options_gather(const Site *site);

// Whether the node is an argument of the kernel's decorator that the record goes without.
bool module_options_drop(const Cutter *cutter, const Node *node);
