// @wp.func and its overloads, native snippets, and custom gradients and replays.
#include "compiler/host/decorators.h"
#include "compiler/module/library.h"
#include "compiler/module/spelling.h"

static Overloads *copy_overloads(Program *program, const Overloads *earlier, Str key) {
    Overloads *overloads = ARENA_NEW(program->arena, Overloads);
    overloads->key = key;
    overloads->count = earlier ? earlier->count : 0;
    overloads->flaw = earlier ? earlier->flaw : NULL;
    overloads->functions = ARENA_ARRAY(program->arena, Function *, overloads->count + 1);
    for (size_t i = 0; earlier && i < earlier->count; i++) {
        overloads->functions[i] = earlier->functions[i];
    }
    program->host.steps += overloads->count / 16;
    return overloads;
}

static size_t position_among(const Overloads *overloads, const Function *function) {
    size_t position = 0;
    while (position < overloads->count &&
           (function->flaw || !signatures_equal(&overloads->functions[position]->declared.signature,
                                                &function->declared.signature))) {
        position++;
    }
    return position;
}

// A function joins the one that has its name in the same scope. If it replaces that one's first
// overload, they part: whoever holds the earlier one keeps it.
static const Object *register_function(Frame *frame, const Invocation *call, const Closure *closure,
                                       Function *function) {
    Program *program = frame->program;
    const Object *earlier = environment_own(frame->names, closure->name);
    Overloads *old = object_is(earlier, OBJECT_FUNCTION) ? earlier->function : NULL;
    if (old && old->count == PROGRAM_MAX_OVERLOADS) {
        flaw_note(&old->flaw,
                  flaw_unsupported(program, function->node, "more than %d overloads of one name",
                                   PROGRAM_MAX_OVERLOADS));
        return earlier;
    }
    Overloads *overloads = copy_overloads(program, old, function->key);
    size_t position = position_among(overloads, function);
    overloads->functions[position] = function;
    overloads->count += position == overloads->count;
    bool is_doubtful =
        old ? program->host.doubt ||
                  (program->host.doubtful_imports && old->functions[0]->home != function->home)
            : object_is(earlier, OBJECT_BUILTIN) || object_is(earlier, OBJECT_UNKNOWN);
    if (is_doubtful || (old && call->is_continued && call->keyword_count > 0 &&
                        !program->target->kernel_options)) {
        flaw_note(
            &overloads->flaw,
            flaw_unsupported(program, function->node,
                             "an overload of a function that only running Python would give"));
    }
    if (old && position > 0) {
        overloads->key = old->key;
        *old = *overloads;
        return earlier;
    }
    return object_create(program, (Object){.kind = OBJECT_FUNCTION, .function = overloads});
}

static Function *define(Frame *frame, const Invocation *call, const Closure *closure,
                        FunctionKind kind, Str key) {
    Function *function = definition_function(frame->program, closure, kind, key);
    function->unit = decorator_unit(frame, call, closure->home);
    function->unit->has_late_statics |= function->declared.has_late_statics;
    function->inlining = STR("");
    decorator_check(frame, function);
    return function;
}

// warp.fem puts a hash into the names of the functions that it makes, so they clash with no others.
const Object *decorator_unknown_function(Frame *frame, const Invocation *call) {
    if (str_starts_with(frame->module->name, STR("warp._src.fem."))) {
        return object_unknown();
    }
    flaw_note(&frame->program->host.unread,
              flaw_unsupported(frame->program, call->node,
                               "only running Python would tell which function this defines, and "
                               "that decides the C++ names of later ones"));
    return object_unknown();
}

static void read_options(Program *program, const Invocation *call, Function *function) {
    for (size_t i = 0; i < call->keyword_count; i++) {
        Str name = call->keywords[i].name->text;
        const Object *value = call->keywords[i].value;
        if (str_is(name, "inline") && program->target->kernel_options &&
            object_is_plain_number(value) && value->constant.number.kind == NUMBER_BOOL) {
            function->inlining =
                value->constant.number.magnitude ? STR("forceinline") : STR("noinline");
        } else if (!str_is_listed(name, " name module ") && value->kind != OBJECT_NONE) {
            flaw_note(&function->flaw,
                      flaw_unsupported(program, call->node, "the option '%s', or this value of it",
                                       name.data));
        }
    }
}

const Object *decorator_func(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    if (call->positional.count == 0 && !call->is_vague) {
        return host_partial(program, call);
    }
    const Closure *closure = decorator_closure(frame, call, host_argument(call, 0, ""));
    const Object *name = host_argument(call, SIZE_MAX, "name");
    name = object_is(name, OBJECT_NONE) ? NULL : name;
    if (!closure || (name && (name->kind != OBJECT_STRING || name->text.length == 0 ||
                              !str_equal(spelling_key(program, name->text), name->text)))) {
        return decorator_unknown_function(frame, call);
    }
    Function *function = define(frame, call, closure, FUNCTION_PLAIN,
                                name ? name->text : spelling_key(program, closure->qualified_name));
    read_options(program, call, function);
    definition_number(program, function);
    return register_function(frame, call, closure, function);
}

static const Str *read_snippet(Program *program, Function *function, const Node *where,
                               const Object *snippet) {
    if (snippet->kind != OBJECT_STRING && snippet->kind != OBJECT_NONE) {
        flaw_note(&function->flaw,
                  flaw_of_object(program, where, object_failure(program, snippet), "a string"));
    }
    return snippet->kind == OBJECT_STRING ? &snippet->text : NULL;
}

// The arguments are the three snippets, and then the function.
static const Object *apply_native(Frame *frame, const Invocation *call) {
    Program *program = frame->program;
    const Closure *closure = decorator_closure(frame, call, host_argument(call, 3, ""));
    if (!closure) {
        return decorator_unknown_function(frame, call);
    }
    Function *function = define(frame, call, closure, FUNCTION_NATIVE,
                                spelling_key(program, closure->qualified_name));
    const Object *const *snippets = call->positional.items;
    function->snippets.forward = read_snippet(program, function, call->node, snippets[0]);
    function->snippets.adjoint = read_snippet(program, function, call->node, snippets[1]);
    function->snippets.replay = read_snippet(program, function, call->node, snippets[2]);
    if (!function->snippets.forward) {
        flaw_note(&function->flaw, flaw_unsupported(program, call->node, "no snippet"));
    }
    definition_number(program, function);
    return register_function(frame, call, closure, function);
}

const Object *decorator_func_native(Frame *frame, const Invocation *call) {
    static const Object APPLY = {
        .kind = OBJECT_HELPER, .helper = HELPER_DEFINES, .run = apply_native};
    static const char *const NAMES[] = {"snippet", "adj_snippet", "replay_snippet"};
    const Object *snippets[3];
    for (size_t i = 0; i < 3; i++) {
        snippets[i] = call->is_vague ? object_unknown() : host_argument(call, i, NAMES[i]);
        snippets[i] = snippets[i] ? snippets[i] : object_none();
    }
    return host_partial(frame->program,
                        &(Invocation){.callee = &APPLY, .positional = {snippets, 3, 3}});
}

// The overload whose parameters are the first of `custom`'s, or for a replay, all of them.
static Function *find_original(const Overloads *overloads, const Function *custom) {
    for (size_t i = 0; i < overloads->count; i++) {
        Function *original = overloads->functions[i];
        Signature head = custom->declared.signature;
        size_t count = original->declared.signature.parameter_count;
        head.parameter_count = custom->kind == FUNCTION_GRADIENT && count < head.parameter_count
                                   ? count
                                   : head.parameter_count;
        if (!original->flaw && !original->is_generic &&
            signatures_equal(&head, &original->declared.signature)) {
            return original;
        }
    }
    return NULL;
}

// The arguments are the function that gets a gradient or a replay, and then that.
static const Object *customise(Frame *frame, const Invocation *call, FunctionKind kind) {
    Program *program = frame->program;
    const Object *target = host_argument(call, 0, "");
    if (call->positional.count == 1 && !call->is_vague) {
        return host_partial(program, call);
    }
    const Closure *closure = decorator_closure(frame, call, host_argument(call, 1, ""));
    if (!object_is(target, OBJECT_FUNCTION)) {
        return object_unknown();
    }
    Overloads *overloads = target->function;
    Str key = kind == FUNCTION_GRADIENT
                  ? overloads->key
                  : program_format(program, "replay_%.*s", STR_ARGS(overloads->key));
    Function *custom = closure ? definition_function(program, closure, kind, key) : NULL;
    Function *original = custom && !custom->flaw ? find_original(overloads, custom) : NULL;
    if (!original || program->host.doubt || original->kind != FUNCTION_PLAIN) {
        flaw_note(&overloads->flaw,
                  custom && custom->flaw
                      ? custom->flaw
                      : flaw_unsupported(program, call->node, "this custom gradient or replay"));
        return object_unknown();
    }
    custom->original = original;
    custom->inlining = original->inlining;
    custom->unit = original->unit;
    custom->unit->has_late_statics |= custom->declared.has_late_statics;
    if (kind == FUNCTION_REPLAY) {
        definition_number(program, original->replay = custom);
    } else {
        original->gradient = custom;
        custom->symbol = original->symbol;
        instances_add(&program->built_early, program, &original->declared);
    }
    return call->positional.items[1];
}

const Object *decorator_func_grad(Frame *frame, const Invocation *call) {
    return customise(frame, call, FUNCTION_GRADIENT);
}

const Object *decorator_func_replay(Frame *frame, const Invocation *call) {
    return customise(frame, call, FUNCTION_REPLAY);
}
