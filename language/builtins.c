#include "language/builtins.h"

#include "common/arena.h"
#include "common/memory.h"

#include <assert.h>
#include <stdlib.h>

enum { SLOT_COUNT = 1024 };

struct Builtins {
    Builtin *functions;
    size_t function_count;
    BuiltinOverload *overloads;
    SignatureParameter *parameters;
    Arena spellings;
    uint16_t slots[SLOT_COUNT]; // open addressing: a function's index plus one
};

// Three letters and the length tell nearly all of these names apart, without a loop.
static size_t first_slot(Str name) {
    const unsigned char *letters = (const unsigned char *)name.data;
    uint32_t sample = letters[0] | letters[name.length / 2] << 8 | letters[name.length - 1] << 16;
    return ((sample + (name.length << 24)) * UINT64_C(0x9e3779b97f4a7c15) >> 32) % SLOT_COUNT;
}

static size_t find_slot(const Builtins *builtins, Str name) {
    size_t slot = name.length > 0 ? first_slot(name) : 0;
    while (builtins->slots[slot] &&
           !str_equal(builtins->functions[builtins->slots[slot] - 1].name, name)) {
        slot = (slot + 1) % SLOT_COUNT;
    }
    return slot;
}

static BuiltinOverload read_row(const BuiltinRow *row, const Target *target,
                                SignatureParameter *parameters) {
    unsigned absent = target->brain_floats ? 0 : 1U << SCALAR_BFLOAT16;
    Signature signature = signature_parse(row->signature, row->scalars & ~absent, parameters);
    bool pruned = (row->flags & CALL_INTEGER_WORK) && target->prunes_integer_adjoints;
    return (BuiltinOverload){
        .text = row->signature,
        .signature = signature,
        .spelling = row->spelling ? str_from(row->spelling) : signature.name,
        .flags = row->flags | (pruned ? CALL_NO_ADJOINT : 0),
        .form = row->form,
        .rule = row->rule,
    };
}

static void add_overload(Builtins *builtins, const Target *target,
                         const BuiltinOverload *overload) {
    uint16_t *slot = &builtins->slots[find_slot(builtins, overload->signature.name)];
    if (!*slot) {
        Str name = overload->signature.name;
        builtins->functions[builtins->function_count] =
            (Builtin){.name = name,
                      .overloads = overload,
                      .hashed = target->hashes_builtins ? builtin_hashed_description(name) : NULL};
        *slot = ++builtins->function_count;
    }
    assert(*slot == builtins->function_count && "the rows of one name stand together");
    builtins->functions[*slot - 1].overload_count++;
}

Builtins *builtins_create(const Target *target) {
    size_t row_count = 0;
    for (size_t part = 0; part < BUILTIN_TABLE_PARTS; part++) {
        row_count += builtin_table(part).count;
    }
    Builtins *builtins = memory_allocate(1, sizeof *builtins);
    builtins->functions = memory_allocate(row_count, sizeof(Builtin));
    builtins->overloads = memory_allocate(row_count, sizeof(BuiltinOverload));
    builtins->parameters =
        memory_allocate(row_count * BUILTIN_MAX_PARAMETERS, sizeof(SignatureParameter));
    BuiltinOverload *overload = builtins->overloads;
    SignatureParameter *parameters = builtins->parameters;
    for (size_t part = 0; part < BUILTIN_TABLE_PARTS; part++) {
        BuiltinRows table = builtin_table(part);
        for (const BuiltinRow *row = table.rows; row < table.rows + table.count; row++) {
            if (target_offers(target, row->availability)) {
                *overload = read_row(row, target, parameters);
                overload->spelling = arena_copy(&builtins->spellings, overload->spelling);
                parameters += overload->signature.parameter_count;
                add_overload(builtins, target, overload++);
            }
        }
    }
    return builtins;
}

void builtins_destroy(Builtins *builtins) {
    if (builtins) {
        free(builtins->functions);
        free(builtins->overloads);
        free(builtins->parameters);
        arena_free(&builtins->spellings);
        free(builtins);
    }
}

size_t builtins_count(const Builtins *builtins) {
    return builtins->function_count;
}

const Builtin *builtins_at(const Builtins *builtins, size_t index) {
    return &builtins->functions[index];
}

const Builtin *builtins_find(const Builtins *builtins, Str name) {
    uint16_t slot = builtins->slots[find_slot(builtins, name)];
    return slot ? &builtins->functions[slot - 1] : NULL;
}

// Fills in a row's types. Fails if the row does not admit the scalar.
static bool instantiate(const BuiltinOverload *overload, const Bindings *bindings,
                        BuiltinSignature *instance) {
    const Signature *signature = &overload->signature;
    if (signature->scalars && !((signature->scalars >> bindings->scalar) & 1U)) {
        return false;
    }
    *instance = (BuiltinSignature){.parameter_count = signature->parameter_count,
                                   .required_count = signature->required_count,
                                   .result_count = signature->result_count};
    for (size_t i = 0; i < signature->parameter_count; i++) {
        instance->parameters[i] = pattern_resolve(signature->parameters[i].pattern, bindings);
    }
    for (size_t i = 0; i < signature->result_count; i++) {
        instance->results[i] = pattern_resolve(signature->results[i], bindings);
    }
    return true;
}

size_t builtins_signatures(const Builtins *builtins, const char *name, Scalar scalar, int size,
                           BuiltinSignature *signatures, size_t capacity) {
    const Builtin *builtin = builtins_find(builtins, str_from(name));
    Bindings bindings = {true, scalar, {size, size, size}, type_scalar(scalar)};
    size_t count = 0;
    for (size_t i = 0; builtin && i < builtin->overload_count && count < capacity; i++) {
        count += instantiate(&builtin->overloads[i], &bindings, &signatures[count]);
    }
    return count;
}
