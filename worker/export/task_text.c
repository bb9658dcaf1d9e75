#include "worker/export/task_text.h"

#include "launch/launcher.h"

#define ABOUT_THE_LAUNCHER                                                                         \
    "in plain CUDA, and define the launcher that is declared below. It takes the arguments, each " \
    "array with the extents that it needs, then any sizes of the launch, then a stream."

// What stands before and after Warp's version.
static const char *const INSTRUCTIONS[][2] = {
    [TASK_PYTHON_TO_CUDA] = {"Write the CUDA C++ that", "generates for this Python kernel."},
    [TASK_PYTHON_TO_CPU] = {"Write the CPU C++ that", "generates for this Python kernel."},
    [TASK_CPU_TO_CUDA] = {"Write the CUDA C++ that",
                          "generates for the same kernel as this CPU C++."},
    [TASK_FORWARD_TO_BACKWARD] = {"Write the backward kernel that",
                                  "generates for this forward kernel."},
    [TASK_PYTHON_TO_PLAIN] = {"Write this", "code " ABOUT_THE_LAUNCHER},
    [TASK_CUDA_TO_PYTHON] = {"Write the Python kernel for which", "generates this CUDA C++."},
    [TASK_SPEC_TO_PYTHON] = {"Write this kernel in Python, for", "to compile."},
    [TASK_SPEC_TO_PLAIN] = {"Write this kernel, whose types are named as in",
                            "and which need not use it, " ABOUT_THE_LAUNCHER},
    [TASK_REWRITE] = {"Rewrite this",
                      "kernel in Python with the technique below, so that it computes the same."},
};

// No answer in Python is asked for a program.
static const char *const PROGRAM_INSTRUCTIONS[TASK_UNSET][2] = {
    [TASK_PYTHON_TO_CUDA] = {"Write the CUDA C++ that", "generates for this program's kernels."},
    [TASK_PYTHON_TO_CPU] = {"Write the CPU C++ that", "generates for this program's kernels."},
    [TASK_CPU_TO_CUDA] = {"Write the CUDA C++ that",
                          "generates for the same kernels as this CPU C++."},
    [TASK_FORWARD_TO_BACKWARD] = {"Write the backward kernels that",
                                  "generates for these forward kernels."},
    [TASK_PYTHON_TO_PLAIN] = {"Write this", "code " ABOUT_THE_LAUNCHER},
    [TASK_SPEC_TO_PLAIN] = {"Write this function, whose types are named as in",
                            "and which need not use it, " ABOUT_THE_LAUNCHER},
};

void task_text_append_instruction(const Selection *selection, Buffer *out) {
    const char *const *words =
        (record_is_program(selection->record) ? PROGRAM_INSTRUCTIONS
                                              : INSTRUCTIONS)[selection->task];
    buffer_printf(out, "%s NVIDIA Warp %.*s %s\n\n", words[0], STR_ARGS(selection->warp_version),
                  words[1]);
}

static void append_paragraph(Str text, Buffer *out) {
    buffer_append(out, text);
    buffer_append(out, text.length > 0 ? STR("\n\n") : STR(""));
}

static void append_kernel(const Selection *selection, Device device, Buffer *out) {
    append_paragraph(selection->code[device][CODE_SUPPORT], out);
    append_paragraph(device == DEVICE_CPU ? selection->cpu_arguments : STR(""), out);
    buffer_append(out, selection->code[device][CODE_FORWARD]);
}

static void append_text(const Selection *selection, TaskText text, Buffer *out) {
    const Record *record = selection->record;
    switch (text) {
    case TASK_TEXT_CUDA:
    case TASK_TEXT_CPU:
        append_kernel(selection, text == TASK_TEXT_CUDA ? DEVICE_CUDA : DEVICE_CPU, out);
        break;
    case TASK_TEXT_FORWARD:
        append_kernel(selection, selection->device, out);
        break;
    case TASK_TEXT_BACKWARD:
        buffer_append(out, selection->code[selection->device][CODE_BACKWARD]);
        break;
    case TASK_TEXT_PLAIN:
        buffer_append(out, record->plain);
        break;
    case TASK_TEXT_SPECIFICATION:
        buffer_append(out, record_metadata_text(record, "specification"));
        break;
    case TASK_TEXT_VARIANT:
        buffer_append(out, selection->demands);
        break;
    default:
        buffer_append(out, record->source);
    }
}

void task_text_append_prompt(const Selection *selection, Buffer *out) {
    append_text(selection, task_prompt(selection->task), out);
    if (task_answer(selection->task) == TASK_TEXT_PLAIN) {
        while (out->length > 0 && out->data[out->length - 1] == '\n') {
            out->length--;
        }
        BUFFER_LITERAL(out, "\n\n");
        launcher_append_interface(out, selection->record->plain);
    }
}

void task_text_append_answer(const Selection *selection, Buffer *out) {
    append_text(selection, task_answer(selection->task), out);
}
