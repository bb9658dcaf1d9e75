// Takes any bytes for a Python file. They are compiled or refused, for each target, and a refusal
// points into the file. Code that is emitted as JSON equals the plain code, escaped.
#include "common/json_text.h"
#include "compiler/compiler.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void check_json(Compiler *compiler, CodePart part) {
    Buffer expected = {0};
    Buffer direct = {0};
    BUFFER_LITERAL(&expected, "\"");
    compiler_emit_part(compiler, DEVICE_CPU, part, &expected);
    json_escape_from(&expected, 1);
    BUFFER_LITERAL(&expected, "\"");
    compiler_emit_part_as_json(compiler, DEVICE_CPU, part, &direct);
    if (!str_equal(buffer_text(&direct), buffer_text(&expected))) {
        abort();
    }
    buffer_free(&expected);
    buffer_free(&direct);
}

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
    compiler_shape(compiler, SHAPE_VERSION);
    compiler_check_gradients(compiler, (Diagnostic[COMPILER_MAX_WARNINGS]){0});
    compiler_emit_module(compiler, DEVICE_CUDA, out);
    compiler_emit_module(compiler, DEVICE_CPU, out);
    if (compiler_kernel_count(compiler) > 0) {
        check_json(compiler, CODE_SUPPORT);
        check_json(compiler, CODE_BACKWARD);
    }
    Str plain;
    if (!compiler_print_plain(compiler, PLAIN_INDICES_ANY, &plain, &diagnostic)) {
        diagnostic_render(&diagnostic, out);
    }
}

// Each compiler lives on, as in a worker, and must be fit for the next file whatever happened.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static Compiler *compilers[2];
    Compiler **compiler = &compilers[size % 2];
    *compiler = *compiler ? *compiler : compiler_create(target_at(size % 2 * (target_count() - 1)));
    Buffer out = {0};
    compile(*compiler, (SourceFile){"fuzz.py", {(const char *)data, size}, NULL}, &out);
    buffer_free(&out);

    Str next = STR("import warp as wp\n@wp.kernel\ndef k(a: int):\n b = a\n");
    if (!compiler_build(*compiler, (SourceFile){"next.py", next, NULL}, false, &(Diagnostic){0})) {
        abort();
    }
    return 0;
}
