// Calls in host code, and the plain Python functions that it defines.
#include "compiler/host/host.h"
#include "compiler/host/warp_types.h"

const Object *host_argument(const Invocation *call, size_t position, const char *keyword) {
    for (size_t i = 0; i < call->keyword_count; i++) {
        if (str_is(call->keywords[i].name->text, keyword)) {
            return call->keywords[i].value;
        }
    }
    return position < call->positional.count ? call->positional.items[position] : NULL;
}

const Object *host_only_argument(const Invocation *call) {
    return call->positional.count == 1 && call->keyword_count == 0 ? call->positional.items[0]
                                                                   : NULL;
}

const Object *host_find_entry(const HostEntry *entries, Str name) {
    while (entries->name && !str_is(name, entries->name)) {
        entries++;
    }
    return entries->name ? &entries->object : NULL;
}

// A later keyword replaces an earlier one, as it does for functools.partial.
static void add_keywords(Program *program, Invocation *call, const Keyword *more, size_t count) {
    Keyword *all = ARENA_ARRAY(program->arena, Keyword, call->keyword_count + count);
    size_t total = 0;
    for (size_t i = 0; i < call->keyword_count + count; i++) {
        Keyword keyword =
            i < call->keyword_count ? call->keywords[i] : more[i - call->keyword_count];
        size_t place = 0;
        while (place < total && all[place].name != keyword.name) {
            place++;
        }
        program->host.steps += place / 8;
        all[place] = keyword;
        total += place == total;
    }
    call->keywords = all;
    call->keyword_count = total;
}

static void add_unpacked(Frame *frame, Invocation *call, const Node *starred) {
    Program *program = frame->program;
    const Object *value = evaluate_whole(frame, starred->child);
    Objects items = {0};
    bool is_known = host_items(program, value, &items) &&
                    (starred->op == TOKEN_STAR || value->kind == OBJECT_DICTIONARY);
    Keyword *keywords = ARENA_ARRAY(program->arena, Keyword, items.count);
    for (size_t i = 0; is_known && i < items.count; i++) {
        const Object *item = items.items[i];
        if (starred->op == TOKEN_STAR) {
            objects_add(&call->positional, program, item);
        } else if ((is_known = item->kind == OBJECT_STRING && item->text.length > 0)) {
            keywords[i] =
                (Keyword){program_name(program, item->text), value->items->items[2 * i + 1]};
        }
    }
    if (is_known && starred->op != TOKEN_STAR) {
        add_keywords(program, call, keywords, items.count);
    }
    call->is_vague |= !is_known;
}

static bool takes_all_items(const Node *callee) {
    return (callee->kind == NODE_NAME || callee->kind == NODE_ATTRIBUTE) &&
           str_is_listed(callee->name->text,
                         " tuple list set frozenset dict sum min max join extend update ");
}

const Object *host_evaluate_call(Frame *frame, const Node *node) {
    Program *program = frame->program;
    Invocation call = {.node = node, .callee = evaluate(frame, node->child)};
    size_t count = node_child_count(node) - 1;
    Keyword *keywords = arena_take(program->arena, count * sizeof *keywords);
    size_t keyword_count = 0;
    for (const Node *argument = node->child->next; argument; argument = argument->next) {
        if (argument->kind == NODE_STARRED) {
            add_unpacked(frame, &call, argument);
        } else if (argument->kind == NODE_KEYWORD) {
            keywords[keyword_count++] = (Keyword){argument->name, evaluate(frame, argument->child)};
        } else if (argument->kind == NODE_COMPREHENSION && takes_all_items(node->child)) {
            objects_add(&call.positional, program, evaluate_whole(frame, argument));
        } else {
            objects_add(&call.positional, program, evaluate(frame, argument));
        }
    }
    if (call.keyword_count > 0) {
        add_keywords(program, &call, keywords, keyword_count);
    } else {
        call.keywords = keywords;
        call.keyword_count = keyword_count;
    }
    return host_call(frame, &call);
}

const Object *host_call_with(Frame *frame, const Node *where, const Object *callee,
                             const Object *argument) {
    return host_call(frame, &(Invocation){where, callee, .positional = {&argument, 1, 1}});
}

static Invocation joined(Program *program, const Invocation *first, const Invocation *second) {
    Invocation call = *first;
    call.positional = (Objects){0};
    for (const Invocation *part = first; part; part = part == first ? second : NULL) {
        for (size_t i = 0; i < part->positional.count; i++) {
            objects_add(&call.positional, program, part->positional.items[i]);
        }
    }
    add_keywords(program, &call, second->keywords, second->keyword_count);
    call.node = second->node;
    call.is_vague |= second->is_vague;
    return call;
}

const Object *host_partial(Program *program, const Invocation *call) {
    Invocation *kept = ARENA_NEW(program->arena, Invocation);
    *kept = joined(program, call, &(Invocation){0});
    return object_create(program, (Object){.kind = OBJECT_PARTIAL, .partial = kept});
}

const Object *host_bind_method(Program *program, const Object *method, const Object *receiver) {
    return host_partial(program, &(Invocation){.callee = method, .positional = {&receiver, 1, 1}});
}

static const Object *evaluate_part(Frame *frame, const Node *node, bool is_annotation) {
    const Object *value = node->kind == NODE_ABSENT ? NULL : evaluate(frame, node);
    return is_annotation && object_is(value, OBJECT_STRING) ? evaluate_text(frame, value->text)
                                                            : value;
}

const Object *host_define(Frame *frame, const Node *node) {
    Program *program = frame->program;
    bool is_lambda = node->kind != NODE_FUNCTION;
    size_t count = node_child_count(node->child);
    Closure *closure = ARENA_NEW(program->arena, Closure);
    *closure = (Closure){node, frame->module, .outer = frame->enclosing};
    closure->name = is_lambda ? program_name(program, STR("<lambda>")) : node->definition->name;
    closure->qualified_name = frame->qualifier.length == 0
                                  ? closure->name->text
                                  : program_format(program, "%.*s%.*s", STR_ARGS(frame->qualifier),
                                                   STR_ARGS(closure->name->text));
    closure->annotations = ARENA_ARRAY(program->arena, const Object *, 2 * count + 1);
    closure->defaults = closure->annotations + count + 1;
    size_t surprises = program->host.surprises;
    size_t index = 0;
    FOR_EACH_CHILD(parameter, node->child) {
        closure->annotations[index] = evaluate_part(frame, parameter->child, true);
        closure->defaults[index++] = evaluate_part(frame, parameter->child->next, false);
    }
    closure->annotations[count] =
        is_lambda ? NULL : evaluate_part(frame, node_child(node, 3), true);
    program->host.surprises = surprises;
    return object_create(program, (Object){.kind = OBJECT_CLOSURE, .closure = closure});
}

static const Object *take_keyword(Keyword *keywords, size_t count, const Name *name) {
    for (size_t i = 0; i < count; i++) {
        if (keywords[i].name == name) {
            keywords[i].name = NULL;
            return keywords[i].value;
        }
    }
    return NULL;
}

static const Object *remaining_keywords(Program *program, Keyword *keywords, size_t count) {
    const Object *rest = object_dictionary(program, (Objects){0});
    for (size_t i = 0; i < count; i++) {
        if (keywords[i].name) {
            objects_add(rest->items, program, object_string(program, keywords[i].name->text));
            objects_add(rest->items, program, keywords[i].value);
            keywords[i].name = NULL;
        }
    }
    return rest;
}

// Fails where Python raises an exception.
static bool bind_arguments(Frame *inner, const Closure *closure, const Invocation *call) {
    Program *program = inner->program;
    Invocation left = joined(program, call, &(Invocation){0});
    Objects *unnamed = &left.positional;
    bool fits = true;
    size_t index = 0;
    FOR_EACH_CHILD(parameter, closure->node->child) {
        const Object *value = closure->defaults[index++];
        if (parameter->op == TOKEN_STAR) {
            value = object_sequence(program, SEQUENCE_TUPLE, *unnamed);
            fits &= parameter->name || unnamed->count == 0;
            unnamed->count = 0;
        } else if (parameter->op == TOKEN_DOUBLE_STAR) {
            value = remaining_keywords(program, left.keywords, left.keyword_count);
        } else if (!parameter->op && unnamed->count > 0) {
            value = *unnamed->items++;
            unnamed->count--;
        } else if (!parameter->op) {
            const Object *named = take_keyword(left.keywords, left.keyword_count, parameter->name);
            value = named ? named : value;
            fits &= value != NULL;
        }
        host_hide(program, call->is_vague ? value : NULL);
        if (parameter->name) {
            host_bind(inner, parameter->name, value && !call->is_vague ? value : object_unknown());
        }
    }
    return call->is_vague ||
           (fits && unnamed->count == 0 &&
            remaining_keywords(program, left.keywords, left.keyword_count)->items->count == 0);
}

static bool yields(const Node *node) {
    FOR_EACH_CHILD(child, node) {
        if ((child->kind == NODE_OTHER_EXPRESSION && child->op == TOKEN_YIELD) ||
            (child->kind != NODE_FUNCTION && yields(child))) {
            return true;
        }
    }
    return false;
}

static const Object *run_body(Frame *frame, Closure *closure, const Invocation *call) {
    Program *program = frame->program;
    Environment *names = environment_create(program->arena, closure->outer);
    Frame inner = {program,
                   closure->home,
                   names,
                   names,
                   .qualifier =
                       program_format(program, "%.*s.<locals>.", STR_ARGS(closure->qualified_name)),
                   .self = call->positional.count > 0 ? call->positional.items[0] : NULL};
    if (!bind_arguments(&inner, closure, call)) {
        return object_unknown();
    }
    const Node *body = closure->node->child->next;
    if (closure->node->kind != NODE_FUNCTION) {
        return evaluate(&inner, body);
    }
    Flow flow = execute_block(&inner, body->child);
    if (flow == FLOW_MAYBE && inner.result) {
        host_hide(program, inner.result);
        return object_create(program, (Object){.kind = OBJECT_UNKNOWN, .wrapped = inner.result});
    }
    return flow == FLOW_RETURN ? inner.result
           : flow == FLOW_NEXT ? object_none()
                               : object_unknown();
}

// A generator runs piecemeal, if at all.
static bool is_followed(const Program *program, Closure *closure, const Invocation *call) {
    if (!closure->is_examined) {
        closure->is_examined = true;
        closure->is_generator = closure->node->op == TOKEN_ASYNC || yields(closure->node);
    }
    return !call->is_vague && !closure->is_generator && host_is_patient(program) &&
           program->host.calls < HOST_MAX_CALLS;
}

static const Object *call_closure(Frame *frame, Closure *closure, const Invocation *call) {
    Host *host = &frame->program->host;
    bool is_sure = is_followed(frame->program, closure, call);
    if (closure->is_running && (host->doubt || !is_sure)) {
        return host_call_unknown(frame, &(Invocation){call->node, object_unknown(),
                                                      call->positional, call->keywords,
                                                      .keyword_count = call->keyword_count});
    }
    bool was_running = closure->is_running;
    closure->is_running = true;
    host->doubt += !is_sure;
    host->calls++;
    const Object *result = run_body(frame, closure, call);
    host->calls--;
    host->doubt -= !is_sure;
    closure->is_running = was_running;
    host_hide(frame->program, is_sure ? NULL : result);
    return is_sure
               ? result
               : object_create(frame->program, (Object){.kind = OBJECT_UNKNOWN, .wrapped = result});
}

// `1` and `1.0` are equal, but a cache may tell them apart.
static Answer is_same_key(Program *program, const Object *a, const Object *b) {
    Answer same = host_equal(program, a, b);
    for (size_t i = 0; same == ANSWER_YES && i < a->items->count; i++) {
        const Object *left = a->items->items[i];
        const Object *right = b->items->items[i];
        if (object_is_number(left) && object_is_number(right) &&
            (left->kind != right->kind ||
             left->constant.number.kind != right->constant.number.kind)) {
            return ANSWER_UNKNOWN;
        }
    }
    return same;
}

static const Object *call_remembering(Frame *frame, Closure *closure, const Invocation *call) {
    Program *program = frame->program;
    const Object *key = object_sequence(program, SEQUENCE_TUPLE, call->positional);
    for (size_t i = 0; i < call->keyword_count; i++) {
        objects_add(key->items, program, object_none());
        objects_add(key->items, program, object_string(program, call->keywords[i].name->text));
        objects_add(key->items, program, call->keywords[i].value);
    }
    Objects *known = closure->remembered;
    Invocation uncertain = *call;
    for (size_t i = 0; i < known->count && !call->is_vague; i += 2) {
        Answer same = known->items[i]->kind == OBJECT_SEQUENCE
                          ? is_same_key(program, known->items[i], key)
                          : ANSWER_UNKNOWN;
        if (same == ANSWER_YES) {
            return known->items[i + 1];
        }
        uncertain.is_vague |= same == ANSWER_UNKNOWN;
    }
    const Object *result = call_closure(frame, closure, &uncertain);
    objects_add(known, program, program->host.doubt || uncertain.is_vague ? object_unknown() : key);
    objects_add(known, program, result);
    return result;
}

static const Object *dispatch(Frame *frame, const Invocation *call) {
    const Object *callee = call->callee;
    switch (callee->kind) {
    case OBJECT_CLOSURE:
        return callee->closure->remembered ? call_remembering(frame, callee->closure, call)
                                           : call_closure(frame, callee->closure, call);
    case OBJECT_PARTIAL: {
        Invocation whole = joined(frame->program, callee->partial, call);
        whole.is_continued = true;
        return host_call(frame, &whole);
    }
    case OBJECT_CLASS:
        return host_instantiate(frame, call);
    case OBJECT_INSTANCE: {
        Invocation method = *call;
        method.callee = host_attribute(frame, call->node, callee,
                                       program_name(frame->program, STR("__call__")));
        return method.callee ? host_call(frame, &method) : object_unknown();
    }
    case OBJECT_TYPE:
        return call->is_vague ? object_unknown() : warp_call_type(frame->program, call);
    case OBJECT_BUILTIN:
    case OBJECT_FUNCTION:
        return call->is_vague ? object_unknown() : warp_call_builtin(frame->program, call);
    case OBJECT_HELPER:
        if (callee->run && (!call->is_vague || callee->helper == HELPER_DEFINES)) {
            return callee->run(frame, call);
        }
        return host_call_unknown(frame, call);
    default:
        return host_call_unknown(frame, call);
    }
}

const Object *host_call(Frame *frame, const Invocation *call) {
    host_enter(frame->program, call->node);
    const Object *result = dispatch(frame, call);
    host_leave(frame->program);
    return result;
}
