#include "worker/score/python_answer.h"

#include "common/text.h"

enum { QUOTED_BYTES = 160 };

static bool refuse(const Diagnostic *diagnostic, Grade *grade) {
    size_t added = text_count_newlines(STR(COMPILER_RECORD_PRELUDE));
    grade_set(grade,
              diagnostic->kind == DIAGNOSTIC_UNSUPPORTED ? VERDICT_UNSUPPORTED
                                                         : VERDICT_DOES_NOT_COMPILE,
              "line %zu, `%.*s`: %s", diagnostic->line > added ? diagnostic->line - added : 1,
              STR_ARGS(text_prefix(text_trim(diagnostic->source_line), QUOTED_BYTES)),
              diagnostic->message);
    return false;
}

static bool build(Compiler *compiler, Str module, Device device, Buffer *code, Grade *grade) {
    Diagnostic diagnostic;
    SourceFile file = {.name = COMPILER_RECORD_FILE, .text = module};
    if (!compiler_build(compiler, file, false, &diagnostic) ||
        !compiler_fit_device(compiler, device, &diagnostic)) {
        return refuse(&diagnostic, grade);
    }
    if (compiler_kernel_count(compiler) != 1) {
        grade_set(grade, VERDICT_DOES_NOT_COMPILE, "it must define one @wp.kernel, and has %zu",
                  compiler_kernel_count(compiler));
        return false;
    }
    compiler_emit_part(compiler, device, CODE_SUPPORT, code);
    buffer_append_char(code, '\n');
    if (device == DEVICE_CPU) {
        compiler_emit_cpu_arguments(compiler, code);
    }
    compiler_emit_part(compiler, device, CODE_FORWARD, code);
    return true;
}

bool python_answer_compile(Compiler *compiler, Str answer, Device device, Buffer *code,
                           Grade *grade) {
    Buffer module = {0};
    buffer_printf(&module, COMPILER_RECORD_PRELUDE);
    buffer_append(&module, answer);
    buffer_append_char(&module, '\n');
    bool is_built = build(compiler, buffer_text(&module), device, code, grade);
    buffer_free(&module);
    return is_built;
}
