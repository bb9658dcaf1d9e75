// Takes any bytes for a Python file. They are compiled or refused, for each target, and a refusal
// points into the file.
#include "worker/compiler/compiler.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void compile(Compiler *compiler, SourceFile file, Buffer *out) {
    Diagnostic diagnostic;
    if (!compiler_build(compiler, file, true, &diagnostic)) {
        if (diagnostic.line == 0 || diagnostic.line > file.text.length + 1 ||
            diagnostic.column == 0 || diagnostic.message[0] == '\0') {
            abort();
        }
        diagnostic_render(&diagnostic, out);
        return;
    }
    compiler_shape(compiler);
    compiler_emit_module(compiler, DEVICE_CUDA, out);
    compiler_emit_module(compiler, DEVICE_CPU, out);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Compiler *compiler = compiler_create(target_at(size % target_count()));
    Buffer out = {0};
    compile(compiler, (SourceFile){"fuzz.py", {(const char *)data, size}}, &out);

    // Whatever happened, the compiler is fit for the next file.
    SourceFile next = {"next.py",
                       STR_INIT("import warp as wp\n@wp.kernel\ndef k(a: int):\n b = a\n")};
    Diagnostic diagnostic;
    if (!compiler_build(compiler, next, false, &diagnostic)) {
        abort();
    }
    buffer_free(&out);
    compiler_destroy(compiler);
    return 0;
}
