#include "common/memory.h"
#include "compiler/compiler.h"
#include "compiler/shape/versions.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    const char *one;
    const char *other;
} Pair;

static const Pair ALIKE[] = {
    {"def f(x): return x\ndef k(a):\n x = a\n return f(x)", // a name in two functions
     "def f(x): return x\ndef k(a):\n y = a\n return f(y)"},
    {"N = 1\ndef f(N): return N\ndef k(): return N",
     "N = 1\ndef f(n): return n\ndef k(): return N"},
    {"def k(k): return k", "def k(a): return a"},
    {"def k(len, max): return len + max", "def k(a, b): return a + b"},
    {"def abs(x): return x\ndef k(): return abs(1)", "def f(x): return x\ndef k(): return f(1)"},
    {"def k(dtype: wp.array(dtype=int)): pass", "def k(a: wp.array(dtype=int)): pass"},
    {"def k(x): return x.x", "def k(v): return v.x"},
    {"def k(shape, a): return a.shape[shape]", "def k(n, a): return a.shape[n]"},
    {"class A:\n x: int\nclass B:\n x: int\ndef k(a, b): return a.x + b.x",
     "class A:\n x: int\nclass B:\n y: int\ndef k(a, b): return a.x + b.y"},
    {"class A: pass\nclass B:\n A: int\n b: A", "class A: pass\nclass B:\n a: int\n b: A"},
    {"def f(x): pass\ndef k(x): f(x=x)", "def f(y): pass\ndef k(x): f(y=x)"},
    {"class S: pass\ndef k(S: S, t: S): pass", "class S: pass\ndef k(s: S, t: S): pass"},
    {"def k(a):\n for i in a: f(i)\n for i in a: f(i)",
     "def k(a):\n for i in a: f(i)\n for j in a: f(j)"},
    {"def k(a):\n if a:\n  t = a\n  f(t)\n else:\n  t = a\n  f(t)",
     "def k(a):\n if a:\n  t = a\n  f(t)\n else:\n  u = a\n  f(u)"},
    {"i = 1\nA = [i for i in B]\nf(i)", "i = 1\nA = [j for j in B]\nf(i)"},
    {"x = 1\nf = lambda x: x\ng(x)", "x = 1\nf = lambda y: y\ng(x)"},
    {"N = 1\nclass C:\n N = 2\n def m(s): return N",
     "N = 1\nclass C:\n M = 2\n def m(s): return N"},
    {"def f(x):\n def g(x): return x\n return x", "def f(x):\n def g(y): return y\n return x"},
    {"def k(wp): return wp.a", "def k(s): return s.b"},
    {"x = wp.sin(y)", "import warp\nx = warp.sin(y)"},
    {"x = wp.sin(y) < wp.pi", "from warp import pi, sin as s\nx = s(y) < pi"},
    {"x = wp.types.vector(length=2)", "import warp.types as t\nx = t.vector(length=2)"},
    {"def k():\n 'Doc.'\n return -1.5 # so", "def k(): return 2e3"},
};

static const Pair UNLIKE[] = {
    {"def k(a, b): return a - b", "def k(a, b): return b - a"},
    {"def k(a, b): return a - b", "def k(a, b): return a + b"},
    {"def k(a, b): return a < b", "def k(a, b): return a <= b"},
    {"N = 1\ndef k(a): return a", "N = 1\ndef k(a): return N"},
    {"def k(a):\n t = a\n if a: t = 1\n return t", "def k(a):\n t = a\n if a: u = 1\n return t"},
    {"def k(a):\n for i in a:\n  for j in a: f(i)", "def k(a):\n for i in a:\n  for j in a: f(j)"},
    {"def f(x):\n def g(y): return x", "def f(x):\n def g(x): return x"},
    {"x = wp.sin(y)", "x = wp.cos(y)"},
    {"x = wp.types.vector(y)", "x = wp.types.matrix(y)"},
    {"x = wp.f(axis=1)", "x = wp.f(shape=1)"},
    {"x = min(y)", "x = max(y)"},
    {"x = 1", "x = 1.0"},
    {"x = y", "x = y.z"},
};

static uint64_t shape_of_source(const char *source, ShapeVersion version) {
    Compiler *compiler = compiler_create(target_at(0));
    Buffer text = {0};
    buffer_printf(&text, COMPILER_RECORD_PRELUDE "%s\n", source);
    SourceFile file = {.name = COMPILER_RECORD_FILE, .text = buffer_text(&text)};
    assert_true(compiler_parse(compiler, file, &(Diagnostic){0}));
    uint64_t shape = compiler_shape(compiler, version);
    buffer_free(&text);
    compiler_destroy(compiler);
    return shape;
}

static void require(const Pair *pairs, size_t count, bool are_alike) {
    for (size_t i = 0; i < count; i++) {
        if ((shape_of_source(pairs[i].one, SHAPE_VERSION) ==
             shape_of_source(pairs[i].other, SHAPE_VERSION)) != are_alike) {
            fail_msg("\n%s\n-- and --\n%s", pairs[i].one, pairs[i].other);
        }
    }
}

static void no_choice_of_names_changes_a_shape(void **state) {
    (void)state;
    require(ALIKE, COUNT_OF(ALIKE), true);
}

static void what_a_program_does_changes_it(void **state) {
    (void)state;
    require(UNLIKE, COUNT_OF(UNLIKE), false);
}

static void every_kind_of_node_has_a_code_of_its_own(void **state) {
    (void)state;
    bool is_taken[UINT8_MAX + 1] = {0};
    for (int kind = 0; kind <= NODE_OTHER_EXPRESSION; kind++) {
        assert_false(is_taken[SHAPE_NODE_CODES[kind]]);
        is_taken[SHAPE_NODE_CODES[kind]] = true;
    }
}

// The first label is from farm 0.1.0.
static void released_versions_never_change(void **state) {
    (void)state;
    static const char SOURCE[] =
        "LIMIT = wp.constant(-2.5)\n"
        "@wp.struct\n"
        "class S:\n"
        "    x: float\n"
        "@wp.func\n"
        "def f(s: S, n: int = 3) -> float:\n"
        "    'Doc.'\n"
        "    return s.x if 0 < n <= 4 != -1 and not n >= 2 or n == 1 else abs(LIMIT)\n"
        "@wp.kernel\n"
        "def k(a: wp.array(dtype=float), s: S):\n"
        "    i, j = wp.tid()\n"
        "    x: int = ~i | j ^ i & j << 1 >> 2\n"
        "    for n in range(len(a)):\n"
        "        while x > 0:\n"
        "            x -= +i * j // 2 % 3\n"
        "            if True:\n"
        "                break\n"
        "            elif min(i, j):\n"
        "                continue\n"
        "            else:\n"
        "                pass\n"
        "    assert bool(max(i, j)), 'so'\n"
        "    a[1:][i] = f(s, n=x) ** 2.0 / wp.quat_from_axis_angle([a @ a], None) + -s.x\n";
    static const char *const LABELS[] = {"sddd5d2d037a2dd33", "s278b2f05c44a6c2e4"};
    for (ShapeVersion version = 1; version <= COUNT_OF(LABELS); version++) {
        assert_string_equal(shape_label(shape_of_source(SOURCE, version), version).text,
                            LABELS[version - 1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_choice_of_names_changes_a_shape),
        cmocka_unit_test(what_a_program_does_changes_it),
        cmocka_unit_test(every_kind_of_node_has_a_code_of_its_own),
        cmocka_unit_test(released_versions_never_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
