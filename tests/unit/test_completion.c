// The code that is taken out of a model's completion.
#include "common/memory.h"
#include "coordinator/score/completion.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

#define HEADING "extern \"C\" __global__ void f_cuda_kernel_forward(\n    wp::launch_bounds_t dim)"
#define KERNEL HEADING "\n{\n    // \"\"\"See ```x```\"\"\"   <L 5>\n    x[0] = 1;\n}"
#define DRAFT HEADING "\n{\n    x[0] = 2;\n}"
#define RENAMED "__global__ void g(int n) { n = 1; }"
#define BACKWARD "extern \"C\" __global__ void f_cuda_kernel_backward(int n)\n{\n    n = 1;\n}"
#define CPU "void f_cpu_kernel_forward(\n    wp::launch_bounds_t dim)\n{\n    x[0] = 1;\n}"
#define SUPPORT "// kernel.py:3\nstatic CUDA_CALLABLE float helper_0(float a)\n{\n    return a;\n}"
#define PYTHON "@wp.kernel\ndef f(x: wp.array(dtype=float)):\n    x[0] = {1: 1.0}[1]"
#define FENCED(tag, code) "```" tag "\n" code "\n```\n"

static void check(ExportTask task, const char *const cases[][2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        Buffer code = {0};
        completion_code(str_from(cases[i][0]), task, &code);
        if (!str_is(buffer_text(&code), cases[i][1])) {
            fail_msg("from\n%s\nit took\n%s", cases[i][0], buffer_cstring(&code));
        }
        buffer_free(&code);
    }
}

static void one_kernel_is_found_in_any_wrapping(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {KERNEL, KERNEL},
        {SUPPORT "\n\n" KERNEL "\n", SUPPORT "\n\n" KERNEL},
        {RENAMED, RENAMED},
        {"Here is the `__global__ void` function (below)\n" KERNEL "\nIt sets {x}.", KERNEL},
        {"using the source:\n\n" SUPPORT "\n" KERNEL "<|im_end|>", SUPPORT "\n" KERNEL},
        {"Sure: " KERNEL, KERNEL},
        {"<answer>" KERNEL "</answer>", KERNEL},
        {FENCED("", KERNEL), KERNEL},
        {FENCED("c++ title=\"f.cu\"", KERNEL), KERNEL},
        {FENCED("python", KERNEL), KERNEL},
        {"Text\r\n```cuda\r\n" KERNEL "\r\n```\r\nMore.", KERNEL},
        {"~~~~cpp\n" KERNEL "\n~~~~", KERNEL},
        {"It is: ````cpp\n" KERNEL "```` as asked.", KERNEL},
        {"```cpp " RENAMED "```", RENAMED},
        {"```" KERNEL "```", KERNEL},
        {"```cpp\n" KERNEL "\n\nThat is all.", KERNEL},
        {KERNEL "\n```\nThe prompt opened the fence; {this} is prose.", KERNEL},
        {"```cpp\n" HEADING "\n{\n    x[0] =", HEADING "\n{\n    x[0] ="},
    };
    check(TASK_PYTHON_TO_CUDA, cases, COUNT_OF(cases));
}

static void the_last_kernel_counts_with_the_support_before_it(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {FENCED("python", PYTHON) FENCED("cpp", KERNEL) FENCED("sh", "nvcc f.cu"), KERNEL},
        {FENCED("", SUPPORT) "Then:\n" FENCED("", KERNEL), SUPPORT "\n\n" KERNEL},
        {FENCED("", SUPPORT "\n" DRAFT) "No, rather:\n" FENCED("", KERNEL), KERNEL},
        {FENCED("", SUPPORT) "In all:\n" FENCED("", SUPPORT "\n" KERNEL), SUPPORT "\n" KERNEL},
        {FENCED("", "const int i = tid;") FENCED("", KERNEL), KERNEL},
        {FENCED("", KERNEL) FENCED("", "int main() { f_cuda_kernel_forward<<<1, 1>>>(d); }"),
         KERNEL},
        {FENCED("", KERNEL) "Its heading:\n" FENCED("", HEADING " { ... }"), KERNEL},
        {FENCED("", KERNEL) FENCED("", BACKWARD) FENCED("", CPU), KERNEL},
        {"<think>\n" FENCED("", DRAFT) "</think>\n" RENAMED, RENAMED},
        {"Let me see. ```\n" DRAFT "\n</think>" FENCED("", KERNEL), KERNEL},
    };
    check(TASK_PYTHON_TO_CUDA, cases, COUNT_OF(cases));
    const char *all = FENCED("", CPU) FENCED("", BACKWARD) FENCED("", KERNEL);
    check(TASK_PYTHON_TO_CPU, (const char *const[][2]){{all, CPU}}, 1);
    check(TASK_FORWARD_TO_BACKWARD, (const char *const[][2]){{all, BACKWARD}}, 1);
}

static void prose_and_reasoning_are_no_code(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"", ""},
        {"```", ""},
        {"I cannot write a __global__ function; sorry {really}.", ""},
        {FENCED("python", PYTHON), ""},
        {"<think>\n" FENCED("", KERNEL), ""},
        {"<think>" KERNEL "</think> Done.", ""},
    };
    check(TASK_PYTHON_TO_CUDA, cases, COUNT_OF(cases));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_kernel_is_found_in_any_wrapping),
        cmocka_unit_test(the_last_kernel_counts_with_the_support_before_it),
        cmocka_unit_test(prose_and_reasoning_are_no_code),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
