#include "compiler/plain/launch.h"

#include "compiler/plain/comments.h"
#include "compiler/plain/function.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/sweep.h"

static bool is_parameter(const Routine *routine, Str name) {
    bool found = false;
    for (size_t i = 0; i < routine->instance->signature.parameter_count; i++) {
        found |= str_equal(routine->parameters[i]->spelling, name);
    }
    return found;
}

// The kernel has no use for the sizes before this one.
static unsigned first_size_needed(const Routine *kernel) {
    unsigned rank = kernel->instance->launch_rank;
    return kernel->block ? rank : kernel->is_stencil && rank > 2;
}

// They stay together on one line.
static Str list_sizes(Printer *printer, unsigned first) {
    const Routine *routine = printer->routine;
    Str list = STR("");
    for (unsigned axis = first; axis < routine->instance->launch_rank; axis++) {
        list = FORMAT(printer, axis > first ? "$0," GLUE "int $1" : "int $1", list,
                      routine->sizes[axis]);
    }
    return list;
}

// A comment such as `// outputs` would seem to cover them.
Str launch_add_sizes(Printer *printer, Str list) {
    Str sizes = list_sizes(printer, first_size_needed(printer->routine));
    return sizes.length == 0     ? list
           : str_has(list, '\n') ? FORMAT(printer, "$0,\n// launch size\n$1", list, sizes)
                                 : code_list_add(printer, list, sizes);
}

unsigned launch_threads(const Routine *kernel) {
    return kernel->block ? sweep_threads(kernel->block) : LAUNCH_THREADS;
}

void launch_declare_block(Printer *printer, Str name, const Routine *kernel) {
    bool is_spelt = kernel->block && kernel->block->threads.length > 0;
    LINE(printer, kernel->is_stencil ? "const dim3 $0(32, 8);" : "const int $0 = $1;", name,
         is_spelt ? kernel->block->threads : code_number(printer, launch_threads(kernel)));
}

static Str count_blocks(Printer *printer, Str threads, Str block, bool uses_helper) {
    return FORMAT(printer, uses_helper ? "@ceil_div($0, $1)" : "($0 + $1 - 1) / $1", threads,
                  block);
}

static Str count_threads(Printer *printer, const Routine *kernel, const Code *sizes) {
    Code product = kernel->is_vast ? CALL(printer, "^size_t($0)", sizes[0].text) : sizes[0];
    for (unsigned axis = 1; axis < kernel->instance->launch_rank; axis++) {
        product = code_binary(printer, product, STR("*"), LEVEL_PRODUCT, sizes[axis]);
    }
    return product.text;
}

Str launch_grid(Printer *printer, const Routine *kernel, const Code *sizes, Str block,
                bool uses_helper) {
    unsigned rank = kernel->instance->launch_rank;
    if (routine_is_in_line(kernel)) {
        return count_blocks(printer, count_threads(printer, kernel, sizes), block, uses_helper);
    }
    Str grid = STR("");
    for (unsigned i = 0; i < rank; i++) {
        Str size = sizes[kernel->is_stencil ? rank - 1 - i : i].text;
        if (kernel->is_stencil && i < 2) {
            size = count_blocks(printer, size, FORMAT(printer, "$0.$1", block, (Str){&"xy"[i], 1}),
                                uses_helper);
        }
        grid = code_list_add(printer, grid, size);
    }
    return grid;
}

void launch_declare_grid(Printer *printer, const Routine *kernel, Str name, Str extents) {
    printer->includes |= INCLUDE_ASSERT;
    LINE(printer, "const dim3 $0($1);", name, extents);
    LINE(printer,
         kernel->instance->launch_rank > 2 ? "assert($0.y <= 65535 && $0.z <= 65535);"
                                           : "assert($0.y <= 65535);",
         name);
    comments_remark(printer, STR("# CUDA's limit"));
}

void launch_print_call(Printer *printer, const Routine *kernel, const Code *sizes, Str arguments,
                       const LaunchNames *names) {
    for (unsigned axis = first_size_needed(kernel); axis < kernel->instance->launch_rank; axis++) {
        arguments = code_list_add(printer, arguments, sizes[axis].text);
    }
    Str configuration = FORMAT(printer, "$0, $1, 0, $2", names->grid, names->block, names->stream);
    LINE(printer, "$0<<<$1>>>($2);", kernel->name, lines_glued(printer, configuration), arguments);
}

void launch_end_launcher(Printer *printer, Str parameters, Str stream) {
    const Node *definition = printer->routine->instance->function->node;
    Str name = names_claim(printer, definition,
                           FORMAT(printer, "launch_$0", definition->definition->name->text),
                           STR(""), printer->routine);
    function_end(printer, FORMAT(printer, "extern \"C\" void $0($1)", name,
                                 code_list_add(printer, parameters,
                                               FORMAT(printer, "cudaStream_t $0", stream))));
}

// The kernel's locals are not in the way of the launcher's own names.
static Str host_name(Printer *printer, Str wanted, Str otherwise) {
    const Routine *routine = printer->routine;
    bool is_taken = str_equal(wanted, routine->name) || is_parameter(routine, wanted);
    return is_taken ? names_fresh(printer, otherwise) : wanted;
}

void launch_print_launcher(Printer *printer, Routine *kernel) {
    function_begin(printer, kernel);
    if (is_parameter(kernel, kernel->name)) {
        names_give_way(printer, kernel->name);
    }
    LaunchNames names = {host_name(printer, STR("stream"), STR("cuda_stream")),
                         host_name(printer, STR("block"), STR("block_size")),
                         host_name(printer, STR("grid"), STR("blocks"))};
    Str parameters = function_parameters(printer, PARAMETERS_HOST);
    Code sizes[PLAIN_MAX_RANK];
    Str is_empty = STR("");
    for (unsigned axis = 0; axis < kernel->instance->launch_rank; axis++) {
        sizes[axis] = code_atom(kernel->sizes[axis]);
        is_empty =
            FORMAT(printer, axis > 0 ? "$0 || $1 <= 0" : "$1 <= 0", is_empty, sizes[axis].text);
    }
    parameters = code_list_add(printer, parameters, list_sizes(printer, 0));
    LINE(printer, "if ($0) return;", is_empty);
    launch_declare_block(printer, names.block, kernel);
    Str grid = launch_grid(printer, kernel, sizes, names.block, false);
    if (launch_has_grid_of_axes(kernel)) {
        launch_declare_grid(printer, kernel, names.grid, grid);
    } else if (kernel->instance->launch_rank > 1) {
        LINE(printer, "const unsigned $0 = $1;", names.grid, grid);
    } else {
        names.grid = grid;
    }
    launch_print_call(printer, kernel, sizes, function_parameters(printer, PARAMETERS_PASSED),
                      &names);
    launch_end_launcher(printer, parameters, names.stream);
}
