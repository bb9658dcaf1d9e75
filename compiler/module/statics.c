#include "compiler/module/statics.h"

#include "compiler/host/host.h"
#include "compiler/module/dotted.h"
#include "compiler/module/excerpt.h"
#include "compiler/module/refusal.h"
#include "language/generic.h"

// The surroundings of one expression.
typedef struct {
    Program *program;
    const Function *function;
    StaticLocals *locals;
    const void *context;
    Environment names;
    NameMap measured; // the locals that stand in `names` only for their length
    const Flaw *flaw;
} Evaluation;

// The counters of the loops around a node.
typedef struct Counter {
    const Name *name;
    const struct Counter *outer;
} Counter;

static bool is_measuring(const Node *node) {
    return node->kind == NODE_CALL && node->child->kind == NODE_NAME &&
           str_is(node->child->name->text, "len") && node_child_count(node) == 2;
}

// Warp answers `len(x)` from the type of a local.
static bool bind_length(Evaluation *evaluation, const Node *node) {
    enum { MOST_MEASURED = 4096 };
    Program *program = evaluation->program;
    Type type = evaluation->locals(evaluation->context, node->name).type;
    bool is_tuple = type_is(type, TYPE_TUPLE);
    if (type.kind == TYPE_VOID || (type_is(type, TYPE_SCALAR) && generic_is(type))) {
        return false;
    }
    size_t length = is_tuple ? program_tuple(program, type).count
                    : type.kind == TYPE_TILE
                        ? (size_t)layouts_tile(&program->layouts, type)->shape.sizes[0]
                    : type_is_composite(type) ? type.rows
                                              : 0;
    if (length == 0 || length > MOST_MEASURED || type.is_reference) {
        flaw_note(&evaluation->flaw,
                  flaw_unsupported(program, node, "the length of this in wp.static"));
        length = 0;
    }
    Objects items = {0};
    while (items.count < length) {
        objects_add(&items, program, object_unknown());
    }
    name_map_enter(&evaluation->measured, program->arena, node->name)->object =
        object_sequence(program, SEQUENCE_TUPLE, items);
    return true;
}

static void bind_names(Evaluation *evaluation, const Node *node) {
    Program *program = evaluation->program;
    if (is_measuring(node) && node->child->next->kind == NODE_NAME &&
        bind_length(evaluation, node->child->next)) {
        return;
    }
    if (node_is_format_string(node)) {
        flaw_note(&evaluation->flaw, flaw_unsupported(program, node, "an f-string in wp.static"));
    }
    if (node->kind == NODE_NAME) {
        const Constant *constant = evaluation->locals(evaluation->context, node->name).constant;
        environment_bind(&evaluation->names, program->arena, node->name,
                         !constant ? definition_look_up(evaluation->function, node->name)
                         : constant->type.kind == TYPE_STRING
                             ? object_unknown()
                             : object_constant(program, *constant));
    }
    FOR_EACH_CHILD(child, node) {
        bind_names(evaluation, child);
    }
}

static void bind_lengths(Evaluation *evaluation, const Node *where) {
    Program *program = evaluation->program;
    for (size_t i = 0; i < evaluation->measured.capacity; i++) {
        const NameEntry *entry = &evaluation->measured.slots[i];
        if (entry->name && name_map_find(&evaluation->names.bindings, entry->name)) {
            flaw_note(&evaluation->flaw,
                      flaw_unsupported(program, where, "a local and its length in one wp.static"));
        } else if (entry->name) {
            environment_bind(&evaluation->names, program->arena, entry->name, entry->object);
        }
    }
}

// The argument's text, as Warp cuts it from the function's lines and joins them.
static Str code_of(Evaluation *evaluation, const Node *argument) {
    Program *program = evaluation->program;
    const Source *source = program_source(program, argument);
    const char *end = source->text.data + argument->end;
    Str lines = str_between(source->text.data + source->line_starts[argument->line], end);
    Buffer *text = program_begin_text(program);
    excerpt_append(program, evaluation->function->node, text,
                   str_between(source->text.data + argument->offset, end));
    Str code = buffer_text(text);
    if (text_count_characters(lines) != lines.length ||
        (str_has(code, '\n') && (str_has(code, '#') || str_has(code, '\\')))) {
        flaw_note(&evaluation->flaw,
                  flaw_unsupported(program, argument,
                                   "wp.static around a comment, or among text that is not ASCII"));
    }
    size_t kept = 0;
    for (size_t i = 0; i < text->length; i++) {
        text->data[kept] = text->data[i];
        kept += text->data[i] != '\n';
    }
    text->length = kept;
    return program_end_text(program);
}

static bool is_refused_by_warp(const Object *value) {
    return value->kind == OBJECT_NONE || value->kind == OBJECT_SEQUENCE ||
           value->kind == OBJECT_DICTIONARY || value->kind == OBJECT_CLOSURE ||
           value->kind == OBJECT_TYPE;
}

// NULL if there would be an exception, for want of a name or of a value that kernels can use.
static const Object *evaluate_static(Evaluation *evaluation, const Node *call, Str *code) {
    Program *program = evaluation->program;
    const Node *argument = call->child->next;
    if (!argument || argument->next || argument->kind == NODE_KEYWORD ||
        argument->kind == NODE_STARRED) {
        evaluation->flaw = flaw_unsupported(program, call, "wp.static without one plain argument");
        return object_unknown();
    }
    *code = code_of(evaluation, argument);
    bind_names(evaluation, argument);
    bind_lengths(evaluation, argument);
    Module *home = evaluation->function->home;
    evaluation->names.outer = &home->globals;
    Environment *names = environment_create(program->arena, NULL);
    *names = evaluation->names;
    size_t undefined_names = program->host.undefined_names;
    const Object *value = evaluate(
        &(Frame){.program = program, .module = home, .names = names, .enclosing = names}, argument);
    if (program->host.undefined_names != undefined_names || is_refused_by_warp(value)) {
        return NULL;
    }
    if (value->kind == OBJECT_ENUMERATOR) {
        return object_constant(program, value->constant);
    }
    if (value->kind != OBJECT_CONSTANT && value->kind != OBJECT_FUNCTION &&
        value->kind != OBJECT_BUILTIN) {
        flaw_note(&evaluation->flaw,
                  flaw_of_object(program, argument, object_failure(program, value), ""));
    }
    return value;
}

// The older Warp keeps only the last value of each text.
static void add_value(Program *program, StaticValues *values, Str code, const Object *value,
                      bool replaces) {
    NameEntry *entry =
        replaces ? name_map_enter(&values->by_code, program->arena, program_name(program, code))
                 : &(NameEntry){0};
    if (!entry->pointer) {
        StaticValue *added = entry->pointer = ARENA_NEW(program->arena, StaticValue);
        *(values->last ? &values->last->next : &values->first) = added;
        values->last = added;
    }
    StaticValue *kept = entry->pointer;
    kept->code = code;
    kept->value = value;
}

static StaticLocal find_parameter(const void *context, const Name *name) {
    const Signature *signature = &((const Instance *)context)->signature;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i].name.data == name->text.data) {
            return (StaticLocal){.type = signature_type(signature, i)};
        }
    }
    return (StaticLocal){0};
}

static bool mentions_counter(const Node *node, const Counter *counters) {
    for (const Counter *counter = counters; counter && node->kind == NODE_NAME;
         counter = counter->outer) {
        if (counter->name == node->name) {
            return true;
        }
    }
    FOR_EACH_CHILD(child, node) {
        if (mentions_counter(child, counters)) {
            return true;
        }
    }
    return false;
}

static bool is_static_call(Program *program, const Instance *instance, const Node *node) {
    const Name *root = node->kind == NODE_CALL ? dotted_root(program, node->child) : NULL;
    return root && find_parameter(instance, root).type.kind == TYPE_VOID &&
           object_is_helper(dotted_peek(program, instance->function, node->child), HELPER_STATIC);
}

// Whether the call has been replaced.
static bool settle_call(Program *program, Instance *instance, const Node *call,
                        const Counter *counters, const Flaw **flaw) {
    Evaluation evaluation = {program, instance->function, find_parameter, .context = instance};
    Str code = {0};
    bool waits = program->target->statics_see_counters && mentions_counter(call, counters);
    const Object *value = waits ? NULL : evaluate_static(&evaluation, call, &code);
    flaw_note(flaw, evaluation.flaw);
    if (!value) {
        instance->has_late_statics = true;
        return false;
    }
    if (!instance->replaced) {
        instance->replaced =
            ARENA_ARRAY(program->arena, const Object *, function_node_count(instance->function));
    }
    instance->replaced[function_node_index(instance->function, call)] = value;
    add_value(program, &instance->statics, code, value, true);
    return true;
}

static void settle(Program *program, Instance *instance, const Node *node, const Counter *counters,
                   const Flaw **flaw) {
    if (is_static_call(program, instance, node) &&
        settle_call(program, instance, node, counters, flaw)) {
        return;
    }
    bool counts = node->kind == NODE_FOR && node->child->kind == NODE_NAME;
    Counter counter = {counts ? node->child->name : NULL, counters};
    FOR_EACH_CHILD(child, node) {
        settle(program, instance, child, counts ? &counter : counters, flaw);
    }
}

// Warp looks for them only if the word stands somewhere in the function.
const Flaw *statics_settle(Program *program, Instance *instance) {
    const Node *node = instance->function->node;
    const Flaw *flaw = NULL;
    if (str_contains(excerpt_of(program, node), STR("static"))) {
        settle(program, instance, node, NULL, &flaw);
    }
    return flaw;
}

const Object *statics_evaluate(Program *program, const Instance *instance, const Node *call,
                               StaticLocals *locals, const void *context, StaticValues *values) {
    Evaluation evaluation = {program, instance->function, locals, .context = context};
    Str code = {0};
    const Object *value = evaluate_static(&evaluation, call, &code);
    refuse_if_flawed(program, evaluation.flaw);
    if (!value && str_contains(code, STR("len"))) {
        refuse_unsupported(program, call, "the length of anything but a name in wp.static");
    }
    if (!value) {
        refuse_wrong(program, call,
                     "wp.static needs a number, a vector or a function, from constants alone");
    }
    add_value(program, values, code, value, !program->target->statics_see_counters);
    return value;
}
