#include "coordinator/verify/summary.h"

#include "common/memory.h"

#include <inttypes.h>
#include <stdlib.h>

static bool comes_before(const VerifyOutcome *a, const VerifyOutcome *b) {
    return a->number != b->number ? a->number < b->number : a->check < b->check;
}

// Batches arrive nearly in order, so an outcome has not far to move.
static void keep_if_early(Examples *examples, VerifyOutcome outcome, size_t most) {
    examples->total++;
    examples->items = memory_resize(examples->items, (examples->count + 1) * sizeof outcome);
    outcome.message.data = memory_require(strndup(outcome.message.data, outcome.message.length));
    size_t place = examples->count++;
    for (; place > 0 && comes_before(&outcome, &examples->items[place - 1]); place--) {
        examples->items[place] = examples->items[place - 1];
    }
    examples->items[place] = outcome;
    if (examples->count > most) {
        free((char *)examples->items[--examples->count].message.data);
    }
}

void summary_add(Summary *summary, VerifyOutcome outcome) {
    summary->counts[outcome.check][outcome.state]++;
    if (outcome.state == VERIFY_FAILED) {
        bool is_fault = outcome.check != VERIFY_GRADIENTS || summary->strict;
        keep_if_early(is_fault ? &summary->faults : &summary->wrong_gradients, outcome,
                      summary->shown);
    }
}

static void list_examples(const Examples *examples, const char *prefix, Buffer *out) {
    for (size_t i = 0; i < examples->count; i++) {
        buffer_printf(out, "%s%s\n", prefix, examples->items[i].message.data);
    }
    if (examples->total > examples->count) {
        buffer_printf(out, "... and %" PRIu64 " more; --show N shows N\n",
                      examples->total - examples->count);
    }
}

// Starts the check's line, unless no record came to it.
static bool begin_line(const Summary *summary, VerifyCheck check, Buffer *out) {
    const uint64_t *counts = summary->counts[check];
    uint64_t passed = counts[VERIFY_PASSED] + counts[VERIFY_UNSTABLE];
    uint64_t checked = passed + counts[VERIFY_FAILED];
    if (checked > 0) {
        buffer_printf(out, "%" PRIu64 " of %" PRIu64 " ", passed, checked);
    }
    return checked > 0;
}

static void describe_runs(Summary *summary, Buffer *out) {
    BUFFER_LITERAL(out, "run in bounds, with finite results, ");
    if (summary->gpu_name.length > 0) {
        buffer_printf(out, "and agree on the CPU and on %s", buffer_cstring(&summary->gpu_name));
    } else if (summary->gpu_trouble.length > 0) {
        buffer_printf(out, "on the CPU (the GPU cannot be used: %s)",
                      buffer_cstring(&summary->gpu_trouble));
    } else {
        BUFFER_LITERAL(out, "on the CPU (no GPU here)");
    }
    BUFFER_LITERAL(out, ", and their own code gives Warp's arrays");
    uint64_t unstable = summary->counts[VERIFY_RUN][VERIFY_UNSTABLE];
    if (unstable > 0) {
        buffer_printf(out, " (but for %" PRIu64 " with no one result to compare)", unstable);
    }
    buffer_append_char(out, '\n');
}

static void describe_unlaunchable(const Summary *summary, Buffer *out) {
    const uint64_t *counts = summary->counts[VERIFY_RUN];
    uint64_t count = counts[VERIFY_UNLAUNCHABLE];
    uint64_t all = count + counts[VERIFY_PASSED] + counts[VERIFY_UNSTABLE] + counts[VERIFY_FAILED];
    if (count > 0) {
        buffer_printf(out,
                      "%" PRIu64 " of %" PRIu64
                      " (%.0f%%) are not launchable by farm, which is no fault\n",
                      count, all, 100.0 * (double)count / (double)all);
    }
}

void summary_list_faults(const Summary *summary, Buffer *out) {
    list_examples(&summary->faults, "", out);
    list_examples(&summary->wrong_gradients, "warning: ", out);
}

bool summary_report(Summary *summary, Buffer *out) {
    summary_list_faults(summary, out);
    if (begin_line(summary, VERIFY_COMPARE, out)) {
        buffer_printf(out, "identical to Warp %.*s\n", STR_ARGS(summary->request->warp_version));
    }
    bool has_compiled = begin_line(summary, VERIFY_COMPILE, out);
    if (has_compiled) {
        BUFFER_LITERAL(out, "compile for CUDA with NVRTC\n");
    }
    if (begin_line(summary, VERIFY_RUN, out)) {
        describe_runs(summary, out);
    }
    describe_unlaunchable(summary, out);
    if (begin_line(summary, VERIFY_GRADIENTS, out)) {
        BUFFER_LITERAL(out, "have gradients that agree with finite differences\n");
    }
    if (begin_line(summary, VERIFY_GROUP, out)) {
        BUFFER_LITERAL(out, "later variants give the arrays of the first of their group\n");
    }
    if (summary->request->compile && !has_compiled) {
        BUFFER_LITERAL(out, "nothing was compiled: no usable record holds CUDA code\n");
        return false;
    }
    return summary->faults.total == 0;
}

static void free_examples(Examples *examples) {
    for (size_t i = 0; i < examples->count; i++) {
        free((char *)examples->items[i].message.data);
    }
    free(examples->items);
}

void summary_free(Summary *summary) {
    free_examples(&summary->faults);
    free_examples(&summary->wrong_gradients);
    buffer_free(&summary->gpu_name);
    buffer_free(&summary->gpu_trouble);
}
