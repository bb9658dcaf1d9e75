#include "runner/entry.h"

#include "common/text.h"
#include "launch/launcher.h"
#include "runner/answer.h"
#include "runner/steps.h"

#include <stdio.h>

EntryName entry_name(size_t number, bool backward) {
    EntryName name;
    snprintf(name.text, sizeof(name.text), "farm_%s_%zu", backward ? "backward" : "forward",
             number);
    return name;
}

EntryName entry_name_of_step(size_t number, bool backward, const LaunchStep *step) {
    EntryName name = entry_name(number, backward);
    size_t length = strlen(name.text);
    snprintf(name.text + length, sizeof(name.text) - length, "_%zu", step->kernel_number);
    return name;
}

static bool is_kernel(const CppItem *item, Device device) {
    if (item->kind != CPP_FUNCTION) {
        return false;
    }
    bool is_global = cpp_mentions(item->head, "__global__");
    return device == DEVICE_CUDA ? is_global
                                 : !is_global && cpp_mentions(item->head, "launch_bounds_t");
}

// A whole module also has the other direction's kernel and, on the CPU, loops around both.
static int fitness(const CppItem *item, Convention convention) {
    Str wanted = convention.backward ? STR("_backward") : STR("_forward");
    Str other = convention.backward ? STR("_forward") : STR("_backward");
    if (!is_kernel(item, convention.device) || text_ends_with(item->name, other)) {
        return 0;
    }
    return 1 + text_ends_with(item->name, wanted) + str_contains(item->name, STR("_kernel_"));
}

const CppItem *entry_find_kernel(const CppItem *items, Convention convention) {
    const CppItem *best = NULL;
    int best_fitness = 1;
    for (const CppItem *item = items; item; item = item->next) {
        if (fitness(item, convention) >= best_fitness) {
            best = item;
            best_fitness = fitness(item, convention);
        }
    }
    return best;
}

static void append_slots(Buffer *out, Slot bounds, const Slot *slots, size_t count) {
    buffer_printf(out, "<farm::Slot<%zu, %zu>", bounds.offset, bounds.size);
    for (size_t i = 0; i < count; i++) {
        buffer_printf(out, ", farm::Slot<%zu, %zu>", slots[i].offset, slots[i].size);
    }
    buffer_append_char(out, '>');
}

static void append_kernel(Buffer *out, const CppItem *kernel, const char *suffix) {
    buffer_printf(out, "&%.*s%s%.*s%s", STR_ARGS(kernel->scope),
                  kernel->scope.length > 0 ? "::" : "", STR_ARGS(kernel->name), suffix);
}

// Warp has a second form of a CPU kernel for contiguous arrays along one axis. Tasks take turns.
static void append_cpu_kernel(Buffer *out, const CppItem *kernel, int axes) {
    bool is_template = cpp_mentions(kernel->head, "template");
    if (is_template && axes == 1) {
        BUFFER_LITERAL(out, "farm_task % 2 ? +");
        append_kernel(out, kernel, "<true> : +");
    }
    append_kernel(out, kernel, is_template ? "<false>" : "");
}

static void append_entry(Arena *arena, Buffer *out, EntryName name, const CppItem *kernel,
                         Convention convention, const LaunchInputs *inputs) {
    Parameters parameters = parameters_lay_out(arena, convention, inputs);
    buffer_printf(out,
                  "\n#line 1 \"" ENTRY_FILE "\"\n"
                  "extern \"C\" void %s(char *farm_parameters, size_t farm_task) { ",
                  name.text);
    if (convention.device == DEVICE_CUDA) {
        BUFFER_LITERAL(out, "farm::call_cuda");
        append_slots(out, parameters.bounds, parameters.arguments, inputs->argument_count);
        buffer_append_char(out, '(');
        append_kernel(out, kernel, ", farm_parameters); }\n");
    } else {
        BUFFER_LITERAL(out, "farm::call_cpu");
        append_slots(out, parameters.bounds, parameters.structs, convention.backward ? 2 : 1);
        buffer_append_char(out, '(');
        append_cpu_kernel(out, kernel, inputs->axes + inputs->is_tiled);
        BUFFER_LITERAL(out, ", farm_parameters, farm_task); }\n");
    }
}

void entry_append(Arena *arena, Buffer *out, size_t number, const CppItem *kernel,
                  Convention convention, const LaunchInputs *inputs) {
    append_entry(arena, out, entry_name(number, convention.backward), kernel, convention, inputs);
}

static bool has_python_name(Str name, Str wanted) {
    static const char *const ENDINGS[] = {"_forward", "_backward", "_kernel", "_cuda", "_cpu"};
    for (size_t i = 0; i < sizeof(ENDINGS) / sizeof(ENDINGS[0]) && !str_equal(name, wanted); i++) {
        name.length -= text_ends_with(name, str_from(ENDINGS[i])) ? strlen(ENDINGS[i]) : 0;
    }
    return str_equal(name, wanted) || str_equal(answer_without_hash(name), wanted);
}

// A kernel may be called `layer_forward` in Python, so only a name that says more has a direction.
static const CppItem *find_named_kernel(const CppItem *items, Convention convention, Str name) {
    for (const CppItem *item = items; item; item = item->next) {
        bool is_bare = is_kernel(item, convention.device) && str_equal(item->name, name);
        if (is_bare || (fitness(item, convention) > 0 && has_python_name(item->name, name))) {
            return item;
        }
    }
    return NULL;
}

Str entry_append_program(Arena *arena, Buffer *out, size_t number, const CppItem *items,
                         Convention convention, const LaunchInputs *inputs) {
    for (size_t i = 0; i < inputs->step_count; i++) {
        const LaunchStep *step = &inputs->steps[i];
        if (step->kernel.length == 0 || step->kernel_number != i) {
            continue;
        }
        const CppItem *kernel = find_named_kernel(items, convention, step->kernel);
        if (!kernel) {
            return step->kernel;
        }
        StepView view = steps_view(arena, inputs, convention.backward, step, convention.backward);
        append_entry(arena, out, entry_name_of_step(number, convention.backward, step), kernel,
                     convention, &view.inputs);
    }
    return (Str){0};
}

// The launch's bounds start with its size.
bool entry_append_launcher(Arena *arena, Buffer *out, size_t number, Str own_code,
                           Convention convention, const LaunchInputs *inputs, Error *error) {
    buffer_printf(out,
                  "\n#undef " LAUNCHER_ENTRY "\n#define " LAUNCHER_ENTRY " farm_launch_%zu\n"
                  "#line 1 \"" ENTRY_FILE "\"\n",
                  number);
    if (!launcher_append_call(out, own_code, inputs, error)) {
        return false;
    }
    Parameters parameters = parameters_lay_out(arena, convention, inputs);
    buffer_printf(out, "extern \"C\" void %s(char *block, size_t) { char *arguments[] = {",
                  entry_name(number, false).text);
    for (size_t i = 0; i < inputs->argument_count; i++) {
        buffer_printf(out, "block + %zu, ", parameters.arguments[i].offset);
    }
    BUFFER_LITERAL(out, "nullptr}; " LAUNCHER_ENTRY "(arguments, (const int *)block); }\n");
    return true;
}
