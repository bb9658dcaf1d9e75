#include "compiler/plain/flow.h"

#include "compiler/plain/names.h"

// Where `break` and `continue` lead.
typedef struct {
    LocalSet after;
    LocalSet head;
} Exits;

typedef struct {
    Printer *printer;
    const Exits *exits;
    bool records; // the sets are final, and go into each Flow
} Walk;

bool flow_is_kept(const Printer *printer, const Node *statement) {
    if (!fact_of(printer, statement)->is_reached || statement->kind == NODE_PASS ||
        node_is_docstring(statement)) {
        return false;
    }
    // A name for a function has no type, and nor has the counter of a loop without rounds.
    bool binds = statement->kind == NODE_ASSIGN || statement->kind == NODE_FOR;
    return !binds || statement->child->kind != NODE_NAME ||
           fact_of(printer, statement->child)->is_reached;
}

const Node *flow_settled_part(const Printer *printer, const Node *node) {
    if (node->kind != NODE_IF && node->kind != NODE_CONDITIONAL) {
        return NULL;
    }
    const Fact *test = fact_of(printer, node->child);
    return test->constant && !test->varies
               ? node_child(node, number_is_true(test->constant->number) ? 1 : 2)
               : NULL;
}

static void make_local(Printer *printer, const Node *node, Local *local) {
    if (local->spelling.length > 0) {
        return;
    }
    if (printer->routine->local_count == PLAIN_MAX_LOCALS) {
        printer_refuse(printer, node, "a function with more than %d locals", PLAIN_MAX_LOCALS);
    }
    local->spelling = local->name->text;
    local->index = printer->routine->local_count++;
}

// Returns the last line of the node, without the blocks in it.
static uint32_t mention_names(Printer *printer, const Node *node) {
    uint32_t last = node->kind == NODE_ABSENT ? 0 : node->line;
    if (node->kind == NODE_NAME) {
        Local *local = note_of(printer, node)->local = names_mention(printer, node->name);
        if (node->is_target &&
            (!printer->routine->instance->body || fact_of(printer, node)->is_reached)) {
            make_local(printer, node, local);
        }
    }
    FOR_EACH_CHILD(child, node) {
        uint32_t own = mention_names(printer, child);
        last = MAX(last, own);
    }
    if (node->kind == NODE_BLOCK) {
        return 0;
    }
    return note_of(printer, node)->last_line = last;
}

static void set_add(LocalSet *set, const Local *local, bool is_member) {
    uint64_t bit = (uint64_t)(local->spelling.length > 0) << (local->index % 64);
    uint64_t *word = &set->words[local->index / 64];
    *word = is_member ? *word | bit : *word & ~bit;
}

static void set_unite(LocalSet *set, const LocalSet *other) {
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        set->words[i] |= other->words[i];
    }
}

static void add_reads(const Printer *printer, const Node *node, LocalSet *live) {
    if (node->kind == NODE_NAME) {
        set_add(live, note_of(printer, node)->local, true);
        return;
    }
    for (const Node *child = flow_first_operand(node); child; child = child->next) {
        add_reads(printer, child, live);
    }
}

static void pass_target(const Printer *printer, const Node *target, LocalSet *live) {
    if (target->kind == NODE_NAME) {
        set_add(live, note_of(printer, target)->local, false);
    } else if (target->kind == NODE_TUPLE) {
        FOR_EACH_CHILD(name, target) {
            pass_target(printer, name, live);
        }
    } else {
        add_reads(printer, target, live);
    }
}

static void pass_block(const Walk *walk, const Node *block, LocalSet *live);

static void pass_round(const Walk *walk, const Node *loop, const Exits *exits, bool records,
                       LocalSet *live) {
    *live = exits->head;
    pass_block(&(Walk){walk->printer, exits, records},
               node_child(loop, loop->kind == NODE_FOR ? 2 : 1), live);
    if (loop->kind == NODE_FOR) {
        pass_target(walk->printer, loop->child, live);
    }
    set_unite(live, &exits->head);
}

// One round finds all that the body reads before it writes, so a second adds nothing.
static void pass_loop(const Walk *walk, const Node *loop, LocalSet *live) {
    Exits exits = {*live, *live};
    if (loop->kind == NODE_WHILE) {
        add_reads(walk->printer, loop->child, &exits.head);
    }
    pass_round(walk, loop, &exits, false, live);
    if (walk->records) {
        exits.head = note_of(walk->printer, loop)->flow->outlives = *live;
        pass_round(walk, loop, &exits, true, live);
    }
    if (loop->kind == NODE_FOR) {
        add_reads(walk->printer, loop->child->next, live);
    }
}

static void pass_branch(const Walk *walk, const Node *branch, LocalSet *live) {
    LocalSet otherwise = *live;
    pass_block(walk, node_child(branch, 1), live);
    pass_block(walk, node_child(branch, 2), &otherwise);
    set_unite(live, &otherwise);
    add_reads(walk->printer, branch->child, live);
}

static void pass_compound(const Walk *walk, const Node *statement, LocalSet *live) {
    Flow *flow = walk->records ? ARENA_NEW(walk->printer->arena, Flow) : NULL;
    if (flow) {
        note_of(walk->printer, statement)->flow = flow;
        flow->outlives = *live;
    }
    (statement->kind == NODE_IF ? pass_branch : pass_loop)(walk, statement, live);
    if (flow) {
        flow->before = *live;
    }
}

// Turns what is live after the statement into what is live before it.
static void pass_statement(const Walk *walk, const Node *statement, LocalSet *live) {
    const Node *settled = flow_settled_part(walk->printer, statement);
    if (settled) {
        pass_block(walk, settled, live);
    } else if (statement->kind == NODE_IF || statement->kind == NODE_FOR ||
               statement->kind == NODE_WHILE) {
        pass_compound(walk, statement, live);
    } else if (statement->kind == NODE_BREAK || statement->kind == NODE_CONTINUE) {
        *live = statement->kind == NODE_BREAK ? walk->exits->after : walk->exits->head;
    } else if (statement->kind == NODE_ASSIGN) {
        pass_target(walk->printer, statement->child, live);
        add_reads(walk->printer, statement->child->next, live);
    } else {
        *live = statement->kind == NODE_RETURN ? (LocalSet){0} : *live;
        add_reads(walk->printer, statement, live);
    }
}

static void pass_block(const Walk *walk, const Node *block, LocalSet *live) {
    size_t count = 0;
    const Node **kept = arena_take(walk->printer->arena, node_child_count(block) * sizeof(Node *));
    FOR_EACH_CHILD(statement, block) {
        kept[count] = statement;
        count += flow_is_kept(walk->printer, statement);
    }
    while (count > 0) {
        pass_statement(walk, kept[--count], live);
    }
}

void flow_name_locals(Printer *printer) {
    const Node *definition = printer->routine->instance->function->node;
    FOR_EACH_CHILD(parameter, definition->child) {
        make_local(printer, parameter, names_mention(printer, parameter->name));
    }
    mention_names(printer, definition->child->next);
    names_spell_locals(printer);
}

void flow_find(Printer *printer) {
    const Node *definition = printer->routine->instance->function->node;
    flow_name_locals(printer);
    pass_block(&(Walk){printer, NULL, true}, definition->child->next, &(LocalSet){0});
}

const Node *flow_last_return(const Node *node) {
    const Node *found = node->kind == NODE_RETURN ? node : NULL;
    FOR_EACH_CHILD(child, node) {
        const Node *inner = flow_last_return(child);
        found = inner ? inner : found;
    }
    return found;
}
