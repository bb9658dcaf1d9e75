#include "compiler/adjoint/trace.h"

#include "common/memory.h"

#include <ctype.h>
#include <stdlib.h>

// One call of a function, or the kernel itself.
typedef struct {
    const Program *program;
    Trace *trace;
    const Instance *instance;
    const Body *body;
    Variable **parameters;
    Variable *locals;
    Variables results; // which every `return` feeds
    Region *region;
    Variable *last_condition;
    uint32_t line;
} Activation;

static void trace_block(Activation *frame, const Block *block);

bool region_is_within(const Region *inner, const Region *outer) {
    while (inner && inner != outer) {
        inner = inner->parent;
    }
    return inner == outer;
}

const Region *region_around(const Region *region, RegionKind kind) {
    while (region && region->kind != kind) {
        region = region->parent;
    }
    return region;
}

static uint64_t fold(uint64_t identity, uint64_t part) {
    identity = (identity ^ part) * UINT64_C(0x9e3779b97f4a7c15);
    return identity ^ identity >> 29;
}

static Variables reserve(const Activation *frame, size_t capacity) {
    return (Variables){ARENA_ARRAY(frame->program->arena, Variable *, capacity), 0};
}

static Variable new_variable(const Activation *frame, const Value *value, const void *address) {
    const Constant *constant = value->constant;
    bool is_index = constant && type_is_integer(constant->type);
    // A tile counts as one of its elements.
    Type type = value->type.kind == TYPE_TILE
                    ? layouts_tile(&frame->program->layouts, value->type)->element
                    : type_loaded(value->type);
    return (Variable){.type = type,
                      .constant = constant,
                      .region = frame->region,
                      .identity = fold(1, is_index ? (uint64_t)number_integer(constant->number)
                                                   : (uintptr_t)address)};
}

// A label such as `3.inner` stands for the variable of which it is a part.
static Variable *find(const Activation *frame, Str label) {
    const char *dot = memchr(label.data, '.', label.length);
    label = dot ? str_between(label.data, dot) : label;
    if (isdigit((unsigned char)label.data[0])) {
        size_t number = 0;
        for (size_t i = 0; i < label.length; i++) {
            number = number * 10 + (size_t)(label.data[i] - '0');
        }
        return &frame->locals[number];
    }
    Values parameters = frame->body->parameters;
    for (size_t i = 0; i < parameters.count; i++) {
        if (str_equal(parameters.items[i]->label, label)) {
            return frame->parameters[i];
        }
    }
    return NULL;
}

static Variables find_all(const Activation *frame, Values values) {
    Variables found = reserve(frame, values.count);
    for (; found.count < values.count; found.count++) {
        found.items[found.count] = find(frame, values.items[found.count]->label);
    }
    return found;
}

// Adds the variables that a piece of C++ names. There is room for one for each five bytes.
static void find_mentioned(const Activation *frame, Str text, Variables *found) {
    const char *end = text.data + text.length;
    for (const char *cursor = text.data; cursor < end;) {
        const char *start = cursor;
        while (cursor < end &&
               (isalnum((unsigned char)*cursor) || *cursor == '_' || *cursor & 0x80)) {
            cursor++;
        }
        Str word = str_between(start, cursor);
        Variable *variable = word.length > 4 && str_starts_with(word, STR("var_"))
                                 ? find(frame, str_between(start + 4, cursor))
                                 : NULL;
        found->items[found->count] = variable;
        found->count += variable != NULL;
        cursor += cursor == start;
    }
}

static Variables only(const Activation *frame, Variable *variable) {
    Variables one = reserve(frame, 1);
    one.items[one.count++] = variable;
    return one;
}

static uint64_t fold_inputs(uint64_t identity, Variables inputs, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        identity = fold(identity, inputs.items[i]->identity);
    }
    return identity;
}

// A copy is what it copies, and the element of a view is that of the whole array.
static uint64_t identity_of_result(const Step *step) {
    Variables inputs = step->inputs;
    if (inputs.count > 0 && str_is_listed(step->name, " copy load view address ")) {
        return fold_inputs(inputs.items[0]->identity, inputs, 1,
                           str_is(step->name, "load") ? 1 : inputs.count);
    }
    bool is_pure = step->kind == STEP_COMPUTE && inputs.count > 0 && step->outputs.count == 1 &&
                   !(step->flags & CALL_NO_ADJOINT && str_has(step->name, '_'));
    return is_pure ? fold_inputs(str_hash(step->name), inputs, 0, inputs.count) : 0;
}

static Step *add_step(Activation *frame, StepKind kind, Str name, Variables inputs,
                      Variables outputs) {
    Trace *trace = frame->trace;
    Step *step = ARENA_NEW(frame->program->arena, Step);
    *step = (Step){kind,
                   name,
                   0,
                   inputs,
                   outputs,
                   0,
                   frame->region,
                   trace->count++,
                   program_source(frame->program, frame->instance->function->node),
                   frame->line,
                   trace->last,
                   NULL};
    *(trace->last ? &trace->last->next : &trace->first) = step;
    trace->last = step;
    if (kind == STEP_CHANGE) {
        inputs.items[0]->last_change = step;
    }
    return step;
}

static void define_outputs(Step *step) {
    uint64_t identity = identity_of_result(step);
    for (size_t i = 0; i < step->outputs.count; i++) {
        Variable *output = step->outputs.items[i];
        output->identity = identity && !output->origin ? identity : output->identity;
        output->region = output->origin ? output->region : step->region;
        output->origin = step;
    }
}

static void compute(Activation *frame, Str name, Variables inputs, Variable *output) {
    define_outputs(add_step(frame, STEP_COMPUTE, name, inputs, only(frame, output)));
}

static Region *open_region(Activation *frame, RegionKind kind, Variable *control) {
    Region *region = ARENA_NEW(frame->program->arena, Region);
    *region = (Region){kind, frame->region, control, .line = frame->line,
                       .first_step = frame->trace->count};
    return frame->region = region;
}

static void close_region(Activation *frame) {
    frame->region->end_step = frame->trace->count;
    frame->region = (Region *)frame->region->parent;
}

static Variables new_variables(const Activation *frame, Values values) {
    Variables variables = reserve(frame, values.count);
    for (; variables.count < values.count; variables.count++) {
        Variable *variable = ARENA_NEW(frame->program->arena, Variable);
        *variable = new_variable(frame, values.items[variables.count], variable);
        variables.items[variables.count] = variable;
    }
    return variables;
}

static void trace_body(Activation *frame) {
    frame->results = new_variables(frame, frame->body->results);
    size_t count = 0;
    for (const Value *value = frame->body->values; value; value = value->next) {
        count++;
    }
    frame->trace->effort += count + frame->body->parameters.count;
    Variable *local = frame->locals = ARENA_ARRAY(frame->program->arena, Variable, count);
    for (const Value *value = frame->body->values; value; value = value->next, local++) {
        *local = new_variable(frame, value, local);
    }
    trace_block(frame, &frame->body->code);
}

static void trace_function(Activation *caller, const Instance *instance, Variables arguments,
                           Variables outputs) {
    const Body *body = instance->body;
    Activation frame = {caller->program,          caller->trace,       instance, body,
                        .region = caller->region, .line = caller->line};
    open_region(&frame, REGION_FUNCTION, NULL);
    frame.parameters = new_variables(&frame, body->parameters).items;
    for (size_t i = 0; i < arguments.count; i++) {
        Step *pass = add_step(caller, STEP_COMPUTE, STR("copy"), only(caller, arguments.items[i]),
                              only(caller, frame.parameters[i]));
        pass->flags = CALL_NO_NAMESPACE;
        define_outputs(pass);
        frame.parameters[i]->region = frame.region;
    }
    trace_body(&frame);
    close_region(&frame);
    for (size_t i = 0; i < outputs.count; i++) {
        Variables inputs = reserve(caller, arguments.count + 1);
        inputs.items[inputs.count++] = frame.results.items[i];
        for (size_t j = 0; j < arguments.count; j++) {
            inputs.items[inputs.count++] = arguments.items[j];
        }
        define_outputs(
            add_step(caller, STEP_RESULT, STR("return"), inputs, only(caller, outputs.items[i])));
    }
}

// What a snippet or a custom gradient does is the user's own affair.
static bool is_expanded(const Activation *frame, const Callee *callee) {
    return callee->function && callee->flags == CALL_NO_NAMESPACE &&
           callee->function->function->kind == FUNCTION_PLAIN &&
           frame->trace->effort < frame->trace->allowance;
}

static StepKind kind_of_call(const Call *call) {
    Str name = call->callee.name;
    if (str_is_listed(name, " address tile_load tile_load_indexed ")) {
        return STEP_LOAD;
    }
    if (str_is_listed(name, " array_store store tile_store tile_store_indexed ")) {
        return STEP_STORE;
    }
    if (str_starts_with(name, STR("atomic_")) || str_starts_with(name, STR("tile_atomic_"))) {
        return STEP_ACCUMULATE;
    }
    bool changes = str_contains(name, STR("_inplace")) ||
                   str_starts_with(name, STR("transform_set_")) ||
                   str_is_listed(name, " assign tile_assign tile_scatter_add tile_scatter_masked ");
    return changes ? STEP_CHANGE : STEP_COMPUTE;
}

static bool draws_random_number(const Call *call) {
    Str name = call->callee.name;
    return str_is_listed(name, " randi randu randf randn poisson ") ||
           str_starts_with(name, STR("sample_"));
}

static void trace_call(Activation *frame, const Call *call) {
    Variables inputs = find_all(frame, call->arguments);
    Variables outputs = find_all(frame, call->results);
    if (is_expanded(frame, &call->callee)) {
        trace_function(frame, call->callee.function, inputs, outputs);
        return;
    }
    // Some take the variable that they write, and some write to the last that they take.
    Str name = call->callee.name;
    size_t written = str_is(name, "tile_matmul_acc") ? 5 : str_is(name, "tile_axpy") ? 2 : 0;
    if (written) {
        outputs = only(frame, inputs.items[written]);
    }
    Step *step = add_step(frame, kind_of_call(call), name, inputs, outputs);
    step->flags = call->callee.flags;
    if (step->kind != STEP_COMPUTE && !str_starts_with(name, STR("tile_"))) {
        uint64_t owner = step->kind == STEP_CHANGE ? fold(1, (uintptr_t)inputs.items[0])
                                                   : inputs.items[0]->identity;
        owner = str_starts_with(name, STR("transform_set_")) ? fold(owner, str_hash(name)) : owner;
        step->place = fold_inputs(owner, inputs, 1, inputs.count - (step->kind != STEP_LOAD));
    }
    define_outputs(step);
    if (draws_random_number(call)) {
        outputs.items[0]->identity = fold(1, (uintptr_t)step);
        add_step(frame, STEP_CHANGE, STR("random"), only(frame, inputs.items[0]), (Variables){0});
    }
}

static void trace_loop(Activation *frame, const Loop *loop) {
    Variable *iterator = loop->iterator ? find(frame, loop->iterator->label) : NULL;
    Region *region = open_region(frame, REGION_LOOP, iterator);
    region->is_reversed = iterator && iterator->type.kind != TYPE_NATIVE;
    trace_block(frame, &loop->head);
    if (loop->kind == LOOP_COUNTED) {
        Variable *counter = find(frame, loop->counted.counter->label);
        counter->identity = fold(1, (uintptr_t)counter);
    }
    trace_block(frame, &loop->body);
    close_region(frame);
}

// The array, the indices and the way to the part are C++, and the value is a label.
static void trace_slot(Activation *frame, StepKind kind, const Str *words) {
    Variables inputs =
        reserve(frame, (words[0].length + words[1].length + words[2].length) / 5 + 2);
    for (size_t i = 0; i < 3; i++) {
        find_mentioned(frame, words[i], &inputs);
    }
    inputs.items[inputs.count++] = find(frame, words[3]);
    add_step(frame, kind, STR("array_store"), inputs, (Variables){0});
}

static void trace_expression(Activation *frame, Str name, const Str *words) {
    Variables inputs = reserve(frame, words[1].length / 5 + 1);
    find_mentioned(frame, words[1], &inputs);
    Variable *output = find(frame, words[0]);
    compute(frame, name, inputs, output);
    output->identity = fold(output->identity, str_hash(words[1]));
}

static void trace_jump(Activation *frame, StepKind kind) {
    add_step(frame, kind, STR("goto"), (Variables){0}, (Variables){0});
    frame->region->is_left = true;
}

static void trace_result(Activation *frame, size_t position, Str label) {
    compute(frame, STR("copy"), only(frame, find(frame, label)), frame->results.items[position]);
    frame->results.items[position]->region = region_around(frame->region, REGION_FUNCTION);
}

static void trace_field(Activation *frame, const Str *words) {
    Variables inputs = reserve(frame, 2);
    inputs.items[inputs.count++] = find(frame, words[0]);
    inputs.items[inputs.count++] = find(frame, words[2]);
    add_step(frame, STEP_CHANGE, STR("field"), inputs, (Variables){0});
}

static uint32_t line_in_file(const Activation *frame, uint32_t quoted) {
    return quoted - instance_first_line(frame->instance) +
           frame->instance->function->node->definition->first_line;
}

static void trace_instruction(Activation *frame, const Instruction *instruction) {
    const Str *words = instruction->words;
    // clang-format off
    switch (instruction->op) {
    case OP_COMMENT:       frame->line = line_in_file(frame, instruction->comment.line); break;
    case OP_CALL:          trace_call(frame, instruction->call); break;
    case OP_LOOP:          trace_loop(frame, instruction->loop); break;
    case OP_SET:           trace_expression(frame, STR("compare"), words); break;
    case OP_POINT_AT:      trace_expression(frame, STR("field"), words); break;
    case OP_MOVE:          compute(frame, STR("copy"), only(frame, find(frame, words[1])), find(frame, words[0])); break;
    case OP_IF:
    case OP_IF_NOT:        open_region(frame, REGION_BRANCH, find(frame, words[0])); break;
    case OP_ELSE:          open_region(frame, REGION_BRANCH, frame->last_condition); break;
    case OP_END:           frame->last_condition = frame->region->control; close_region(frame); break;
    case OP_EXIT_IF_FALSE: frame->region->control = find(frame, words[1]); break;
    case OP_BREAK:         trace_jump(frame, STEP_BREAK); break;
    case OP_CONTINUE:      trace_jump(frame, STEP_CONTINUE); break;
    case OP_RETURN:        trace_jump(frame, STEP_RETURN); break;
    case OP_RETURN_VALUE:  trace_result(frame, 0, words[1]); trace_jump(frame, STEP_RETURN); break;
    case OP_RESULT:        trace_result(frame, strtoul(words[0].data, NULL, 10), words[1]); break;
    case OP_SET_FIELD:     trace_field(frame, words); break;
    case OP_STORE_SLOT:    trace_slot(frame, STEP_STORE, words); break;
    case OP_UPDATE_SLOT:   trace_slot(frame, STEP_ACCUMULATE, words); break;
    default:               break;
    }
    // clang-format on
}

static void trace_block(Activation *frame, const Block *block) {
    for (const Instruction *instruction = block->first; instruction;
         instruction = instruction->next) {
        frame->trace->effort++;
        trace_instruction(frame, instruction);
    }
}

Trace trace_kernel(const Program *program, const Instance *kernel, size_t allowance) {
    Trace trace = {.allowance = allowance};
    Activation frame = {
        .program = program, .trace = &trace, .instance = kernel, .body = kernel->body};
    open_region(&frame, REGION_FUNCTION, NULL);
    frame.parameters = new_variables(&frame, kernel->body->parameters).items;
    trace_body(&frame);
    close_region(&frame);
    return trace;
}
