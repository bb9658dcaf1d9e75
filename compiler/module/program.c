#include "compiler/module/program.h"

#include "common/path.h"
#include "compiler/module/refusal.h"
#include "compiler/syntax/parser.h"

#include <stdarg.h>
#include <stdio.h>

void storage_free(Storage *storage) {
    names_free(&storage->names);
    arena_free(&storage->arena);
    lexer_storage_free(&storage->tokens);
    buffer_free(&storage->scratch);
    buffer_free(&storage->sources);
    buffer_free(&storage->structs);
    buffer_free(&storage->tuples);
}

void storage_reset(Storage *storage) {
    if (names_trim(&storage->names)) {
        storage->meanings = (NameMap){0};
    }
    arena_reset(&storage->arena);
    buffer_clear(&storage->sources);
    buffer_clear(&storage->structs);
    buffer_clear(&storage->tuples);
}

static Source *add_source(Program *program, const char *name, const char *path) {
    Buffer *sources = &program->storage->sources;
    Source *source = ARENA_NEW(program->arena, Source);
    *source = (Source){.name = name,
                       .path = path,
                       .number = sources->length / sizeof(Source *),
                       .diagnostic = program->diagnostic,
                       .refused = program->refused};
    buffer_append(sources, (Str){(const char *)&source, sizeof(Source *)});
    return source;
}

static const Node *parse(Program *program, Source *source, Str text) {
    source_load(source, text, program->arena);
    const Token *tokens = lexer_run(source, &program->storage->names, &program->storage->tokens);
    return parser_run(source, tokens, program->arena);
}

const Node *program_parse(Program *program, const char *name, const char *path, Str text) {
    return parse(program, add_source(program, name, path), text);
}

static const Node *parse_or_fail(Program *program, Source *source, Str text) {
    jmp_buf refused;
    source->refused = &refused;
    const Node *tree = NULL;
    if (!setjmp(refused)) {
        tree = parse(program, source, text);
    } else {
        tree = NULL;
    }
    source->refused = program->refused;
    return tree;
}

const Node *program_try_parse(Program *program, const char *path, Str text, const char **reason) {
    const Node *tree = NULL;
    const char *message = "there are too many files";
    if (program->storage->sources.length / sizeof(Source *) < PROGRAM_MAX_FILES) {
        tree = parse_or_fail(program, add_source(program, path_base_name(path), path), text);
        message = program->diagnostic->message;
    }
    if (!tree && reason) {
        *reason = program_format(program, "%s", message).data;
    }
    return tree;
}

static uint16_t number_tuple(Program *program, const Node *node, const Type *elements,
                             size_t count) {
    Buffer *tuples = &program->storage->tuples;
    Type type = {.kind = TYPE_TUPLE};
    for (; type.detail < tuples->length / sizeof(TupleType); type.detail++) {
        TupleType known = program_tuple(program, type);
        if (known.count == count && memcmp(known.elements, elements, count * sizeof(Type)) == 0) {
            return type.detail;
        }
    }
    if (type.detail == PROGRAM_MAX_TUPLE_TYPES) {
        refuse_unsupported(program, node, "more than %d types of tuple", PROGRAM_MAX_TUPLE_TYPES);
    }
    TupleType tuple = {elements, count};
    buffer_append(tuples, (Str){(const char *)&tuple, sizeof tuple});
    return type.detail;
}

// Its lengths hold the number of the tuple that it fits, whatever its elements are called.
Type program_tuple_type(Program *program, const Node *node, const Type *elements, size_t count) {
    Type *plain = ARENA_ARRAY(program->arena, Type, count);
    for (size_t i = 0; i < count; i++) {
        plain[i] = type_warps(elements[i]);
    }
    uint16_t essence = number_tuple(program, node, plain, count);
    return (Type){.kind = TYPE_TUPLE,
                  .rows = (uint8_t)(essence >> 8),
                  .columns = (uint8_t)essence,
                  .detail = number_tuple(program, node, elements, count)};
}

Type program_tile_type(Program *program, const Node *node, Tile tile) {
    Type type = layouts_add_tile(&program->layouts, program->arena, program->target, tile);
    if (type.kind == TYPE_VOID) {
        refuse_unsupported(program, node, "more than %d tiles", LAYOUT_MAX_TILES);
    }
    return type;
}

const Name *program_name(Program *program, Str text) {
    return names_intern(&program->storage->names, arena_copy(program->arena, text));
}

Str program_format(const Program *program, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = arena_take_text(program->arena, length + 1);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return (Str){text, length};
}

Buffer *program_begin_text(const Program *program) {
    buffer_clear(program->scratch);
    return program->scratch;
}

Str program_end_text(const Program *program) {
    return arena_copy(program->arena, buffer_text(program->scratch));
}
