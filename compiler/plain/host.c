#include "compiler/plain/host.h"

#include "compiler/plain/access.h"
#include "compiler/plain/call.h"
#include "compiler/plain/flow.h"
#include "compiler/plain/function.h"
#include "compiler/plain/launch.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/literal.h"
#include "compiler/plain/names.h"
#include "compiler/plain/types.h"

typedef struct {
    Printer *printer;
    Str stream;
    Str blocks[2]; // of one axis and of two, once they are needed
    Variable *temporaries;
} Script;

static _Noreturn void refuse(const Printer *printer, const Node *node) {
    printer_refuse(printer, node, "this in a function that launches kernels");
}

static const Object *global_of(const Program *program, const Node *node) {
    return node->kind == NODE_NAME ? environment_find(&program->main->globals, node->name) : NULL;
}

static bool calls_warp(const Program *program, const Node *node, const char *names) {
    const Node *callee = node->kind == NODE_CALL ? node->child : NULL;
    const Object *library =
        callee && callee->kind == NODE_ATTRIBUTE ? global_of(program, callee->child) : NULL;
    return object_is(library, OBJECT_LIBRARY) && library->library == LIBRARY_WARP &&
           str_is_listed(callee->name->text, names);
}

static bool launches(const Program *program, const Node *node) {
    bool found = calls_warp(program, node, " launch launch_tiled ");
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

static Variable *local_of(Printer *printer, const Node *node) {
    return node->kind == NODE_NAME ? names_mention(printer, node->name)->visible : NULL;
}

static Variable *array_of(Printer *printer, const Node *node) {
    Variable *variable = local_of(printer, node);
    if (!variable || !type_is_array(variable->type)) {
        refuse(printer, node);
    }
    return variable;
}

static Variable *add_local(Printer *printer, const Node *node, Type type) {
    Local *local = names_mention(printer, node->name);
    if (local->visible || printer->indentation > 1) {
        refuse(printer, node);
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

// Expressions

static Code print_value(Printer *printer, const Node *node, Type type);

static Code print_extent(Printer *printer, const Node *node) {
    const Node *shape = node->child;
    Number axis;
    if (shape->kind != NODE_ATTRIBUTE || !str_is(shape->name->text, "shape") ||
        !literal_of_node(shape->next, &axis) || axis.kind != NUMBER_INT || axis.is_negative ||
        axis.magnitude >= array_of(printer, shape->child)->type.dimensions) {
        refuse(printer, node);
    }
    return access_extent(printer, &array_of(printer, shape->child)->view, (int)axis.magnitude);
}

// Python's `//` rounds down, so only a size, which is never negative, may have one.
static Code print_arithmetic(Printer *printer, const Node *node, Type type) {
    bool is_sum = node->op == TOKEN_PLUS || node->op == TOKEN_MINUS;
    bool divides = node->op == TOKEN_DOUBLE_SLASH && printer->indices == PLAIN_INDICES_NONNEGATIVE;
    divides |= node->op == TOKEN_DOUBLE_SLASH && node->child->kind == NODE_SUBSCRIPT &&
               node->child->next->kind != NODE_UNARY;
    if (!is_sum && node->op != TOKEN_STAR && !divides) {
        refuse(printer, node);
    }
    Code left = print_value(printer, node->child, type);
    return code_binary(printer, left, divides ? STR("/") : str_from(token_spelling(node->op)),
                       is_sum ? LEVEL_SUM : LEVEL_PRODUCT,
                       print_value(printer, node->child->next, type));
}

static Code print_value(Printer *printer, const Node *node, Type type) {
    const Variable *variable = local_of(printer, node);
    const Object *global = variable ? NULL : global_of(printer->program, node);
    bool is_int = type_fits(type, type_scalar(SCALAR_INT32));
    Number number;
    if (variable && type_fits(variable->type, type) && !type_is_array(type)) {
        return code_atom(variable->spelling);
    }
    if (object_is(global, OBJECT_CONSTANT) && type_fits(global->constant.type, type)) {
        return literal_named(printer, node, &global->constant);
    }
    if (type.kind == TYPE_SCALAR && literal_of_node(node, &number) &&
        (number.kind != NUMBER_FLOAT || scalar_is_float(type.scalar))) {
        return literal_scalar(printer, number, type.scalar, node);
    }
    if (!is_int || (node->kind != NODE_SUBSCRIPT && node->kind != NODE_BINARY)) {
        refuse(printer, node);
    }
    return node->kind == NODE_BINARY ? print_arithmetic(printer, node, type)
                                     : print_extent(printer, node);
}

static Code print_int(Printer *printer, const Node *node) {
    return print_value(printer, node, type_scalar(SCALAR_INT32));
}

// A number, a tuple or list of them, or an array's shape. Returns their count.
static int print_sizes(Printer *printer, const Node *node, Code *sizes) {
    int count = 0;
    if (node->kind == NODE_ATTRIBUTE && str_is(node->name->text, "shape")) {
        for (const View *view = &array_of(printer, node->child)->view; count < view->rank;
             count++) {
            sizes[count] = access_extent(printer, view, count);
        }
        return count;
    }
    bool is_listed = node->kind == NODE_TUPLE || node->kind == NODE_LIST;
    for (const Node *item = is_listed ? node->child : node; item;
         item = is_listed ? item->next : NULL) {
        if (count == PLAIN_MAX_RANK) {
            refuse(printer, item);
        }
        sizes[count++] = print_int(printer, item);
    }
    return count;
}

// Takes the arguments that have these names, in this order. `device` makes no difference.
static void bind(const Printer *printer, const Node *call, const char *const *names, size_t count,
                 const Node **bound) {
    size_t position = 0;
    memset(bound, 0, count * sizeof(const Node *));
    for (const Node *argument = call->child->next; argument; argument = argument->next) {
        size_t index = argument->kind == NODE_KEYWORD ? 0 : position++;
        while (argument->kind == NODE_KEYWORD && index < count &&
               !str_is(argument->name->text, names[index])) {
            index++;
        }
        if (index < count) {
            bound[index] = node_argument(argument);
        } else if (argument->kind != NODE_KEYWORD || !str_is(argument->name->text, "device")) {
            refuse(printer, argument);
        }
    }
}

// Temporaries

static Str byte_count(Printer *printer, const Node *where, Variable *array) {
    Code bytes =
        CALL(printer, "sizeof($0)", types_spell(printer, where, type_element(array->type)));
    for (int axis = 0; axis < array->view.rank; axis++) {
        Code extent = access_extent(printer, &array->view, axis);
        bytes = str_is(extent.text, "1")
                    ? bytes
                    : code_binary(printer, bytes, STR("*"), LEVEL_PRODUCT, extent);
    }
    return bytes.text;
}

static void print_zeroing(const Script *script, const Node *where, Variable *array) {
    array->is_stored = true;
    LINE(script->printer, "cudaMemsetAsync($0, 0, $1, $2);", array->spelling,
         byte_count(script->printer, where, array), script->stream);
}

static Type element_type(const Printer *printer, const Node *node) {
    Type type = type_scalar(SCALAR_FLOAT32);
    if (node && node->kind == NODE_NAME && str_is_listed(node->name->text, " float int bool ")) {
        return type_scalar(str_is(node->name->text, "float") ? SCALAR_FLOAT32
                           : str_is(node->name->text, "int") ? SCALAR_INT32
                                                             : SCALAR_BOOL);
    }
    if (node && !(node->kind == NODE_ATTRIBUTE && type_from_name(node->name->text, &type))) {
        refuse(printer, node);
    }
    return type;
}

static void print_temporary(Script *script, const Node *target, const Node *call) {
    Printer *printer = script->printer;
    const Node *bound[2];
    Code sizes[PLAIN_MAX_RANK];
    bind(printer, call, (const char *[]){"shape", "dtype"}, COUNT_OF(bound), bound);
    int rank = bound[0] ? print_sizes(printer, bound[0], sizes) : 0;
    if (rank == 0) {
        refuse(printer, call);
    }
    Variable *array = add_local(printer, target, type_array(element_type(printer, bound[1]), rank));
    for (int axis = 0; axis < rank; axis++) {
        array->extents[axis] = sizes[axis].level == LEVEL_ATOM ? sizes[axis].text : STR("");
        if (sizes[axis].level != LEVEL_ATOM) {
            LINE(printer, "const int $0 = $1;", access_extent(printer, &array->view, axis).text,
                 sizes[axis].text);
        }
    }
    LINE(printer, "$0 $1;", types_spell_pointer(printer, call, array->type, true), array->spelling);
    LINE(printer, "cudaMallocAsync(&$0, $1, $2);", array->spelling,
         byte_count(printer, call, array), script->stream);
    if (calls_warp(printer->program, call, " zeros ")) {
        print_zeroing(script, call, array);
    }
    array->next_ahead = script->temporaries;
    script->temporaries = array;
}

// Launches

static const Routine *find_kernel(Printer *printer, const Node *node) {
    const Object *object = local_of(printer, node) ? NULL : global_of(printer->program, node);
    for (const Routine *each = printer->routines; object_is(object, OBJECT_KERNEL) && each;
         each = each->next) {
        if (each->instance == &object->kernel->declared) {
            return each;
        }
    }
    refuse(printer, node);
}

// The kernel's pointers are restricted, so an array that it stores to may be passed only once.
static Str print_array(Printer *printer, const Routine *kernel, size_t position,
                       const Node *const *given) {
    const Variable *parameter = kernel->parameters[position];
    Variable *array = array_of(printer, given[position]);
    bool fits = type_fits(array->type, parameter->type);
    for (size_t i = 0; i < position; i++) {
        fits &= local_of(printer, given[i]) != array ||
                !(parameter->is_stored || kernel->parameters[i]->is_stored);
    }
    if (!fits) {
        printer_refuse(printer, given[position],
                       "an array of another type, or one that is passed twice and stored to");
    }
    array->is_stored |= parameter->is_stored;
    return call_array_arguments(printer, &array->view, parameter);
}

static Str print_arguments(Printer *printer, const Node *call, const Routine *kernel,
                           const Node *const *lists) {
    size_t wanted = kernel->instance->signature.parameter_count;
    const Node **given = ARENA_ARRAY(printer->arena, const Node *, wanted + 1);
    size_t count = 0;
    Str text = STR("");
    for (size_t i = 0; i < 2; i++) {
        bool is_list = lists[i] && (lists[i]->kind == NODE_LIST || lists[i]->kind == NODE_TUPLE);
        for (const Node *item = is_list ? lists[i]->child : NULL; item && count <= wanted;
             item = item->next) {
            given[count++] = item;
        }
    }
    if (count != wanted) {
        refuse(printer, call);
    }
    for (size_t i = 0; i < count; i++) {
        Type type = kernel->parameters[i]->type;
        text = code_list_add(printer, text,
                             type_is_array(type) ? print_array(printer, kernel, i, given)
                                                 : print_value(printer, given[i], type).text);
    }
    return text;
}

static void print_launch(Script *script, const Node *call) {
    Printer *printer = script->printer;
    const Node *bound[5];
    Code sizes[PLAIN_MAX_RANK];
    bind(printer, call, (const char *[]){"kernel", "dim", "inputs", "outputs", "block_dim"},
         COUNT_OF(bound), bound);
    if (!bound[0] || !bound[1]) {
        refuse(printer, call);
    }
    const Routine *kernel = find_kernel(printer, bound[0]);
    unsigned rank = kernel->instance->launch_rank;
    names_reach(printer, kernel->name);
    if (print_sizes(printer, bound[1], sizes) != (int)rank ||
        calls_warp(printer->program, call, " launch_tiled ") != (kernel->block != NULL)) {
        printer_refuse(printer, call, "a launch whose axes or tiles are not those of its kernel");
    }
    Str *block = &script->blocks[launch_has_flat_block(kernel) ? 0 : 1];
    if (block->length == 0) {
        *block = names_fresh(printer, block == script->blocks ? STR("block") : STR("block_2d"));
    }
    Str arguments = print_arguments(printer, call, kernel, bound + 2);
    Str grid = launch_grid(printer, kernel, sizes, *block);
    if (rank > 1) {
        Str name = names_short(printer, STR("grid"));
        launch_declare_grid(printer, kernel, name, grid);
        grid = name;
    }
    launch_print_call(printer, kernel, sizes, arguments,
                      &(LaunchNames){script->stream, *block, grid});
}

// Statements

static void print_statements(Script *script, const Node *block);

static void print_loop(Script *script, const Node *loop) {
    Printer *printer = script->printer;
    const Node *range = loop->child->next;
    if (range->kind != NODE_CALL || range->child->kind != NODE_NAME ||
        !str_is(range->child->name->text, "range") || node_child_count(range) != 2 ||
        loop->child->kind != NODE_NAME || local_of(printer, loop->child) ||
        node_child(loop, 3)->child) {
        refuse(printer, loop);
    }
    Local *local = names_mention(printer, loop->child->name);
    Variable counter = {.spelling = str_is(local->spelling, "_") ? names_fresh(printer, STR("iter"))
                                                                 : local->spelling,
                        .type = type_scalar(SCALAR_INT32)};
    lines_open(printer, FORMAT(printer, "for (int $0 = 0; $0 < $1; ++$0)", counter.spelling,
                               print_int(printer, range->child->next).text));
    local->visible = &counter;
    print_statements(script, node_child(loop, 2));
    local->visible = NULL;
    lines_close(printer);
}

static void print_statement(Script *script, const Node *statement) {
    Printer *printer = script->printer;
    const Node *first = statement->child;
    bool assigns = statement->kind == NODE_ASSIGN && first->kind == NODE_NAME && !first->next->next;
    bool calls = statement->kind == NODE_EXPRESSION && first->kind == NODE_CALL;
    if (assigns && calls_warp(printer->program, first->next, " zeros empty ")) {
        print_temporary(script, first, first->next);
    } else if (assigns) {
        Code value = print_int(printer, first->next);
        LINE(printer, "const int $0 = $1;",
             add_local(printer, first, type_scalar(SCALAR_INT32))->spelling, value.text);
    } else if (calls && calls_warp(printer->program, first, " launch launch_tiled ")) {
        print_launch(script, first);
    } else if (calls && first->child->kind == NODE_ATTRIBUTE &&
               str_is(first->child->name->text, "zero_")) {
        print_zeroing(script, first, array_of(printer, first->child->child));
    } else {
        refuse(printer, statement);
    }
}

static void print_statements(Script *script, const Node *block) {
    FOR_EACH_CHILD(statement, block) {
        if (node_is_docstring(statement)) {
            lines_skip(script->printer, statement);
            continue;
        }
        Str remark = lines_reach(script->printer, statement);
        if (statement->kind == NODE_FOR) {
            print_loop(script, statement);
        } else {
            print_statement(script, statement);
            lines_remark(script->printer, remark);
        }
    }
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
            refuse(printer, parameter);
        }
        printer->routine->parameters[count++] = add_local(printer, parameter, annotation->type);
    }
}

// The blocks are known last, and are declared first.
static void declare_blocks(const Script *script) {
    Printer *printer = script->printer;
    Str statements = arena_copy(printer->arena, buffer_text(printer->body));
    buffer_clear(printer->body);
    for (size_t i = 0; i < COUNT_OF(script->blocks); i++) {
        if (script->blocks[i].length > 0) {
            launch_declare_block(printer, script->blocks[i], i == 0);
        }
    }
    buffer_append(printer->body, statements);
}

void host_print(Printer *printer, const Node *definition) {
    function_begin(printer, make_routine(printer, definition));
    flow_name_locals(printer);
    add_parameters(printer, definition);
    Script script = {.printer = printer, .stream = names_fresh(printer, STR("stream"))};
    printer->line = definition->line;
    lines_skip(printer, definition->child);
    lines_describe(printer, definition, &printer->sections[SECTION_FUNCTIONS]);
    print_statements(&script, definition->child->next);
    lines_blank(printer);
    for (const Variable *each = script.temporaries; each; each = each->next_ahead) {
        LINE(printer, "cudaFreeAsync($0, $1);", each->spelling, script.stream);
    }
    declare_blocks(&script);
    launch_end_launcher(printer, function_parameters(printer, PARAMETERS_HOST), script.stream);
}
