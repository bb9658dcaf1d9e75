#include "proto/task.h"

#include <stddef.h>

const char *const EXPORT_TASK_NAMES[] = {
    "python-to-cuda",  "python-to-cpu",
    "cpu-to-cuda",     "forward-to-backward",
    "python-to-plain", "cuda-to-python",
    "spec-to-python",  "spec-to-plain",
    "rewrite",         NULL,
};

static const struct {
    TaskText prompt;
    TaskText answer;
} TASKS[TASK_UNSET + 1] = {
    [TASK_PYTHON_TO_CUDA] = {TASK_TEXT_PYTHON, TASK_TEXT_CUDA},
    [TASK_PYTHON_TO_CPU] = {TASK_TEXT_PYTHON, TASK_TEXT_CPU},
    [TASK_CPU_TO_CUDA] = {TASK_TEXT_CPU, TASK_TEXT_CUDA},
    [TASK_FORWARD_TO_BACKWARD] = {TASK_TEXT_FORWARD, TASK_TEXT_BACKWARD},
    [TASK_PYTHON_TO_PLAIN] = {TASK_TEXT_PYTHON, TASK_TEXT_PLAIN},
    [TASK_CUDA_TO_PYTHON] = {TASK_TEXT_CUDA, TASK_TEXT_PYTHON},
    [TASK_SPEC_TO_PYTHON] = {TASK_TEXT_SPECIFICATION, TASK_TEXT_PYTHON},
    [TASK_SPEC_TO_PLAIN] = {TASK_TEXT_SPECIFICATION, TASK_TEXT_PLAIN},
    [TASK_REWRITE] = {TASK_TEXT_VARIANT, TASK_TEXT_PYTHON},
};

TaskText task_prompt(ExportTask task) {
    return TASKS[task].prompt;
}

TaskText task_answer(ExportTask task) {
    return TASKS[task].answer;
}
