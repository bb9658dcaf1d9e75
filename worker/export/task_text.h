// The prompt and the answer of a task, for one record.
#pragma once

#include "worker/export/render.h"

// The sentence with which a chat begins.
void task_text_append_instruction(const Selection *selection, Buffer *out);
void task_text_append_prompt(const Selection *selection, Buffer *out);
void task_text_append_answer(const Selection *selection, Buffer *out);
