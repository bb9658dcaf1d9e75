#include "worker/jobs/kernel_stock.h"

// An arena keeps only its first block. The pages of any other would be faulted in for each batch.
enum { TEXT_BYTES = KERNEL_STOCK_CAPACITY * 4096 };

static size_t length_of(const SynthKernel *kernel) {
    return kernel->source.length + kernel->name.length + kernel->description.length +
           kernel->launch.length;
}

static Str copy_to(char **place, Str text) {
    char *start = *place;
    *place = mempcpy(start, text.data, text.length);
    return (Str){start, text.length};
}

static SynthKernel keep(KernelStock *stock, SynthKernel kernel) {
    char *place = arena_take(&stock->texts, length_of(&kernel));
    kernel.source = copy_to(&place, kernel.source);
    kernel.name = copy_to(&place, kernel.name);
    kernel.description = copy_to(&place, kernel.description);
    kernel.launch = copy_to(&place, kernel.launch);
    return kernel;
}

static void fill(KernelStock *stock, Synth *synth) {
    uint8_t categories[KERNEL_STOCK_CAPACITY];
    size_t count = stock->count;
    for (size_t i = 0; i < count; i++) {
        categories[i] = (uint8_t)synth_category_of(synth, stock->first + i);
    }
    arena_reset(&stock->texts);
    arena_reserve(&stock->texts, TEXT_BYTES);
    for (size_t category = 0; category < synth_category_count(); category++) {
        for (size_t i = 0; i < count; i++) {
            if (categories[i] == category) {
                stock->kernels[i] = keep(stock, synth_generate(synth, stock->first + i));
            }
        }
    }
}

// The texts do not lie in the order in which they are taken, so the processor needs to be told.
static void prefetch(const SynthKernel *kernel) {
    for (size_t offset = 0; offset < length_of(kernel); offset += CACHE_LINE) {
        __builtin_prefetch(kernel->source.data + offset, 0, 2);
    }
}

const SynthKernel *kernel_stock_take(KernelStock *stock, Synth *synth, uint64_t index,
                                     uint64_t end) {
    if (index < stock->first || index - stock->first >= stock->count) {
        stock->first = index;
        stock->count = end - index < KERNEL_STOCK_CAPACITY ? end - index : KERNEL_STOCK_CAPACITY;
        fill(stock, synth);
    }
    size_t position = index - stock->first;
    if (position + 1 < stock->count) {
        prefetch(&stock->kernels[position + 1]);
    }
    return &stock->kernels[position];
}

void kernel_stock_free(KernelStock *stock) {
    arena_free(&stock->texts);
}
