#include "runner/parameters.h"

#include "launch/number.h"

// wp::array_t
typedef struct {
    uint64_t data;
    uint64_t gradient;
    int32_t shape[LAUNCH_MAX_AXES];
    int32_t strides[LAUNCH_MAX_AXES];
    int32_t rank; // where the upper half holds flags, they are all off
    int32_t padding;
} Handle;

_Static_assert(sizeof(Handle) == LAUNCH_ARRAY_HANDLE_BYTES, "a handle fills its room");

static size_t aligned(size_t offset, size_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
}

static size_t alignment_of(const LaunchInputs *inputs, size_t argument) {
    const LaunchLayout *layout = &inputs->arguments[argument].layout;
    size_t alignment = 1;
    for (size_t i = 0; i < layout->column_count; i++) {
        size_t size = number_size(layout->columns[i].scalar);
        alignment = size > alignment ? size : alignment;
    }
    for (size_t i = 0; i < inputs->array_count; i++) {
        alignment = inputs->arrays[i].argument == argument ? _Alignof(Handle) : alignment;
    }
    return alignment;
}

// wp::launch_bounds_t starts with the shape. The ranked one goes on with the count of threads and
// how many share a coordinate, and the other with the rank and the count.
static size_t count_offset(const Target *target, const LaunchInputs *inputs) {
    size_t rank = (size_t)inputs->axes + inputs->tid_has_lane;
    size_t integers = target->ranked_bounds ? rank : LAUNCH_MAX_AXES + 1;
    return aligned(integers * sizeof(int32_t), sizeof(uint64_t));
}

static size_t bounds_size(const Target *target, const LaunchInputs *inputs) {
    return count_offset(target, inputs) + (target->ranked_bounds ? 2 : 1) * sizeof(uint64_t);
}

static int lanes_of(const LaunchInputs *inputs, Device device) {
    return inputs->is_tiled && device == DEVICE_CUDA ? inputs->block : 1;
}

size_t parameters_thread_count(const LaunchInputs *inputs, Device device) {
    size_t count = (size_t)lanes_of(inputs, device);
    for (int axis = 0; axis < inputs->axes; axis++) {
        count *= (size_t)inputs->size[axis];
    }
    return count;
}

static void fill_bounds(Convention convention, const LaunchInputs *inputs, uint8_t *block) {
    int lanes = lanes_of(inputs, convention.device);
    int32_t shape_and_rank[] = {1, 1, 1, 1, inputs->axes + inputs->is_tiled, 0};
    memcpy(shape_and_rank, inputs->size, (size_t)inputs->axes * sizeof(int32_t));
    if (inputs->axes < LAUNCH_MAX_AXES) {
        shape_and_rank[inputs->axes] = lanes;
    }
    size_t offset = count_offset(convention.target, inputs);
    memcpy(block, shape_and_rank, offset);

    uint64_t counts[] = {parameters_thread_count(inputs, convention.device),
                         inputs->tid_has_lane ? 1 : (uint64_t)lanes};
    memcpy(block + offset, counts, bounds_size(convention.target, inputs) - offset);
}

// Returns the place of these arguments as the fields of a struct.
static Slot place(Parameters *parameters, const LaunchInputs *inputs, size_t first, size_t count) {
    size_t start = parameters->size;
    size_t widest = 1;
    for (size_t i = first; i < first + count; i++) {
        // An adjoint has its argument's type, but is given no array if that holds integers.
        size_t alignment = alignment_of(inputs, i - first);
        widest = alignment > widest ? alignment : widest;
        Slot slot = {aligned(parameters->size, alignment), inputs->arguments[i].layout.size};
        parameters->arguments[i] = slot;
        parameters->size = slot.offset + slot.size;
    }
    return (Slot){start, aligned(parameters->size - start + (count == 0), widest)};
}

Parameters parameters_lay_out(Arena *arena, Convention convention, const LaunchInputs *inputs) {
    size_t bounds = bounds_size(convention.target, inputs);
    Parameters parameters = {.bounds = {0, bounds},
                             .arguments = ARENA_ARRAY(arena, Slot, inputs->argument_count),
                             .size = bounds};
    size_t halves = convention.backward ? 2 : 1;
    size_t count = inputs->argument_count / halves;
    for (size_t half = 0; half < halves; half++) {
        Slot whole = parameters.structs[half] = place(&parameters, inputs, half * count, count);
        if (convention.device == DEVICE_CPU) {
            parameters.size = whole.offset + whole.size;
        }
    }
    return parameters;
}

size_t parameters_data_offset(const Parameters *parameters, const LaunchArray *array) {
    return parameters->arguments[array->argument].offset + array->handle_offset;
}

size_t parameters_gradient_offset(const Parameters *parameters, const LaunchArray *array) {
    return parameters_data_offset(parameters, array) + offsetof(Handle, gradient);
}

static Handle handle_of(const LaunchArray *array) {
    Handle handle = {.rank = array->rank};
    size_t stride = array->element.size;
    for (int axis = array->rank - 1; axis >= 0; axis--) {
        handle.shape[axis] = array->shape[axis];
        handle.strides[axis] = (int32_t)stride;
        stride *= (size_t)array->shape[axis];
    }
    return handle;
}

void parameters_fill(const Parameters *parameters, Convention convention,
                     const LaunchInputs *inputs, uint8_t *block) {
    memset(block, 0, parameters->size);
    fill_bounds(convention, inputs, block);
    for (size_t i = 0; i < inputs->argument_count; i++) {
        Slot slot = parameters->arguments[i];
        memcpy(block + slot.offset, inputs->arguments[i].bytes, slot.size);
    }
    for (size_t i = 0; i < inputs->array_count; i++) {
        Handle handle = handle_of(&inputs->arrays[i]);
        memcpy(block + parameters_data_offset(parameters, &inputs->arrays[i]), &handle,
               sizeof(handle));
    }
}
