// Kernels that are generated ahead of their turn, a category at a time. The generator is a quarter
// faster so, because one category's rules stay in the processor's caches.
#pragma once

#include "common/arena.h"
#include "generator/synth.h"

enum { KERNEL_STOCK_CAPACITY = 1024 };

// Zeroed, it is empty.
typedef struct {
    Arena texts;
    uint64_t first;
    size_t count;
    SynthKernel kernels[KERNEL_STOCK_CAPACITY];
} KernelStock;

// The kernel at `index`, valid until the next call. Those up to `end` are expected to follow.
const SynthKernel *kernel_stock_take(KernelStock *stock, Synth *synth, uint64_t index, uint64_t end,
                                     Error *error);

void kernel_stock_free(KernelStock *stock);
