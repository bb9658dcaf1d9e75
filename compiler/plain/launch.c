#include "compiler/plain/launch.h"

#include "compiler/plain/function.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/sizes.h"
#include "compiler/plain/sweep.h"

static bool is_parameter(const Routine *routine, Str name) {
    bool found = false;
    for (size_t i = 0; i < routine->instance->signature.parameter_count; i++) {
        found |= str_equal(routine->parameters[i]->spelling, name);
    }
    return found;
}

// The last axis is the one along which elements lie side by side, so it goes to x. Of four axes,
// the first two share z. With tiles, each point of the launch is a whole block.
static Str index_of(Printer *printer, unsigned rank, unsigned axis) {
    unsigned from_last = rank - 1 - axis;
    if (printer->routine->block && rank == PLAIN_MAX_RANK) {
        printer_refuse(printer, printer->routine->instance->function->node,
                       "tiles in a launch of four axes");
    }
    if (printer->routine->block) {
        return FORMAT(printer, "blockIdx.$0", (Str){&"xyz"[from_last], 1});
    }
    if (from_last < 2) {
        return FORMAT(printer, "blockIdx.$0 * blockDim.$0 + threadIdx.$0",
                      (Str){&"xy"[from_last], 1});
    }
    return rank == 3 ? STR("blockIdx.z")
                     : FORMAT(printer, axis == 0 ? "blockIdx.z / $0" : "blockIdx.z % $0",
                              printer->routine->sizes[1]);
}

// The source's own statement gives the names, if it is the only one that asks.
static void name_indices(Printer *printer, unsigned rank, Variable **variables) {
    Routine *routine = printer->routine;
    routine->moved_statement = routine->thread_calls == 1 ? routine->thread_statement : NULL;
    const Node *targets = routine->moved_statement ? routine->moved_statement->child : NULL;
    const Node *target = targets && rank > 1 ? targets->child : targets;
    for (unsigned axis = 0; axis < rank; axis++) {
        variables[axis] = target ? variable_of(printer, target) : NULL;
        routine->thread_indices[axis] = target ? variables[axis]->spelling
                                        : rank == 1
                                            ? names_either(printer, STR("tid"), STR("thread"))
                                            : names_numbered(printer, STR("tid"));
        target = target ? target->next : NULL;
    }
}

// `x = blockIdx.y` would look like a slip.
static void explain_axes(Printer *printer, unsigned rank) {
    for (unsigned axis = 0; axis + 1 < rank; axis++) {
        if (str_is(sizes_letter(printer->routine->thread_indices[axis]), "x")) {
            lines_comment(printer, STR("# CUDA's x goes to the last, contiguous axis"));
            return;
        }
    }
}

static void print_guard(Printer *printer, Code test) {
    size_t start = printer->body->length;
    if (lines_fits(printer, test.text.length + strlen("if () return;"))) {
        LINE(printer, "if ($0) return;", test.text);
    } else {
        lines_open(printer, FORMAT(printer, "if ($0)", test.text));
        lines_add(printer, STR("return;"));
        lines_close(printer);
    }
    lines_blank(printer);
    printer->routine->guard = (Guard){test, start, printer->body->length};
}

bool launch_extend_guard(Printer *printer, Code test) {
    const Guard *guard = &printer->routine->guard;
    if (guard->test.text.length == 0 || printer->body->length != guard->end) {
        return false;
    }
    printer->body->length = guard->start;
    print_guard(printer, code_binary(printer, guard->test, STR("||"), LEVEL_OR, test));
    return true;
}

void launch_print_indices(Printer *printer) {
    Routine *routine = printer->routine;
    unsigned rank = routine->instance->launch_rank;
    Variable *variables[PLAIN_MAX_RANK];
    name_indices(printer, rank, variables);
    sizes_name(printer);
    explain_axes(printer, rank);
    Str outside = STR("");
    for (unsigned axis = 0; axis < rank; axis++) {
        Variable *variable = variables[axis];
        bool is_guarded = axis + 2 >= rank && !routine->block;
        if (variable) {
            sign_declare(printer, variable);
        }
        if (is_guarded ||
            (variable ? variable->is_read || variable->writes > 1 : routine->thread_calls > 0)) {
            LINE(printer,
                 !variable || variable_is_constant(variable) ? "const int $0 = $1;"
                                                             : "int $0 = $1;",
                 routine->thread_indices[axis], index_of(printer, rank, axis));
        }
        if (is_guarded) {
            outside = FORMAT(printer, outside.length > 0 ? "$0 || $1 >= $2" : "$1 >= $2", outside,
                             routine->thread_indices[axis], routine->sizes[axis]);
        }
    }
    if (outside.length > 0) {
        print_guard(printer, (Code){outside, LEVEL_OR});
    }
    lines_blank(printer);
}

// The axes before this one have exactly as many blocks as they need, and so no guard.
static unsigned first_size_needed(const Routine *kernel) {
    unsigned rank = kernel->instance->launch_rank;
    return kernel->block ? rank : rank > 2;
}

// They stay together on one line.
static Str add_sizes(Printer *printer, Str list, Str prefix, unsigned first) {
    const Routine *routine = printer->routine;
    for (unsigned axis = first; axis < routine->instance->launch_rank; axis++) {
        Str size = FORMAT(printer, "$0$1", prefix, routine->sizes[axis]);
        list = axis == first ? code_list_add(printer, list, size)
                             : FORMAT(printer, "$0," GLUE "$1", list, size);
    }
    return list;
}

Str launch_add_sizes(Printer *printer, Str list, Str prefix) {
    return add_sizes(printer, list, prefix, first_size_needed(printer->routine));
}

unsigned launch_threads(const Routine *kernel) {
    return kernel->block ? sweep_threads(kernel->block) : LAUNCH_THREADS;
}

void launch_declare_block(Printer *printer, Str name, const Routine *kernel) {
    bool is_spelt = kernel->block && kernel->block->threads.length > 0;
    LINE(printer, launch_has_flat_block(kernel) ? "const int $0 = $1;" : "const dim3 $0(32, 8);",
         name, is_spelt ? kernel->block->threads : code_number(printer, launch_threads(kernel)));
}

Str launch_grid(Printer *printer, const Routine *kernel, const Code *sizes, Str block,
                bool uses_helper) {
    unsigned rank = kernel->instance->launch_rank;
    Str grid = STR("");
    for (unsigned from_last = 0; from_last < MIN(rank, 3); from_last++) {
        Code size = sizes[rank - 1 - from_last];
        if (from_last < 2 && !kernel->block) {
            Str side =
                rank == 1 ? block : FORMAT(printer, "$0.$1", block, (Str){&"xy"[from_last], 1});
            size.text = FORMAT(printer, uses_helper ? "@ceil_div($0, $1)" : "($0 + $1 - 1) / $1",
                               size.text, side);
        } else if (rank == PLAIN_MAX_RANK) {
            size = code_binary(printer, sizes[0], STR("*"), LEVEL_PRODUCT, size);
        }
        grid = code_list_add(printer, grid, size.text);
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
    lines_remark(printer, STR("# CUDA's limit"));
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
    parameters = add_sizes(printer, parameters, STR("int "), 0);
    LINE(printer, "if ($0) return;", is_empty);
    launch_declare_block(printer, names.block, kernel);
    Str grid = launch_grid(printer, kernel, sizes, names.block, false);
    if (kernel->instance->launch_rank > 1) {
        launch_declare_grid(printer, kernel, names.grid, grid);
    } else {
        names.grid = grid;
    }
    launch_print_call(printer, kernel, sizes, function_parameters(printer, PARAMETERS_PASSED),
                      &names);
    launch_end_launcher(printer, parameters, names.stream);
}
