#include "compiler/plain/function.h"

#include "compiler/plain/comments.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/launch.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/statement.h"
#include "compiler/plain/storage.h"
#include "compiler/plain/sweep.h"
#include "compiler/plain/threads.h"
#include "compiler/plain/types.h"

// A reference could see a store that the function makes, to an array or to a result.
static bool is_passed_by_reference(const Routine *routine, const Variable *parameter) {
    Type type = parameter->type;
    bool is_large =
        type.kind == TYPE_STRUCT || (type_is_composite(type) && type_component_count(type) > 4);
    return is_large && variable_is_constant(parameter) && !routine->has_effect && !routine->results;
}

static Str print_parameter(Printer *printer, const Variable *parameter, ParameterStyle style) {
    const Node *where = printer->routine->instance->function->node;
    if (style == PARAMETERS_PASSED) {
        return parameter->spelling;
    }
    if (type_is_array(parameter->type)) {
        return FORMAT(printer, style == PARAMETERS_KERNEL ? "$0 __restrict__ $1" : "$0 $1",
                      types_spell_pointer(printer, where, parameter->type, parameter->is_stored),
                      parameter->spelling);
    }
    bool is_reference =
        style == PARAMETERS_DEVICE && is_passed_by_reference(printer->routine, parameter);
    bool is_only_set =
        style != PARAMETERS_HOST && !parameter->is_read && !variable_is_constant(parameter);
    return FORMAT(printer,
                  is_reference  ? "const $0& $1"
                  : is_only_set ? "[[maybe_unused]] $0 $1"
                                : "$0 $1",
                  types_spell(printer, where, parameter->type), parameter->spelling);
}

Str function_parameters(Printer *printer, ParameterStyle style) {
    const Routine *routine = printer->routine;
    size_t start = code_begin(printer);
    for (size_t i = 0; i < routine->instance->signature.parameter_count; i++) {
        const Variable *parameter = routine->parameters[i];
        buffer_append(printer->stack, i > 0 ? STR(", ") : STR(""));
        if (style == PARAMETERS_KERNEL || style == PARAMETERS_DEVICE) {
            buffer_append(printer->stack, comments_of_parameter(printer, i));
        }
        buffer_append(printer->stack, print_parameter(printer, parameter, style));
        for (int axis = 0; axis < parameter->type.dimensions; axis++) {
            if (parameter->extents[axis].length > 0) {
                buffer_append(printer->stack,
                              style == PARAMETERS_PASSED ? STR("," GLUE) : STR("," GLUE "int "));
                buffer_append(printer->stack, parameter->extents[axis]);
            }
        }
    }
    return code_end(printer, start);
}

void function_begin(Printer *printer, Routine *routine) {
    printer->routine = routine;
    printer->indentation = 1;
    buffer_clear(printer->body);
}

void function_end(Printer *printer, Str head) {
    Buffer *out = &printer->sections[SECTION_FUNCTIONS];
    lines_write(out, 0, head);
    BUFFER_LITERAL(out, "{\n");
    lines_close(printer);
    buffer_append(out, buffer_text(printer->body));
    BUFFER_LITERAL(out, "\n");
}

// Results are named after what the last `return` gives.
static void name_results(Printer *printer) {
    Routine *routine = printer->routine;
    size_t count = routine->instance->body->results.count;
    const Node *value = flow_last_return(routine_body(routine))->child;
    const Node *part = value->kind == NODE_TUPLE ? value->child : NULL;
    routine->results = ARENA_ARRAY(printer->arena, Str, count);
    for (size_t i = 0; i < count; i++, part = part ? part->next : NULL) {
        routine->results[i] =
            part && part->kind == NODE_NAME
                ? names_fresh(printer, FORMAT(printer, "$0_out", part->name->text))
                : names_numbered(printer, STR("out"));
    }
}

static void print_device_function(Printer *printer) {
    const Routine *routine = printer->routine;
    const Node *definition = routine->instance->function->node;
    Values results = routine->instance->body->results;
    if (results.count > 1) {
        name_results(printer);
    }
    statement_print_body(printer);
    Str parameters = function_parameters(printer, PARAMETERS_DEVICE);
    for (size_t i = 0; results.count > 1 && i < results.count; i++) {
        Str type = types_spell(printer, definition, results.items[i]->type);
        parameters = code_list_add(printer, parameters,
                                   FORMAT(printer, "$0& $1", type, routine->results[i]));
    }
    Str result =
        results.count == 1 ? types_spell(printer, definition, results.items[0]->type) : STR("void");
    function_end(printer,
                 FORMAT(printer, "static __device__ $0 $1($2)", result, routine->name, parameters));
}

static void view_parameters(const Routine *routine) {
    for (size_t i = 0; i < routine->instance->signature.parameter_count; i++) {
        Variable *parameter = routine->parameters[i];
        if (type_is_array(parameter->type)) {
            parameter->view = (View){.pointer = code_atom(parameter->spelling),
                                     .type = parameter->type,
                                     .rank = parameter->type.dimensions,
                                     .parameter = parameter};
        }
    }
}

void function_print(Printer *printer, Routine *routine) {
    const Function *function = routine->instance->function;
    const Node *definition = function->node;
    bool is_kernel = function->kind == FUNCTION_KERNEL;
    function_begin(printer, routine);
    routine->name = names_claim(printer, definition, definition->definition->name->text,
                                is_kernel ? STR("_kernel") : STR("_fn"), routine);
    printer->line = definition->line;
    comments_skip(printer, definition->child);
    comments_describe(printer, definition, &printer->sections[SECTION_FUNCTIONS]);
    view_parameters(routine);
    if (!is_kernel) {
        print_device_function(printer);
        return;
    }
    threads_print_indices(printer);
    size_t start = printer->body->length;
    printer->defers_breaks = routine->block != NULL;
    statement_print_body(printer);
    if (routine->block) {
        storage_settle(printer, start);
    }
    Str parameters = launch_add_sizes(printer, function_parameters(printer, PARAMETERS_KERNEL));
    // A larger block may not get all the registers that the compiler would otherwise take.
    const char *head = launch_threads(routine) > LAUNCH_THREADS
                           ? "__global__ void __launch_bounds__($2) $0($1)"
                           : "__global__ void $0($1)";
    function_end(printer, FORMAT(printer, head, routine->name, parameters,
                                 routine->block ? lines_glued(printer, sweep_spell_threads(printer))
                                                : STR("")));
}
