// The rules for arrays that are made inside a kernel: at an address, or among its variables.
#pragma once

#include "compiler/lower/rule.h"

Value *local_array_at(RuleCall *call);
Value *local_array_fixed(RuleCall *call);
