// A trait is present wherever it is written, and useful only where the kernel's writes depend on
// it.
#include "common/memory.h"
#include "compiler/traits/traits.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const char HEAD[] =
    "import warp as wp\n"
    "from warp import where as pick\n"
    "OFF = 0\n"
    "@wp.func\n"
    "def relu(v: float):\n"
    "    return wp.where(v > 0.0, v, 0.0)\n"
    "@wp.func\n"
    "def total(a: wp.array(dtype=float)):\n"
    "    s = float(0.0)\n"
    "    for k in range(a.shape[0]):\n"
    "        s += a[k]\n"
    "    return s\n"
    "@wp.func\n"
    "def deposit(a: wp.array(dtype=float), v: float):\n"
    "    wp.atomic_add(a, 0, v)\n"
    "@wp.func_native('return v > 0 ? v : 0;')\n"
    "def hidden(v: float) -> float: ...\n"
    "@wp.kernel\n"
    "def k(x: wp.array(dtype=float), y: wp.array(dtype=float), z: wp.array2d(dtype=float), n: int):\n"
    "  i = wp.tid()\n";

typedef enum { ABSENT, PRESENT, USEFUL } Standing;

#define WHERE "wp.where(x[i] > 0.0, x[i], 0.0)"
#define LOAD "t = wp.tile_load(x, shape=8)\n  "
#define SUM "s = float(0.0)\n  for j in range(n):\n   "

// clang-format off
static const struct {
    Trait trait;
    Standing standing;
    const char *body;
} CASES[] = {
    {TRAIT_SELECT, USEFUL, "y[i] = " WHERE},
    {TRAIT_SELECT, USEFUL, "y[i] = pick(x[i] > 0.0, x[i], 0.0)"},
    {TRAIT_SELECT, USEFUL, "y[i] = relu(x[i])"},
    {TRAIT_SELECT, USEFUL, "a, b = " WHERE ", 1.0\n  y[i] = a"},
    {TRAIT_SELECT, USEFUL, "r = " WHERE "\n  if n > 1:\n   r = 2.0\n  y[i] = r"},
    {TRAIT_SELECT, USEFUL, "p = wp.vec2()\n  p[0] = " WHERE "\n  p[1] = 1.0\n  y[i] = wp.length(p)"},
    {TRAIT_SELECT, USEFUL, "r = float(0.0)\n  " SUM "y[j] = s\n   s = r\n   r = " WHERE},
    {TRAIT_SELECT, ABSENT, "where = x[i]  # wp.where\n  y[i] = where"},
    {TRAIT_SELECT, ABSENT, "if False:\n   y[i] = " WHERE},
    {TRAIT_SELECT, ABSENT, "if OFF:\n   y[i] = " WHERE},
    {TRAIT_SELECT, ABSENT, "for j in range(0):\n   y[i] = " WHERE},
    {TRAIT_SELECT, PRESENT, "r = " WHERE "\n  y[i] = x[i]"},
    {TRAIT_SELECT, PRESENT, "r = relu(x[i])\n  y[i] = x[i]"},
    {TRAIT_SELECT, PRESENT, "r = " WHERE "\n  r = x[i]\n  y[i] = r"},
    {TRAIT_SELECT, PRESENT, "print(" WHERE ")\n  y[i] = x[i]"},
    {TRAIT_SELECT, PRESENT, "y[i] = wp.where(True, x[i], 0.0)"},
    {TRAIT_SELECT, PRESENT, "if 1 > 2:\n   y[i] = " WHERE},
    {TRAIT_SELECT, PRESENT, "while False:\n   y[i] = " WHERE},
    {TRAIT_SELECT, PRESENT, "y[i] = x[i]\n  return\n  y[i] = " WHERE},
    {TRAIT_SELECT, PRESENT, "if True:\n   return\n  y[i] = " WHERE},
    {TRAIT_BRANCH, USEFUL, "if x[i] > 0.0:\n   y[i] = 1.0"},
    {TRAIT_BRANCH, USEFUL, "y[i] = 1.0 if x[i] > 0.0 else 2.0"},
    {TRAIT_BRANCH, PRESENT, "if x[i] > 0.0:\n   pass\n  y[i] = 1.0"},
    {TRAIT_BRANCH, PRESENT, "if i >= n:\n   return\n  y[i] = 1.0"},
    {TRAIT_BRANCH, ABSENT, "y[i] = wp.where(n > 0 and i > 0, 1.0, 2.0)"},
    {TRAIT_EXTREMUM, USEFUL, "y[i] = max(x[i], 0.0)"},
    {TRAIT_LOOP, USEFUL, "for j in range(2):\n   y[i] += x[j]"},
    {TRAIT_LOOP, PRESENT, SUM "s += x[j]\n  y[i] = 1.0"},
    {TRAIT_STRIDE, USEFUL, "for j in range(i, n, 4):\n   y[j] = x[j]"},
    {TRAIT_STRIDE, ABSENT, "for j in range(n, 0, -1):\n   y[j] = x[j]"},
    {TRAIT_SECOND_LOOP, ABSENT, "y[i] = total(x)"},
    {TRAIT_SECOND_LOOP, PRESENT, "y[i] = total(x) + total(z[i])"},
    {TRAIT_INVARIANT_ELEMENT, PRESENT, SUM "s += x[i] * x[j]\n  y[i] = s"},
    {TRAIT_INVARIANT_ELEMENT, PRESENT, SUM "y[i] += x[j]"},
    {TRAIT_INVARIANT_ELEMENT, ABSENT, SUM "s += z[i, j]\n  y[i] = s"},
    {TRAIT_FOREIGN_WRITE, ABSENT, "y[i] += x[0]\n  z[i, n] = 1.0"},
    {TRAIT_FOREIGN_WRITE, PRESENT, "y[int(x[i])] += 1.0"},
    {TRAIT_FOREIGN_WRITE, PRESENT, "i = n - i\n  y[i] = 1.0"},
    {TRAIT_FOREIGN_WRITE, PRESENT, "row = z[n]\n  row[i] = 1.0"},
    {TRAIT_ATOMIC, USEFUL, "old = wp.atomic_add(y, 0, x[i])"},
    {TRAIT_ATOMIC, USEFUL, "deposit(y, x[i])"},
    {TRAIT_ATOMIC, ABSENT, "y[i] += x[i]"},
    {TRAIT_TILE_REDUCTION, USEFUL, LOAD "wp.tile_store(y, wp.tile_sum(t))"},
    {TRAIT_TILE_REDUCTION, USEFUL, LOAD "wp.tile_assign(t, wp.tile_sum(t), (0,))\n  wp.tile_store(y, t)"},
    {TRAIT_TILE_REDUCTION, PRESENT, LOAD "wp.tile_sum(t)\n  wp.tile_store(y, t)"},
    {TRAIT_TILE_REDUCTION, PRESENT, LOAD "s = wp.tile_sum(t)\n  wp.tile_store(y, t)"},
    {TRAIT_ELEMENT_READ, ABSENT, "t = wp.tile_load(z[i], shape=8)\n  y[i] = t[0] * float(x.shape[0])"},
    {TRAIT_ELEMENT_READ, PRESENT, "y[i] = z[i][0]"},
    {TRAIT_NATIVE, PRESENT, "y[i] = hidden(x[i])"},
    {TRAIT_NATIVE, ABSENT, "y[i] = x[i]"},
};
// clang-format on

static KernelTraits traits_of_body(Compiler *compiler, const char *body) {
    Buffer text = {0};
    buffer_printf(&text, "%s  %s\n", HEAD, body);
    Diagnostic diagnostic;
    if (!compiler_build(compiler, (SourceFile){"k.py", buffer_text(&text), NULL}, false,
                        &diagnostic)) {
        fail_msg("%s\n%s", body, diagnostic.message);
    }
    KernelTraits traits = traits_of_kernel(compiler);
    buffer_free(&text);
    return traits;
}

static void each_trait_has_its_standing(void **state) {
    (void)state;
    for (size_t target = 0; target < target_count(); target++) {
        Compiler *compiler = compiler_create(target_at(target));
        for (size_t i = 0; i < COUNT_OF(CASES); i++) {
            KernelTraits traits = traits_of_body(compiler, CASES[i].body);
            Traits bit = (Traits)1 << CASES[i].trait;
            Standing found = traits.useful & bit ? USEFUL : traits.present & bit ? PRESENT : ABSENT;
            if (found != CASES[i].standing) {
                fail_msg("standing %d, not %d, in\n  %s", found, CASES[i].standing, CASES[i].body);
            }
        }
        compiler_destroy(compiler);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_trait_has_its_standing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
