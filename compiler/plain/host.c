#include "compiler/plain/host.h"

#include "compiler/plain/access.h"
#include "compiler/plain/call.h"
#include "compiler/plain/comments.h"
#include "compiler/plain/emptiness.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/function.h"
#include "compiler/plain/launch.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/loop.h"
#include "compiler/plain/names.h"
#include "compiler/plain/script.h"
#include "compiler/plain/types.h"

typedef struct {
    Str name;
    const Routine *kernel; // the first to need it
} NamedBlock;

typedef struct {
    Printer *printer;
    Str stream;
    NamedBlock blocks[2]; // of one axis and of two
    Str is_empty;         // tests the sizes that were just declared; may be empty
    Str has_failed;       // tests the temporaries that nothing has used yet; may be empty
    Str guard;            // the test of the open `if` around launches; may be empty
    Str grid, extents;    // the last grid, while it is in scope
} Script;

static bool launches(const Program *program, const Node *node) {
    bool found = script_calls_warp(program, node, " launch launch_tiled ");
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = launches(program, child);
    }
    return found;
}

const Node *host_find(const Program *program) {
    const Node *last = program->main->tree->child;
    while (last && last->next) {
        last = last->next;
    }
    return last && last->kind == NODE_FUNCTION && !node_child(last, 2)->child &&
                   launches(program, last)
               ? last
               : NULL;
}

static Variable *add_local(Printer *printer, const Node *node, Type type) {
    Local *local = names_mention(printer, node->name);
    if (local->visible || printer->loop_depth > 0) {
        script_refuse(printer, node);
    }
    Variable *variable = local->visible = ARENA_NEW(printer->arena, Variable);
    *variable = (Variable){.spelling = local->spelling,
                           .type = type,
                           .writes = 1,
                           .is_parameter = true,
                           .is_read = true};
    variable->view = (View){code_atom(variable->spelling), .type = type, .rank = type.dimensions,
                            .parameter = variable};
    return variable;
}

// Temporaries

// `factor` may be empty.
static Code times_length(Printer *printer, Code factor, const Variable *array) {
    for (int axis = 0; axis < array->view.rank; axis++) {
        Code extent = access_extent(printer, &array->view, axis);
        if (factor.text.length == 0) {
            factor = extent;
        } else if (!str_is(extent.text, "1")) {
            factor = code_binary(printer, factor, STR("*"), LEVEL_PRODUCT, extent);
        }
    }
    return factor;
}

static void print_zeroing(const Script *script, const Node *where, Variable *array) {
    Printer *printer = script->printer;
    Code size = CALL(printer, "sizeof($0)", types_spell(printer, where, type_element(array->type)));
    array->is_stored = true;
    LINE(printer, "cudaMemsetAsync($0, 0, $1, $2);", array->view.pointer.text,
         times_length(printer, size, array).text, script->stream);
}

static Type element_type(const Printer *printer, const Node *node) {
    Type type = type_scalar(SCALAR_FLOAT32);
    if (node && node->kind == NODE_NAME && str_is_listed(node->name->text, " float int bool ")) {
        return type_scalar(str_is(node->name->text, "float") ? SCALAR_FLOAT32
                           : str_is(node->name->text, "int") ? SCALAR_INT32
                                                             : SCALAR_BOOL);
    }
    if (node && !(node->kind == NODE_ATTRIBUTE && type_from_name(node->name->text, &type))) {
        script_refuse(printer, node);
    }
    return type;
}

static void print_temporary(Script *script, const Node *target, const Node *call) {
    Printer *printer = script->printer;
    const Node *bound[2];
    Code sizes[PLAIN_MAX_RANK];
    script_bind(printer, call, (const char *[]){"shape", "dtype"}, COUNT_OF(bound), bound);
    int rank = bound[0] ? script_sizes(printer, bound[0], sizes) : 0;
    if (rank == 0) {
        script_refuse(printer, call);
    }
    Variable *array = add_local(printer, target, type_array(element_type(printer, bound[1]), rank));
    for (int axis = 0; axis < rank; axis++) {
        array->extents[axis] = sizes[axis].level == LEVEL_ATOM ? sizes[axis].text : STR("");
        if (sizes[axis].level != LEVEL_ATOM) {
            LINE(printer, "const int $0 = $1;", access_extent(printer, &array->view, axis).text,
                 sizes[axis].text);
        }
    }
    LINE(printer, "@Scratch<$0> $1($2, $3);", types_spell(printer, call, type_element(array->type)),
         array->spelling, times_length(printer, code_atom(STR("")), array).text, script->stream);
    array->source = call;
    array->view.pointer = CALL(printer, "$0.data", array->spelling);
    script->has_failed =
        FORMAT(printer, script->has_failed.length > 0 ? "$0 || $1.failed()" : "$1.failed()",
               script->has_failed, array->spelling);
}

// Launches

// The kernel's pointers are restricted, so an array that it stores to may be passed only once.
static Str print_array(Printer *printer, const Routine *kernel, size_t position,
                       const Node *const *given) {
    const Variable *parameter = kernel->parameters[position];
    Variable *array = script_array(printer, given[position]);
    bool fits = type_fits(array->type, parameter->type);
    for (size_t i = 0; i < position; i++) {
        fits &= script_local(printer, given[i]) != array ||
                !(parameter->is_stored || kernel->parameters[i]->is_stored);
    }
    if (!fits) {
        printer_refuse(printer, given[position],
                       "an array of another type, or one that is passed twice and stored to");
    }
    array->is_stored |= parameter->is_stored;
    return call_array_arguments(printer, &array->view, parameter);
}

static Str print_arguments(Printer *printer, const Routine *kernel, const Node *const *given) {
    Str text = STR("");
    for (size_t i = 0; i < kernel->instance->signature.parameter_count; i++) {
        Type type = kernel->parameters[i]->type;
        text = code_list_add(printer, text,
                             type_is_array(type) ? print_array(printer, kernel, i, given)
                                                 : script_value(printer, given[i], type).text);
    }
    return text;
}

static Str block_of(Script *script, const Routine *kernel) {
    if (kernel->block) {
        return code_number(script->printer, launch_threads(kernel));
    }
    NamedBlock *block = &script->blocks[kernel->is_stencil];
    if (!block->kernel) {
        *block = (NamedBlock){
            names_fresh(script->printer, kernel->is_stencil ? STR("block_2d") : STR("block")),
            kernel};
    }
    return block->name;
}

static LaunchNames configure(Script *script, const Routine *kernel, const Code *sizes) {
    Printer *printer = script->printer;
    unsigned rank = kernel->instance->launch_rank;
    if (rank == 1 && !kernel->block && str_is(sizes[0].text, "1")) {
        return (LaunchNames){script->stream, STR("1"), STR("1")};
    }
    Str block = block_of(script, kernel);
    Str extents = launch_grid(printer, kernel, sizes, block, true);
    if (!launch_has_grid_of_axes(kernel)) {
        return (LaunchNames){script->stream, block, extents};
    }
    if (!str_equal(extents, script->extents)) {
        script->extents = extents;
        script->grid = names_short(printer, names_is_free(printer, STR("grid"))
                                                ? STR("grid")
                                                : FORMAT(printer, "$0_grid", kernel->name));
        launch_declare_grid(printer, kernel, script->grid, extents);
    }
    return (LaunchNames){script->stream, block, script->grid};
}

static void print_launch(Script *script, const Node *call, const Node *const *bound) {
    Printer *printer = script->printer;
    Code sizes[PLAIN_MAX_RANK];
    const Routine *kernel = script_kernel(printer, bound[LAUNCH_KERNEL]);
    names_reach(printer, kernel->name);
    if (script_sizes(printer, bound[LAUNCH_DIM], sizes) != (int)kernel->instance->launch_rank ||
        script_calls_warp(printer->program, call, " launch_tiled ") != (kernel->block != NULL)) {
        printer_refuse(printer, call, "a launch whose axes or tiles are not those of its kernel");
    }
    Str arguments =
        print_arguments(printer, kernel, script_arguments(printer, call, kernel, bound));
    LaunchNames names = configure(script, kernel, sizes);
    launch_print_call(printer, kernel, sizes, arguments, &names);
}

// Launches in a row that need the same test share one `if`.
static void switch_guard(Script *script, Str test) {
    if (str_equal(test, script->guard)) {
        return;
    }
    if (script->guard.length > 0) {
        lines_close(script->printer);
        script->extents = STR("");
    }
    script->guard = test;
    if (test.length > 0) {
        lines_open(script->printer, FORMAT(script->printer, "if ($0)", test));
    }
}

// Statements

static void print_statements(Script *script, const Node *statement);

static void print_loop(Script *script, const Node *loop) {
    Printer *printer = script->printer;
    const Node *range = loop->child->next;
    if (range->kind != NODE_CALL || range->child->kind != NODE_NAME ||
        !str_is(range->child->name->text, "range") || node_child_count(range) != 2 ||
        loop->child->kind != NODE_NAME || script_local(printer, loop->child) ||
        node_child(loop, 3)->child) {
        script_refuse(printer, loop);
    }
    Local *local = names_mention(printer, loop->child->name);
    Variable counter = {.spelling = str_is(local->spelling, "_") ? loop_name_counter(printer, loop)
                                                                 : local->spelling,
                        .type = type_scalar(SCALAR_INT32)};
    lines_open(printer, FORMAT(printer, "for (int $0 = 0; $0 < $1; ++$0)", counter.spelling,
                               script_int(printer, range->child->next).text));
    local->visible = &counter;
    printer->loop_depth++;
    print_statements(script, node_child(loop, 2)->child);
    printer->loop_depth--;
    local->visible = NULL;
    lines_close(printer);
}

static void print_size(Script *script, const Node *statement, Str remark) {
    Printer *printer = script->printer;
    const Node *target = statement->child;
    Code value = script_int(printer, target->next);
    bool is_known = emptiness_is_positive(printer, target->next);
    Variable *variable = add_local(printer, target, type_scalar(SCALAR_INT32));
    LINE(printer, "const int $0 = $1;", variable->spelling, value.text);
    comments_remark(printer, remark);
    variable->is_positive =
        is_known ||
        (printer->indentation == 1 && emptiness_all_need(printer, statement->next, target->name));
    if (variable->is_positive && !is_known) {
        script->is_empty =
            FORMAT(printer, script->is_empty.length > 0 ? "$0 || $1 <= 0" : "$1 <= 0",
                   script->is_empty, variable->spelling);
    }
}

static void print_statement(Script *script, const Node *statement, Str remark) {
    Printer *printer = script->printer;
    const Node *first = statement->child;
    const Node *bound[LAUNCH_ARGUMENTS];
    bool assigns = statement->kind == NODE_ASSIGN && first->kind == NODE_NAME && !first->next->next;
    if (assigns && script_calls_warp(printer->program, first->next, " zeros empty ")) {
        print_temporary(script, first, first->next);
    } else if (assigns) {
        print_size(script, statement, remark);
        return;
    } else if (script_bind_launch(printer, statement, bound)) {
        print_launch(script, first, bound);
    } else if (script_is_zeroing(statement)) {
        print_zeroing(script, first, script_array(printer, first->child->child));
    } else {
        script_refuse(printer, statement);
    }
    comments_remark(printer, remark);
}

static void return_if(Printer *printer, Str *test) {
    if (test->length > 0) {
        LINE(printer, "if ($0) return;", *test);
        *test = STR("");
    }
}

// Sizes that are declared in a row share one test, and so do temporaries.
static void print_pending_tests(Script *script, const Node *statement) {
    Printer *printer = script->printer;
    bool assigns = statement->kind == NODE_ASSIGN;
    if (!assigns || script_calls_warp(printer->program, statement->child->next, " zeros empty ")) {
        return_if(printer, &script->is_empty);
    }
    if (!assigns) {
        return_if(printer, &script->has_failed);
    }
}

static void print_statements(Script *script, const Node *statement) {
    Printer *printer = script->printer;
    for (; statement; statement = statement->next) {
        if (node_is_docstring(statement)) {
            comments_skip(printer, statement);
            continue;
        }
        print_pending_tests(script, statement);
        Str guard = emptiness_guard(printer, statement);
        switch_guard(script, str_equal(guard, script->guard) ? guard : STR(""));
        Str remark = comments_reach(printer, statement);
        switch_guard(script, guard);
        if (statement->kind == NODE_FOR) {
            print_loop(script, statement);
        } else {
            print_statement(script, statement, remark);
        }
    }
    switch_guard(script, STR(""));
    script->extents = STR("");
}

// It is given the outward form of a function that has been lowered.
static Routine *make_routine(Printer *printer, const Node *definition) {
    Function *function = ARENA_NEW(printer->arena, Function);
    Routine *routine = ARENA_NEW(printer->arena, Routine);
    function->node = definition;
    function->declared =
        (Instance){function, .signature.parameter_count = node_child_count(definition->child)};
    routine->instance = &function->declared;
    routine->notes = ARENA_ARRAY(printer->arena, Note, function_node_count(function));
    routine->parameters =
        ARENA_ARRAY(printer->arena, Variable *, node_child_count(definition->child) + 1);
    return routine;
}

static void add_parameters(Printer *printer, const Node *definition) {
    const Object *closure =
        environment_find(&printer->program->main->globals, definition->definition->name);
    size_t count = 0;
    FOR_EACH_CHILD(parameter, definition->child) {
        const Object *annotation =
            object_is(closure, OBJECT_CLOSURE) && closure->closure->node == definition
                ? closure->closure->annotations[count]
                : NULL;
        if (!object_is(annotation, OBJECT_TYPE) || parameter->op ||
            !type_is_numeric(type_element(annotation->type))) {
            script_refuse(printer, parameter);
        }
        printer->routine->parameters[count++] = add_local(printer, parameter, annotation->type);
    }
}

// The blocks are known last, and are declared first.
static void declare_blocks(const Script *script) {
    Printer *printer = script->printer;
    Str statements = lines_take_from(printer, 0);
    for (size_t i = 0; i < COUNT_OF(script->blocks); i++) {
        if (script->blocks[i].kernel) {
            launch_declare_block(printer, script->blocks[i].name, script->blocks[i].kernel);
        }
    }
    buffer_append(printer->body, statements);
}

void host_print(Printer *printer, const Node *definition) {
    function_begin(printer, make_routine(printer, definition));
    flow_name_locals(printer);
    add_parameters(printer, definition);
    Script script = {.printer = printer,
                     .stream = names_fresh(printer, STR("stream")),
                     .is_empty = STR(""),
                     .has_failed = STR(""),
                     .guard = STR(""),
                     .extents = STR("")};
    printer->line = definition->line;
    comments_skip(printer, definition->child);
    comments_describe(printer, definition, &printer->sections[SECTION_FUNCTIONS]);
    print_statements(&script, definition->child->next->child);
    declare_blocks(&script);
    launch_end_launcher(printer, function_parameters(printer, PARAMETERS_HOST), script.stream);
}
