#include "worker/jobs/kernel_stock.h"

// An arena keeps only its first block. The pages of any other would be faulted in for each batch.
enum { TEXT_BYTES = KERNEL_STOCK_CAPACITY * 4096 };

static SynthKernel keep(KernelStock *stock, SynthKernel kernel) {
    kernel.source = arena_copy(&stock->texts, kernel.source);
    kernel.name = arena_copy(&stock->texts, kernel.name);
    kernel.description = arena_copy(&stock->texts, kernel.description);
    kernel.specification = arena_copy(&stock->texts, kernel.specification);
    kernel.launch = arena_copy(&stock->texts, kernel.launch);
    return kernel;
}

static bool fill(KernelStock *stock, Synth *synth, Error *error) {
    uint8_t categories[KERNEL_STOCK_CAPACITY];
    size_t count = stock->count;
    for (size_t i = 0; i < count; i++) {
        categories[i] = (uint8_t)synth_category_of(synth, stock->first + i);
    }
    arena_reset(&stock->texts);
    arena_reserve(&stock->texts, TEXT_BYTES);
    for (size_t category = 0; category < synth_catalog(synth)->count; category++) {
        for (size_t i = 0; i < count; i++) {
            if (categories[i] != category) {
                continue;
            }
            if (!synth_generate(synth, stock->first + i, 0, &stock->kernels[i], error)) {
                stock->count = 0;
                return false;
            }
            stock->kernels[i] = keep(stock, stock->kernels[i]);
        }
    }
    return true;
}

const SynthKernel *kernel_stock_take(KernelStock *stock, Synth *synth, uint64_t index, uint64_t end,
                                     Error *error) {
    if (index < stock->first || index - stock->first >= stock->count) {
        stock->first = index;
        stock->count = end - index < KERNEL_STOCK_CAPACITY ? end - index : KERNEL_STOCK_CAPACITY;
        if (!fill(stock, synth, error)) {
            return NULL;
        }
    }
    return &stock->kernels[index - stock->first];
}

void kernel_stock_free(KernelStock *stock) {
    arena_free(&stock->texts);
}
