// The compiler's short ways give what the long ones do.
#include "common/file.h"
#include "common/json_text.h"
#include "common/memory.h"
#include "compiler/compiler.h"

#include <glob.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define KERNEL_HEAD "import warp as wp\n@wp.kernel\ndef k(a: wp.array(dtype=float), n: int):\n"

static void assert_json_is_escaped_text(Compiler *compiler, Device device, CodePart part) {
    Buffer plain = {0};
    Buffer expected = {0};
    Buffer direct = {0};
    compiler_emit_part(compiler, device, part, &plain);
    json_append_string(&expected, buffer_text(&plain));
    compiler_emit_part_as_json(compiler, device, part, &direct);
    assert_string_equal(buffer_cstring(&direct), buffer_cstring(&expected));
    buffer_free(&plain);
    buffer_free(&expected);
    buffer_free(&direct);
}

// Returns for how many targets the text compiles.
static size_t check_json_of(Str text) {
    size_t count = 0;
    for (size_t i = 0; i < target_count(); i++) {
        Compiler *compiler = compiler_create(target_at(i));
        bool has_kernel =
            compiler_build(compiler, (SourceFile){"a\"b.py", text, NULL}, true, &(Diagnostic){0}) &&
            compiler_kernel_count(compiler) > 0;
        for (CodePart part = CODE_SUPPORT; has_kernel && part <= CODE_BACKWARD; part++) {
            assert_json_is_escaped_text(compiler, DEVICE_CUDA, part);
            assert_json_is_escaped_text(compiler, DEVICE_CPU, part);
        }
        count += has_kernel;
        compiler_destroy(compiler);
    }
    return count;
}

static void whatever_a_body_quotes_is_escaped(void **state) {
    (void)state;
    Str text = STR(KERNEL_HEAD "    wp.printf(\"%d \\\\ \\n\", n)  # \"quoted\"\t\\ \xc3\xa9\n"
                               "    assert n > 0, \"a \\\"long\\\" message, which goes on and on "
                               "until it has passed the end of a block\"\n"
                               "    for i in range(n):\n"
                               "        a[i] = a[i]\t* 2.0\n");
    assert_int_equal(check_json_of(text), target_count());
}

static void the_test_kernels_are_escaped_alike(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob("tests/compiler/kernels/ladder/*.py", 0, NULL, &found), 0);
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        Buffer text = {0};
        assert_true(file_read(found.gl_pathv[i], COMPILER_MAX_SOURCE_BYTES, &text, &(Error){0}));
        count += check_json_of(buffer_text(&text));
        buffer_free(&text);
    }
    assert_true(count > found.gl_pathc);
    globfree(&found);
}

static uint64_t shape_with_gap(Compiler *compiler, size_t gap, const char *expression) {
    Buffer text = {0};
    buffer_printf(&text, "x =%*s%s\n", (int)gap, " ", expression);
    assert_true(
        compiler_parse(compiler, (SourceFile){"a.py", buffer_text(&text), NULL}, &(Diagnostic){0}));
    buffer_free(&text);
    return compiler_shape(compiler, SHAPE_VERSION);
}

// The lexer reads blocks of bytes, and a token may lie across the end of one.
static void a_token_is_the_same_wherever_it_stands(void **state) {
    (void)state;
    static const char *const EXPRESSIONS[] = {
        "first+first*other",
        "a**b//c<=d!=e>>f",
        "a.b[...,.5,1.e3]",
        "f(r'x',rb,r)",
        "sixteen_letters_+sixteen_letters_a+sixteen_letters_+sixteen_letters",
        "caf\xc3\xa9-caf\xc3\xa9+caf",
    };
    Compiler *compiler = compiler_create(target_at(0));
    for (size_t i = 0; i < COUNT_OF(EXPRESSIONS); i++) {
        uint64_t expected = shape_with_gap(compiler, 1, EXPRESSIONS[i]);
        for (size_t gap = 2; gap < 140; gap++) {
            assert_int_equal(shape_with_gap(compiler, gap, EXPRESSIONS[i]), expected);
        }
    }
    compiler_destroy(compiler);
}

// A compiler remembers which overload fits, and must not take one call for another.
static void a_remembered_overload_admits_no_other_arguments(void **state) {
    (void)state;
    static const struct {
        const char *call;
        bool fits;
    } CALLS[] = {
        {"wp.pow(a[0], a[1])", true},    {"wp.pow(a[0])", false},
        {"wp.pow(a[0], n)", false},      {"wp.pow(a[0], a[1], a[2])", false},
        {"wp.pow(a[0], z=a[1])", false}, {"wp.pow(a[0], a[1])", true},
    };
    Compiler *compiler = compiler_create(target_at(0));
    for (size_t i = 0; i < COUNT_OF(CALLS); i++) {
        Buffer text = {0};
        buffer_printf(&text, KERNEL_HEAD "    x = %s\n", CALLS[i].call);
        SourceFile file = {"a.py", buffer_text(&text), NULL};
        assert_int_equal(compiler_build(compiler, file, false, &(Diagnostic){0}), CALLS[i].fits);
        buffer_free(&text);
    }
    compiler_destroy(compiler);
}

static void assert_compiles_as_if_afresh(Compiler *used, const Target *target, Str text) {
    Compiler *compilers[] = {used, compiler_create(target)};
    Buffer results[COUNT_OF(compilers)] = {0};
    for (size_t i = 0; i < COUNT_OF(compilers); i++) {
        Diagnostic diagnostic;
        if (compiler_build(compilers[i], (SourceFile){"a.py", text, NULL}, false, &diagnostic)) {
            compiler_emit_module(compilers[i], DEVICE_CUDA, &results[i]);
        } else {
            diagnostic_render(&diagnostic, &results[i]);
        }
    }
    assert_string_equal(buffer_cstring(&results[0]), buffer_cstring(&results[1]));
    buffer_free(&results[0]);
    buffer_free(&results[1]);
    compiler_destroy(compilers[1]);
}

// A compiler learns which names add nothing to a kernel's hash, but the next module may bind them.
static void earlier_modules_leave_no_trace_in_a_hash(void **state) {
    (void)state;
    static const char *const MODULES[] = {
        KERNEL_HEAD "    i, j = wp.tid()\n    a[i] = wp.sin(wp.pi) + wp.vec3(wp.float32(j))[0]\n",
        KERNEL_HEAD "    a[0] = wp.cos(wp.sin(a[sin]))\nsin = 3\n",
        KERNEL_HEAD "    a[0] = cos(n)\n@wp.func\ndef cos(n: int):\n    return 1.0\n",
        KERNEL_HEAD "    a[0] = e.sin(1.0)\nimport warp as e\n",
        KERNEL_HEAD "    e = wp.vec2()\n    a[0] = e.x\n",
        KERNEL_HEAD "    a[0] = cos.sin\nclass cos:\n    sin = 2.0\n",
        KERNEL_HEAD "    a[0] = wp.sin([x for x in a])\n",
    };
    for (size_t target = 0; target < target_count(); target++) {
        Compiler *compiler = compiler_create(target_at(target));
        for (size_t i = 0; i < 2 * COUNT_OF(MODULES); i++) {
            assert_compiles_as_if_afresh(compiler, target_at(target),
                                         str_from(MODULES[i % COUNT_OF(MODULES)]));
        }
        compiler_destroy(compiler);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whatever_a_body_quotes_is_escaped),
        cmocka_unit_test(the_test_kernels_are_escaped_alike),
        cmocka_unit_test(a_token_is_the_same_wherever_it_stands),
        cmocka_unit_test(a_remembered_overload_admits_no_other_arguments),
        cmocka_unit_test(earlier_modules_leave_no_trace_in_a_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
