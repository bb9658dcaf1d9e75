#include "runner/job_bytes.h"

#include "runner/adjoint.h"
#include "runner/cell.h"
#include "runner/entry.h"
#include "runner/host/protocol.h"
#include "runner/steps.h"

#include <stdio.h>

// The parts of a run that grow with its launches.
typedef struct {
    Arena *arena;
    const Job *job;
    const Run *run;
    Buffer launches;
    Buffer pointers;
    Buffer parameters;
} Parts;

void job_append_part(Buffer *out, const void *part, size_t size) {
    buffer_append(out, (Str){part, size});
    buffer_append_repeated(out, '\0', host_aligned(size) - size);
}

static void add_pointer(Parts *parts, const StepView *view, size_t offset,
                        const LaunchArray *array) {
    size_t index = (size_t)(array - view->inputs.arrays);
    HostPointer pointer = {offset, view->array_numbers ? view->array_numbers[index] : index};
    job_append_part(&parts->pointers, &pointer, sizeof(pointer));
}

// Returns where they start.
static size_t add_parameters(Parts *parts, const StepView *view, Convention convention) {
    const LaunchInputs *inputs = &view->inputs;
    Parameters parameters = parameters_lay_out(parts->arena, convention, inputs);
    Buffer *out = &parts->parameters;
    buffer_append_repeated(out, '\0', host_aligned(out->length) - out->length);
    size_t start = out->length;
    parameters_fill(&parameters, convention, inputs,
                    (uint8_t *)buffer_reserve(out, parameters.size));
    out->length += parameters.size;
    for (const LaunchArray *array = inputs->arrays; array < inputs->arrays + inputs->array_count;
         array++) {
        add_pointer(parts, view, start + parameters_data_offset(&parameters, array), array);
        const LaunchArray *gradient =
            convention.backward ? adjoint_gradient_of(inputs, array) : NULL;
        if (gradient) {
            add_pointer(parts, view, start + parameters_gradient_offset(&parameters, array),
                        gradient);
        }
    }
    return start;
}

static void add_launch(Parts *parts, const StepView *view, Convention convention,
                       const char *entry) {
    size_t threads = parameters_thread_count(&view->inputs, convention.device);
    size_t block = (size_t)view->inputs.block;
    HostLaunch launch = {.tasks = convention.device == DEVICE_CPU ? threads : UINT64_MAX,
                         .blocks =
                             (uint32_t)((threads + block - 1) / block + parts->run->last_to_first),
                         .block_size = (uint32_t)block,
                         .parameter_offset = add_parameters(parts, view, convention)};
    snprintf(launch.entry, sizeof(launch.entry), "%s", entry);
    job_append_part(&parts->launches, &launch, sizeof(launch));
}

// Warp's tape records launches alone, so no zeroing is gone through in reverse.
static void add_step(Parts *parts, const LaunchStep *step, bool backward) {
    Convention convention = parts->job->convention;
    StepView view =
        steps_view(parts->arena, parts->run->inputs, convention.backward, step, backward);
    convention.backward = backward;
    if (step->kernel.length > 0) {
        add_launch(parts, &view, convention,
                   entry_name_of_step(parts->job->number, backward, step).text);
    } else if (!backward) {
        HostLaunch zeroing = {.zeroed_array = view.array_numbers[0]};
        job_append_part(&parts->launches, &zeroing, sizeof(zeroing));
    }
}

// A backward run goes forward first, to fill the temporaries.
static void add_program(Parts *parts) {
    const LaunchInputs *inputs = parts->run->inputs;
    for (size_t i = 0; i < inputs->step_count; i++) {
        add_step(parts, &inputs->steps[i], false);
    }
    for (size_t i = inputs->step_count; parts->job->convention.backward && i > 0; i--) {
        add_step(parts, &inputs->steps[i - 1], true);
    }
}

// A temporary's gradient starts as the temporary does: all zero.
static const LaunchArray *array_at(const LaunchInputs *inputs, size_t number) {
    return number < inputs->array_count
               ? &inputs->arrays[number]
               : &inputs->temporaries[(number - inputs->array_count) % inputs->temporary_count];
}

static void append_parts(Buffer *out, const Parts *parts, size_t array_count) {
    const LaunchInputs *inputs = parts->run->inputs;
    HostRun header;
    memset(&header, 0, sizeof(header));
    header.launch_count = parts->launches.length / sizeof(HostLaunch);
    header.step_limit = parts->job->step_limit;
    header.pointer_count = parts->pointers.length / sizeof(HostPointer);
    header.array_count = array_count;
    header.result_count = inputs->array_count;
    header.parameter_bytes = parts->parameters.length;
    header.is_launcher = parts->job->convention.is_plain;
    header.last_to_first = parts->run->last_to_first;
    header.forbids_lost_updates = !parts->job->allows_lost_updates && !parts->run->ignores_races;
    // Where a kernel reads `a.shape`, Warp 1.10.1 zeroes the shape of `adj_a`, and then indexes it.
    header.checks_each_axis = !parts->job->convention.backward;
    job_append_part(out, &header, sizeof(header));
    buffer_append(out, buffer_text(&parts->launches));
    buffer_append(out, buffer_text(&parts->pointers));
    for (size_t i = 0; i < array_count; i++) {
        job_append_part(out, &(uint64_t){array_bytes(array_at(inputs, i))}, sizeof(uint64_t));
    }
    job_append_part(out, parts->parameters.data, parts->parameters.length);
    for (size_t i = 0; i < array_count; i++) {
        job_append_part(out, array_at(inputs, i)->bytes, array_bytes(array_at(inputs, i)));
    }
}

// A launcher makes a program's launches and temporaries by itself.
void job_append_run(Arena *arena, Buffer *out, const Job *job, const Run *run) {
    Parts parts = {.arena = arena, .job = job, .run = run};
    size_t array_count = run->inputs->array_count;
    if (run->inputs->step_count > 0 && !job->convention.is_plain) {
        add_program(&parts);
        array_count += (1 + job->convention.backward) * run->inputs->temporary_count;
    } else {
        add_launch(&parts, &(StepView){.inputs = *run->inputs}, job->convention, job->entry);
    }
    append_parts(out, &parts, array_count);
    buffer_free(&parts.launches);
    buffer_free(&parts.pointers);
    buffer_free(&parts.parameters);
}
