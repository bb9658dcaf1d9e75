#include "compiler/compiler.h"

#include "common/memory.h"
#include "compiler/adjoint/check.h"
#include "compiler/emit/entry.h"
#include "compiler/emit/module.h"
#include "compiler/host/import.h"
#include "compiler/lower/build.h"
#include "compiler/lower/overload.h"
#include "compiler/module/roster.h"
#include "compiler/plain/plain.h"
#include "language/installation.h"

#include <stdio.h>
#include <stdlib.h>

struct Compiler {
    const Target *target;
    Compiler *other; // for the next other target, once a refusal has needed a second opinion
    Builtins *builtins;
    CompilerSettings settings;
    CompilerSettings of_cpu; // the same, with blocks of one thread
    Installation warp;       // for compiler_use_installed_warp
    SourceFile file;         // that was last built
    Storage storage;
    Spellings spellings;
    KnownCalls known_calls;
    Plain *plain; // once it is needed
    Program program;
    const Node *tree;
};

Compiler *compiler_create(const Target *target) {
    Compiler *compiler = memory_allocate(1, sizeof *compiler);
    compiler->target = target;
    compiler->builtins = builtins_create(target);
    compiler_configure(compiler, (CompilerSettings){0});
    return compiler;
}

void compiler_configure(Compiler *compiler, CompilerSettings settings) {
    settings.block_dim = settings.block_dim ? settings.block_dim : COMPILER_DEFAULT_BLOCK_DIM;
    compiler->settings = compiler->of_cpu = settings;
    compiler->of_cpu.block_dim = 1;
}

void compiler_use_installed_warp(Compiler *compiler) {
    Error unused;
    CompilerSettings settings = compiler->settings;
    if (installation_find(NULL, compiler->target->version, &compiler->warp, &unused)) {
        settings.warp_folder = compiler->warp.package.text;
        compiler_configure(compiler, settings);
    }
}

void compiler_destroy(Compiler *compiler) {
    if (!compiler) {
        return;
    }
    compiler_destroy(compiler->other);
    plain_destroy(compiler->plain);
    builtins_destroy(compiler->builtins);
    storage_free(&compiler->storage);
    free(compiler);
}

typedef enum { STAGES_PARSE, STAGES_FORWARD, STAGES_BACKWARD } Stages;

// Every refusal jumps back to here.
static bool run(Compiler *compiler, SourceFile file, Stages stages,
                const CompilerSettings *settings, Diagnostic *diagnostic) {
    jmp_buf refused;
    Program *program = &compiler->program;
    storage_reset(&compiler->storage);
    *program = (Program){
        .target = compiler->target,
        .builtins = compiler->builtins,
        .settings = settings,
        .storage = &compiler->storage,
        .arena = &compiler->storage.arena,
        .scratch = &compiler->storage.scratch,
        .spellings = &compiler->spellings,
        .known_calls = &compiler->known_calls,
        .diagnostic = diagnostic,
        .refused = &refused,
        .backward = stages == STAGES_BACKWARD,
    };
    if (setjmp(refused)) {
        return false;
    }
    compiler->tree = program_parse(program, file.name, file.path, file.text);
    if (stages != STAGES_PARSE) {
        import_main(program, file, compiler->tree);
        build_program(program);
    }
    return true;
}

bool compiler_parse(Compiler *compiler, SourceFile file, Diagnostic *diagnostic) {
    return run(compiler, file, STAGES_PARSE, &compiler->settings, diagnostic);
}

// The other target is asked without Warp's own files, which are those of this one.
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
        (*other)->settings = compiler->settings;
        (*other)->settings.warp_folder = NULL;
        if (run(*other, file, stages, &(*other)->settings, &(Diagnostic){0})) {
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
    compiler->file = file;
    if (run(compiler, file, stages, &compiler->settings, diagnostic)) {
        return true;
    }
    suggest_target(compiler, file, stages, diagnostic);
    return false;
}

bool compiler_fit_device(Compiler *compiler, Device device, Diagnostic *diagnostic) {
    const CompilerSettings *wanted = device == DEVICE_CPU ? &compiler->of_cpu : &compiler->settings;
    const Program *program = &compiler->program;
    if (program->settings == wanted || program->layouts.tile_count == 0) {
        return true;
    }
    Stages stages = program->backward ? STAGES_BACKWARD : STAGES_FORWARD;
    return run(compiler, compiler->file, stages, wanted, diagnostic);
}

const Node *compiler_tree(const Compiler *compiler) {
    return compiler->tree;
}

uint64_t compiler_shape(Compiler *compiler, ShapeVersion version) {
    return shape_of(compiler->tree, version, &compiler->storage.arena);
}

size_t compiler_kernel_count(const Compiler *compiler) {
    return compiler->program.kernels.count;
}

bool compiler_is_program(const Compiler *compiler) {
    enum { DECORATORS = 2 };
    const Node *last = NULL;
    FOR_EACH_CHILD(statement, compiler->tree) {
        last = statement;
    }
    return compiler_kernel_count(compiler) > 1 && last && last->kind == NODE_FUNCTION &&
           !node_child(last, DECORATORS)->child;
}

const Program *compiler_program(const Compiler *compiler) {
    return &compiler->program;
}

size_t compiler_kernels_left_out(const Compiler *compiler) {
    return roster_left_out(compiler_program(compiler));
}

bool compiler_has_adjoint(const Compiler *compiler) {
    return compiler->program.kernels.items[0]->has_adjoint;
}

size_t compiler_check_gradients(const Compiler *compiler,
                                Diagnostic warnings[COMPILER_MAX_WARNINGS]) {
    return adjoint_check(&compiler->program, warnings, COMPILER_MAX_WARNINGS);
}

void compiler_emit_module(Compiler *compiler, Device device, Buffer *out) {
    emit_module(&(Emitter){&compiler->program, compiler->target, device, out, false});
}

void compiler_emit_part(Compiler *compiler, Device device, CodePart part, Buffer *out) {
    emit_part(&(Emitter){&compiler->program, compiler->target, device, out, false}, part);
}

void compiler_emit_cpu_arguments(Compiler *compiler, Buffer *out) {
    Emitter emitter = {&compiler->program, compiler->target, DEVICE_CPU, out, false};
    for (size_t i = 0; i < compiler->program.kernels.count; i++) {
        emit_entry_arguments(&emitter, compiler->program.kernels.items[i]);
    }
}

void compiler_emit_part_as_json(Compiler *compiler, Device device, CodePart part, Buffer *out) {
    BUFFER_LITERAL(out, "\"");
    emit_part(&(Emitter){&compiler->program, compiler->target, device, out, true}, part);
    BUFFER_LITERAL(out, "\"");
}

bool compiler_print_plain(Compiler *compiler, PlainIndices indices, Str *code,
                          Diagnostic *diagnostic) {
    compiler->plain = compiler->plain ? compiler->plain : plain_create();
    return compiler_fit_device(compiler, DEVICE_CUDA, diagnostic) &&
           plain_print(compiler->plain, &compiler->program, indices, code, diagnostic);
}
