// Says how a kernel is launched, for a prompt.
#include "launch/plan.h"

#include <math.h>

static void append_amount(const Launch *launch, const Amount *amount, Buffer *out) {
    if (amount->multiple > 1) {
        buffer_printf(out, "%d * ", amount->multiple);
    }
    for (size_t i = 0; i < amount->factor_count; i++) {
        buffer_printf(out, "%s%.*s", i > 0 ? " * " : "",
                      STR_ARGS(launch->extents[amount->factors[i]].name));
    }
    if (amount->factor_count == 0) {
        buffer_printf(out, "%.0f", amount->number);
    } else if (amount->number != 0) {
        buffer_printf(out, " %c %.0f", amount->number < 0 ? '-' : '+', fabs(amount->number));
    }
}

static void append_amounts(const Launch *launch, const Amount *amounts, int count, Buffer *out) {
    for (int i = 0; i < count; i++) {
        buffer_append(out, i == 0 ? STR("[") : STR(", "));
        append_amount(launch, &amounts[i], out);
    }
    buffer_append_char(out, ']');
}

void launch_append_call(const Launch *launch, Buffer *out) {
    const PlannedStep *step = launch->steps;
    buffer_printf(out, "wp.launch%s(dim=", step->is_tiled ? "_tiled" : "");
    append_amounts(launch, step->size, step->axes, out);
    if (step->is_tiled) {
        buffer_printf(out, ", block_dim=%d", launch->block);
    }
    buffer_append_char(out, ')');
}

void launch_append_shapes(const Launch *launch, Buffer *out) {
    const char *separator = "";
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Input *input = &launch->arguments[i];
        if (type_is_array(input->type)) {
            buffer_printf(out, "%s%.*s", separator, STR_ARGS(input->name));
            append_amounts(launch, input->shape, input->type.dimensions, out);
            separator = ", ";
        }
    }
}
