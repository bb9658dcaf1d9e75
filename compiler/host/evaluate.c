// The values of host expressions.
#include "compiler/host/container.h"
#include "compiler/host/host.h"
#include "compiler/host/import.h"
#include "compiler/host/warp_types.h"
#include "compiler/module/library.h"

void host_enter(Program *program, const Node *node) {
    Host *host = &program->host;
    if (++host->depth > HOST_MAX_DEPTH) {
        refuse_unsupported(program, node, "host code nested more than %d deep", HOST_MAX_DEPTH);
    }
    if (++host->steps > HOST_MAX_STEPS + host->bytes_read) {
        refuse_unsupported(program, node, "host code that takes more than %d steps to follow",
                           HOST_MAX_STEPS);
    }
}

static const Object *evaluate_name(Frame *frame, const Node *node) {
    Program *program = frame->program;
    const NameEntry *declared = name_map_find(&frame->outer_names, node->name);
    const Object *object =
        environment_find(declared ? declared->pointer : frame->names, node->name);
    object = object ? object : library_meanings(program, node->name)->in_python;
    if (object) {
        return object;
    }
    if (str_is(node->name->text, "__name__")) {
        return object_string(program, frame->module->name);
    }
    if (str_starts_with(node->name->text, STR("__")) || program->host.doubt) {
        return object_unknown();
    }
    program->host.undefined_names++;
    return object_flawed(program, flaw_of_object(program, node, NULL, ""));
}

static const Object *evaluate_attribute(Frame *frame, const Node *node) {
    const Object *owner = evaluate(frame, node->child);
    if (owner->kind == OBJECT_UNKNOWN && host_changes_collection(node->name->text)) {
        host_change_unknown(frame, node, owner);
    }
    const Object *member = host_attribute(frame, node, owner, node->name);
    return member                          ? member
           : owner->kind == OBJECT_LIBRARY ? library_unknown_member(frame->program, node->name)
                                           : object_unknown();
}

static const Object *evaluate_subscript(Frame *frame, const Node *node) {
    const Object *owner = evaluate_operand(frame, node->child);
    const Node *index = node->child->next;
    if (index->kind == NODE_SLICE) {
        const Object *bounds[3] = {0};
        size_t count = 0;
        FOR_EACH_CHILD(bound, index) {
            bounds[count++] = bound->kind == NODE_ABSENT ? object_none() : evaluate(frame, bound);
        }
        return host_slice(frame->program, owner, bounds);
    }
    const Object *key = evaluate(frame, index);
    if (owner->kind == OBJECT_UNKNOWN && owner->is_foreign && str_is(owner->cause, "sys.modules")) {
        return import_loaded(frame->program, key);
    }
    if (owner->kind == OBJECT_TYPE && type_is(owner->type, TYPE_NATIVE)) {
        return container_grid_query(frame->program, owner->type, key);
    }
    return owner->kind == OBJECT_HELPER ? warp_subscript_type(frame->program, node, owner, key)
                                        : host_index(frame->program, owner, key);
}

static const Object *evaluate_in_doubt(Frame *frame, const Node *first) {
    frame->program->host.doubt++;
    for (const Node *node = first; node; node = node->next) {
        host_hide(frame->program, evaluate(frame, node));
        host_forget_targets(frame, node);
    }
    frame->program->host.doubt--;
    return object_unknown();
}

// The node's other parts depend on `test`, which is not known.
static const Object *evaluate_rest_in_doubt(Frame *frame, const Object *test, const Node *rest) {
    host_hide(frame->program, test);
    evaluate_in_doubt(frame, rest);
    return object_failure(frame->program, test);
}

static const Object *evaluate_conditional(Frame *frame, const Node *node) {
    const Object *test = evaluate(frame, node->child);
    Answer holds = host_truth(test);
    return holds == ANSWER_UNKNOWN ? evaluate_rest_in_doubt(frame, test, node->child->next)
                                   : evaluate(frame, node_child(node, holds ? 1 : 2));
}

static const Object *evaluate_boolean(Frame *frame, const Node *node) {
    for (const Node *operand = node->child;; operand = operand->next) {
        const Object *value = evaluate(frame, operand);
        Answer holds = host_truth(value);
        if (!operand->next || holds == (node->op == TOKEN_OR ? ANSWER_YES : ANSWER_NO)) {
            return value;
        }
        if (holds == ANSWER_UNKNOWN) {
            return evaluate_rest_in_doubt(frame, value, operand->next);
        }
    }
}

static const Object *evaluate_comparison(Frame *frame, const Node *node) {
    const Object *left = evaluate(frame, node->child);
    for (const Node *operand = node->child->next; operand; operand = operand->next) {
        const Object *right = evaluate(frame, operand);
        Answer holds = host_compare(frame->program, operand, left, right);
        if (holds == ANSWER_UNKNOWN) {
            return evaluate_rest_in_doubt(frame, object_is_known(left) ? right : left,
                                          operand->next);
        }
        if (holds == ANSWER_NO) {
            return object_bool(false);
        }
        left = right;
    }
    return object_bool(true);
}

static const Object *evaluate_sequence(Frame *frame, const Node *node, SequenceKind kind) {
    Program *program = frame->program;
    const Object *sequence = object_sequence(program, kind, (Objects){0});
    bool is_known = true;
    FOR_EACH_CHILD(element, node) {
        Objects items = {0};
        if (element->kind != NODE_STARRED) {
            objects_add(sequence->items, program, evaluate(frame, element));
        } else if (!host_items(program, evaluate_whole(frame, element->child), &items)) {
            is_known = false;
        }
        for (size_t i = 0; i < items.count; i++) {
            objects_add(sequence->items, program, items.items[i]);
        }
    }
    if (!is_known) {
        host_escape(frame, node, sequence);
    }
    return is_known ? sequence : object_host();
}

static bool is_set(const Node *display) {
    const Node *first = display->child;
    return first && (first->kind == NODE_STARRED ? first->op == TOKEN_STAR
                                                 : !first->next || !first->next->relation);
}

static const Object *evaluate_dictionary(Frame *frame, const Node *node) {
    const Object *dictionary = object_dictionary(frame->program, (Objects){0});
    unsigned doubt = frame->program->host.doubt;
    for (const Node *key = node->child; key; key = key->next) {
        bool merges = key->kind == NODE_STARRED;
        if (!merges && !key->next) {
            return object_unknown();
        }
        const Object *first = evaluate(frame, merges ? key->child : key);
        const Object *value = merges ? NULL : evaluate(frame, key = key->next);
        frame->program->host.doubt = 0; // a new dictionary is nobody else's yet
        if (merges) {
            host_update(frame, dictionary, first);
        } else {
            host_set_item(frame, dictionary, first, value);
        }
        frame->program->host.doubt = doubt;
    }
    return dictionary;
}

// Goes through the clauses from `clause` on. Fails if it is not known what they give.
static bool comprehend(Frame *frame, const Node *element, const Node *clause, Objects *results) {
    Program *program = frame->program;
    if (!clause) {
        objects_add(results, program, evaluate(frame, element));
        return results->count <= HOST_MAX_ITEMS;
    }
    host_enter(program, clause);
    Objects items = {0};
    bool is_known = true;
    if (clause->relation == TOKEN_IF) {
        Answer holds = host_truth(evaluate(frame, clause));
        is_known = holds != ANSWER_UNKNOWN &&
                   (holds == ANSWER_NO || comprehend(frame, element, clause->next, results));
    } else {
        bool is_first = clause == element->next; // only that sees the names of a class
        const Object *iterable = evaluate_whole(is_first ? frame->around : frame, clause->next);
        is_known = host_items(program, iterable, &items);
        host_hide(program, is_known ? NULL : iterable);
    }
    for (size_t i = 0; is_known && i < items.count; i++) {
        host_assign(frame, clause, items.items[i]);
        is_known =
            host_is_patient(program) && comprehend(frame, element, clause->next->next, results);
    }
    host_leave(program);
    return is_known;
}

// The element of a list, set or dictionary is itself a display, of one element or pair.
static const Object *evaluate_comprehension(Frame *frame, const Node *node) {
    Program *program = frame->program;
    Environment *names =
        environment_create(program->arena, frame->class ? frame->enclosing : frame->names);
    Frame inner = {program,        frame->module, names, names, .qualifier = frame->qualifier,
                   .around = frame};
    Objects results = {0};
    if (!comprehend(&inner, node->child, node->child->next, &results)) {
        host_forget_targets(&inner, node);
        host_escape(frame, node, object_sequence(program, SEQUENCE_TUPLE, results));
        evaluate_in_doubt(&inner, node->child);
        return object_unknown();
    }
    if (!node->op) {
        const Object *generator = object_imitation(program, IMITATES_ITERATOR);
        *generator->items = results;
        return generator;
    }
    bool is_list = node->child->kind == NODE_LIST;
    bool is_mapping = !is_list && !is_set(node->child);
    const Object *all =
        is_mapping ? object_dictionary(program, (Objects){0})
                   : object_sequence(program, is_list ? SEQUENCE_LIST : SEQUENCE_SET, (Objects){0});
    for (size_t i = 0; i < results.count; i++) {
        const Object *one = results.items[i];
        if (is_mapping) {
            host_update(frame, all, one);
        } else if (one->kind == OBJECT_SEQUENCE && one->items->count == 1) {
            objects_add(all->items, program, one->items->items[0]);
        } else {
            return object_unknown();
        }
    }
    return all;
}

static const Object *evaluate_other(Frame *frame, const Node *node) {
    switch (node->op) {
    case TOKEN_LAMBDA:
        return host_define(frame, node);
    case TOKEN_STRING:
        return host_string_literal(frame, node);
    case TOKEN_WALRUS: {
        const Object *value = evaluate(frame, node->child->next);
        bool is_in_comprehension = frame->around;
        while (frame->around) {
            frame = frame->around;
        }
        host_assign(frame, node->child,
                    is_in_comprehension && frame->program->host.doubt ? object_unknown() : value);
        return value;
    }
    default:
        return evaluate_in_doubt(frame, node->child);
    }
}

static const Object *evaluate_compound(Frame *frame, const Node *node) {
    Program *program = frame->program;
    switch (node->kind) {
    case NODE_NAME:
        return evaluate_name(frame, node);
    case NODE_NUMBER:
        return object_number(program, *node->number);
    case NODE_STRING:
        return host_string_literal(frame, node);
    case NODE_NONE:
        return object_none();
    case NODE_ATTRIBUTE:
        return evaluate_attribute(frame, node);
    case NODE_CALL:
        return host_evaluate_call(frame, node);
    case NODE_SUBSCRIPT:
        return evaluate_subscript(frame, node);
    case NODE_UNARY:
        return host_unary(program, node->op, evaluate(frame, node->child));
    case NODE_BINARY: {
        const Object *left = evaluate_operand(frame, node->child);
        return host_binary(program, node->op, left, evaluate_operand(frame, node->child->next));
    }
    case NODE_BOOLEAN:
        return evaluate_boolean(frame, node);
    case NODE_COMPARE:
        return evaluate_comparison(frame, node);
    case NODE_CONDITIONAL:
        return evaluate_conditional(frame, node);
    case NODE_TUPLE:
        return evaluate_sequence(frame, node, SEQUENCE_TUPLE);
    case NODE_LIST:
        return evaluate_sequence(frame, node, SEQUENCE_LIST);
    case NODE_DICTIONARY:
        return is_set(node) ? evaluate_sequence(frame, node, SEQUENCE_SET)
                            : evaluate_dictionary(frame, node);
    case NODE_COMPREHENSION:
        return evaluate_comprehension(frame, node);
    case NODE_OTHER_EXPRESSION:
        return evaluate_other(frame, node);
    default:
        return object_unknown();
    }
}

const Object *evaluate_whole(Frame *frame, const Node *node) {
    Program *program = frame->program;
    host_enter(program, node);
    const Object *value = evaluate_compound(frame, node);
    host_leave(program);
    program->host.surprises += !object_is_known(value) && node->kind != NODE_NAME;
    program->host.surprises += value->kind == OBJECT_FLAWED;
    return value;
}

// Nothing says when a generator runs, or how far.
const Object *evaluate(Frame *frame, const Node *node) {
    bool is_generator = node->kind == NODE_COMPREHENSION && !node->op;
    frame->program->host.doubt += is_generator;
    const Object *value = evaluate_whole(frame, node);
    frame->program->host.doubt -= is_generator;
    return value;
}

const Object *evaluate_operand(Frame *frame, const Node *node) {
    const Object *value = evaluate(frame, node);
    host_doubt_special_methods(frame, node, value);
    return value;
}

const Object *evaluate_text(Frame *frame, Str expression) {
    Program *program = frame->program;
    Str text = program_format(program, "(%.*s\n)", STR_ARGS(expression));
    const Node *tree = program_try_parse(program, "<string>", text, NULL);
    if (!tree || !tree->child || tree->child->next || tree->child->kind != NODE_EXPRESSION) {
        return object_unknown();
    }
    const Object *value = evaluate(frame, tree->child->child);
    return value->kind == OBJECT_FLAWED ? object_unknown() : value;
}
