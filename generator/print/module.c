// Prints a module: constants, structs, helper functions, then the kernel.
#include "generator/print/printer.h"

enum { LONGEST_DOCSTRING = 170, MOST_PARAMETERS_ON_A_LINE = 5 };

// `struct_name` is the element's type if it is not empty.
static void print_annotation(const Printer *printer, Type type, Str struct_name) {
    bool is_subscript = printer->program->target->subscript_annotations;
    bool has_ndim = !is_subscript && printer->style->ndim_keyword && type.dimensions > 1;
    if (type_is_array(type)) {
        PRINT(printer, "wp.array");
        if (type.dimensions > 1 && !has_ndim) {
            buffer_append_unsigned(printer->out, type.dimensions);
            PRINT(printer, "d");
        }
        print_text(printer, is_subscript ? STR("[") : STR("(dtype="));
    }
    if (struct_name.length > 0) {
        print_text(printer, struct_name);
    } else {
        print_type(printer, type);
    }
    if (has_ndim) {
        PRINT(printer, ", ndim=");
        buffer_append_unsigned(printer->out, type.dimensions);
    }
    if (type_is_array(type)) {
        print_text(printer, is_subscript ? STR("]") : STR(")"));
    }
}

static void print_parameter(const Printer *printer, const Variable *parameter) {
    const Bundle *bundle = &printer->program->bundles[parameter->bundle];
    bool is_single = parameter->bundle && parameter->bundle != BUNDLE_ITEMS;
    print_text(printer, parameter->bundle ? bundle->name : parameter->name);
    PRINT(printer, ": ");
    print_annotation(printer, is_single ? type_array(parameter->type, 0) : parameter->type,
                     bundle->type_name);
}

static void print_parameters(const Printer *printer, const Parameters *parameters, bool one_each) {
    unsigned printed = 0;
    for (size_t i = 0; i < parameters->count; i++) {
        const Variable *parameter = parameters->items[i];
        if (parameter->bundle && printed >> parameter->bundle & 1) {
            continue;
        }
        if (one_each && i == parameters->first_output && i > 0 && printer->style->labels_outputs) {
            print_new_line(printer, 1);
            print_text(printer,
                       printer->style->capitalises_comments ? STR("# Out:") : STR("# outputs"));
        }
        if (one_each) {
            print_new_line(printer, 1);
        } else if (printed) {
            PRINT(printer, ", ");
        }
        printed |= 1U << parameter->bundle;
        print_parameter(printer, parameter);
        print_text(printer, one_each ? STR(",") : STR(""));
    }
    print_text(printer, one_each ? STR("\n)") : STR(")"));
}

static void print_signature(const Printer *printer, Str name, const Parameters *parameters) {
    Buffer *out = printer->out;
    size_t start = out->length;
    PRINT(printer, "def ");
    print_text(printer, name);
    PRINT(printer, "(");
    size_t mark = out->length;
    bool is_short = parameters->count <= MOST_PARAMETERS_ON_A_LINE;
    if (is_short) {
        print_parameters(printer, parameters, false);
    }
    if (!is_short || out->length - start >= printer->style->columns) {
        out->length = mark;
        print_parameters(printer, parameters, true);
    }
}

static void print_docstring(const Printer *printer, Str text) {
    size_t room = printer->style->columns - INDENT - 2 * strlen("\"\"\"");
    bool is_long = text.length > room;
    print_new_line(printer, 1);
    PRINT(printer, "\"\"\"");
    while (text.length > room) {
        const char *space = memrchr(text.data, ' ', room);
        if (!space) {
            break;
        }
        print_text(printer, str_between(text.data, space));
        print_new_line(printer, 1);
        text = str_between(space + 1, text.data + text.length);
    }
    print_text(printer, text);
    if (is_long) {
        print_new_line(printer, 1);
    }
    PRINT(printer, "\"\"\"");
}

static void print_helper_docstring(const Printer *printer, const Function *helper) {
    if (printer->style->has_docstrings && helper->rule->comment.length > 0) {
        print_new_line(printer, 1);
        PRINT(printer, "\"\"\"");
        size_t start = printer->out->length;
        print_text(printer, helper->rule->comment);
        capitalise(printer->out->data + start);
        PRINT(printer, ".\"\"\"");
    }
}

// A helper comes after those that it calls.
static void print_helpers(const Printer *printer, const Function *caller) {
    const Program *program = printer->program;
    for (size_t i = 1; i < program->count.functions; i++) {
        const Function *helper = &program->functions[i];
        if (helper->body->parent->function != caller) {
            continue;
        }
        print_helpers(printer, helper);
        Parameters parameters;
        parameters.count = 0;
        parameters.first_output = MAX_VARIABLES;
        for (size_t k = 0; k < MAX_HELPER_PARAMETERS && helper->parameters[k]; k++) {
            parameters.items[parameters.count] = helper->parameters[k];
            parameters.count += helper->parameters[k]->is_needed;
        }
        PRINT(printer, "@wp.func\n");
        print_signature(printer, helper->name, &parameters);
        if (printer->style->annotates_results && helper->result->type.kind != TYPE_TUPLE) {
            PRINT(printer, " -> ");
            print_type(printer, helper->result->type);
        }
        PRINT(printer, ":");
        print_helper_docstring(printer, helper);
        print_block(printer, helper->body, 1);
        PRINT(printer, "\n\n\n");
    }
}

static void print_constants(const Printer *printer) {
    const Program *program = printer->program;
    for (size_t i = 0; i < program->constant_count; i++) {
        const Variable *constant = program->constants[i];
        print_text(printer, constant->name);
        print_text(printer, printer->style->wraps_constants ? STR(" = wp.constant(") : STR(" = "));
        print_expr(printer, constant->facts.value, BINDS_TERNARY);
        print_text(printer, printer->style->wraps_constants ? STR(")\n") : STR("\n"));
    }
    print_text(printer, program->constant_count > 0 ? STR("\n\n") : STR(""));
}

static void print_struct(const Printer *printer, BundleKind kind, const Parameters *arguments) {
    PRINT(printer, "@wp.struct\nclass ");
    print_text(printer, printer->program->bundles[kind].type_name);
    PRINT(printer, ":");
    for (size_t i = 0; i < arguments->count; i++) {
        const Variable *field = arguments->items[i];
        if (field->bundle == kind) {
            print_new_line(printer, 1);
            print_text(printer, field->name);
            PRINT(printer, ": ");
            print_annotation(
                printer, kind == BUNDLE_ITEMS ? type_array(field->type, 0) : field->type, STR(""));
        }
    }
}

enum { PLACE_FIRST, PLACE_EARLY, PLACE_LATE, PLACE_LAST, PLACES };

static int place_of(const Style *style, const Variable *argument) {
    if (argument->is_output) {
        return style->outputs_first ? PLACE_FIRST : PLACE_LAST;
    }
    ArgumentOrder late =
        type_is_array(argument->type) ? ARGUMENTS_ARRAYS_LAST : ARGUMENTS_ARRAYS_FIRST;
    return style->argument_order == late ? PLACE_LATE : PLACE_EARLY;
}

void order_arguments(const Program *program, Parameters *arguments) {
    arguments->count = 0;
    for (int place = PLACE_FIRST; place < PLACES; place++) {
        arguments->first_output = arguments->count;
        for (size_t i = 0; i < program->argument_count; i++) {
            arguments->items[arguments->count] = program->arguments[i];
            arguments->count += place == place_of(&program->style, program->arguments[i]);
        }
    }
}

static void print_structs(const Printer *printer, const Parameters *arguments, Str gap) {
    for (BundleKind kind = BUNDLE_SETTINGS; kind < BUNDLE_COUNT; kind++) {
        if (printer->program->bundles[kind].field_count > 0) {
            print_struct(printer, kind, arguments);
            print_text(printer, gap);
        }
    }
}

void print_interface(const Program *program, Str kernel_name, Buffer *out) {
    const Printer *printer = &(Printer){program, &program->style, out};
    Parameters arguments;
    order_arguments(program, &arguments);
    print_structs(printer, &arguments, STR("\n"));
    PRINT(printer, "def ");
    print_text(printer, kernel_name);
    PRINT(printer, "(");
    print_parameters(printer, &arguments, false);
}

void print_module(const Program *program, Str kernel_name, Str description, Buffer *out) {
    const Printer *printer = &(Printer){program, &program->style, out};
    Parameters arguments;
    order_arguments(program, &arguments);
    print_constants(printer);
    print_structs(printer, &arguments, STR("\n\n\n"));
    print_helpers(printer, &program->functions[0]);
    PRINT(printer, "@wp.kernel\n");
    print_signature(printer, kernel_name, &arguments);
    PRINT(printer, ":");
    if (program->style.has_docstrings && description.length <= LONGEST_DOCSTRING) {
        print_docstring(printer, description);
    }
    print_block(printer, program->functions[0].body, 1);
    PRINT(printer, "\n");
}
