#include "worker/harvest/survey.h"

#include "common/text.h"
#include "worker/harvest/meaning.h"

typedef struct {
    Project *project;
    Arena *arena;
    Candidate **tail;
} Survey;

// A name that nothing binds may come from `from warp import *`. The compiler will tell.
static bool is_kernel_decorator(Project *project, Scope *scope, const Node *decorator) {
    const Node *start = decorator;
    while (start->kind == NODE_CALL || start->kind == NODE_ATTRIBUTE) {
        start = start->child;
    }
    if (start->kind != NODE_NAME) {
        return false;
    }
    Meaning meaning = meaning_of_chain(project, scope, span_chain(scope->file, start), true);
    bool is_anothers = meaning.kind == MEANING_FOREIGN && !str_is(start->name->text, "wp");
    return (str_is(scope_last_name(decorator), "kernel") && !is_anothers) ||
           (meaning.kind == MEANING_LIBRARY && str_is(meaning.text, "warp.kernel"));
}

static bool is_kernel(Project *project, Scope *scope, const Node *statement) {
    if (statement->kind != NODE_FUNCTION) {
        return false;
    }
    FOR_EACH_CHILD(decorator, node_child(statement, 2)) {
        if (is_kernel_decorator(project, scope, decorator)) {
            return true;
        }
    }
    return false;
}

static void add_kernel(Survey *survey, Scope *scope, const Node *kernel) {
    const Binding *binding = table_get(scope->bindings, kernel->definition->name->text);
    Candidate plain = {.scope = scope, .kernel = kernel};
    Candidate *first = NULL;
    for (const Statements *later = binding->statements; later->node != kernel;
         later = later->next) {
        if (later->node->kind == NODE_FUNCTION && !scope_is_overload(later->node)) {
            first = NULL; // those that follow it are of another kernel of this name
        } else if (scope_is_overload(later->node)) {
            Candidate *instance = ARENA_NEW(survey->arena, Candidate);
            *instance = (Candidate){scope, kernel, later->node, first};
            first = instance;
        }
    }
    *survey->tail =
        first ? first : memcpy(arena_take(survey->arena, sizeof plain), &plain, sizeof plain);
    while (*survey->tail) {
        survey->tail = &(*survey->tail)->next;
    }
}

static bool has_decorated_function(const Node *node) {
    if (node->kind == NODE_FUNCTION && node_child(node, 2)->child) {
        return true;
    }
    FOR_EACH_CHILD(child, node) {
        if (child->kind < NODE_NAME && has_decorated_function(child)) {
            return true;
        }
    }
    return false;
}

static void survey_block(Survey *survey, Scope *scope, const Node *block) {
    FOR_EACH_CHILD(statement, block) {
        if (is_kernel(survey->project, scope, statement)) {
            add_kernel(survey, scope, statement);
            continue;
        }
        FOR_EACH_CHILD(part, statement) {
            if (part->kind == NODE_BLOCK && has_decorated_function(part)) {
                survey_block(survey, scope_of_block(survey->project, scope, statement, part), part);
            }
        }
    }
}

const Candidate *survey_file(Project *project, PythonFile *file, Arena *arena) {
    Candidate *first = NULL;
    survey_block(&(Survey){project, arena, &first}, scope_of_file(project, file), file->tree);
    return first;
}

// What stands between the quotes of a string literal.
static Str without_quotes(Str literal) {
    size_t prefix = strcspn(literal.data, "'\"");
    const char *quote = literal.data + prefix;
    size_t width = literal.length >= prefix + 6 && quote[1] == *quote && quote[2] == *quote ? 3 : 1;
    return str_between(quote + width, literal.data + literal.length - width);
}

void survey_append_description(const Candidate *candidate, Buffer *out) {
    const Node *first = node_child(candidate->kernel, 1)->child;
    if (first->kind != NODE_EXPRESSION || first->child->kind != NODE_STRING) {
        return;
    }
    Str rest = text_trim(without_quotes(*first->child->text));
    size_t start = out->length;
    for (Str line; text_next_line(&rest, &line) && text_trim(line).length > 0;) {
        buffer_append(out, out->length > start ? STR(" ") : STR(""));
        buffer_append(out, text_trim(line));
    }
}
