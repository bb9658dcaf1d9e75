// The launch of a record that states none: docs/launch-contract.md, applied to the types that the
// compiler finds.
#include "common/memory.h"
#include "compiler/module/program.h"
#include "language/contract.h"
#include "launch/plan.h"

// A kernel that calls a built-in with such a name needs more than numbers.
static const struct {
    Str prefix;
    const char *need;
} NEEDS[] = {
    {STR_INIT("mesh_"), "the id of a mesh"},
    {STR_INIT("bvh_"), "the id of a BVH"},
    {STR_INIT("hash_grid_"), "the id of a hash grid"},
    {STR_INIT("volume_"), "the id of a volume"},
    {STR_INIT("texture_"), "a texture"},
    {STR_INIT("tile"), "shapes that fit its tiles"},
};

// The contract has one extent, so every factor is number 0.
static const Amount N = {.factor_count = 1};
static const Amount LENGTHS[] = {
    [CONTRACT_N] = {.factor_count = 1},
    [CONTRACT_N_PLUS_ONE] = {.factor_count = 1, .number = 1},
    [CONTRACT_N_CUBED] = {.factor_count = 3},
};

typedef struct {
    Launch *launch;
    Arena *arena;
    const Program *program;
    Error *error;
} Reader;

static bool read_call(const Reader *reader, Str callee, bool uses_result) {
    for (size_t i = 0; i < COUNT_OF(NEEDS); i++) {
        if (str_starts_with(callee, NEEDS[i].prefix)) {
            return error_set(reader->error, "it calls wp.%.*s, and so needs %s", STR_ARGS(callee),
                             NEEDS[i].need);
        }
    }
    reader->launch->depends_on_order |= (uses_result && str_starts_with(callee, STR("atomic_"))) ||
                                        str_is(callee, "atomic_exch") ||
                                        str_is(callee, "atomic_cas");
    return true;
}

static bool read_calls(const Reader *reader, const Node *parent) {
    FOR_EACH_CHILD(node, parent) {
        bool is_library_call = node->kind == NODE_CALL && node->child->kind == NODE_ATTRIBUTE;
        if ((is_library_call &&
             !read_call(reader, node->child->name->text, parent->kind != NODE_EXPRESSION)) ||
            !read_calls(reader, node)) {
            return false;
        }
    }
    return true;
}

static bool is_covered(Type type) {
    Type element = type_element(type);
    return type.array_kind == ARRAY_PLAIN && !type_equal(element, type_handle()) &&
           element.scalar != SCALAR_BFLOAT16 &&
           (type_is_numeric(element) || element.kind == TYPE_STRUCT);
}

static void apply_contract(Input *input) {
    ContractValues values = type_is_array(input->type)
                                ? contract_elements(type_element(input->type), input->name)
                                : contract_single(input->type);
    input->is_bounded = values.is_bounded;
    input->low = (Amount){.number = values.low};
    input->high = (Amount){.number = values.high, .factor_count = values.follows_extent};
    input->form = values.form;
}

static Input *read_inputs(const Reader *reader, const Signature *signature, int depth);

static bool read_input(const Reader *reader, Input *input, int depth) {
    Type type = input->type;
    if (!is_covered(type)) {
        return error_set(reader->error, "the launch contract does not cover the type of `%.*s`",
                         STR_ARGS(input->name));
    }
    for (int axis = 0; axis < type.dimensions; axis++) {
        input->shape[axis] = type.dimensions == 1 ? LENGTHS[contract_length(input->name)] : N;
    }
    if (type.kind == TYPE_STRUCT) {
        const Signature *fields = &program_struct(reader->program, type)->fields;
        input->field_count = fields->parameter_count;
        input->fields = read_inputs(reader, fields, depth + 1);
        return input->fields != NULL;
    }
    apply_contract(input);
    return true;
}

static Input *read_inputs(const Reader *reader, const Signature *signature, int depth) {
    size_t count = signature->parameter_count;
    Input *inputs = plan_add_inputs(reader->launch, reader->arena, count, depth, reader->error);
    for (size_t i = 0; inputs && i < count; i++) {
        inputs[i].name = arena_copy(reader->arena, signature->parameters[i].name);
        inputs[i].type = signature_type(signature, i);
        if (!read_input(reader, &inputs[i], depth)) {
            return NULL;
        }
    }
    return inputs;
}

static bool read_kernel(const Reader *reader, const Instance *kernel) {
    Launch *launch = reader->launch;
    launch->extents[0] = (Extent){STR("n"), CONTRACT_LEAST_EXTENT, CONTRACT_MOST_EXTENT};
    launch->extent_count = 1;
    launch->block = CONTRACT_BLOCK;
    launch->steps = ARENA_NEW(reader->arena, PlannedStep);
    launch->step_count = 1;
    launch->steps->axes = (int)kernel->launch_rank;
    for (int axis = 0; axis < launch->steps->axes; axis++) {
        launch->steps->size[axis] = N;
    }
    launch->argument_count = kernel->signature.parameter_count;
    launch->arguments = read_inputs(reader, &kernel->signature, 0);
    return launch->arguments != NULL;
}

bool signature_read(Launch *launch, Arena *arena, Compiler *compiler, Str source, Error *error) {
    Buffer text = {0};
    BUFFER_LITERAL(&text, COMPILER_RECORD_PRELUDE);
    buffer_append(&text, source);
    SourceFile file = {COMPILER_RECORD_FILE, arena_copy(arena, buffer_text(&text)), NULL};
    buffer_free(&text);
    Diagnostic diagnostic;
    if (!compiler_build(compiler, file, false, &diagnostic)) {
        return error_set(error, "farm cannot compile its source: %s", diagnostic.message);
    }
    if (compiler_kernel_count(compiler) != 1) {
        return error_set(error, "its source has %zu kernels", compiler_kernel_count(compiler));
    }
    Reader reader = {launch, arena, compiler_program(compiler), error};
    return read_calls(&reader, compiler_tree(compiler)) &&
           read_kernel(&reader, reader.program->kernels.items[0]);
}
