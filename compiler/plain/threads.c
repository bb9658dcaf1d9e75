#include "compiler/plain/threads.h"

#include "compiler/plain/comments.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/sign.h"
#include "compiler/plain/sizes.h"
#include "compiler/plain/study.h"

enum { GRID_AXES = 3 };

// Whether something is added to the index, or taken from it.
static bool is_shifted(const Printer *printer, const Node *node, const Variable *index) {
    bool is_sum = node->kind == NODE_BINARY && (node->op == TOKEN_PLUS || node->op == TOKEN_MINUS);
    FOR_EACH_CHILD(child, node) {
        if ((is_sum && variable_of(printer, child) == index) || is_shifted(printer, child, index)) {
            return true;
        }
    }
    return false;
}

static bool is_stencil(const Printer *printer, unsigned rank, Variable *const *indices) {
    const Node *body = routine_body(printer->routine);
    bool holds = rank > 1 && rank <= GRID_AXES && !printer->routine->block;
    for (unsigned axis = 0; holds && axis < rank; axis++) {
        holds = indices[axis] && is_shifted(printer, body, indices[axis]);
    }
    return holds;
}

static bool surely_touches_own_element(const Printer *printer, const Node *node) {
    bool found = study_is_own_element(printer, node);
    bool only_first = node->kind == NODE_BOOLEAN || node->kind == NODE_CONDITIONAL ||
                      node->kind == NODE_COMPARE || node->kind == NODE_ASSERT;
    for (const Node *child = node->child; child && child->kind != NODE_BLOCK && !found;
         child = only_first ? NULL : child->next) {
        found = surely_touches_own_element(printer, child);
    }
    return found;
}

// A launch whose every thread has an element is no larger than an array can be.
static bool spans_array(const Printer *printer, const Node *body) {
    FOR_EACH_CHILD(statement, body) {
        bool touches = surely_touches_own_element(printer, statement);
        if (touches || flow_last_return(statement)) {
            return touches;
        }
    }
    return false;
}

// Elements lie side by side along the last axis, so it goes to x.
static Str index_in_stencil(Printer *printer, unsigned from_last) {
    return FORMAT(printer,
                  from_last < 2 ? "blockIdx.$0 * blockDim.$0 + threadIdx.$0" : "blockIdx.$0",
                  (Str){&"xyz"[from_last], 1});
}

static Str index_in_line(Printer *printer, Str thread, unsigned rank, unsigned axis) {
    const Str *sizes = printer->routine->sizes;
    for (unsigned later = rank - 1; later > axis; later--) {
        thread = FORMAT(printer, "$0 / $1", thread, sizes[later]);
    }
    return axis > 0 ? FORMAT(printer, "$0 % $1", thread, sizes[axis]) : thread;
}

static Str thread_in_line(Printer *printer, unsigned rank) {
    if (rank == 1) {
        return STR("blockIdx.x * blockDim.x + threadIdx.x");
    }
    Str name = names_either(printer, STR("tid"), STR("thread"));
    LINE(printer,
         printer->routine->is_vast
             ? "const size_t $0 = ^size_t(blockIdx.x) * blockDim.x + threadIdx.x;"
             : "const int $0 = blockIdx.x * blockDim.x + threadIdx.x;",
         name);
    return name;
}

static void find_indices(Printer *printer, unsigned rank, Str *values) {
    const Routine *routine = printer->routine;
    if (routine->block && rank > GRID_AXES) {
        printer_refuse(printer, routine->instance->function->node,
                       "tiles in a launch of four axes");
    }
    Str thread = routine_is_in_line(routine) ? thread_in_line(printer, rank) : STR("");
    for (unsigned axis = 0; axis < rank; axis++) {
        values[axis] = routine->block ? FORMAT(printer, "blockIdx.$0", (Str){&"xyz"[axis], 1})
                       : routine->is_stencil ? index_in_stencil(printer, rank - 1 - axis)
                                             : index_in_line(printer, thread, rank, axis);
    }
}

// Along the other axes there are exactly as many threads, or blocks, as are needed.
static bool needs_guard(const Routine *routine, unsigned axis) {
    return routine->is_stencil ? axis + 2 >= routine->instance->launch_rank
                               : axis == 0 && !routine->block;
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
    for (unsigned axis = 0; printer->routine->is_stencil && axis + 1 < rank; axis++) {
        if (str_is(sizes_letter(printer->routine->thread_indices[axis]), "x")) {
            comments_add(printer, STR("# CUDA's x goes to the last, contiguous axis"));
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

bool threads_extend_guard(Printer *printer, Code test) {
    const Guard *guard = &printer->routine->guard;
    if (guard->test.text.length == 0 || printer->body->length != guard->end) {
        return false;
    }
    printer->body->length = guard->start;
    print_guard(printer, code_binary(printer, guard->test, STR("||"), LEVEL_OR, test));
    return true;
}

void threads_print_indices(Printer *printer) {
    Routine *routine = printer->routine;
    unsigned rank = routine->instance->launch_rank;
    Variable *variables[PLAIN_MAX_RANK];
    Str values[PLAIN_MAX_RANK];
    name_indices(printer, rank, variables);
    routine->is_stencil = is_stencil(printer, rank, variables);
    routine->is_vast =
        rank > 1 && routine_is_in_line(routine) && !spans_array(printer, routine_body(routine));
    sizes_name(printer);
    explain_axes(printer, rank);
    find_indices(printer, rank, values);
    Str outside = STR("");
    for (unsigned axis = 0; axis < rank; axis++) {
        Variable *variable = variables[axis];
        bool is_guarded = needs_guard(routine, axis);
        if (variable) {
            sign_declare(printer, variable);
        }
        if (is_guarded ||
            (variable ? variable->is_read || variable->writes > 1 : routine->thread_calls > 0)) {
            LINE(printer,
                 !variable || variable_is_constant(variable) ? "const int $0 = $1;"
                                                             : "int $0 = $1;",
                 routine->thread_indices[axis], values[axis]);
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
