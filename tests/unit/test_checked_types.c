// The syntax tree of a built function keeps the checked type of each expression, per instance.
#include "compiler/compiler.h"
#include "compiler/ir.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static const char TEXT[] = "import warp as wp\n"
                           "from typing import Any\n"
                           "@wp.func\n"
                           "def square(v: Any):\n"
                           "    return v * v\n"
                           "@wp.kernel\n"
                           "def k(a: wp.array(dtype=wp.float64), n: int):\n"
                           "    ok = square(n) > 2\n"
                           "    a[0] = square(a[1])\n";

// The first node of that kind, from the top down and from left to right.
static const Node *first(const Node *node, NodeKind kind) {
    const Node *found = node->kind == kind ? node : NULL;
    for (const Node *child = node->child; child && !found; child = child->next) {
        found = first(child, kind);
    }
    return found;
}

static void assert_type(const Instance *instance, NodeKind kind, Scalar expected) {
    const Node *node = first(node_child(instance->function->node, 1), kind);
    assert_non_null(node);
    assert_true(type_equal(instance_fact(instance, node)->type, type_scalar(expected)));
}

static void each_instance_has_its_own_types(void **state) {
    (void)state;
    for (size_t i = 0; i < target_count(); i++) {
        Compiler *compiler = compiler_create(target_at(i));
        SourceFile file = {"k.py", {TEXT, sizeof TEXT - 1}, NULL};
        assert_true(compiler_build(compiler, file, false, &(Diagnostic){0}));
        const Program *program = compiler_program(compiler);
        assert_type(program->kernels.items[0], NODE_NAME, SCALAR_BOOL);
        assert_type(program->kernels.items[0], NODE_CALL, SCALAR_INT32);
        assert_int_equal(program->functions.count, 2);
        assert_type(program->functions.items[0], NODE_BINARY, SCALAR_INT32);
        assert_type(program->functions.items[1], NODE_BINARY, SCALAR_FLOAT64);
        compiler_destroy(compiler);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_instance_has_its_own_types)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
