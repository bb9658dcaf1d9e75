#include "runner/cell.h"

#include <inttypes.h>
#include <math.h>

static void enter_column(Cell *cell) {
    const LaunchColumn *column = &cell->layout->columns[cell->column];
    cell->component = 0;
    cell->offset = cell->element * cell->layout->size + column->offset;
    cell->scalar = column->scalar;
}

Cell cell_first(const LaunchLayout *layout, size_t length) {
    Cell cell = {.layout = layout};
    if (layout->column_count > 0) {
        cell.length = length;
        enter_column(&cell);
    }
    return cell;
}

void cell_advance(Cell *cell) {
    cell->index++;
    if (++cell->component < cell->layout->columns[cell->column].count) {
        cell->offset += number_size(cell->scalar);
        return;
    }
    if (++cell->column == cell->layout->column_count) {
        cell->column = 0;
        cell->element++;
    }
    enter_column(cell);
}

bool cell_equal(const Cell *cell, const uint8_t *a, const uint8_t *b) {
    return memcmp(a + cell->offset, b + cell->offset, number_size(cell->scalar)) == 0 ||
           (cell_is_float(cell) && cell_float(cell, a) == cell_float(cell, b));
}

void cell_append_value(Buffer *out, const Cell *cell, const uint8_t *bytes) {
    if (cell_is_float(cell)) {
        buffer_printf(out, "%.7g", cell_float(cell, bytes));
        return;
    }
    int64_t value = number_read_integer(bytes + cell->offset, cell->scalar);
    if (cell->scalar == LAUNCH_UINT64) {
        buffer_append_unsigned(out, (uint64_t)value);
    } else {
        buffer_printf(out, "%" PRId64, value);
    }
}

void array_append_element(Buffer *out, const LaunchArray *array, int64_t element) {
    int64_t indices[LAUNCH_MAX_AXES] = {0};
    for (int axis = array->rank - 1; axis > 0 && array->shape[axis] > 0; axis--) {
        indices[axis] = element % array->shape[axis];
        element /= array->shape[axis];
    }
    indices[0] = element;
    buffer_append(out, array->name);
    for (int axis = 0; axis < array->rank && axis < LAUNCH_MAX_AXES; axis++) {
        buffer_printf(out, "%s%" PRId64, axis == 0 ? "[" : ", ", indices[axis]);
    }
    buffer_append_char(out, ']');
}

void cell_append_name(Buffer *out, const LaunchArray *array, const Cell *cell) {
    const LaunchColumn *column = &array->element.columns[cell->column];
    array_append_element(out, array, (int64_t)cell->element);
    buffer_append(out, column->path);
    if (column->count > 1) {
        buffer_printf(out, "[%zu]", cell->component);
    }
}

void array_append_shape(Buffer *out, const int *shape, int rank) {
    for (int axis = 0; axis < rank; axis++) {
        buffer_printf(out, "%s%d", axis == 0 ? "" : " x ", shape[axis]);
    }
}

void inputs_append_launch(Buffer *out, const LaunchInputs *inputs) {
    buffer_append(out, inputs->step_count > 0 ? STR("a run of the program") : STR("a launch of "));
    array_append_shape(out, inputs->size, inputs->axes);
}

size_t array_cell_count(const LaunchArray *array) {
    size_t count = 0;
    for (size_t i = 0; i < array->element.column_count; i++) {
        count += array->element.columns[i].count;
    }
    return count * array->length;
}

bool array_has_floats(const LaunchArray *array) {
    bool found = false;
    for (size_t i = 0; i < array->element.column_count; i++) {
        found |= number_is_float(array->element.columns[i].scalar);
    }
    return found;
}

size_t results_offset(const LaunchInputs *inputs, size_t array) {
    size_t offset = 0;
    for (size_t i = 0; i < array; i++) {
        offset += array_bytes(&inputs->arrays[i]);
    }
    return offset;
}

bool results_are_finite(const LaunchInputs *inputs, const uint8_t *results, Buffer *remark) {
    for (size_t i = 0; i < inputs->array_count; i++) {
        const LaunchArray *array = &inputs->arrays[i];
        const uint8_t *bytes = results + results_offset(inputs, i);
        FOR_EACH_CELL(cell, &array->element, array_has_floats(array) ? array->length : 0) {
            if (cell_is_float(&cell) && !isfinite(cell_float(&cell, bytes))) {
                cell_append_name(remark, array, &cell);
                double value = cell_float(&cell, bytes);
                buffer_printf(remark, " is %s after a launch",
                              isnan(value) ? "nan"
                              : value > 0  ? "inf"
                                           : "-inf");
                return false;
            }
        }
    }
    return true;
}
