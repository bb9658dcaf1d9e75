#include "compiler/lower/rule.h"

#include "compiler/lower/local_array.h"
#include "compiler/lower/sampling.h"
#include "compiler/tile/rules.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

static Value *choice(RuleCall *call) {
    Value **given = call->given.items;
    Type type = lowering_either_type(call->lowering, given[1]->type, given[2]->type);
    return lowering_call(call->lowering, call->callee, call->given, &type, 1);
}

Value *rule_apply(Lowering *lowering, const Arguments *arguments, const Match *match) {
    // clang-format off
    static Value *(*const RULES[])(RuleCall *) = {
        [RULE_CHOICE]          = choice,
        [RULE_VOXEL]           = sampling_voxel,
        [RULE_TEXEL]           = sampling_texel,
        [RULE_ARRAY_AT]        = local_array_at,
        [RULE_FIXED_ARRAY]     = local_array_fixed,
        [RULE_TILE_FILLED]     = tile_filled,
        [RULE_TILE_RANDOM]     = tile_random,
        [RULE_TILE_RANGE]      = tile_range,
        [RULE_TILE_OF_THREADS] = tile_of_threads,
        [RULE_TILE_OF_HITS]    = tile_of_hits,
        [RULE_UNTILE]          = tile_to_threads,
        [RULE_TILE_LOAD]       = tile_load,
        [RULE_TILE_STORE]      = tile_store,
        [RULE_TILE_VIEW]       = tile_view,
        [RULE_TILE_SQUEEZE]    = tile_squeeze,
        [RULE_TILE_RESHAPE]    = tile_reshape,
        [RULE_TILE_TRANSPOSE]  = tile_transpose,
        [RULE_TILE_BROADCAST]  = tile_broadcast,
        [RULE_TILE_ASSIGN]     = tile_assign,
        [RULE_TILE_EXTRACT]    = tile_extract,
        [RULE_TILE_SCATTER]    = tile_scatter,
        [RULE_TILE_LENGTH]     = tile_length,
        [RULE_TILE_OPERATOR]   = tile_operator,
        [RULE_TILE_SCALED]     = tile_scaled,
        [RULE_TILE_CONVERT]    = tile_convert,
        [RULE_TILE_MAP]        = tile_map,
        [RULE_TILE_AXPY]       = tile_axpy,
        [RULE_TILE_REDUCE]     = tile_reduce,
        [RULE_TILE_EXTREME]    = tile_extreme,
        [RULE_TILE_DOT]        = tile_dot,
        [RULE_TILE_SCAN]       = tile_scan,
        [RULE_TILE_SORT]       = tile_sort,
        [RULE_TILE_DIAGONAL]   = tile_diagonal,
        [RULE_TILE_PRODUCT]    = tile_product,
        [RULE_TILE_FACTOR]     = tile_factor,
        [RULE_TILE_SOLVE]      = tile_solve,
        [RULE_TILE_FOURIER]    = tile_fourier,
        [RULE_STACK]           = tile_stack,
        [RULE_STACK_TOP]       = tile_stack_top,
    };
    // clang-format on
    const BuiltinOverload *row = match->overload;
    RuleCall call = rule_begin(lowering, arguments->where, row->spelling, row->flags);
    call.signature = &row->signature;
    call.has_names = arguments_has_names(arguments);
    call.given = match->arguments;
    return RULES[row->rule](&call);
}

RuleCall rule_begin(Lowering *lowering, const Node *where, Str name, unsigned flags) {
    return (RuleCall){
        .lowering = lowering, .where = where, .callee = {.name = name, .flags = flags}};
}

void rule_reject(const RuleCall *call, const char *format, ...) {
    char cause[sizeof(Diagnostic){0}.message];
    va_list details;
    va_start(details, format);
    vsnprintf(cause, sizeof cause, format, details);
    va_end(details);
    Str name = call->signature ? call->signature->name : call->callee.name;
    REJECT(call->lowering, call->where, "'%.*s' %s", STR_ARGS(name), cause);
}

Value *rule_argument(const RuleCall *call, const char *name) {
    for (size_t i = 0; i < call->given.count; i++) {
        if (str_is(call->signature->parameters[i].name, name)) {
            return call->given.items[i];
        }
    }
    return NULL;
}

Integer rule_integer(const RuleCall *call, const Value *value, const char *name) {
    if (!value->constant || !type_is_integer(value->type)) {
        rule_reject(call, "needs constant integers for `%s`", name);
    }
    Integer number = number_integer(value->constant->number);
    if (number > LAYOUT_MAX_ELEMENTS || number < -LAYOUT_MAX_ELEMENTS) {
        UNSUPPORTED(call->lowering, call->where, "`%s` beyond %d", name, LAYOUT_MAX_ELEMENTS);
    }
    return number;
}

bool rule_flag(const RuleCall *call, const char *name) {
    const Constant *constant = rule_argument(call, name)->constant;
    if (!constant || constant->number.kind != NUMBER_BOOL) {
        UNSUPPORTED(call->lowering, call->where, "`%s` other than True or False", name);
    }
    return number_is_true(constant->number);
}

// None unless it is a tuple of variables, or one of constants from outside the function.
static Values elements_of(Lowering *lowering, const Value *tuple) {
    if (!object_is(tuple->object, OBJECT_SEQUENCE)) {
        return lowering_keep_values(lowering, tuple->parts);
    }
    Values elements = lowering_reserve_values(lowering, tuple->object->items->count);
    for (; elements.count < tuple->object->items->count; elements.count++) {
        const Object *item = tuple->object->items->items[elements.count];
        if (!object_is_plain_number(item)) {
            return (Values){0};
        }
        elements.items[elements.count] = lowering_loose_constant(lowering, item->constant);
    }
    return elements;
}

Values rule_ints(const RuleCall *call, const char *name) {
    Lowering *lowering = call->lowering;
    Value *value = rule_argument(call, name);
    if (!value || type_is(value->type, TYPE_SCALAR)) {
        return value ? lowering_keep_values(lowering, VALUES(value)) : (Values){0};
    }
    Values ints = elements_of(lowering, value);
    if (ints.count == 0 || ints.count > LAYOUT_MAX_RANK) {
        UNSUPPORTED(lowering, call->where, "`%s` other than an int, or a tuple of up to %d of them",
                    name, LAYOUT_MAX_RANK);
    }
    for (Value **part = ints.items; part < ints.items + ints.count; part++) {
        if (!type_fits((*part)->type, type_scalar(SCALAR_INT32))) {
            UNSUPPORTED(lowering, call->where, "%s in `%s`", TYPE_NAME(lowering, (*part)->type),
                        name);
        }
        *part = (*part)->constant ? lowering_loose_constant(lowering, *(*part)->constant) : *part;
    }
    return ints;
}

Dimensions rule_dimensions(const RuleCall *call, const char *name) {
    Values ints = rule_ints(call, name);
    Dimensions extents = {ints.count, {0}};
    for (size_t i = 0; i < ints.count; i++) {
        extents.sizes[i] = (int64_t)rule_integer(call, ints.items[i], name);
    }
    return extents;
}

Dimensions rule_shape(const RuleCall *call) {
    Dimensions shape = rule_dimensions(call, "shape");
    bool is_positive = true;
    for (size_t i = 0; i < shape.rank; i++) {
        is_positive &= shape.sizes[i] > 0;
    }
    if (!is_positive || dimensions_volume(&shape) > LAYOUT_MAX_ELEMENTS) {
        UNSUPPORTED(call->lowering, call->where, "a shape of no elements, or of more than %d",
                    LAYOUT_MAX_ELEMENTS);
    }
    return shape;
}

size_t rule_choice(const RuleCall *call, const char *name, const char *const *choices) {
    const Value *value = rule_argument(call, name);
    for (size_t i = 0; choices[i]; i++) {
        if (!value || (value->constant && str_is(value->constant->escaped, choices[i]))) {
            return i;
        }
    }
    rule_reject(call, "needs a constant such as \"%s\" or \"%s\" for `%s`", choices[0], choices[1],
                name);
}

Type rule_dtype(const RuleCall *call, Type otherwise) {
    const Value *dtype = rule_argument(call, "dtype");
    if (!dtype) {
        return otherwise;
    }
    Type type = object_is(dtype->object, OBJECT_TYPE) ? dtype->object->type : (Type){0};
    if (!type_is_numeric(type) && !type_is(type, TYPE_STRUCT)) {
        UNSUPPORTED(call->lowering, call->where, "a `dtype` other than numbers or a struct");
    }
    return type;
}

void rule_pass(RuleCall *call, Value *value) {
    assert(call->passed_count < RULE_MAX_PASSED);
    call->passed[call->passed_count++] = value;
}

void rule_pass_all(RuleCall *call, Values values) {
    for (size_t i = 0; i < values.count; i++) {
        if (values.items[i] && values.items[i]->type.kind != TYPE_VOID) {
            rule_pass(call, values.items[i]);
        }
    }
}

void rule_pass_zeros(RuleCall *call, size_t count) {
    for (size_t i = 0; i < count; i++) {
        rule_pass(call, lowering_loose_int(call->lowering, 0));
    }
}

void rule_instantiate(RuleCall *call, Str word) {
    Str before = call->callee.instance;
    Buffer *text = lowering_begin_text(call->lowering);
    if (before.length > 0) {
        buffer_append(text, (Str){before.data, before.length - 1});
    }
    buffer_append(text, before.length > 0 ? STR(", ") : STR("<"));
    buffer_append(text, word);
    buffer_append_char(text, '>');
    call->callee.instance = lowering_end_text(call->lowering);
}

void rule_instantiate_type(RuleCall *call, Type type) {
    spelling_append_cpp(lowering_begin_text(call->lowering), call->lowering->program, type);
    rule_instantiate(call, lowering_end_text(call->lowering));
}

void rule_instantiate_flag(RuleCall *call, bool flag) {
    rule_instantiate(call, flag ? STR("true") : STR("false"));
}

void rule_instantiate_sizes(RuleCall *call, const int64_t *sizes, size_t count) {
    for (size_t i = 0; i < count; i++) {
        rule_instantiate(call, lowering_int_text(call->lowering, sizes[i]));
    }
}

void rule_instantiate_dtype(RuleCall *call) {
    const Value *dtype = rule_argument(call, "dtype");
    Type type = rule_dtype(call, type_scalar(SCALAR_FLOAT32));
    if ((dtype && dtype->object->spelling != SPELLED_IN_PYTHON) || type.scalar == SCALAR_BOOL) {
        rule_instantiate_type(call, type);
    } else {
        rule_instantiate(call, type.scalar == SCALAR_INT32 ? STR("int") : STR("float"));
    }
}

Value *rule_finish(RuleCall *call, Type result) {
    return rule_finish_several(call, &result, result.kind != TYPE_VOID);
}

Value *rule_finish_several(RuleCall *call, const Type *results, size_t count) {
    return lowering_call(call->lowering, call->callee, (Values){call->passed, call->passed_count},
                         results, count);
}
