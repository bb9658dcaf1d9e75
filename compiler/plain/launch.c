#include "compiler/plain/launch.h"

#include "compiler/plain/function.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/sign.h"

// The last axis is the one along which elements lie side by side, so it goes to x. Of four axes,
// the first two share z.
static const struct {
    const char *block;
    const char *grid;
} SHAPES[] = {
    [2] = {"32, 8", "($1 + $4.x - 1) / $4.x, ($0 + $4.y - 1) / $4.y"},
    [3] = {"32, 8", "($2 + $4.x - 1) / $4.x, ($1 + $4.y - 1) / $4.y, $0"},
    [4] = {"32, 8", "($3 + $4.x - 1) / $4.x, ($2 + $4.y - 1) / $4.y, $0 * $1"},
};

static Str first_free(Printer *printer, Str wanted, Str otherwise) {
    return names_fresh(printer, names_is_free(printer, wanted) ? wanted : otherwise);
}

static void name_sizes(Printer *printer, unsigned rank) {
    Str *sizes = printer->routine->sizes;
    for (unsigned axis = 0; axis < rank; axis++) {
        Str number = code_number(printer, axis);
        sizes[axis] = rank == 1 ? first_free(printer, STR("n"), STR("n_threads"))
                                : first_free(printer, FORMAT(printer, "n$0", number),
                                             FORMAT(printer, "n_threads$0", number));
    }
}

static Str index_of(Printer *printer, unsigned rank, unsigned axis) {
    unsigned from_last = rank - 1 - axis;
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
        routine->thread_indices[axis] = target      ? variables[axis]->spelling
                                        : rank == 1 ? first_free(printer, STR("tid"), STR("thread"))
                                                    : names_numbered(printer, STR("tid"));
        target = target ? target->next : NULL;
    }
}

void launch_print_indices(Printer *printer) {
    Routine *routine = printer->routine;
    unsigned rank = routine->instance->launch_rank;
    Variable *variables[PLAIN_MAX_RANK];
    name_sizes(printer, rank);
    name_indices(printer, rank, variables);
    Str outside = STR("");
    for (unsigned axis = 0; axis < rank; axis++) {
        Variable *variable = variables[axis];
        bool is_guarded = axis + 2 >= rank;
        if (variable) {
            sign_declare(printer, variable);
        }
        if (is_guarded || !variable || variable->is_read || variable->writes > 1) {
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
    LINE(printer, "if ($0) return;", outside);
    lines_blank(printer);
}

// A kernel of three or four axes has exactly as many blocks as it needs along the first.
Str launch_add_sizes(Printer *printer, Str list, Str prefix) {
    const Routine *routine = printer->routine;
    for (unsigned axis = routine->instance->launch_rank > 2; axis < routine->instance->launch_rank;
         axis++) {
        list = code_list_add(printer, list, FORMAT(printer, "$0$1", prefix, routine->sizes[axis]));
    }
    return list;
}

void launch_print_call(Printer *printer, const Routine *kernel, const Code *sizes, Str arguments,
                       const LaunchNames *names) {
    unsigned rank = kernel->instance->launch_rank;
    Str words[PLAIN_MAX_RANK + 1] = {[PLAIN_MAX_RANK] = names->block};
    for (unsigned axis = 0; axis < rank; axis++) {
        words[axis] =
            code_operand(printer, sizes[axis], rank == 4 && axis < 2 ? LEVEL_UNARY : LEVEL_SUM);
        arguments =
            rank > 2 && axis == 0 ? arguments : code_list_add(printer, arguments, sizes[axis].text);
    }
    if (rank == 1) {
        LINE(printer, "const int $0 = 256;", names->block);
        LINE(printer, "const int $0 = ($1 + $2 - 1) / $2;", names->grid, words[0], names->block);
    } else {
        LINE(printer, "const dim3 $0($1);", names->block, str_from(SHAPES[rank].block));
        LINE(printer, "const dim3 $0($1);", names->grid,
             code_expand(printer, SHAPES[rank].grid, SCALAR_INT32, words));
    }
    LINE(printer, "$0<<<$1," GLUE "$2," GLUE "0," GLUE "$3>>>($4);",
         names_reach(printer, kernel->name), names->grid, names->block, names->stream, arguments);
}

// Only its parameters are in the way of the launcher's own names.
static Str host_name(Printer *printer, Str wanted) {
    const Routine *routine = printer->routine;
    bool is_taken = str_equal(wanted, routine->name);
    for (size_t i = 0; i < routine->instance->signature.parameter_count; i++) {
        is_taken |= str_equal(routine->parameters[i]->spelling, wanted);
    }
    return is_taken ? names_fresh(printer, FORMAT(printer, "launch_$0", wanted)) : wanted;
}

void launch_print_launcher(Printer *printer, Routine *kernel) {
    const Node *definition = kernel->instance->function->node;
    function_begin(printer, kernel);
    LaunchNames names = {host_name(printer, STR("stream")), host_name(printer, STR("block")),
                         host_name(printer, STR("grid"))};
    Str parameters = function_parameters(printer, PARAMETERS_HOST);
    Code sizes[PLAIN_MAX_RANK];
    Str is_empty = STR("");
    for (unsigned axis = 0; axis < kernel->instance->launch_rank; axis++) {
        sizes[axis] = code_atom(kernel->sizes[axis]);
        parameters =
            code_list_add(printer, parameters, FORMAT(printer, "int $0", sizes[axis].text));
        is_empty =
            FORMAT(printer, axis > 0 ? "$0 || $1 <= 0" : "$1 <= 0", is_empty, sizes[axis].text);
    }
    LINE(printer, "if ($0) return;", is_empty);
    launch_print_call(printer, kernel, sizes, function_parameters(printer, PARAMETERS_PASSED),
                      &names);
    Str name = names_claim(printer, definition,
                           FORMAT(printer, "launch_$0", definition->definition->name->text),
                           STR(""), kernel);
    function_end(printer, FORMAT(printer, "extern \"C\" void $0($1, cudaStream_t $2)", name,
                                 parameters, names.stream));
}
