// Runs a launch's threads one at a time, with CUDA's barriers and warp exchanges.
//
// A thread runs until it ends or has to wait. A warp goes as far as it can before the next starts,
// so a missing barrier shows in one of the two orders. Only a waiting thread keeps a fiber to
// itself: a kernel without barriers runs on one.
#include "runner/host/host.h"

#include <sys/mman.h>
#include <ucontext.h>

// CUDA gives a thread 512 KiB of local memory.
enum { STACK_BYTES = 512 << 10, STACK_GUARD_BYTES = 64 << 10 };

typedef struct Fiber {
    ucontext_t context;
    struct Fiber *next_idle;
} Fiber;

typedef enum { THREAD_DONE, THREAD_READY, THREAD_AT_BARRIER, THREAD_AT_EXCHANGE } State;

typedef struct {
    State state;
    Fiber *fiber;
    uint32_t mask;  // the lanes that it waits for
    uint64_t value; // what it brings to the barrier or the exchange
    uint64_t *seen; // where it wants each lane's value
} Thread;

HOST_EXPORT Dimensions threadIdx, blockIdx, blockDim, gridDim;

static struct {
    Grid grid;
    unsigned block_size;
    uint64_t first_task; // of this block
    Thread threads[HOST_MAX_BLOCK];
    Thread *running;
    unsigned warp_count;
    unsigned turn; // how many of the block's threads have had theirs in this round
    Fiber main;
    Fiber *idle;

    uint32_t first_of_launch;
    uint32_t first_number; // of this block's threads
    uint32_t time;         // advances at each barrier and exchange
    uint32_t barrier_time;
    uint32_t exchange_times[HOST_MAX_BLOCK / HOST_WARP_SIZE];
} self = {.first_number = 1};

static unsigned running_index(void) {
    return (unsigned)(self.running - self.threads);
}

static Dimensions place_in(Dimensions size, uint64_t index) {
    if (index < size.x) {
        return (Dimensions){(unsigned)index, 0, 0};
    }
    uint64_t row = index / size.x; // NOLINT(clang-analyzer-core.DivideZero): no block is empty
    return (Dimensions){(unsigned)(index % size.x), (unsigned)(row % size.y),
                        (unsigned)(row / size.y)};
}

// Choosing who runs

static Thread *thread_of_turn(unsigned turn) {
    unsigned last = self.warp_count * HOST_WARP_SIZE - 1;
    return &self.threads[self.grid.last_to_first ? last - turn : turn];
}

static size_t warp_of(const Thread *thread) {
    return (size_t)(thread - self.threads) / HOST_WARP_SIZE;
}

// Those who wait with this mask; 0 if one of its lanes is still on the way. A mask of 0 asks for
// whoever comes.
static uint32_t gathered_lanes(const Thread *lanes, uint32_t mask) {
    uint32_t gathered = 0;
    for (unsigned lane = 0; lane < HOST_WARP_SIZE; lane++) {
        if (lanes[lane].state == THREAD_AT_EXCHANGE && lanes[lane].mask == mask) {
            gathered |= 1U << lane;
        } else if ((mask >> lane & 1) && lanes[lane].state != THREAD_DONE) {
            return 0;
        }
    }
    return gathered;
}

static void exchange(Thread *lanes, uint32_t gathered) {
    for (unsigned lane = 0; lane < HOST_WARP_SIZE; lane++) {
        if (gathered >> lane & 1) {
            for (unsigned other = 0; other < HOST_WARP_SIZE; other++) {
                lanes[lane].seen[other] = gathered >> other & 1 ? lanes[other].value : UINT64_MAX;
            }
            lanes[lane].mask = gathered;
            lanes[lane].state = THREAD_READY;
        }
    }
}

static bool release_exchanges(size_t warp) {
    Thread *lanes = &self.threads[warp * HOST_WARP_SIZE];
    bool released = false;
    for (unsigned lane = 0; lane < HOST_WARP_SIZE; lane++) {
        if (lanes[lane].state == THREAD_AT_EXCHANGE) {
            uint32_t gathered = gathered_lanes(lanes, lanes[lane].mask);
            exchange(lanes, gathered);
            released |= gathered != 0;
        }
    }
    if (released) {
        self.exchange_times[warp] = ++self.time;
    }
    return released;
}

// Threads that have ended are not waited for. Each that waits learns the sum of their values.
static bool release_barrier(void) {
    Thread *end = self.threads + self.block_size;
    uint64_t sum = 0;
    bool released = false;
    for (Thread *thread = self.threads; thread < end; thread++) {
        if (thread->state == THREAD_AT_EXCHANGE) {
            report_end(HOST_CRASHED, "thread %td waits for lanes of its warp that never come",
                       thread - self.threads);
        }
        sum += thread->state == THREAD_AT_BARRIER ? thread->value : 0;
    }
    for (Thread *thread = self.threads; thread < end; thread++) {
        if (thread->state == THREAD_AT_BARRIER) {
            thread->state = THREAD_READY;
            thread->value = sum;
            released = true;
        }
    }
    self.barrier_time = ++self.time;
    return released;
}

// NULL when the block is done.
static Thread *next_thread(void) {
    races_settle();
    for (;;) {
        if (self.turn > 0 && self.turn % HOST_WARP_SIZE == 0 &&
            release_exchanges(warp_of(thread_of_turn(self.turn - 1)))) {
            self.turn -= HOST_WARP_SIZE;
        } else if (self.turn == self.warp_count * HOST_WARP_SIZE) {
            if (!release_barrier()) {
                return NULL;
            }
            self.turn = 0;
        }
        Thread *thread = thread_of_turn(self.turn++);
        if (thread->state == THREAD_READY) {
            return thread;
        }
    }
}

// Fibers

static void work(void);

static Fiber *take_fiber(void) {
    Fiber *fiber = self.idle;
    if (fiber) {
        self.idle = fiber->next_idle;
        return fiber;
    }
    char *guard =
        memory_map(STACK_GUARD_BYTES + STACK_BYTES + sizeof(Fiber), PROT_READ | PROT_WRITE);
    mprotect(guard, STACK_GUARD_BYTES, PROT_NONE);
    ucontext_t *context = (void *)(guard + STACK_GUARD_BYTES + STACK_BYTES);
    getcontext(context);
    context->uc_stack = (stack_t){.ss_sp = (char *)context - STACK_BYTES, .ss_size = STACK_BYTES};
    makecontext(context, work, 0);
    return (Fiber *)context;
}

// Passes from the present fiber to the thread whose turn it is.
static void pass_on(Fiber *present) {
    Thread *next = self.running = next_thread();
    if (next) {
        threadIdx = place_in(blockDim, running_index());
        next->fiber = next->fiber ? next->fiber : take_fiber();
    }
    Fiber *target = next ? next->fiber : &self.main;
    if (target != present) {
        swapcontext(&present->context, &target->context);
    }
}

static void work(void) {
    for (;;) {
        Thread *thread = self.running;
        self.grid.entry(self.grid.parameters, self.first_task + running_index());
        thread->state = THREAD_DONE;
        thread->fiber->next_idle = self.idle;
        self.idle = thread->fiber;
        pass_on(thread->fiber);
    }
}

static void run_block(uint64_t index) {
    blockIdx = place_in(gridDim, index);
    self.first_task = index * self.block_size;
    for (unsigned i = 0; i < self.warp_count * HOST_WARP_SIZE; i++) {
        bool starts = i < self.block_size && self.first_task + i < self.grid.tasks;
        self.threads[i] = (Thread){.state = starts ? THREAD_READY : THREAD_DONE};
    }
    self.turn = 0;
    memory_start_block();
    pass_on(&self.main);
    self.first_number += self.block_size;
}

void threads_launch(const Grid *grid) {
    self.grid = *grid;
    gridDim = grid->blocks;
    blockDim = grid->threads;
    self.block_size = blockDim.x * blockDim.y * blockDim.z;
    self.warp_count = (self.block_size + HOST_WARP_SIZE - 1) / HOST_WARP_SIZE;
    self.first_of_launch = self.first_number;
    uint64_t count = (uint64_t)gridDim.x * gridDim.y * gridDim.z;
    for (uint64_t i = 0; i < count; i++) {
        run_block(grid->last_to_first ? count - 1 - i : i);
    }
}

bool threads_are_running(void) {
    return self.running != NULL;
}

// What happened before what

Moment threads_now(void) {
    return (Moment){self.first_number + running_index(), self.time};
}

bool threads_concurrent(Moment moment) {
    if (moment.thread < self.first_number) {
        return moment.thread >= self.first_of_launch;
    }
    unsigned other = moment.thread - self.first_number;
    unsigned warp = running_index() / HOST_WARP_SIZE;
    bool exchanged = other / HOST_WARP_SIZE == warp && moment.time < self.exchange_times[warp];
    return other != running_index() && moment.time >= self.barrier_time && !exchanged;
}

// What runner/prelude/cuda.hpp builds on

HOST_EXPORT uint64_t farm_barrier(uint64_t value);
HOST_EXPORT uint32_t farm_exchange(uint32_t mask, uint64_t value, uint64_t *seen);

static Thread *waiting_thread(void) {
    if (!self.running) {
        report_end(HOST_CRASHED, "host code calls a function that only a kernel can");
    }
    return self.running;
}

uint64_t farm_barrier(uint64_t value) {
    Thread *thread = waiting_thread();
    thread->state = THREAD_AT_BARRIER;
    thread->value = value;
    pass_on(thread->fiber);
    return thread->value;
}

uint32_t farm_exchange(uint32_t mask, uint64_t value, uint64_t *seen) {
    Thread *thread = waiting_thread();
    if (mask != 0 && !(mask >> running_index() % HOST_WARP_SIZE & 1)) {
        report_end(HOST_CRASHED, "thread %u is not in the mask of its own warp function",
                   running_index());
    }
    *thread = (Thread){THREAD_AT_EXCHANGE, thread->fiber, mask, value, seen};
    pass_on(thread->fiber);
    return thread->mask;
}
