#include "coordinator/score/completion.h"

#include "common/memory.h"
#include "common/text.h"
#include "coordinator/score/python_completion.h"

#include <ctype.h>

enum { MOST_BLOCKS = 256 }; // a model that is stuck in a loop writes fences without end

static const char *const REASONING_TAGS[][2] = {
    {"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<reasoning>", "</reasoning>"}};

// What a line at the top level of C++ begins with.
static const char *const OPENERS[] = {
    "#include", "#define",   "#if",       "#pragma", "#line",      "//",       "/*",
    "__",       "CUDA_CALL", "WP_API",    "wp::",    "extern ",    "static ",  "inline ",
    "template", "struct ",   "class ",    "enum ",   "namespace ", "typedef ", "using ",
    "const ",   "constexpr", "unsigned ", "void ",   "float ",     "double ",  "int ",
    "bool ",    "auto ",     NULL};

// What the heading of the function that a task asks for has in it.
static const char *const WANTED_NAMES[] = {
    [TASK_TEXT_CUDA] = "cuda_kernel_forward",
    [TASK_TEXT_CPU] = "cpu_kernel_forward",
    [TASK_TEXT_BACKWARD] = "_kernel_backward",
    [TASK_TEXT_PLAIN] = "launch_",
};

// From the least to the most likely to be the answer.
typedef enum { HOLDS_NOTHING, HOLDS_CPP, HOLDS_KERNEL, HOLDS_WANTED_KERNEL } Holding;

static const char *end_of(Str text) {
    return text.data + text.length;
}

static const char *find(Str text, const char *part) {
    return memmem(text.data, text.length, part, strlen(part));
}

static bool ends_in(Str line, const char *characters) {
    return line.length > 0 && str_has(str_from(characters), line.data[line.length - 1]);
}

// Reasoning

// A chat template may have put the opening tag in the prompt, and a limit may have cut the end off.
static Str without_reasoning(Str text) {
    for (size_t i = 0; i < COUNT_OF(REASONING_TAGS); i++) {
        for (const char *close; (close = find(text, REASONING_TAGS[i][1]));) {
            text = str_between(close + strlen(REASONING_TAGS[i][1]), end_of(text));
        }
        const char *open = find(text, REASONING_TAGS[i][0]);
        text = open ? str_between(text.data, open) : text;
    }
    return text;
}

// Code among prose

static bool opens_code(Str line) {
    const char *const *opener = OPENERS;
    while (*opener && !str_starts_with(line, str_from(*opener))) {
        opener++;
    }
    return *opener && (!isalpha((unsigned char)line.data[0]) || !ends_in(line, ".:!?"));
}

// Where code begins in a line, or NULL. A kernel's heading may follow some words.
static const char *start_of_code(Str line) {
    line = text_trim(line);
    if (opens_code(line)) {
        return line.data;
    }
    const char *heading = find(line, "extern \"C\" ");
    heading = heading ? heading : find(line, "__global__ void ");
    if (heading && ends_in(line, "(,){};") && (heading == line.data || heading[-1] != '`')) {
        return heading;
    }
    return ends_in(line, "{") ? line.data : NULL;
}

// Where code ends in a line that may be its last, or NULL.
static const char *end_of_code(Str line) {
    line = text_trim(line);
    if (str_starts_with(line, STR("#endif")) ||
        (str_has(line, '}') && ends_in(line, "};") && (str_has(line, ';') || find(line, "{}")))) {
        return end_of(line);
    }
    if (!str_starts_with(line, STR("}"))) {
        return NULL;
    }
    const char *end = line.data;
    while (end < end_of(line) && str_has(STR("}; "), *end)) {
        end++;
    }
    return end;
}

static Str without_prose_before(Str text) {
    for (Str rest = text, line; text_next_line(&rest, &line);) {
        const char *start = start_of_code(line);
        if (start) {
            return str_between(start, end_of(text));
        }
    }
    return (Str){text.data, 0};
}

static Str without_prose_after(Str text) {
    const char *last = end_of(text);
    for (Str rest = text, line; text_next_line(&rest, &line);) {
        const char *end = end_of_code(line);
        last = end ? end : last;
    }
    return str_between(text.data, last);
}

// Fences

// The text from one fence to the next.
typedef struct {
    Str rest;
    size_t count; // with this one
    bool is_fenced;
    Str code;
} Block;

// Models also put fences beside text on a line. One in a comment is part of the code.
static const char *find_fence(Str text) {
    for (Str line; text_next_line(&text, &line);) {
        line = text_trim(line);
        const char *fence = str_starts_with(line, STR("~~~")) ? line.data : find(line, "```");
        if (fence && !str_starts_with(line, STR("//"))) {
            return fence;
        }
    }
    return NULL;
}

// The rest of a fence's own line names a language, unless the code begins there.
static Str without_tag(Str text) {
    Str rest = text;
    Str line = {0};
    const char *start = text_next_line(&rest, &line) ? start_of_code(line) : NULL;
    return start ? str_between(start, end_of(text)) : rest;
}

static bool next_block(Block *block) {
    if (block->rest.length == 0 || block->count == MOST_BLOCKS) {
        return false;
    }
    const char *end = end_of(block->rest);
    const char *fence = find_fence(block->rest);
    Str text = str_between(block->rest.data, fence ? fence : end);
    block->is_fenced = block->count++ % 2 == 1;
    text = block->is_fenced ? without_tag(text) : without_prose_before(text);
    block->code = text_trim(block->is_fenced && fence ? text : without_prose_after(text));
    const char *after = fence ? fence : end;
    while (after < end && *after == *fence) {
        after++;
    }
    block->rest = str_between(after, end);
    return true;
}

// Choosing

// Whether `word` is in the heading of a function with a body, not in a comment, a call or a sketch.
static bool defines(Str code, const char *word) {
    bool in_heading = false;
    for (Str line; text_next_line(&code, &line);) {
        const char *comment = find(line, "//");
        line = comment ? str_between(line.data, comment) : line;
        const char *start = in_heading ? line.data : find(line, word);
        for (const char *at = start; at && at < end_of(line); at++) {
            in_heading = *at != ';';
            if (*at == '{') {
                Str body = text_trim(str_between(at + 1, end_of(code)));
                return !str_starts_with(body, STR("...")) && !str_starts_with(body, STR("// ..."));
            }
            if (!in_heading) {
                break;
            }
        }
    }
    return false;
}

static Holding holding_of(Str code, ExportTask task) {
    if (defines(code, WANTED_NAMES[task_answer(task)])) {
        return HOLDS_WANTED_KERNEL;
    }
    if (defines(code, "__global__") || defines(code, "launch_bounds_t")) {
        return HOLDS_KERNEL;
    }
    return str_has(code, '{') && (str_has(code, ';') || find(code, "void ")) ? HOLDS_CPP
                                                                             : HOLDS_NOTHING;
}

static Str first_line_of_code(Str code) {
    for (Str line; text_next_line(&code, &line);) {
        line = text_trim(line);
        if (line.length > 0 && !str_starts_with(line, STR("//"))) {
            return line;
        }
    }
    return STR("");
}

// Structs, functions or macros that the answer lacks, as opposed to lines that are being explained.
static bool is_support(const Block *block, Str answer) {
    Str first = first_line_of_code(block->code);
    return block->is_fenced && opens_code(first) && !str_contains(answer, first) &&
           (ends_in(block->code, "}") || text_ends_with(block->code, STR("};")) ||
            str_starts_with(first, STR("#")) || str_starts_with(first, STR("using ")));
}

// The last of the likeliest blocks. Prose beside a fenced block only talks about it.
static Block find_answer(Str text, ExportTask task) {
    Block answer = {0};
    unsigned best = 0;
    for (Block block = {.rest = text}; next_block(&block);) {
        Holding holding = holding_of(block.code, task);
        unsigned rank = 2 * holding + block.is_fenced;
        if (holding != HOLDS_NOTHING && rank >= best) {
            answer = block;
            best = rank;
        }
    }
    return answer;
}

void completion_code(Str completion, ExportTask task, Buffer *code) {
    Str text = without_reasoning(completion);
    if (task_answer(task) == TASK_TEXT_PYTHON) {
        python_completion_code(text, code);
        return;
    }
    Block answer = find_answer(text, task);
    size_t start = code->length;
    for (Block block = {.rest = text}; block.count + 1 < answer.count && next_block(&block);) {
        // The kernels that a launcher starts may stand in blocks before it.
        Holding rival = task_answer(task) == TASK_TEXT_PLAIN ? HOLDS_WANTED_KERNEL : HOLDS_KERNEL;
        if (holding_of(block.code, task) >= rival) {
            code->length = start;
        } else if (is_support(&block, answer.code)) {
            buffer_append(code, block.code);
            BUFFER_LITERAL(code, "\n\n");
        }
    }
    buffer_append(code, answer.code);
}
