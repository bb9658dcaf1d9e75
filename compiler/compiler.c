#include "compiler/compiler.h"

#include "common/memory.h"
#include "compiler/emit/entry.h"
#include "compiler/emit/module.h"
#include "compiler/lower/function.h"
#include "compiler/lower/overload.h"
#include "compiler/module/load.h"
#include "compiler/syntax/lexer.h"
#include "compiler/syntax/parser.h"

#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_MAX_UNROLL = 16 };

struct Compiler {
    Names names; // first, since it is the most widely aligned
    const Target *target;
    Compiler *other; // for the next other target, once a refusal has needed a second opinion
    Builtins *builtins;
    unsigned block_dim;
    Arena arena;
    Spellings spellings;
    KnownCalls known_calls;
    LexerStorage tokens;
    Buffer scratch;
    Buffer queue;
    Buffer structs;
    Buffer tuples;
    Buffer functions;

    Source source;
    const Node *tree;
    Module module;
};

Compiler *compiler_create(const Target *target) {
    Compiler *compiler = memory_allocate_aligned(_Alignof(Compiler), sizeof *compiler);
    compiler->target = target;
    compiler->builtins = builtins_create(target);
    compiler->block_dim = COMPILER_DEFAULT_BLOCK_DIM;
    return compiler;
}

void compiler_set_block_dim(Compiler *compiler, unsigned block_dim) {
    compiler->block_dim = block_dim;
}

void compiler_destroy(Compiler *compiler) {
    if (!compiler) {
        return;
    }
    compiler_destroy(compiler->other);
    builtins_destroy(compiler->builtins);
    arena_free(&compiler->arena);
    names_free(&compiler->names);
    lexer_storage_free(&compiler->tokens);
    buffer_free(&compiler->scratch);
    buffer_free(&compiler->queue);
    buffer_free(&compiler->structs);
    buffer_free(&compiler->tuples);
    buffer_free(&compiler->functions);
    free(compiler);
}

static void parse(Compiler *compiler, Str text) {
    names_begin_module(&compiler->names);
    arena_reset(&compiler->arena);
    source_load(&compiler->source, text, &compiler->arena);
    const Token *tokens = lexer_run(&compiler->source, &compiler->names, &compiler->tokens);
    compiler->tree = parser_run(&compiler->source, tokens, &compiler->arena);
}

static void build(Compiler *compiler, bool backward) {
    buffer_clear(&compiler->structs);
    buffer_clear(&compiler->tuples);
    buffer_clear(&compiler->functions);
    compiler->module = (Module){
        .target = compiler->target,
        .builtins = compiler->builtins,
        .source = &compiler->source,
        .names = &compiler->names,
        .spellings = &compiler->spellings,
        .known_calls = &compiler->known_calls,
        .arena = &compiler->arena,
        .scratch = &compiler->scratch,
        .queue = &compiler->queue,
        .structs = &compiler->structs,
        .tuples = &compiler->tuples,
        .functions = &compiler->functions,
        .backward = backward,
        .block_dim = compiler->block_dim,
        .max_unroll = DEFAULT_MAX_UNROLL,
    };
    load_module(&compiler->module, compiler->tree);
    function_lower_kernels(&compiler->module);
}

typedef enum { STAGES_PARSE, STAGES_FORWARD, STAGES_BACKWARD } Stages;

// Every refusal jumps back to here.
static bool run(Compiler *compiler, SourceFile file, Stages stages, Diagnostic *diagnostic) {
    jmp_buf refused;
    compiler->source = (Source){.name = file.name, .diagnostic = diagnostic, .refused = &refused};
    if (setjmp(refused)) {
        return false;
    }
    parse(compiler, file.text);
    if (stages != STAGES_PARSE) {
        build(compiler, stages == STAGES_BACKWARD);
    }
    return true;
}

bool compiler_parse(Compiler *compiler, SourceFile file, Diagnostic *diagnostic) {
    return run(compiler, file, STAGES_PARSE, diagnostic);
}

static void suggest_target(Compiler *compiler, SourceFile file, Stages stages,
                           Diagnostic *diagnostic) {
    char *message = diagnostic->message;
    Compiler **other = &compiler->other;
    for (size_t i = 0; i < target_count() && !strstr(message, "--warp"); i++) {
        const Target *target = target_at(i);
        if (target == compiler->target) {
            continue;
        }
        *other = *other ? *other : compiler_create(target);
        (*other)->block_dim = compiler->block_dim;
        if (run(*other, file, stages, &(Diagnostic){0})) {
            size_t length = strlen(message);
            snprintf(message + length, sizeof diagnostic->message - length,
                     " (Warp %s accepts this file: add --warp %s)", target->version,
                     target->version);
        }
        other = &(*other)->other;
    }
}

bool compiler_build(Compiler *compiler, SourceFile file, bool backward, Diagnostic *diagnostic) {
    Stages stages = backward ? STAGES_BACKWARD : STAGES_FORWARD;
    if (run(compiler, file, stages, diagnostic)) {
        return true;
    }
    suggest_target(compiler, file, stages, diagnostic);
    return false;
}

const Node *compiler_tree(const Compiler *compiler) {
    return compiler->tree;
}

uint64_t compiler_shape(Compiler *compiler, ShapeVersion version) {
    return shape_of(compiler->tree, version, &compiler->arena);
}

size_t compiler_kernel_count(const Compiler *compiler) {
    return compiler->module.kernel_count;
}

const Module *compiler_module(const Compiler *compiler) {
    return &compiler->module;
}

bool compiler_has_adjoint(const Compiler *compiler) {
    return compiler->module.kernels->has_adjoint;
}

void compiler_emit_module(Compiler *compiler, Device device, Buffer *out) {
    emit_module(&(Emitter){&compiler->module, compiler->target, device, out, false});
}

void compiler_emit_part(Compiler *compiler, Device device, CodePart part, Buffer *out) {
    emit_part(&(Emitter){&compiler->module, compiler->target, device, out, false}, part);
}

void compiler_emit_cpu_arguments(Compiler *compiler, Buffer *out) {
    emit_entry_arguments(&(Emitter){&compiler->module, compiler->target, DEVICE_CPU, out, false},
                         compiler->module.kernels);
}

void compiler_emit_part_as_json(Compiler *compiler, Device device, CodePart part, Buffer *out) {
    BUFFER_LITERAL(out, "\"");
    emit_part(&(Emitter){&compiler->module, compiler->target, device, out, true}, part);
    BUFFER_LITERAL(out, "\"");
}
