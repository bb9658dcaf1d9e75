// Finds the traits that a function has anywhere, whether or not they matter.
#include "compiler/traits/survey.h"

typedef struct {
    const Survey *survey;
    Summary *summary;
    NumberMap bindings;             // how often the function binds each name, by its address
    const NumberMap *loop_bindings; // the same for the innermost loop; NULL outside loops
    const Node *thread;             // the name, or the tuple of names, that `wp.tid()` is given to
} Walk;

static void visit(Walk *walk, const Node *node);

static void count_bindings(const Node *node, NumberMap *bindings) {
    if (node->kind == NODE_NAME && node->is_target) {
        ++*number_map_at(bindings, (uintptr_t)node->name);
    }
    FOR_EACH_CHILD(child, node) {
        count_bindings(child, bindings);
    }
}

static bool mentions_any(const Node *node, const NumberMap *names) {
    bool found = node->kind == NODE_NAME && number_map_get(names, (uintptr_t)node->name) > 0;
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = mentions_any(child, names);
    }
    return found;
}

static const Node *first_of(const Node *list) {
    return list->kind == NODE_TUPLE ? list->child : list;
}

static const Node *next_of(const Node *list, const Node *item) {
    return list->kind == NODE_TUPLE ? item->next : NULL;
}

static bool is_name_bound(const Walk *walk, const Node *node, uint64_t times) {
    return node->kind == NODE_NAME &&
           number_map_get(&walk->bindings, (uintptr_t)node->name) == times;
}

static bool is_own_element(const Walk *walk, const Node *element) {
    const Node *indices = element->child->next;
    const Node *index = first_of(indices);
    bool is_own = walk->thread && is_name_bound(walk, element->child, 0);
    for (const Node *own = is_own ? first_of(walk->thread) : NULL; is_own && own;
         own = next_of(walk->thread, own)) {
        is_own = index && is_name_bound(walk, index, 1) && own->kind == NODE_NAME &&
                 index->name == own->name;
        index = is_own ? next_of(indices, index) : NULL;
    }
    return is_own;
}

static void add(Walk *walk, Traits traits) {
    walk->summary->traits.present |= traits;
}

static void add_loops(Walk *walk, unsigned count) {
    walk->summary->loops += count;
    if (walk->summary->loops >= 2) {
        walk->summary->loops = 2;
        add(walk, TRAIT(SECOND_LOOP));
    }
}

static void visit_element(Walk *walk, const Node *element) {
    if (walk->loop_bindings && !mentions_any(element, walk->loop_bindings)) {
        add(walk, TRAIT(INVARIANT_ELEMENT));
    }
}

static void visit_target(Walk *walk, const Node *target) {
    const Node *element = survey_written_element(walk->survey, target);
    if (target == element) {
        walk->summary->writes_arrays = true;
        add(walk, is_own_element(walk, element) ? 0 : TRAIT(FOREIGN_WRITE));
        visit_element(walk, element);
    }
    FOR_EACH_CHILD(part, target) {
        bool is_written =
            target->kind == NODE_TUPLE || (part == target->child && target != element);
        (is_written ? visit_target : visit)(walk, part);
    }
}

static void visit_assignment(Walk *walk, const Node *statement) {
    FOR_EACH_CHILD(part, statement) {
        bool is_target =
            statement->kind == NODE_ASSIGN ? part->next != NULL : part == statement->child;
        (is_target ? visit_target : visit)(walk, part);
        const Builtin *builtin = survey_fact(walk->survey, part)->builtin;
        if (builtin && str_is(builtin->name, "tid") && statement->kind != NODE_AUGMENTED &&
            !walk->thread) {
            walk->thread = statement->child;
        }
    }
}

// The range of a `for` is worked out once, before it.
static void visit_loop(Walk *walk, const Node *loop) {
    const Node *repeated = loop->child;
    if (loop->kind == NODE_FOR) {
        visit(walk, node_child(loop, 1));
        repeated = node_child(loop, 2);
    }
    const NumberMap *outer = walk->loop_bindings;
    NumberMap bindings = {0};
    count_bindings(loop, &bindings);
    walk->loop_bindings = &bindings;
    for (; repeated; repeated = repeated->next) {
        visit(walk, repeated);
    }
    walk->loop_bindings = outer;
    number_map_free(&bindings);
    add(walk, survey_own_traits(walk->survey, loop));
    add_loops(walk, 1);
}

static void visit_expression(Walk *walk, const Node *node) {
    const Fact *fact = survey_fact(walk->survey, node);
    Traits own = survey_own_traits(walk->survey, node);
    Summary callee = survey_callee(walk->survey, node);
    add(walk, own);
    add_loops(walk, callee.loops);
    walk->summary->writes_arrays |=
        callee.writes_arrays || own & (TRAIT(ATOMIC) | TRAIT(TILE_WRITE));
    if (node->kind == NODE_SUBSCRIPT && !type_is_array(fact->type) &&
        type_is_array(survey_fact(walk->survey, node->child)->type)) {
        add(walk, TRAIT(ELEMENT_READ));
        visit_element(walk, node);
    }
}

static void visit(Walk *walk, const Node *node) {
    bool is_statement = node->kind > NODE_BLOCK && node->kind < NODE_NAME;
    if (is_statement && !survey_fact(walk->survey, node)->is_reached) {
        return;
    }
    if (node->kind == NODE_FOR || node->kind == NODE_WHILE) {
        visit_loop(walk, node);
        return;
    }
    if (node->kind >= NODE_ASSIGN && node->kind <= NODE_ANNOTATED) {
        visit_assignment(walk, node);
        return;
    }
    if (node->kind >= NODE_NAME) {
        visit_expression(walk, node);
    }
    add(walk, node->kind == NODE_IF ? TRAIT(BRANCH) : 0);
    FOR_EACH_CHILD(child, node) {
        visit(walk, child);
    }
}

void presence_find(const Survey *survey, Summary *summary) {
    const Node *body = node_child(survey->instance->function->node, 1);
    Walk walk = {.survey = survey, .summary = summary};
    count_bindings(body, &walk.bindings);
    visit(&walk, body);
    number_map_free(&walk.bindings);
}
