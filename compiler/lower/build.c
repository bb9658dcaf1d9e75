#include "compiler/lower/build.h"

#include "compiler/lower/function.h"
#include "compiler/module/digest.h"
#include "compiler/module/options.h"
#include "compiler/module/roster.h"

#include <stdlib.h>

static void use_struct(Program *program, Struct *definition) {
    if (definition->is_used) {
        return;
    }
    definition->is_used = true;
    for (size_t i = 0; i < definition->fields.parameter_count; i++) {
        Type type = signature_type(&definition->fields, i);
        if (type.kind == TYPE_STRUCT) {
            use_struct(program, program_struct(program, type));
        }
    }
    *(program->last_used_struct ? &program->last_used_struct->next_used : &program->used_structs) =
        definition;
    program->last_used_struct = definition;
}

// The older Warp does not look again into a function that it has already built.
static void need_adjoint(const Target *target, Instance *instance) {
    if (instance->has_adjoint) {
        return;
    }
    instance->has_adjoint = true;
    for (const Need *need = target->adjoints_follow_calls ? instance->body->needs : NULL; need;
         need = need->next) {
        if (need->callee) {
            need_adjoint(target, need->callee);
        }
    }
}

static void use_function(Program *program, Instance *instance, Instances *deferred);

static void use_needs(Program *program, const Instance *instance, Instances *deferred) {
    for (const Need *need = instance->body->needs; need; need = need->next) {
        if (!need->callee) {
            use_struct(program, need->structure);
            continue;
        }
        if (instance->has_adjoint || need->is_differentiated) {
            need_adjoint(program->target, need->callee);
        }
        use_function(program, need->callee, deferred);
    }
}

static void use_function(Program *program, Instance *instance, Instances *deferred) {
    if (instance->is_used) {
        return;
    }
    instance->is_used = true;
    function_lower(program, instance);
    use_needs(program, instance, deferred);
    instances_add(&program->functions, program, instance);
    Function *custom[] = {instance->function->gradient, instance->function->replay};
    for (size_t i = 0; i < COUNT_OF(custom); i++) {
        if (custom[i]) {
            instances_add(deferred, program, &custom[i]->declared);
        }
    }
}

static void forget_uses(Program *program) {
    for (Struct *definition = program->used_structs, *next; definition; definition = next) {
        next = definition->next_used;
        definition->is_used = false;
        definition->next_used = NULL;
    }
    for (size_t i = 0; i < program->functions.count; i++) {
        program->functions.items[i]->is_used = false;
    }
    program->used_structs = program->last_used_struct = NULL;
    program->functions.count = 0;
}

// The older Warp decides on a function's adjoint from the kernel's own option and the module's
// separately, so a kernel's option can turn one off but not on.
static void use_kernels(Program *program, Instances kernels) {
    bool by_default = program->options.backward;
    Instances deferred = {0};
    forget_uses(program);
    for (size_t i = 0; i < kernels.count; i++) {
        Instance *kernel = kernels.items[i];
        Option own = kernel->function->options.backward;
        bool is_backward = own == OPTION_UNSET ? by_default : own == OPTION_ON;
        function_lower(program, kernel);
        kernel->has_adjoint = is_backward && (program->target->adjoints_follow_calls || by_default);
        use_needs(program, kernel, &deferred);
        kernel->has_adjoint = is_backward;
    }
    for (size_t i = 0; i < deferred.count; i++) {
        use_function(program, deferred.items[i], &deferred);
    }
}

static void hash_kernels(Program *program) {
    program->hashing++;
    for (size_t i = 0; i < program->kernels.count; i++) {
        digest_kernel(program, program->kernels.items[i]);
    }
}

static void check_early_digests(Program *program) {
    for (size_t i = 0; i < program->kernels.count; i++) {
        const Instance *kernel = program->kernels.items[i];
        const Function *function = kernel->function;
        if (function->has_early_digest &&
            memcmp(&function->early_digest, &kernel->digest, sizeof(Digest)) != 0) {
            refuse_unsupported(program, function->node,
                               "a kernel with a module of its own, above something that it uses");
        }
    }
}

// Warp hashes what `wp.static` has given in the functions that it has built. It builds the module
// first if that has such expressions itself.
static void hash_late_statics(Program *program) {
    if (program->unit->has_late_statics) {
        use_kernels(program, program->kernels);
    }
    for (size_t i = 0; i < program->built_early.count; i++) {
        function_lower(program, program->built_early.items[i]);
    }
    hash_kernels(program);
}

static int compare_digests(const void *a, const void *b) {
    return memcmp(&(*(Instance *const *)a)->digest, &(*(Instance *const *)b)->digest,
                  sizeof(Digest));
}

static int compare_places(const void *a, const void *b) {
    const Instance *left = *(Instance *const *)a;
    const Instance *right = *(Instance *const *)b;
    int64_t order = (int64_t)instance_first_line(left) - instance_first_line(right);
    order = order ? order : strcmp(left->overload_code.data, right->overload_code.data);
    return order ? (order > 0) - (order < 0) : compare_digests(a, b);
}

static bool calls_the_same(const Body *a, const Body *b) {
    const Need *left = a->needs;
    const Need *right = b->needs;
    while (left && right && left->callee == right->callee) {
        left = left->next;
        right = right->next;
    }
    return !left && !right;
}

// Of the kernels with one hash, Warp keeps whichever it meets last in a set.
static void drop_duplicates(Program *program) {
    Instances *kernels = &program->kernels;
    size_t kept = 0;
    for (size_t i = 0; i < kernels->count; i++) {
        Instance *kernel = kernels->items[i];
        Instance *last = kept > 0 ? kernels->items[kept - 1] : NULL;
        if (!last || compare_digests(&last, &kernel) != 0) {
            kernels->items[kept++] = kernel;
            continue;
        }
        function_lower(program, last);
        function_lower(program, kernel);
        if (last->function->node != kernel->function->node ||
            last->function->options.backward != kernel->function->options.backward ||
            !calls_the_same(last->body, kernel->body)) {
            refuse_unsupported(program, kernel->function->node,
                               "two kernels of one hash: Warp's own output varies from run to run");
        }
    }
    kernels->count = kept;
}

static void order_kernels(Program *program) {
    Instances *kernels = &program->kernels;
    if (kernels->count < 2) {
        return;
    }
    qsort(kernels->items, kernels->count, sizeof(Instance *), compare_digests);
    drop_duplicates(program);
    if (program->target->kernels_in_hash_order) {
        return;
    }
    for (size_t i = 0; i < kernels->count; i++) {
        Instance *kernel = kernels->items[i];
        kernel->overload_code =
            kernel->is_specialised ? spelling_signature(program, &kernel->signature) : STR("");
    }
    qsort(kernels->items, kernels->count, sizeof(Instance *), compare_places);
}

static void check_adjoints(const Program *program, Instances instances) {
    for (size_t i = 0; i < instances.count; i++) {
        const Instance *instance = instances.items[i];
        const Function *function = instance->function;
        bool is_differentiated =
            function->kind == FUNCTION_GRADIENT || (instance->has_adjoint && !function->gradient);
        if (instance->has_adjoint && instance->body->passes_reference) {
            refuse_unsupported(program, instance->body->passes_reference,
                               "the adjoint of a call with a wp.ref: leave out --backward");
        }
        if (is_differentiated && instance->body->without_adjoint) {
            refuse_wrong(
                program, instance->body->without_adjoint,
                "Warp cannot differentiate %s, or leave out --backward",
                instance->body->without_adjoint->kind == NODE_CALL
                    ? "a product of bfloat16: use another type"
                    : "this operator on a part of an array's element: change a local copy");
        }
    }
}

// The older Warp's first build, in no fixed order, leaves its marks on the functions.
static void check_mixed_adjoints(const Program *program) {
    for (size_t i = 1; i < program->kernels.count && !program->target->adjoints_follow_calls; i++) {
        const Instance *kernel = program->kernels.items[i];
        if (kernel->has_adjoint != program->kernels.items[0]->has_adjoint &&
            program->functions.count > 1) {
            refuse_unsupported(program, kernel->function->node,
                               "wp.static on locals among kernels with and without an adjoint: "
                               "Warp's own output varies from run to run");
        }
    }
}

// Warp quotes a line only if it has not just done so, and remembers that from an earlier build.
static void check_single_lines(const Program *program, Instances instances) {
    for (size_t i = 0; i < instances.count; i++) {
        const Function *function = instances.items[i]->function;
        if (function->kind != FUNCTION_NATIVE &&
            node_child(function->node, 1)->child->line == function->node->line) {
            refuse_unsupported(
                program, function->node,
                "a body on the line of its def, among custom gradients or wp.static on locals");
        }
    }
}

void build_program(Program *program) {
    roster_choose(program);
    const Function *first = program->unit->kernels;
    program->options =
        options_resolve(program, program->unit, first ? first->node : program->main->tree);
    program->met_late_static = false;
    hash_kernels(program);
    check_early_digests(program);
    if (program->met_late_static) {
        hash_late_statics(program);
    }
    order_kernels(program);
    use_kernels(program, program->kernels);
    if (program->met_late_static && program->unit->has_late_statics) {
        check_mixed_adjoints(program);
    }
    if (program->met_late_static || program->built_early.count > 0) {
        check_single_lines(program, program->kernels);
        check_single_lines(program, program->functions);
    }
    check_adjoints(program, program->kernels);
    check_adjoints(program, program->functions);
}
