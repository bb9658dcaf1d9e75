#include "compiler/lower/overload.h"

static size_t position_of(const Signature *signature, const Arguments *arguments, size_t index) {
    if (!arguments_is_named(arguments, index)) {
        return index;
    }
    size_t position = 0;
    while (position < signature->parameter_count &&
           !str_equal(signature->parameters[position].name, arguments->nodes[index]->name->text)) {
        position++;
    }
    return position;
}

static bool put_in_order(Lowering *lowering, const Signature *signature, const Arguments *arguments,
                         Values *bound) {
    size_t count = signature->parameter_count;
    lowering_spend(lowering, count * (arguments->values.count + 1));
    *bound = (Values){ARENA_ARRAY(lowering->program->arena, Value *, count), count};
    for (size_t i = 0; i < arguments->values.count; i++) {
        size_t position = position_of(signature, arguments, i);
        if (position == count || bound->items[position]) {
            return false;
        }
        bound->items[position] = arguments->values.items[i];
    }
    return true;
}

static bool bind(Lowering *lowering, const Signature *signature, const Arguments *arguments,
                 Values *bound, Bindings *bindings) {
    size_t count = arguments->values.count;
    if (count > signature->parameter_count || count < signature->required_count) {
        return false;
    }
    *bound = arguments->values;
    bool is_in_order = count == signature->parameter_count && !arguments_has_names(arguments);
    if (!is_in_order && !put_in_order(lowering, signature, arguments, bound)) {
        return false;
    }
    for (size_t i = 0; i < bound->count; i++) {
        const Value *value = bound->items[i];
        if (value ? !signature_match(signature, i, value->type, bindings)
                  : i < signature->required_count) {
            return false;
        }
    }
    return true;
}

bool overload_bind(Lowering *lowering, const Signature *signature, const Arguments *arguments,
                   Values *bound) {
    Bindings bindings = {0};
    return bind(lowering, signature, arguments, bound, &bindings);
}

static bool search_overloads(Lowering *lowering, const Builtin *builtin, const Arguments *arguments,
                             Match *match) {
    for (size_t i = 0; i < builtin->overload_count; i++) {
        const Signature *signature = &builtin->overloads[i].signature;
        Bindings bindings = {0};
        bool gives_enough = arguments->expected_results < 2 ||
                            signature->result_count == arguments->expected_results;
        if (gives_enough && bind(lowering, signature, arguments, &match->arguments, &bindings)) {
            match->overload = &builtin->overloads[i];
            for (size_t result = 0; result < signature->result_count; result++) {
                match->results[result] = pattern_resolve(signature->results[result], &bindings);
            }
            return true;
        }
    }
    return false;
}

// No branch depends on the number of arguments. The last stands in for those that are missing.
static KnownCall *slot_of_call(const Program *program, KnownCall *call, Values values) {
    uint64_t hash = (uintptr_t)call->builtin + values.count;
    for (size_t i = 0; i < KNOWN_CALL_MAX_ARGUMENTS; i++) {
        call->arguments[i] = values.items[i < values.count ? i : values.count - 1]->type;
        hash = (hash + call->arguments[i].bits) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return &program->known_calls->slots[hash >> (64 - KNOWN_CALLS_SLOT_BITS)];
}

bool overload_find_builtin(Lowering *lowering, const Builtin *builtin, const Arguments *arguments,
                           Match *match) {
    size_t count = arguments->values.count;
    if (count == 0 || count > KNOWN_CALL_MAX_ARGUMENTS || arguments->expected_results > 1 ||
        arguments_has_names(arguments)) {
        return search_overloads(lowering, builtin, arguments, match);
    }
    KnownCall call = {.builtin = builtin};
    KnownCall *known = slot_of_call(lowering->program, &call, arguments->values);
    if (memcmp(known, &call, offsetof(KnownCall, overload)) == 0 &&
        known->overload->signature.parameter_count == count) {
        match->overload = known->overload;
        match->arguments = arguments->values;
        match->results[0] = known->result;
        return true;
    }
    if (!search_overloads(lowering, builtin, arguments, match)) {
        return false;
    }
    const Signature *signature = &match->overload->signature;
    if (signature->parameter_count == count && signature->result_count == 1) {
        call.overload = match->overload;
        call.result = match->results[0];
        *known = call;
    }
    return true;
}

static const char *describe_types(Lowering *lowering, const Arguments *arguments,
                                  const char *separator) {
    enum { MOST_SHOWN = 9 };
    Buffer *text = lowering_begin_text(lowering);
    for (size_t i = 0; i < arguments->values.count && i < MOST_SHOWN; i++) {
        const Value *value = arguments->values.items[i];
        buffer_append_cstring(text, i > 0 ? separator : "");
        if (arguments_is_named(arguments, i)) {
            template_append(text, STR("$0="), &arguments->nodes[i]->name->text);
        }
        buffer_append_cstring(text, value->object ? "a type or function"
                                                  : TYPE_NAME(lowering, value->type));
    }
    buffer_append_cstring(text, arguments->values.count > MOST_SHOWN ? ", ..." : "");
    return lowering_end_text(lowering).data;
}

void overload_reject(Lowering *lowering, Str name, const Arguments *arguments) {
    const Node *where = arguments->where;
    if (where->kind == NODE_UNARY || where->kind == NODE_BINARY || where->kind == NODE_AUGMENTED) {
        REJECT(lowering, where, "there is no operator '%s%s' for %s", token_spelling(where->op),
               where->kind == NODE_AUGMENTED ? "=" : "",
               describe_types(lowering, arguments, " and "));
    }
    const char *types = describe_types(lowering, arguments, ", ");
    if (arguments->expected_results > 1) {
        REJECT(lowering, where, "no overload of '%.*s' takes (%s) and gives %zu values",
               STR_ARGS(name), types, arguments->expected_results);
    }
    REJECT(lowering, where, "no overload of '%.*s' takes (%s)", STR_ARGS(name), types);
}

Value *arguments_take(Arguments *arguments, Str keyword) {
    Values *values = &arguments->values;
    for (size_t i = 0; i < values->count; i++) {
        if (arguments_is_named(arguments, i) &&
            str_equal(arguments->nodes[i]->name->text, keyword)) {
            Value *taken = values->items[i];
            for (values->count--; i < values->count; i++) {
                values->items[i] = values->items[i + 1];
                arguments->nodes[i] = arguments->nodes[i + 1];
            }
            return taken;
        }
    }
    return NULL;
}
