#include "compiler/lower/lowering.h"

#include "common/simd.h"
#include "compiler/syntax/unicode.h"
#include "compiler/tile/tile.h"

enum { EFFORT_OF_A_LINE = 32, EFFORT_OF_A_NUMBER = 8 };

void lowering_give_up(const Lowering *lowering) {
    UNSUPPORTED(lowering, lowering->node, "more than about %d MiB of code, once loops are unrolled",
                LOWERING_MAX_EFFORT >> 20);
}

void lowering_quote_line(Lowering *lowering, uint32_t line) {
    lowering->line = line;
    const Source *source = program_source(lowering->program, lowering->node);
    uint32_t shown = line - lowering->function->node->definition->first_line +
                     instance_first_line(lowering->instance);
    Str text = source_line(source, line);
    text = unicode_strip(
        str_between(text.data + simd_while(text.data, simd_is_space), text.data + text.length));
    lowering_owe(lowering, text.length + EFFORT_OF_A_LINE);
    lowering_add(lowering, OP_COMMENT)->comment =
        (Comment){text, source->is_plain ? text.length : text_count_characters(text), shown};
}

void lowering_too_deep(const Lowering *lowering) {
    UNSUPPORTED(
        lowering, lowering->node,
        "operators, branches and calls nested more than %d deep, or %d along a chain of calls",
        LOWERING_MAX_DEPTH, LOWERING_MAX_CHAIN_DEPTH);
}

Changes lowering_undo(Lowering *lowering) {
    Changes changes = scope_undo(&lowering->scope);
    lowering_spend(lowering, changes.count);
    return changes;
}

// A Value that is no variable.
static Value *new_value(Lowering *lowering) {
    return ARENA_NEW(lowering->program->arena, Value);
}

Value *lowering_object(Lowering *lowering, const Object *object) {
    Value *value = new_value(lowering);
    value->object = object;
    return value;
}

Value *lowering_loose_constant(Lowering *lowering, Constant constant) {
    Value *value = new_value(lowering);
    value->type = constant.type;
    Constant *kept = arena_take(lowering->program->arena, sizeof *kept);
    *kept = constant;
    value->constant = kept;
    lowering_spend(lowering, constant.escaped.length +
                                 EFFORT_OF_A_NUMBER * type_component_count(constant.type));
    return value;
}

Value *lowering_loose_int(Lowering *lowering, Integer value) {
    return lowering_loose_constant(lowering, constant_plain(number_int(value)));
}

static inline Value *give_number(Lowering *lowering, Value *value) {
    value->block = lowering->block;
    *lowering->values_end = value;
    lowering->values_end = &value->next;
    lowering_owe(lowering, EFFORT_OF_A_LINE);
    value->label = (Str){value->digits, decimal_write(value->digits, lowering->value_count++)};
    return value;
}

Value *lowering_declare(Lowering *lowering, Value *value) {
    return value_is_variable(value) ? value : give_number(lowering, value);
}

Value *lowering_variable(Lowering *lowering, Type type) {
    Value *value = new_value(lowering);
    value->type = type;
    return give_number(lowering, value);
}

Value *lowering_constant(Lowering *lowering, Constant constant) {
    return give_number(lowering, lowering_loose_constant(lowering, constant));
}

Value *lowering_int(Lowering *lowering, Integer value) {
    return give_number(lowering, lowering_loose_int(lowering, value));
}

Value *lowering_alias(Lowering *lowering, Str label, Type type) {
    Value *value = new_value(lowering);
    value->label = label;
    value->type = type;
    return value;
}

Values lowering_reserve_values(Lowering *lowering, size_t capacity) {
    return (Values){arena_take(lowering->program->arena, capacity * sizeof(Value *)), 0};
}

Values lowering_keep_values(Lowering *lowering, Values values) {
    Values kept = lowering_reserve_values(lowering, values.count);
    for (; kept.count < values.count; kept.count++) {
        kept.items[kept.count] = values.items[kept.count];
    }
    return kept;
}

Instruction *lowering_add(Lowering *lowering, Op op) {
    Block *block = lowering->block;
    Instruction *instruction = arena_take(lowering->program->arena, sizeof *instruction);
    *instruction = (Instruction){.op = op, .depth = lowering->indentation, .previous = block->last};
    *(block->last ? &block->last->next : &block->first) = instruction;
    block->last = instruction;
    lowering_owe(lowering, EFFORT_OF_A_LINE + 4 * (size_t)lowering->indentation);
    return instruction;
}

void lowering_add_words(Lowering *lowering, Op op, const Str *words, size_t count) {
    Str *kept = arena_take(lowering->program->arena, count * sizeof *kept);
    for (size_t i = 0; i < count; i++) {
        kept[i] = words[i];
        lowering_spend(lowering, words[i].length);
    }
    lowering_add(lowering, op)->words = kept;
}

Value *lowering_load(Lowering *lowering, Value *value) {
    if (!value->type.is_reference) {
        return value;
    }
    Callee load = {.name = STR("load"), .flags = CALL_NO_ADJOINT | CALL_TAKES_ADDRESS};
    Type type = type_warps(type_loaded(value->type));
    if (!value->array) {
        return lowering_call(lowering, load, VALUES(value), &type, 1);
    }
    Value *dimensions = lowering_int(lowering, value->array->type.dimensions);
    return lowering_call(lowering, load, VALUES(value, value->array, dimensions), &type, 1);
}

void lowering_load_all(Lowering *lowering, Values values) {
    for (size_t i = 0; i < values.count; i++) {
        values.items[i] = lowering_load(lowering, values.items[i]);
    }
}

Type lowering_either_type(Lowering *lowering, Type first, Type second) {
    if (first.kind == TYPE_NATIVE && first.rows != second.rows) {
        first.rows = 0;
    }
    return first.kind == TYPE_TILE ? tile_either_type(lowering, first, second)
                                   : type_warps(type_loaded(first));
}

Value *lowering_copy(Lowering *lowering, Value *value) {
    Type type = lowering_either_type(lowering, value->type, value->type);
    return lowering_call(lowering, (Callee){.name = STR("copy")}, VALUES(value), &type, 1);
}

// Most arguments are variables that can be passed as they are, and never come here.
static void prepare_arguments(Lowering *lowering, Call *call, size_t addresses) {
    Values given = call->arguments;
    for (size_t i = 0; i < given.count; i++) {
        lowering_declare(lowering, given.items[i]);
    }
    call->loaded = lowering_keep_values(lowering, given);
    for (size_t i = addresses; i < given.count; i++) {
        call->loaded.items[i] = lowering_load(lowering, given.items[i]);
    }
}

static Value *make_results(Lowering *lowering, Call *call, const Type *types) {
    if (call->results.count == 1) {
        return call->results.items[0] = lowering_variable(lowering, types[0]);
    }
    for (size_t i = 0; i < call->results.count; i++) {
        call->results.items[i] = lowering_variable(lowering, types[i]);
    }
    Value *several = new_value(lowering);
    several->parts = call->results;
    return several;
}

// Warp numbers the results first, then the loose constants, and then what it has to load.
Value *lowering_call(Lowering *lowering, Callee callee, Values arguments, const Type *results,
                     size_t result_count) {
    size_t room = (arguments.count + result_count) * sizeof(Value *);
    Call *call = arena_take(lowering->program->arena, sizeof *call + room);
    Values given = {(Value **)(call + 1), arguments.count};
    *call = (Call){callee, given, given, {given.items + given.count, result_count}};
    size_t effort = 0;
    size_t addresses = callee.flags & CALL_TAKES_ADDRESS ? 1 : 0;
    bool are_ready = true;
    for (size_t i = 0; i < given.count; i++) {
        Value *argument = given.items[i] = arguments.items[i];
        effort += argument->label.length;
        are_ready &= value_is_variable(argument) & (argument->type.is_reference <= (i < addresses));
    }
    lowering_spend(lowering, effort);
    Value *result = make_results(lowering, call, results);
    if (!are_ready) {
        prepare_arguments(lowering, call, addresses);
    }
    lowering_add(lowering, OP_CALL)->call = call;
    return result;
}

void lowering_call_into(Lowering *lowering, Callee callee, Values arguments, Value *result) {
    lowering_call(lowering, callee, arguments, NULL, 0);
    lowering->block->last->call->results = lowering_keep_values(lowering, VALUES(result));
}

Buffer *lowering_begin_text(Lowering *lowering) {
    buffer_clear(lowering->program->scratch);
    return lowering->program->scratch;
}

Str lowering_end_text(Lowering *lowering) {
    lowering_spend(lowering, lowering->program->scratch->length);
    return arena_copy(lowering->program->arena, buffer_text(lowering->program->scratch));
}

Str lowering_text(Lowering *lowering, Str template, const Str *words) {
    template_append(lowering_begin_text(lowering), template, words);
    return lowering_end_text(lowering);
}

Str lowering_int_text(Lowering *lowering, Integer value) {
    number_append(lowering_begin_text(lowering), number_int(value));
    return lowering_end_text(lowering);
}
