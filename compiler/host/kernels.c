// @wp.kernel and wp.overload, structs, and the options of modules.
#include "common/memory.h"
#include "compiler/host/decorators.h"
#include "compiler/module/digest.h"
#include "compiler/module/library.h"
#include "compiler/module/options.h"
#include "compiler/module/spelling.h"
#include "language/generic.h"

#include <ctype.h>

enum { MAX_CLUSTER_SIZE = 16 };

static bool is_given(const Object *option) {
    return option && option->kind != OBJECT_NONE;
}

static const Object *keyword(const Invocation *call, const char *name) {
    const Object *value = host_argument(call, SIZE_MAX, name);
    return is_given(value) ? value : NULL;
}

static void doubt_unit(Frame *frame, Unit *unit, const Node *where, const char *what) {
    flaw_note(&unit->flaw,
              flaw_unsupported(frame->program, where, "only running Python would tell %s", what));
}

void decorator_check(Frame *frame, const Function *function) {
    const Flaw *flaw = function->flaw;
    if (flaw && flaw->kind == DIAGNOSTIC_ERROR && function->home->is_main &&
        !frame->program->host.doubt) {
        refuse_if_flawed(frame->program, flaw);
    }
}

Unit *decorator_unit(Frame *frame, const Invocation *call, const Module *home) {
    Program *program = frame->program;
    const Object *chosen = keyword(call, "module");
    if (object_is(chosen, OBJECT_UNIT)) {
        return chosen->unit;
    }
    if (!object_is(chosen, OBJECT_STRING) || chosen->text.length == 0) {
        Unit *own = unit_named(program, home->name);
        if (chosen) {
            doubt_unit(frame, own, call->node, "to which module this definition belongs");
        }
        return own;
    }
    if (!str_is(chosen->text, "unique")) {
        return unit_named(program, chosen->text);
    }
    Unit *unit = unit_create(program);
    unit->is_unique = true;
    return unit;
}

const Closure *decorator_closure(Frame *frame, const Invocation *call, const Object *decorated) {
    bool is_plain = object_is(decorated, OBJECT_CLOSURE) &&
                    decorated->closure->node->kind == NODE_FUNCTION &&
                    decorated->closure->node->op != TOKEN_ASYNC;
    if (is_plain && !call->is_vague) {
        return decorated->closure;
    }
    bool is_wrong =
        object_is(decorated, OBJECT_CLASS) ||
        (object_is(decorated, OBJECT_CLOSURE) && decorated->closure->node->op == TOKEN_ASYNC);
    if (is_wrong && frame->module->is_main && !frame->program->host.doubt) {
        refuse_wrong(frame->program, call->node, "this decorator needs a plain function");
    }
    return NULL;
}

const Object *decorator_unknown(Frame *frame, const Invocation *call) {
    const Object *function = host_argument(call, 0, "func");
    const Module *home =
        object_is(function, OBJECT_CLOSURE) ? function->closure->home : frame->module;
    doubt_unit(frame, decorator_unit(frame, call, home), call->node, "what this defines");
    return object_unknown();
}

typedef struct {
    Program *program;
    const Invocation *call;
    Function *kernel;
} Reading;

static void refuse_option(Reading *reading, const char *name) {
    flaw_note(&reading->kernel->flaw,
              flaw_unsupported(reading->program, reading->call->node,
                               "the kernel option '%s', or this value of it", name));
}

// Options are hashed as Python prints them. They are read in the order of their names.
static void hash_option(Reading *reading, const char *name, Str value) {
    Str *hashed = &reading->kernel->options.hashed;
    *hashed =
        program_format(reading->program, "%.*s%s:%.*s", STR_ARGS(*hashed), name, STR_ARGS(value));
}

static Option read_switch(Reading *reading, const char *name, bool counts_when_off) {
    const Object *value = keyword(reading->call, name);
    if (!value) {
        return OPTION_UNSET;
    }
    if (!object_is_plain_number(value) || value->constant.number.kind != NUMBER_BOOL) {
        refuse_option(reading, name);
        return OPTION_UNSET;
    }
    bool is_on = number_is_true(value->constant.number);
    if (is_on || counts_when_off) {
        hash_option(reading, name, is_on ? STR("True") : STR("False"));
    }
    return is_on ? OPTION_ON : OPTION_OFF;
}

static Str count_text(Reading *reading, const char *name, const Object *value, int64_t most) {
    if (!object_is_int(value, 1, most)) {
        refuse_option(reading, name);
        return STR("");
    }
    number_append(program_begin_text(reading->program), value->constant.number);
    return program_end_text(reading->program);
}

static Str read_count(Reading *reading, const char *name, int64_t most) {
    const Object *value = keyword(reading->call, name);
    Str text = value ? count_text(reading, name, value, most) : STR("");
    if (value) {
        hash_option(reading, name, text);
    }
    return text;
}

static Str read_launch_bounds(Reading *reading) {
    const char *name = "launch_bounds";
    const Object *value = keyword(reading->call, name);
    if (!object_is(value, OBJECT_SEQUENCE)) {
        return read_count(reading, name, INT32_MAX);
    }
    size_t count = value->items->count;
    bool is_list = value->sequence == SEQUENCE_LIST;
    if (count < 1 || count > 2 || value->sequence == SEQUENCE_SET) {
        refuse_option(reading, name);
        return STR("");
    }
    Str text = count_text(reading, name, value->items->items[0], INT32_MAX);
    if (count == 2) {
        text = program_format(reading->program, "%s, %s", text.data,
                              count_text(reading, name, value->items->items[1], INT32_MAX).data);
    }
    hash_option(reading, name,
                program_format(reading->program,
                               is_list      ? "[%s]"
                               : count == 1 ? "(%s,)"
                                            : "(%s)",
                               text.data));
    return text;
}

static void check_option_names(Reading *reading) {
    static const char OLD[] = " enable_backward module ";
    static const char NEW[] = " name launch_bounds cuda_max_registers enable_cuda_smem_spilling "
                              "cluster_dim module_options grid_stride ";
    Program *program = reading->program;
    for (size_t i = 0; i < reading->call->keyword_count; i++) {
        Str name = reading->call->keywords[i].name->text;
        if (str_is_listed(name, NEW) && !program->target->kernel_options) {
            flaw_note(&reading->kernel->flaw,
                      flaw_wrong(program, reading->call->node, "Warp %s has no kernel option '%s'",
                                 program->target->version, name.data));
        } else if (!str_is_listed(name, OLD) && !str_is_listed(name, NEW)) {
            refuse_option(reading, name.data);
        }
    }
}

static void read_options(Frame *frame, const Invocation *call, Function *kernel) {
    Reading reading = {frame->program, call, kernel};
    KernelOptions *options = &kernel->options;
    check_option_names(&reading);
    options->hashed = STR("");
    options->cluster_size = read_count(&reading, "cluster_dim", MAX_CLUSTER_SIZE);
    options->max_registers = read_count(&reading, "cuda_max_registers", INT32_MAX);
    options->backward = read_switch(&reading, "enable_backward", true);
    options->spills_to_shared_memory =
        read_switch(&reading, "enable_cuda_smem_spilling", false) == OPTION_ON;
    options->grid_stride = read_switch(&reading, "grid_stride", true);
    options->launch_bounds = read_launch_bounds(&reading);
    const Object *module_options = keyword(call, "module_options");
    if ((options->launch_bounds.length > 0 && options->max_registers.length > 0) ||
        (module_options && !kernel->unit->is_unique)) {
        flaw_note(&kernel->flaw, flaw_wrong(frame->program, call->node,
                                            "Warp does not allow these kernel options together"));
    } else if (module_options) {
        host_update(frame, unit_options(frame->program, kernel->unit), module_options);
    }
}

// Warp hashes a kernel with a module of its own at once, and may build it for that.
static void hash_early(Program *program, Function *kernel) {
    if (kernel->is_generic || kernel->flaw) {
        return;
    }
    if (kernel->declared.has_late_statics) {
        instances_add(&program->built_early, program, &kernel->declared);
    }
    if (kernel->home->is_main && program->target->kernel_options) {
        kernel->flaw = digest_try_kernel(program, &kernel->declared);
        kernel->has_early_digest = true;
        kernel->early_digest = kernel->declared.digest;
    }
}

static void register_kernel(Frame *frame, const Node *where, Function *kernel) {
    Program *program = frame->program;
    Unit *unit = kernel->unit;
    *(unit->last_kernel ? &unit->last_kernel->next_kernel : &unit->kernels) = kernel;
    unit->last_kernel = kernel;
    unit->has_late_statics |= kernel->declared.has_late_statics;
    if (program->host.doubt || (program->host.doubtful_imports && !kernel->home->is_main)) {
        doubt_unit(frame, unit, where, "whether this kernel is defined, or how often");
    } else if (unit->is_unique) {
        hash_early(program, kernel);
    }
    if (kernel->home->is_main) {
        program->last_kernel = kernel;
        kernel->ordinal = ++program->own_kernel_count;
    }
}

const Object *decorator_kernel(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    if (call->positional.count == 0 && !call->is_vague) {
        return host_partial(program, call);
    }
    const Closure *closure = decorator_closure(frame, call, host_argument(call, 0, ""));
    const Object *name = keyword(call, "name");
    if (!closure || (name && name->kind != OBJECT_STRING)) {
        return decorator_unknown(frame, call);
    }
    Str key = spelling_key(program, name ? name->text : closure->qualified_name);
    Function *kernel = definition_function(program, closure, FUNCTION_KERNEL, key);
    if (name &&
        (key.length == 0 || isdigit((unsigned char)key.data[0]) || !str_equal(key, name->text))) {
        flaw_note(&kernel->flaw, flaw_unsupported(program, call->node, "this name for a kernel"));
    }
    kernel->unit = decorator_unit(frame, call, closure->home);
    if (call->keyword_count > 0) {
        read_options(frame, call, kernel);
    }
    decorator_check(frame, kernel);
    register_kernel(frame, call->node, kernel);
    return object_create(program, (Object){.kind = OBJECT_KERNEL, .kernel = kernel});
}

// `given` has an object for each parameter, or NULL to keep its type.
static const Flaw *add_overload(Program *program, const Node *where, Function *kernel,
                                const Object *const *given) {
    const Signature *declared = &kernel->declared.signature;
    Type *types = ARENA_ARRAY(program->arena, Type, declared->parameter_count);
    for (size_t i = 0; i < declared->parameter_count; i++) {
        if (given[i] && given[i]->kind != OBJECT_TYPE) {
            return flaw_of_object(program, where, object_failure(program, given[i]), "a type");
        }
        types[i] = given[i] ? given[i]->type : signature_type(declared, i);
        if (!generic_matches(types[i], signature_type(declared, i)) ||
            type_is(types[i], TYPE_TUPLE)) {
            return flaw_wrong(program, where, "the argument '%.*s' cannot be overloaded as %s",
                              STR_ARGS(declared->parameters[i].name),
                              spelling_for_user(program, types[i]));
        }
    }
    definition_specialise(program, kernel, types);
    return NULL;
}

// From a list of types, a dictionary of some, or the annotations of a stub. NULL if unknown.
static const Object *const *overload_types(Program *program, const Function *kernel,
                                           const Object *types) {
    const Signature *signature = &kernel->declared.signature;
    size_t count = signature->parameter_count;
    if (object_is(types, OBJECT_CLOSURE)) {
        return node_child_count(types->closure->node->child) == count ? types->closure->annotations
                                                                      : NULL;
    }
    if (!object_is(types, OBJECT_DICTIONARY)) {
        return object_is(types, OBJECT_SEQUENCE) && types->sequence == SEQUENCE_LIST &&
                       types->items->count == count
                   ? types->items->items
                   : NULL;
    }
    const Object **given = ARENA_ARRAY(program->arena, const Object *, count);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        given[i] = object_at_key(types, signature->parameters[i].name.data);
        found += given[i] != NULL;
    }
    return 2 * found == types->items->count ? given : NULL;
}

// A stub stands for the last kernel of its name in its file's module.
static Function *kernel_of_stub(Program *program, const Closure *stub) {
    Str key = spelling_key(program, stub->qualified_name);
    Function *found = NULL;
    for (Function *kernel = unit_named(program, stub->home->name)->kernels; kernel;
         kernel = kernel->next_kernel) {
        found = str_equal(kernel->key, key) ? kernel : found;
    }
    return found;
}

const Object *decorator_overload(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    const Object *first = call->is_vague ? NULL : host_argument(call, 0, "kernel");
    bool is_stub = object_is(first, OBJECT_CLOSURE);
    Function *kernel = is_stub                           ? kernel_of_stub(program, first->closure)
                       : object_is(first, OBJECT_KERNEL) ? first->kernel
                                                         : NULL;
    if (!kernel) {
        return decorator_unknown(frame, &(Invocation){.node = call->node});
    }
    const Object *const *given =
        kernel->flaw ? NULL
                     : overload_types(program, kernel,
                                      is_stub ? first : host_argument(call, 1, "arg_types"));
    if (!kernel->flaw && !kernel->is_generic) {
        flaw_note(&kernel->flaw,
                  flaw_wrong(program, call->node, "only a generic kernel can be overloaded"));
    } else if (given && !program->host.doubt) {
        flaw_note(&kernel->flaw, add_overload(program, call->node, kernel, given));
    } else if (!kernel->flaw) {
        doubt_unit(frame, kernel->unit, call->node, "which overloads this adds");
    }
    decorator_check(frame, kernel);
    return object_create(program, (Object){.kind = OBJECT_KERNEL, .kernel = kernel});
}

const Object *decorator_struct(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    const Object *class = host_argument(call, 0, "c");
    if (!class || class->kind == OBJECT_NONE) {
        return class ? host_partial(program, &(Invocation){.callee = call->callee})
                     : object_unknown();
    }
    if (class->kind == OBJECT_CLOSURE && frame->module->is_main && !program->host.doubt) {
        refuse_wrong(program, call->node, "this decorator needs a class");
    }
    if (class->kind != OBJECT_CLASS) {
        return object_unknown();
    }
    decorator_unit(frame, call, frame->module);
    const Object *type = definition_struct(program, class->definition);
    if (type->kind == OBJECT_FLAWED && type->flaw->kind == DIAGNOSTIC_ERROR &&
        frame->module->is_main && !program->host.doubt) {
        refuse_if_flawed(program, type->flaw);
    }
    return type;
}

// NULL if it is not known which is meant.
static Unit *chosen_unit(Frame *frame, const Object *chosen) {
    Program *program = frame->program;
    if (!is_given(chosen)) {
        return unit_named(program, frame->module->name);
    }
    return chosen->kind == OBJECT_UNIT     ? chosen->unit
           : chosen->kind == OBJECT_MODULE ? unit_named(program, chosen->module->name)
           : chosen->kind == OBJECT_STRING && chosen->text.length > 0
               ? unit_named(program, chosen->text)
               : NULL;
}

const Object *decorator_set_module_options(Frame *frame, const Invocation *call) {
    const Object *options = host_argument(call, 0, "options");
    Unit *unit = chosen_unit(frame, host_argument(call, 1, "module"));
    if (!unit || !options || call->is_vague) {
        unit = unit ? unit : unit_named(frame->program, frame->module->name);
        options = object_unknown();
    }
    host_update(frame, unit_options(frame->program, unit), options);
    return object_none();
}

const Object *decorator_get_module_options(Frame *frame, const Invocation *call) {
    Unit *unit = chosen_unit(frame, host_argument(call, 0, "module"));
    return unit ? unit_options(frame->program, unit) : object_unknown();
}

const Object *decorator_create_module(Frame *frame, const Invocation *call) {
    (void)call;
    return object_create(frame->program,
                         (Object){.kind = OBJECT_UNIT, .unit = unit_create(frame->program)});
}

const Object *decorator_get_module(Frame *frame, const Invocation *call) {
    Unit *unit = call->positional.count == 1 ? chosen_unit(frame, call->positional.items[0]) : NULL;
    return unit ? object_create(frame->program, (Object){.kind = OBJECT_UNIT, .unit = unit})
                : object_unknown();
}
