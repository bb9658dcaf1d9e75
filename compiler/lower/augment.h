// Augmented assignment. Where it can, Warp makes it atomic or does it in place.
#pragma once

#include "compiler/lower/lowering.h"

void augment_lower(Lowering *lowering, const Node *statement);
