// Takes Warp's Python out of what a model wrote, once its reasoning is gone.
#pragma once

#include "common/buffer.h"

// Appends nothing if the text has no kernel.
void python_completion_code(Str text, Buffer *code);
