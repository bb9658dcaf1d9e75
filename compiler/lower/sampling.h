// The rules for the calls that read or write volumes and textures of any type of value.
#pragma once

#include "compiler/lower/rule.h"

Value *sampling_voxel(RuleCall *call);
Value *sampling_texel(RuleCall *call);
