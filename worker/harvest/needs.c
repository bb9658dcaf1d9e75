#include "worker/harvest/needs.h"

#include "common/path.h"

#include <stdarg.h>
#include <stdio.h>

void needs_fail(const Site *site, uint32_t offset, Omission omission, const char *format, ...) {
    Cut *cut = site->cutter->cut;
    if (site->cutter->has_failed) {
        return;
    }
    site->cutter->has_failed = true;
    cut->omission = omission;
    cut->place = (Origin){site->piece->scope->file, span_line(site->piece->scope->file, offset)};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cut->reason.message, sizeof cut->reason.message, format, arguments);
    va_end(arguments);
}

static void **known_object(Cutter *cutter, const void *object) {
    return table_at(&cutter->known, (Str){(const char *)&object, sizeof object},
                    &cutter->cut->arena);
}

// Whether the text is new to the cut.
static bool note_text(Cutter *cutter, Str text) {
    void **known = table_at(&cutter->known, text, &cutter->cut->arena);
    bool is_new = !*known;
    *known = cutter;
    return is_new;
}

static void reserve(Cutter *cutter, Str name) {
    *table_at(&cutter->reserved, name, &cutter->cut->arena) = cutter;
}

static void add_import(Cutter *cutter, Path line) {
    if (note_text(cutter, str_from(line.text))) {
        buffer_append_cstring(&cutter->imports, line.text);
    }
}

// Pieces and symbols

Piece *needs_piece(Cutter *cutter, Scope *scope, const Node *node, Span span) {
    Arena *arena = &cutter->cut->arena;
    void **known = known_object(cutter, node);
    if (!*known) {
        void **share = known_object(cutter, scope->file);
        *share = *share ? *share : ARENA_NEW(arena, Share);
        Piece *piece = *known = *cutter->last_piece = ARENA_NEW(arena, Piece);
        *piece = (Piece){node, scope, span, .share = *share};
        piece->share->count++;
        cutter->last_piece = &piece->next;
        cutter->piece_count++;
        cutter->piece_bytes += piece->span.end - piece->span.start;
    }
    return *known;
}

Piece *needs_statement(Cutter *cutter, Scope *scope, const Node *statement) {
    return needs_piece(cutter, scope, statement, span_of_statement(scope->file, statement));
}

static Symbol *add_symbol(Cutter *cutter, void **known, Symbol symbol) {
    Symbol *added = *known = *cutter->last_symbol = ARENA_NEW(&cutter->cut->arena, Symbol);
    *added = symbol;
    cutter->last_symbol = &added->next;
    return added;
}

void needs_kernel(Cutter *cutter) {
    const Candidate *candidate = cutter->candidate;
    Str name = candidate->kernel->definition->name->text;
    add_symbol(cutter, known_object(cutter, table_get(candidate->scope->bindings, name)),
               (Symbol){.spelling = name, .name = name});
    reserve(cutter, name);
    needs_statement(cutter, candidate->scope, candidate->kernel);
}

static Symbol *symbol_of_text(Cutter *cutter, Path key, Symbol symbol) {
    void **known = table_at(&cutter->known, str_from(key.text), &cutter->cut->arena);
    return *known ? *known : add_symbol(cutter, known, symbol);
}

// NULL unless --define gives `dotted` a value.
static Symbol *defined_symbol(Cutter *cutter, Str dotted, Str spelling) {
    const Str *value = table_get(cutter->defines.values, dotted);
    return value ? symbol_of_text(cutter, path_format("defined %.*s", STR_ARGS(dotted)),
                                  (Symbol){.spelling = spelling, .value = *value})
                 : NULL;
}

// By the name of its module and its own, or by its own alone.
static Symbol *defined_in_place_of(Cutter *cutter, const Binding *binding) {
    if (!cutter->defines.replace_bindings) {
        return NULL;
    }
    Path module = project_module_name(cutter->project, binding->scope->file);
    Path dotted = path_format("%s.%.*s", module.text, STR_ARGS(binding->name));
    Symbol *symbol = defined_symbol(cutter, str_from(dotted.text), binding->name);
    return symbol ? symbol : defined_symbol(cutter, binding->name, binding->name);
}

static bool surrounds_kernel(const Cutter *cutter, const Node *statement) {
    for (const Scope *scope = cutter->candidate->scope; scope; scope = scope->outer) {
        if (scope->owner == statement) {
            return true;
        }
    }
    return false;
}

static void add_makers(const Site *site, Symbol *symbol, const Binding *binding, uint32_t offset) {
    Cutter *cutter = site->cutter;
    const Candidate *candidate = cutter->candidate;
    if (binding->is_parameter) {
        needs_fail(site, offset, OMISSION_HOST_VALUE,
                   "'%.*s' is an argument of the function around it", STR_ARGS(binding->name));
    }
    for (const Statements *maker = binding->statements; maker; maker = maker->next) {
        if (surrounds_kernel(cutter, maker->node)) {
            needs_fail(site, offset, OMISSION_HOST_VALUE,
                       "'%.*s' is set by the host code around it", STR_ARGS(binding->name));
            return;
        }
        Piece *piece = needs_statement(cutter, binding->scope, maker->node);
        symbol->last = symbol->last ? symbol->last : piece;
        cutter->is_rebound |= binding->scope->file == candidate->scope->file &&
                              maker->node->offset < candidate->kernel->offset &&
                              symbol->last->node->offset > candidate->kernel->offset;
    }
}

static Symbol *symbol_of_binding(const Site *site, const Binding *binding, uint32_t offset) {
    void **known = known_object(site->cutter, binding);
    if (!*known && binding->scope->kind != SCOPE_CLASS) {
        *known = defined_in_place_of(site->cutter, binding);
    }
    if (!*known) {
        add_makers(site, add_symbol(site->cutter, known, (Symbol){.spelling = binding->name}),
                   binding, offset);
    }
    return *known;
}

// Uses

static Edit *add_edit(const Site *site, Edit edit) {
    Edit *added = ARENA_NEW(&site->cutter->cut->arena, Edit);
    *added = edit;
    added->written = site->piece->scope->file->source.text.data + edit.span.start;
    added->next = site->piece->edits;
    site->piece->edit_count++;
    return site->piece->edits = added;
}

void needs_edit(const Site *site, Span span, Str text) {
    add_edit(site, (Edit){span, .text = text});
}

static void use(const Site *site, Span span, Symbol *symbol) {
    symbol->uses = add_edit(
        site, (Edit){span, .symbol = symbol, .locals = site->locals, .same_symbol = symbol->uses});
}

static Str path_of(const Site *site, Meaning meaning, Chain chain, size_t length) {
    Str path = meaning.text;
    for (size_t i = meaning.length; i < length; i++) {
        path = meaning_join(site->cutter->project, path, chain_name(chain, i));
    }
    return path;
}

// `wp.sparse.a` works only once `import warp.sparse` has run.
static void import_submodules(const Site *site, Meaning meaning, Chain chain) {
    for (const Scope *scope = site->piece->scope; scope; scope = scope->outer) {
        for (const Statements *import = scope->submodules; import; import = import->next) {
            Str module = *import->alias->text;
            if (str_starts_with(path_of(site, meaning, chain, chain.length), module)) {
                add_import(site->cutter, path_format("import %.*s\n", STR_ARGS(module)));
            }
        }
    }
}

static void use_library(const Site *site, Meaning meaning, Chain chain) {
    Str spelling = chain_name(chain, meaning.length - 1);
    Path key = path_format("%.*s as %.*s", STR_ARGS(meaning.text), STR_ARGS(spelling));
    use(site, chain_span(chain, meaning.length),
        symbol_of_text(site->cutter, key,
                       (Symbol){.spelling = spelling,
                                .import = meaning.text,
                                .is_module = meaning.is_module}));
    import_submodules(site, meaning, chain);
}

static bool is_atom(Str value) {
    static const char ATOM[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    return strspn(value.data, ATOM) >= value.length;
}

static Str in_parentheses(Arena *arena, Str value) {
    char *text = arena_take(arena, value.length + 2);
    text[0] = '(';
    *(char *)mempcpy(text + 1, value.data, value.length) = ')';
    return (Str){text, value.length + 2};
}

// The value of an enumeration's member is the number that stands for the member.
static void use_foreign(const Site *site, Meaning meaning, Chain chain) {
    Cut *cut = site->cutter->cut;
    bool takes_value =
        chain.length > meaning.length && str_is(chain_name(chain, chain.length - 1), "value");
    Str path = path_of(site, meaning, chain, chain.length - takes_value);
    const Str *value = table_get(site->cutter->defines.values, path);
    if (value) {
        needs_edit(site, chain_span(chain, chain.length),
                   is_atom(*value) ? *value : in_parentheses(&cut->arena, *value));
        return;
    }
    needs_fail(site, chain.first->offset, OMISSION_UNDEFINED, "'%.*s' is not in the sources",
               STR_ARGS(path));
    if (note_text(site->cutter, str_from(path_format("undefined %.*s", STR_ARGS(path)).text))) {
        buffer_printf(&cut->undefined, "%.*s ", STR_ARGS(path));
    }
}

static void use_unbound(const Site *site, Chain chain) {
    Symbol *defined = defined_symbol(site->cutter, chain_name(chain, 0), chain_name(chain, 0));
    if (defined) {
        use(site, chain_span(chain, 1), defined);
        return;
    }
    reserve(site->cutter, chain_name(chain, 0));
    const Scope *file = site->piece->scope->file->scope;
    for (const Statements *star = file->stars; star; star = star->next) {
        if (meaning_is_library(*star->node->text)) {
            add_import(site->cutter,
                       path_format("from %.*s import *\n", STR_ARGS(*star->node->text)));
        }
    }
}

void needs_chain(const Site *site, Chain chain) {
    uint32_t offset = chain.first->offset;
    Meaning meaning =
        meaning_of_chain(site->cutter->project, site->piece->scope, chain, site->sees_class);
    switch (meaning.kind) {
    case MEANING_NONE:
        use_unbound(site, chain);
        break;
    case MEANING_BINDING:
        use(site, chain_span(chain, meaning.length),
            symbol_of_binding(site, meaning.binding, offset));
        break;
    case MEANING_MODULE:
        needs_fail(site, offset, OMISSION_HOST_VALUE, "the module '%.*s' is used as a value",
                   STR_ARGS(chain_name(chain, meaning.length - 1)));
        break;
    case MEANING_LIBRARY:
        use_library(site, meaning, chain);
        break;
    case MEANING_FOREIGN:
        use_foreign(site, meaning, chain);
        break;
    case MEANING_UNCLEAR:
        needs_fail(site, offset, OMISSION_IMPORT, "%.*s", STR_ARGS(meaning.text));
        break;
    }
}

void needs_definition(const Site *site, const Node *definition) {
    Scope *scope = site->piece->scope;
    Span span = span_of_definition_name(scope->file, definition);
    const Binding *binding = table_get(scope->bindings, definition->definition->name->text);
    if (binding) {
        use(site, span, symbol_of_binding(site, binding, span.start));
    }
}

void needs_operator(const Site *site, Str function) {
    Meaning meaning = meaning_of_name(site->cutter->project, site->piece->scope, function, false);
    const Statements *makers = meaning.kind == MEANING_BINDING ? meaning.binding->statements : NULL;
    if (makers && scope_has_decorator(makers->node, "func")) {
        uint32_t start = site->piece->span.start;
        Symbol *symbol = symbol_of_binding(site, meaning.binding, start);
        add_edit(site, (Edit){{start, start}, .symbol = symbol, .text = STR("")});
    } else {
        reserve(site->cutter, function);
    }
}
