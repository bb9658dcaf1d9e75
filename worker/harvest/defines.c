#include "worker/harvest/defines.h"

#include "worker/harvest/meaning.h"

static void read_one(Project *project, const PythonFile *file, const Node *target,
                     Table **defines) {
    while (target->kind == NODE_ATTRIBUTE) {
        target = target->child;
    }
    if (target->kind != NODE_NAME) {
        return;
    }
    Chain chain = span_chain(file, target);
    Str name = chain_name(chain, 0);
    for (size_t i = 1; i < chain.length; i++) {
        name = meaning_join(project, name, chain_name(chain, i));
    }
    Span span = span_of_assigned_value(file, target);
    Arena *arena = project_arena(project);
    Str *value = *table_at(defines, name, arena) = ARENA_NEW(arena, Str);
    *value = arena_copy(arena, (Str){file->source.text.data + span.start, span.end - span.start});
}

Table *defines_read(Project *project, Str lines) {
    const PythonFile *file = project_parse(project, lines);
    Table *defines = NULL;
    for (const Node *line = file->tree ? file->tree->child : NULL; line; line = line->next) {
        if (line->kind == NODE_ASSIGN) {
            read_one(project, file, line->child, &defines);
        }
    }
    return defines;
}
