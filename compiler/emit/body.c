#include "compiler/emit/body.h"

#include "compiler/emit/call.h"
#include "compiler/emit/tile.h"
#include "compiler/emit/writer.h"

enum { COMMENT_WIDTH = 80 };

typedef enum { PASS_FORWARD, PASS_REPLAY, PASS_REVERSE, PASS_COUNT } Pass;

// clang-format off
#define LINE(text) STR_INIT(text)
#define REPLAYED(text) LINE(text), LINE(text)
#define SKIPPED(text) LINE(text), LINE("// " text)
#define ACCESSOR "[&](auto& _e) -> auto& { return _e$2; }"

// What an instruction becomes in each pass.
static const Str LINES[][PASS_COUNT] = {
    [OP_SET]     = {REPLAYED("var_$0 = $1;")},
    [OP_MOVE]    = {REPLAYED("var_$0 = var_$1;")},
    [OP_WRITE_THROUGH] = {REPLAYED("*var_$0 = var_$1;")},
    [OP_ADVANCE] = {REPLAYED("var_$0 += $1;")},
    [OP_ASSERT]  = {REPLAYED("assert(($1,var_$0));")},

    [OP_IF]             = {REPLAYED("if (var_$0) {"), LINE("}")},
    [OP_IF_NOT]         = {REPLAYED("if (!var_$0) {"), LINE("}")},
    [OP_ELSE]           = {REPLAYED("else {"), LINE("}")},
    [OP_END]            = {REPLAYED("}")},
    [OP_REVERSE_IF]     = {[PASS_REVERSE] = LINE("if (var_$0) {")},
    [OP_REVERSE_IF_NOT] = {[PASS_REVERSE] = LINE("if (!var_$0) {")},

    [OP_START]         = {REPLAYED("start_$0:;")},
    [OP_EXIT_IF_FALSE] = {REPLAYED("if ((var_$1) == false) goto end_$0;")},
    [OP_EXIT_IF_EMPTY] = {REPLAYED("if (iter_cmp(var_$1) == 0) goto end_$0;")},
    [OP_EXIT_IF_PAST]  = {REPLAYED("if (var_$1 $2 $3) goto end_$0;")},
    [OP_BREAK]         = {REPLAYED("goto end_$0;")},
    [OP_CONTINUE]      = {REPLAYED("goto start_$0;")},

    [OP_RETURN]       = {LINE("return;"), LINE("goto label$0;")},
    [OP_RETURN_VALUE] = {LINE("return var_$1;"), LINE("goto label$0;"), LINE("adj_$1 += adj_ret;")},
    [OP_RETURN_ZERO]  = {LINE("return {};")},
    [OP_RESULT]       = {REPLAYED("ret_$0 = var_$1;"), LINE("adj_$1 += adj_ret_$0;")},
    [OP_REVERSE_FROM] = {[PASS_REVERSE] = LINE("label$0:;")},

    [OP_POINT_AT]           = {REPLAYED("var_$0 = &($1);")},
    [OP_SET_FIELD]          = {REPLAYED("var_$0.$1 = var_$2;"), LINE("adj_$0.$1 = {};")},
    [OP_ADD_FIELD_ADJOINT]  = {[PASS_REVERSE] = LINE("adj_$0.$1 += adj_$2;")},
    [OP_SET_FIELD_ADJOINT]  = {[PASS_REVERSE] = LINE("adj_$0.$1 = adj_$2;")},
    [OP_TAKE_FIELD_ADJOINT] = {[PASS_REVERSE] = LINE("adj_$2 += adj_$0.$1;")},
    [OP_SET_DATA_ADJOINT]   = {[PASS_REVERSE] = LINE("adj_$0.data = ($1)adj_$2;")},
    [OP_STORE_SLOT]         = {SKIPPED("wp::store(&(wp::index($0, $1)$2), var_$3);"),
                               LINE("wp::adj_array_store_slot($0, $4, adj_$3, " ACCESSOR ", $1);")},
    [OP_UPDATE_SLOT]        = {SKIPPED("wp::array_atomic_$5_slot($0, var_$3, " ACCESSOR ", $1);"),
                               LINE("wp::adj_array_atomic_$5_slot($0, $4, adj_$3, " ACCESSOR ", $1);")},
};
// clang-format on

static void write_block(const Writer *restrict writer, const Block *block, Pass pass);

// Returns where the line's text starts.
static size_t indent(const Writer *writer, size_t depth) {
    pen_end(writer->out, writer_begin_line(writer, depth, 0));
    return writer->out->length;
}

static void write_line(const Writer *writer, size_t depth, Str template, const Str *words) {
    size_t start = indent(writer, depth);
    template_append(writer->out, template, words);
    writer_end_any_line(writer, start);
}

static inline void write_heading(const Writer *writer, Str heading) {
    writer_end_line(writer, PEN_LITERAL(writer_begin_line(writer, 0, STR_WORD), "//---------"));
    writer_end_line(writer,
                    pen_write_padded(writer_begin_line(writer, 0, STR_WORD), heading, STR_WORD));
}

static void write_comment(const Writer *writer, const Instruction *instruction, Pass pass) {
    const Comment *comment = &instruction->comment;
    size_t width = comment->width + WRITER_INDENT * instruction->depth;
    size_t padding = width < COMMENT_WIDTH ? COMMENT_WIDTH - width : 0;
    char *pen =
        writer_begin_line(writer, instruction->depth, comment->text.length + 2 * COMMENT_WIDTH);
    pen = pass == PASS_REVERSE ? PEN_LITERAL(pen, "// adj: ") : PEN_LITERAL(pen, "// ");
    pen = pen_write_padded(pen, comment->text, SIMD_BLOCK_BYTES);
    if (writer->is_json && !json_is_plain(comment->text)) {
        pen_end(writer->out, pen);
        json_escape_from(writer->out, writer->out->length - comment->text.length);
        pen = buffer_reserve(writer->out, 2 * (size_t)COMMENT_WIDTH);
    }
    pen = pen_spaces(pen, padding, COMMENT_WIDTH);
    pen = pass == PASS_REVERSE ? PEN_LITERAL(pen, "  <L ") : PEN_LITERAL(pen, "       <L ");
    writer_end_line(writer, PEN_LITERAL(pen + decimal_write(pen, comment->line), ">"));
}

static void write_call(const Writer *writer, const Instruction *instruction, Pass pass) {
    const Call *call = instruction->call;
    unsigned flags = call->callee.flags;
    char *pen = writer_begin_line(writer, instruction->depth, emit_call_room(call));
    if (pass == PASS_REPLAY && flags & CALL_NOT_REPLAYED) {
        pen = PEN_LITERAL(pen, "// ");
    }
    if (pass != PASS_REVERSE) {
        writer_end_line(writer, emit_call(pen, call, pass == PASS_REPLAY));
    } else if (!(flags & CALL_NO_ADJOINT) && call->arguments.count > 0) {
        writer_end_line(writer, emit_adjoint_call(pen, call));
    }
}

// What follows the body of a `while` stands at the margin.
static void write_forward_loop(const Writer *writer, const Loop *loop, size_t depth) {
    bool is_while = loop->kind == LOOP_WHILE;
    write_block(writer, &loop->head, PASS_FORWARD);
    write_block(writer, &loop->body, PASS_FORWARD);
    write_line(writer, is_while ? 0 : depth + 1, STR("goto start_$0;"), &loop->label);
    write_line(writer, is_while ? 0 : depth, STR("end_$0:;"), &loop->label);
}

static void write_reverse_head(const Writer *writer, const Loop *loop, size_t depth) {
    if (loop->kind == LOOP_WHILE) {
        write_block(writer, &loop->head,
                    writer->emitter->target->replays_while_tests ? PASS_REPLAY : PASS_FORWARD);
        return;
    }
    if (loop->kind == LOOP_RANGE) {
        write_line(writer, depth, STR("var_$0 = wp::iter_reverse(var_$0);"),
                   &loop->iterator->label);
        write_block(writer, &loop->head, PASS_FORWARD);
        return;
    }
    const Str *words =
        WORDS(loop->label, loop->iterator->label, loop->counted.counter->label, loop->counted.first,
              loop->counted.last, loop->counted.step, loop->counted.ascends ? STR("<") : STR(">"));
    write_line(writer, depth, STR("var_$1 = $4;"), words);
    write_line(writer, depth, STR("start_$0:;"), words);
    write_line(writer, depth, STR("\tif (var_$1 $6 $3) goto end_$0;"), words);
    write_line(writer, depth, STR("\tvar_$2 = var_$1;"), words);
    write_line(writer, depth, STR("\tvar_$1 -= $5;"), words);
}

static bool is_cleared_by(const Loop *loop, const Value *value) {
    const Block *block = value->block;
    while (block && block != &loop->body) {
        block = block->heir;
    }
    return block != NULL;
}

// Each round clears its adjoints, replays the body, and then goes through it in reverse.
static void write_reverse_loop(const Writer *writer, const Loop *loop, size_t depth) {
    write_reverse_head(writer, loop, depth);
    depth = loop->kind == LOOP_WHILE ? 0 : depth;
    Str tab = loop->kind == LOOP_WHILE ? STR("") : STR("\t");
    const Value *value = *loop->first_value;
    for (size_t i = 0; i < loop->value_count; i++, value = value->next) {
        Str clearing = emit_clearing(writer->emitter, loop, value);
        if (is_cleared_by(loop, value) && clearing.length > 0) {
            write_line(writer, depth, clearing, WORDS(tab, value->label));
        }
    }
    write_block(writer, &loop->body, PASS_REPLAY);
    write_block(writer, &loop->body, PASS_REVERSE);
    write_line(writer, depth, STR("$0goto start_$1;"), WORDS(tab, loop->label));
    write_line(writer, depth, STR("end_$0:;"), &loop->label);
}

static void write_instruction(const Writer *writer, const Instruction *instruction, Pass pass) {
    Op op = instruction->op;
    if (op == OP_CALL) {
        write_call(writer, instruction, pass);
    } else if (op == OP_COMMENT) {
        write_comment(writer, instruction, pass);
    } else if (op == OP_LOOP && pass == PASS_FORWARD) {
        write_forward_loop(writer, instruction->loop, instruction->depth);
    } else if (op == OP_LOOP && pass == PASS_REVERSE) {
        write_reverse_loop(writer, instruction->loop, instruction->depth);
    } else if (op == OP_RETURN && pass == PASS_FORWARD && writer->is_inside_loop) {
        write_line(writer, instruction->depth, STR("continue;"), NULL);
    } else if (LINES[op][pass].length > 0) {
        write_line(writer, instruction->depth, LINES[op][pass], instruction->words);
    }
}

static void write_block(const Writer *restrict writer, const Block *block, Pass pass) {
    const Instruction *instruction = pass == PASS_REVERSE ? block->last : block->first;
    for (; instruction;
         instruction = pass == PASS_REVERSE ? instruction->previous : instruction->next) {
        write_instruction(writer, instruction, pass);
    }
}

static void declare_arguments(const Writer *writer, Values parameters, Str template) {
    for (size_t i = 0; i < parameters.count; i++) {
        const Value *parameter = parameters.items[i];
        write_line(
            writer, 0, template,
            WORDS(spelling_cpp(writer->emitter->program, parameter->type), parameter->label));
    }
}

// Writes the type, and leaves room for the rest of a declaration.
static inline char *begin_declaration(const Writer *writer, Type type, bool is_constant) {
    const Program *program = writer->emitter->program;
    Str spelling = spelling_cpp(program, type);
    char *pen = writer_begin_line(writer, 0, spelling.length + 2 * STR_WORD);
    pen = PEN_LITERAL(pen, "const ") - (is_constant ? 0 : STR("const ").length);
    return pen_write_padded(pen, spelling, STR_WORD);
}

static void write_initialiser(const Writer *writer, char *pen, const Constant *constant) {
    Buffer *out = writer->out;
    pen_end(out, PEN_LITERAL(pen, " = "));
    size_t start = out->length;
    spelling_append_constant(out, writer->emitter->target, constant);
    if (writer->is_json && constant->type.kind == TYPE_STRING) {
        json_escape_from(out, start);
    }
    writer_end_line(writer, PEN_LITERAL(buffer_reserve(out, STR_WORD), ";"));
}

static void declare_variables(const Writer *restrict writer, const Value *value,
                              Direction direction) {
    write_heading(writer, STR("// primal vars"));
    for (; value; value = value->next) {
        if (emit_is_tile(value->type)) {
            size_t start = indent(writer, 0);
            emit_tile_variable(writer->emitter, value, direction);
            writer_end_any_line(writer, start);
            continue;
        }
        char *pen = begin_declaration(writer, value->type, value->constant);
        pen = emit_label(PEN_LITERAL(pen, " var_"), value);
        if (value->constant) {
            write_initialiser(writer, pen, value->constant);
        } else if (value->type.array_kind >= ARRAY_FIXED &&
                   writer->emitter->target->fixed_array_factories) {
            writer_end_line(writer, PEN_LITERAL(pen, "{wp::no_init_t{}};"));
        } else {
            writer_end_line(writer, PEN_LITERAL(pen, ";"));
        }
    }
}

static void declare_adjoints(const Writer *restrict writer, const Value *value) {
    write_heading(writer, STR("// dual vars"));
    for (; value; value = value->next) {
        if (emit_is_tile(value->type)) {
            size_t start = indent(writer, 0);
            emit_tile_adjoint(writer->emitter, value);
            writer_end_any_line(writer, start);
            continue;
        }
        char *pen =
            PEN_LITERAL(begin_declaration(writer, type_loaded(value->type), false), " adj_");
        writer_end_line(writer, PEN_LITERAL(emit_label(pen, value), " = {};"));
    }
}

static void write_body(const Writer *writer, const Instance *function, Direction direction) {
    const Body *body = function->body;
    if (function->function->kind == FUNCTION_KERNEL && writer->emitter->device == DEVICE_CPU) {
        write_heading(writer, STR("// argument vars"));
        declare_arguments(writer, body->parameters, STR("$0 var_$1 = _wp_args->$1;"));
        declare_arguments(writer, direction == DIRECTION_BACKWARD ? body->parameters : (Values){0},
                          STR("$0 adj_$1 = _wp_adj_args->$1;"));
    }
    declare_variables(writer, body->values, direction);
    if (direction == DIRECTION_FORWARD) {
        write_heading(writer, STR("// forward"));
        write_block(writer, &body->code, PASS_FORWARD);
        return;
    }
    declare_adjoints(writer, body->values);
    write_heading(writer, STR("// forward"));
    write_block(writer, &body->code, PASS_REPLAY);
    write_heading(writer, STR("// reverse"));
    write_block(writer, &body->code, PASS_REVERSE);
    write_line(writer, 0, writer->is_inside_loop ? STR("continue;") : STR("return;"), NULL);
}

// Takes the `var_` from before each label that needs none.
static void bare_labels(Buffer *out, size_t start) {
    Str unwanted = STR("var_" BARE_LABEL);
    size_t kept = start;
    for (size_t i = start; i < out->length;) {
        if (str_starts_with((Str){out->data + i, out->length - i}, unwanted)) {
            i += unwanted.length;
        } else {
            out->data[kept++] = out->data[i++];
        }
    }
    out->length = kept;
}

void emit_body(const Emitter *emitter, const Instance *function, Direction direction) {
    bool is_cuda_kernel =
        function->function->kind == FUNCTION_KERNEL && emitter->device == DEVICE_CUDA;
    bool is_json = emitter->is_json;
    Writer writer = {emitter,
                     emitter->out,
                     is_cuda_kernel ? 2 : 1,
                     is_cuda_kernel && emit_has_thread_loop(emitter, function),
                     is_json,
                     .newline = {is_json ? '\\' : '\n', 'n'}};
    size_t start = emitter->out->length;
    write_body(&writer, function, direction);
    if (function->function->kind == FUNCTION_GRADIENT || function->body->passes_reference) {
        bare_labels(emitter->out, start);
    }
}
