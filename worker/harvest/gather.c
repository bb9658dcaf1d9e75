// Walks the pieces of a cut for the global names that they use, until no new piece turns up.
//
// As in Warp, a name is local from its first assignment on.
#include "worker/harvest/module_options.h"

static void walk(const Site *site, Locals *locals, const Node *node);

static Locals *enter(const Site *site, const Locals *outer, bool is_class) {
    Locals *locals = ARENA_NEW(&site->cutter->cut->arena, Locals);
    *locals = (Locals){.outer = outer, .is_class = is_class};
    return locals;
}

static void bind(const Site *site, Locals *locals, const Name *name) {
    *table_at(&locals->names, name->text, &site->cutter->cut->arena) = locals;
}

static void walk_from(const Site *site, Locals *locals, const Node *node) {
    for (; node; node = node->next) {
        walk(site, locals, node);
    }
}

static void walk_name(const Site *site, Locals *locals, const Node *node) {
    if (node->is_target && locals) {
        bind(site, locals, node->name);
    } else if (!locals_hide(locals, node->name->text)) {
        Site here = {site->cutter, site->piece, locals, site->sees_class};
        needs_chain(&here, span_chain(site->piece->scope->file, node));
    }
}

// A function or a lambda.
static void walk_function(const Site *site, Locals *locals, const Node *parameters) {
    walk(site, locals, parameters);
    Locals *own = enter(site, locals, false);
    FOR_EACH_CHILD(parameter, parameters) {
        if (parameter->name) {
            bind(site, own, parameter->name);
        }
    }
    walk(&(Site){site->cutter, site->piece, own, false}, own, parameters->next);
}

// A host method goes with the blank lines and comments before it.
static void walk_members(const Site *site, Locals *locals, const Node *body) {
    Scope *scope = site->piece->scope;
    uint32_t kept_end = 0;
    FOR_EACH_CHILD(member, body) {
        Span span = span_of_statement(scope->file, member);
        if (!meaning_is_host_method(site->cutter->project, scope, member)) {
            walk(site, locals, member);
        } else if (kept_end > 0) {
            needs_edit(site, (Span){kept_end, span.end}, STR(""));
        } else {
            needs_edit(site, span, STR("pass"));
        }
        kept_end = span.end;
    }
}

static void walk_definition(const Site *site, Locals *locals, const Node *node) {
    walk_from(site, locals, node_child(node, 2));
    if (node->kind == NODE_FUNCTION) {
        walk_function(site, locals, node->child);
    } else {
        walk(site, locals, node->child);
        walk_members(site, enter(site, locals, true), node_child(node, 1));
    }
    if (locals) {
        bind(site, locals, node->definition->name);
    } else {
        needs_definition(site, node);
    }
}

static void walk_import(const Site *site, Locals *locals, const Node *node) {
    FOR_EACH_CHILD(alias, node) {
        Str module = *(node->kind == NODE_IMPORT ? alias : node)->text;
        if (!meaning_is_library(module)) {
            needs_fail(site, node->offset, OMISSION_IMPORT, "code that it needs imports '%.*s'",
                       STR_ARGS(module));
        } else if (locals) {
            walk(site, locals, alias->child);
        }
    }
}

static Str function_of_operator(const Node *node) {
#define OPERATOR_ROW(name, text, precedence, function) [TOKEN_##name] = STR_INIT(function),
    static const Str FUNCTIONS[TOKEN_KIND_COUNT] = {TOKEN_BINARY_OPERATORS(OPERATOR_ROW)};
    if (node->kind == NODE_UNARY) {
        return node->op == TOKEN_MINUS ? STR("neg") : STR("");
    }
    return node->kind == NODE_BINARY || node->kind == NODE_AUGMENTED ? FUNCTIONS[node->op]
                                                                     : STR("");
}

// The first child is bound, or stands in the scope of the others: it is walked last.
static void walk_first_last(const Site *site, Locals *locals, const Node *node) {
    walk_from(site, locals, node->child->next);
    bool only_declares = node->kind == NODE_ANNOTATED && node_child(node, 2)->kind == NODE_ABSENT;
    if (!only_declares || !locals) {
        walk(site, locals, node->child);
    }
}

static void walk(const Site *site, Locals *locals, const Node *node) {
    if (locals && function_of_operator(node).length > 0) {
        needs_operator(site, function_of_operator(node));
    }
    if (node->kind == NODE_NAME) {
        walk_name(site, locals, node);
    } else if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS) {
        walk_definition(site, locals, node);
    } else if (node->kind == NODE_IMPORT || node->kind == NODE_IMPORT_FROM) {
        walk_import(site, locals, node);
    } else if (node->kind == NODE_ASSIGN || node->kind == NODE_ANNOTATED) {
        walk_first_last(site, locals, node);
    } else if (node->kind == NODE_COMPREHENSION) {
        Locals *own = enter(site, locals && locals->is_class ? locals->outer : locals, false);
        walk_first_last(site, own, node);
    } else if (node->child && node->child->kind == NODE_PARAMETERS) {
        walk_function(site, locals, node->child);
    } else if (!module_options_drop(site->cutter, node)) {
        walk_from(site, locals, node->child);
    }
}

void cutter_gather(Cutter *cutter) {
    const Candidate *candidate = cutter->candidate;
    needs_kernel(cutter);
    if (candidate->overload) {
        needs_statement(cutter, candidate->scope, candidate->overload);
    }
    module_options_gather(&(Site){.cutter = cutter, .piece = cutter->pieces});
    for (Piece *piece = cutter->pieces; piece; piece = piece->next) {
        Site site = {cutter, piece, NULL, true};
        if (cutter->piece_count > CUT_MAX_STATEMENTS ||
            cutter->piece_bytes > HARVEST_MAX_SOURCE_BYTES) {
            needs_fail(&site, piece->span.start, OMISSION_TOO_LARGE,
                       "it needs more than %d statements or %d KiB of source", CUT_MAX_STATEMENTS,
                       HARVEST_MAX_SOURCE_BYTES >> 10);
            return;
        }
        walk(&site, NULL, piece->node);
    }
}
