// The tasks that a model is trained on and scored on: which text of a record it is shown, and which
// it must write.
#pragma once

typedef enum {
    TASK_PYTHON_TO_CUDA,
    TASK_PYTHON_TO_CPU,
    TASK_CPU_TO_CUDA,
    TASK_FORWARD_TO_BACKWARD,
    TASK_PYTHON_TO_PLAIN,
    TASK_CUDA_TO_PYTHON,
    TASK_SPEC_TO_PYTHON,
    TASK_SPEC_TO_PLAIN,
    TASK_REWRITE,
    TASK_UNSET, // whole records; in a chat, Python to the device's code
} ExportTask;

// In that order, and ended by NULL.
extern const char *const EXPORT_TASK_NAMES[];

typedef enum {
    TASK_TEXT_NONE,
    TASK_TEXT_PYTHON,
    TASK_TEXT_SPECIFICATION,
    TASK_TEXT_VARIANT, // a technique, and the Python of another record of the group
    TASK_TEXT_CUDA,
    TASK_TEXT_CPU,
    TASK_TEXT_FORWARD, // of either device
    TASK_TEXT_BACKWARD,
    TASK_TEXT_PLAIN,
} TaskText;

TaskText task_prompt(ExportTask task);
TaskText task_answer(ExportTask task);
