#include "worker/harvest/module_options.h"

static bool is_keyword(const Node *node, const char *name) {
    return node->kind == NODE_KEYWORD && str_is(node->name->text, name);
}

static const Node *keyword_of(const Node *call, const char *name) {
    FOR_EACH_CHILD(argument, call) {
        if (is_keyword(argument, name) && argument->child->kind != NODE_NONE) {
            return argument;
        }
    }
    return NULL;
}

// The decorator that names a module, or NULL.
static const Node *placing_decorator(const Node *kernel) {
    FOR_EACH_CHILD(decorator, node_child(kernel, 2)) {
        if (decorator->kind == NODE_CALL && keyword_of(decorator, "module")) {
            return decorator;
        }
    }
    return NULL;
}

bool module_options_drop(const Cutter *cutter, const Node *node) {
    if (!is_keyword(node, "module") && !is_keyword(node, "module_options")) {
        return false;
    }
    const Node *decorator = placing_decorator(cutter->candidate->kernel);
    for (const Node *argument = decorator ? decorator->child : NULL; argument;
         argument = argument->next) {
        if (argument == node) {
            return true;
        }
    }
    return false;
}

// Writes the list anew from the arguments that stay, so that its commas are right.
static void drop_arguments(const Site *site, const Node *decorator) {
    const PythonFile *file = site->piece->scope->file;
    Span list = span_of_arguments(file, keyword_of(decorator, "module"));
    uint32_t kept_end = list.start;
    for (const Node *argument = decorator->child->next; argument; argument = argument->next) {
        if (!module_options_drop(site->cutter, argument)) {
            Span span = span_of_argument(file, argument);
            needs_edit(site, (Span){kept_end, span.start},
                       kept_end == list.start ? STR("(") : STR(", "));
            kept_end = span.end;
        }
    }
    needs_edit(site, (Span){kept_end, list.end}, kept_end == list.start ? STR("") : STR(")"));
}

static void set_options_to(Cutter *cutter, Scope *scope, const Node *argument) {
    Span span = span_of_argument(scope->file, argument);
    if (argument->kind == NODE_KEYWORD) {
        span.start = span_of_keyword_value(scope->file, argument);
    }
    const Node *value = argument->kind == NODE_KEYWORD ? argument->child : argument;
    Site site = {.cutter = cutter, .piece = needs_piece(cutter, scope, value, span)};
    needs_edit(&site, (Span){span.start, span.start}, STR("wp.set_module_options("));
    needs_edit(&site, (Span){span.end, span.end}, STR(")"));
}

// Those of `wp.set_module_options(options, module=MODULE)`.
static void take_from_module(Cutter *cutter, const Node *module) {
    Meaning meaning =
        module->kind == NODE_NAME
            ? meaning_of_name(cutter->project, cutter->candidate->scope, module->name->text, true)
            : (Meaning){.kind = MEANING_NONE};
    for (const Statements *statement = meaning.binding ? meaning.binding->statements : NULL;
         statement; statement = statement->next) {
        const Node *call = statement->node->kind == NODE_EXPRESSION ? statement->node->child : NULL;
        if (call && call->kind == NODE_CALL &&
            str_is(scope_last_name(call), "set_module_options")) {
            set_options_to(cutter, meaning.binding->scope, call->child->next);
        }
    }
}

void module_options_gather(const Site *site) {
    Cutter *cutter = site->cutter;
    Scope *file = cutter->candidate->scope->file->scope;
    const Node *decorator = placing_decorator(cutter->candidate->kernel);
    for (const Statements *option = file->options; option; option = option->next) {
        if (!decorator || option->node->kind != NODE_EXPRESSION) { // wp.config is for all modules
            needs_statement(cutter, file, option->node);
        }
    }
    if (!decorator) {
        return;
    }
    drop_arguments(site, decorator);
    take_from_module(cutter, keyword_of(decorator, "module")->child);
    const Node *options = keyword_of(decorator, "module_options");
    if (options) {
        set_options_to(cutter, cutter->candidate->scope, options);
    }
}
