// Prints `metadata.launch`, in the form that docs/launch-contract.md describes.
#include "generator/print/printer.h"

#include <math.h>

static void print_number(const Printer *printer, double number) {
    enum { MOST_DECIMALS = 100000000 };
    if (number != 0 && (fabs(number) < 1e-6 || fabs(number) > 1e10)) {
        buffer_printf(printer->out, "%.9g", number);
        return;
    }
    uint64_t scaled = (uint64_t)llround(fabs(number) * MOST_DECIMALS);
    print_text(printer, number < 0 ? STR("-") : STR(""));
    buffer_append_unsigned(printer->out, scaled / MOST_DECIMALS);
    print_text(printer, scaled % MOST_DECIMALS ? STR(".") : STR(""));
    for (uint64_t rest = scaled % MOST_DECIMALS; rest > 0; rest = rest * 10 % MOST_DECIMALS) {
        buffer_append_char(printer->out, (char)('0' + rest * 10 / MOST_DECIMALS));
    }
}

static void print_amount(const Printer *printer, unsigned symbol, Axis axis) {
    if (axis.power == 0) {
        print_number(printer, axis.times);
        return;
    }
    PRINT(printer, "\"");
    if (axis.times > 1) {
        print_number(printer, axis.times);
        PRINT(printer, "*");
    }
    for (int i = 0; i < axis.power; i++) {
        print_text(printer, i == 0 ? STR("n") : STR("*n"));
        buffer_append_unsigned(printer->out, symbol);
    }
    if (axis.plus != 0) {
        print_text(printer, axis.plus > 0 ? STR("+") : STR(""));
        print_number(printer, axis.plus);
    }
    PRINT(printer, "\"");
}

static void print_shape(const Printer *printer, const ExtentMap *map, Variable *array) {
    for (size_t axis = 0; axis < array->type.dimensions; axis++) {
        print_text(printer, axis == 0 ? STR(",\"shape\":[") : STR(","));
        print_amount(printer, extents_of_array(map, array, axis), array_axis(array, axis));
    }
    print_text(printer, array->type.dimensions > 0 ? STR("]") : STR(""));
}

// No name narrows the values of an output, since nothing is computed from them.
static ContractValues values_of(const Variable *input) {
    if (!type_is_array(input->type)) {
        return input->part->argument;
    }
    return input->is_output ? contract_elements(type_element(input->type), STR(""))
                            : input->part->elements;
}

// An integer that no size bounds may reach the largest extent. If it ends a loop, that only makes
// launches slow.
static void print_values(const Printer *printer, const ExtentMap *map, const Variable *input) {
    ContractValues values = values_of(input);
    if (!values.is_bounded) {
        return;
    }
    PRINT(printer, ",\"range\":[");
    print_number(printer, values.low);
    PRINT(printer, ",");
    if (!values.follows_extent) {
        print_number(printer, values.high);
    } else if (extents_of_values(map, input)) {
        print_amount(printer, extents_of_values(map, input), (Axis){1, 1, (int)values.high});
    } else {
        print_number(printer,
                     values.high + (extents_values_end_loop(map, input) ? EXTENT_MIN : EXTENT_MAX));
    }
    PRINT(printer, "]");
    if (values.form != STRUCTURE_NONE) {
        PRINT(printer, ",\"form\":\"");
        buffer_append_cstring(printer->out, STRUCTURE_NAMES[values.form]);
        PRINT(printer, "\"");
    }
}

static void print_opening(const Printer *printer, Str name, bool is_first) {
    print_text(printer, is_first ? STR("{\"name\":\"") : STR(",{\"name\":\""));
    print_text(printer, name);
    PRINT(printer, "\",\"type\":\"");
}

static void print_input(const Printer *printer, const ExtentMap *map, Variable *input,
                        bool is_first) {
    print_opening(printer, input->name, is_first);
    if (input->type.kind == TYPE_SCALAR) {
        print_text(printer, scalar_name(input->type.scalar));
    } else {
        print_composite_name(printer, input->type);
    }
    PRINT(printer, "\"");
    if (input->bundle != BUNDLE_ITEMS) {
        print_shape(printer, map, input);
    }
    print_values(printer, map, input);
    PRINT(printer, "}");
}

// `first` is the place of the struct's first field among the arguments.
static void print_bundle(const Printer *printer, const ExtentMap *map, const Parameters *arguments,
                         size_t first) {
    BundleKind kind = arguments->items[first]->bundle;
    print_opening(printer, printer->program->bundles[kind].name, first == 0);
    print_text(printer, printer->program->bundles[kind].type_name);
    PRINT(printer, "\"");
    if (kind == BUNDLE_ITEMS) {
        print_shape(printer, map, arguments->items[first]);
    }
    PRINT(printer, ",\"fields\":[");
    for (size_t i = first; i < arguments->count; i++) {
        if (arguments->items[i]->bundle == kind) {
            print_input(printer, map, arguments->items[i], i == first);
        }
    }
    PRINT(printer, "]}");
}

static void print_arguments(const Printer *printer, const ExtentMap *map) {
    Parameters arguments;
    order_arguments(printer->program, &arguments);
    unsigned printed = 0;
    for (size_t i = 0; i < arguments.count; i++) {
        BundleKind kind = arguments.items[i]->bundle;
        if (kind == BUNDLE_NONE) {
            print_input(printer, map, arguments.items[i], i == 0);
        } else if (!(printed >> kind & 1)) {
            print_bundle(printer, map, &arguments, i);
        }
        printed |= 1U << kind;
    }
}

void print_launch(const ExtentMap *map, Buffer *out) {
    const Printer *printer = &(Printer){map->program, &map->program->style, out};
    // Whoever runs the kernel pays for every thread.
    bool is_deep = map->program->count.threads > 2;
    for (unsigned symbol = 1; symbol <= map->symbol_count; symbol++) {
        print_text(printer, symbol == 1 ? STR("{\"extents\":{") : STR(","));
        print_amount(printer, symbol, (Axis){1, 1, 0});
        PRINT(printer, ":[");
        buffer_append_unsigned(out, is_deep ? EXTENT_MIN : CONTRACT_LEAST_EXTENT);
        PRINT(printer, ",");
        buffer_append_unsigned(out, is_deep ? CONTRACT_LEAST_EXTENT : EXTENT_MAX);
        PRINT(printer, "]");
    }
    for (size_t axis = 0; axis < map->program->count.threads; axis++) {
        print_text(printer, axis == 0 ? STR("},\"size\":[") : STR(","));
        print_amount(printer, extents_of_launch(map, axis), (Axis){1, 1, 0});
    }
    PRINT(printer, "],\"block\":");
    buffer_append_unsigned(out, CONTRACT_BLOCK);
    print_text(printer, map->order_matters ? STR(",\"order_matters\":true")
                                           : STR(",\"order_matters\":false"));
    PRINT(printer, ",\"arguments\":[");
    print_arguments(printer, map);
    PRINT(printer, "]}");
}
