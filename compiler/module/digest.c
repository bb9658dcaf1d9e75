#include "compiler/module/digest.h"

#include "common/memory.h"
#include "compiler/ir.h"
#include "compiler/module/excerpt.h"
#include "compiler/module/references.h"
#include "compiler/module/refusal.h"
#include "compiler/module/spelling.h"

#include <math.h>
#include <stdlib.h>

// The direct calls need no set-up, and read no configuration file.
#define OPENSSL_API_COMPAT 0x10100000L
#include <openssl/sha.h>

enum { MOST_MIB_HASHED = 32 };

typedef struct {
    Str signature;
    Function *function;
    Digest digests[3]; // its own, its gradient's and its replay's
    size_t digest_count;
} Overload;

static void digest_overloads(Program *program, Overloads *overloads, unsigned depth);

static Digest hash(const Buffer *bytes) {
    SHA256_CTX context;
    Digest digest;
    SHA256_Init(&context);
    SHA256_Update(&context, bytes->data, bytes->length);
    SHA256_Final(digest.bytes, &context);
    return digest;
}

static void append_digest(Buffer *out, const Digest *digest) {
    buffer_append(out, (Str){(const char *)digest->bytes, sizeof digest->bytes});
}

static Str suffixed(Program *program, Str name, const Digest *digest, size_t size) {
    buffer_clear(program->scratch);
    buffer_append(program->scratch, name);
    buffer_append_char(program->scratch, '_');
    for (size_t i = 0; i < size; i++) {
        buffer_append_hex(program->scratch, digest->bytes[i], 2);
    }
    return arena_copy(program->arena, buffer_text(program->scratch));
}

static void append_declaration(Program *program, Str name, Type type, bool includes_elements) {
    buffer_append(program->scratch, name);
    buffer_append_char(program->scratch, ':');
    spelling_append_code(program->scratch, program, type);
    if (type.kind == TYPE_STRUCT && !type.is_reference &&
        (includes_elements || !type_is_array(type))) {
        append_digest(program->scratch, &program_struct(program, type)->digest);
    }
}

void digest_struct(Program *program, Struct *definition) {
    const Signature *fields = &definition->fields;
    buffer_clear(program->scratch);
    buffer_append(program->scratch, fields->name);
    for (size_t i = 0; i < fields->parameter_count; i++) {
        append_declaration(program, fields->parameters[i].name, signature_type(fields, i), false);
    }
    definition->digest = hash(program->scratch);
    definition->symbol = suffixed(program, fields->name, &definition->digest, 4);
}

static uint64_t float_bits(double value, size_t size) {
    union {
        double wide;
        uint64_t bits;
    } as_double = {value};
    union {
        float narrow;
        uint32_t bits;
    } as_float = {fabs(value) >= 0x1.ffffffp127 ? (float)copysign(INFINITY, value) : (float)value};
    return size == sizeof(double) ? as_double.bits : as_float.bits;
}

// As the number lies in memory, on a little-endian host.
static void append_number(Buffer *out, Number number, Scalar scalar) {
    size_t size =
        scalar_size(scalar_is_float(scalar) && scalar != SCALAR_FLOAT64 ? SCALAR_FLOAT32 : scalar);
    uint64_t bits = scalar_is_float(scalar) ? float_bits(number_real(number), size)
                                            : (uint64_t)number_integer(number);
    for (size_t i = 0; i < size; i++) {
        buffer_append_char(out, (char)(bits >> (8 * i)));
    }
}

static void append_constant(Buffer *out, const Constant *constant) {
    Scalar scalar = constant->type.scalar;
    if (constant->type.kind == TYPE_SCALAR) {
        append_number(out, constant->number,
                      constant->is_plain && scalar == SCALAR_BOOL ? SCALAR_INT32 : scalar);
    }
    for (size_t i = 0; i < type_component_count(constant->type); i++) {
        append_number(out, constant->elements[i], scalar);
    }
}

// One overload may call another. The hash that is still being made is left out.
static void append_function(Program *program, const Overloads *overloads) {
    if (!overloads->is_being_hashed) {
        append_digest(program->scratch, &overloads->digest);
    }
}

static void append_builtin(Buffer *out, const Builtin *builtin) {
    Buffer description = {0};
    buffer_printf(&description, "builtin%.*s%s", STR_ARGS(builtin->name),
                  builtin->hashed ? builtin->hashed : builtin->overloads->spelling.data);
    Digest digest = hash(&description);
    buffer_free(&description);
    append_digest(out, &digest);
}

static void append_references(Program *program, const Reference *references, ObjectKind kind) {
    for (const Reference *reference = references; reference; reference = reference->next) {
        const Object *object = reference->object;
        if (kind == OBJECT_FUNCTION && object->kind == OBJECT_BUILTIN) {
            append_builtin(program->scratch, object->builtin);
        }
        if (object->kind != kind) {
            continue;
        }
        if (kind == OBJECT_CONSTANT) {
            buffer_append(program->scratch, reference->path);
            append_constant(program->scratch, &object->constant);
        } else if (kind == OBJECT_TYPE) {
            spelling_append_code(program->scratch, program, object->type);
        } else {
            append_function(program, object->function);
        }
    }
}

static void append_statics(Program *program, const StaticValue *value) {
    for (; value; value = value->next) {
        buffer_append(program->scratch, value->code);
        if (value->value->kind == OBJECT_FUNCTION) {
            append_function(program, value->value->function);
        } else {
            append_constant(program->scratch, &value->value->constant);
        }
    }
}

static void digest_statics(Program *program, const Function *function, const StaticValue *value,
                           unsigned depth) {
    for (; value; value = value->next) {
        if (value->value->kind == OBJECT_BUILTIN) {
            refuse_unsupported(program, function->node, "a built-in function from wp.static");
        }
        if (value->value->kind == OBJECT_FUNCTION) {
            digest_overloads(program, value->value->function, depth + 1);
        }
    }
}

static void append_signature(Program *program, const Instance *instance) {
    const Function *function = instance->function;
    for (size_t i = 0; i < instance->signature.parameter_count; i++) {
        append_declaration(program, instance->signature.parameters[i].name,
                           signature_type(&instance->signature, i), true);
    }
    if (function->returns.kind != TYPE_VOID && !instance->is_specialised) {
        append_declaration(program, STR("return"), function->returns, true);
    }
}

// The `wp.static`s that wait for locals count only if Warp has lowered the function by now.
static Digest digest_body(Program *program, Instance *instance, unsigned depth) {
    const Function *function = instance->function;
    refuse_if_flawed(program, function->flaw);
    if (program->bytes_hashed > (size_t)MOST_MIB_HASHED << 20) {
        refuse_unsupported(program, function->node,
                           "more than %d MiB of source and constants to hash", MOST_MIB_HASHED);
    }
    excerpt_check(program, function->node);
    const StaticValue *late = instance->body ? instance->body->statics.first : NULL;
    program->met_late_static |= instance->has_late_statics;
    const Reference *references = references_find(program, instance);
    digest_statics(program, function, instance->statics.first, depth);
    digest_statics(program, function, late, depth);
    for (const Reference *reference = references; reference; reference = reference->next) {
        if (reference->object->kind == OBJECT_FUNCTION) {
            digest_overloads(program, reference->object->function, depth + 1);
        }
    }
    excerpt_append(program, function->node, program_begin_text(program),
                   excerpt_of(program, function->node));
    append_signature(program, instance);
    append_references(program, references, OBJECT_CONSTANT);
    append_statics(program, instance->statics.first);
    append_statics(program, late);
    append_references(program, references, OBJECT_TYPE);
    append_references(program, references, OBJECT_FUNCTION);
    program->bytes_hashed += program->scratch->length;
    return hash(program->scratch);
}

static int compare_overloads(const void *a, const void *b) {
    return strcmp(((const Overload *)a)->signature.data, ((const Overload *)b)->signature.data);
}

static void digest_overload(Program *program, Overload *overload, unsigned depth) {
    Function *function = overload->function;
    Function *parts[] = {function, function->gradient, function->replay};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i]) {
            overload->digests[overload->digest_count++] =
                digest_body(program, &parts[i]->declared, depth);
        }
    }
}

static void append_overload(Buffer *out, const Overload *overload) {
    const Function *function = overload->function;
    buffer_append(out,
                  (Str){(const char *)overload->digests, overload->digest_count * sizeof(Digest)});
    const Str *texts[] = {function->snippets.replay, function->snippets.forward,
                          function->snippets.adjoint, &function->inlining};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        buffer_append(out, texts[i] ? *texts[i] : STR(""));
    }
}

static void digest_overloads(Program *program, Overloads *overloads, unsigned depth) {
    if (overloads->hashed_in == program->hashing) {
        return;
    }
    refuse_if_flawed(program, overloads->flaw);
    if (depth > PROGRAM_MAX_CALL_DEPTH) {
        refuse_unsupported(program, overloads->functions[0]->node, "calls nested more than %d deep",
                           PROGRAM_MAX_CALL_DEPTH);
    }
    overloads->hashed_in = program->hashing;
    overloads->is_being_hashed = true;
    Overload *sorted = ARENA_ARRAY(program->arena, Overload, overloads->count);
    for (size_t i = 0; i < overloads->count; i++) {
        Function *function = sorted[i].function = overloads->functions[i];
        refuse_if_flawed(program, function->flaw);
        sorted[i].signature = spelling_signature(program, &function->declared.signature);
    }
    qsort(sorted, overloads->count, sizeof *sorted, compare_overloads);
    for (size_t i = 0; i < overloads->count; i++) {
        digest_overload(program, &sorted[i], depth);
    }
    buffer_append(program_begin_text(program), overloads->key);
    for (size_t i = 0; i < overloads->count; i++) {
        append_overload(program->scratch, &sorted[i]);
    }
    overloads->digest = hash(program->scratch);
    overloads->is_being_hashed = false;
}

void digest_kernel(Program *program, Instance *kernel) {
    const Function *function = kernel->function;
    Digest body = digest_body(program, kernel, 0);
    Buffer *text = program_begin_text(program);
    buffer_append(text, function->key);
    buffer_append(text, program->target->hashes_options ? function->options.hashed : STR(""));
    append_digest(text, &body);
    kernel->digest = hash(text);
    kernel->symbol = program->options.strips_hash
                         ? function->key
                         : suffixed(program, function->key, &kernel->digest, 4);
}

Str digest_choice(Program *program, const Instance *instance, const Object *const *callables) {
    Str symbol = instance->function->symbol;
    Buffer *text = program_begin_text(program);
    buffer_append(text, symbol);
    for (size_t i = 0; i < instance->signature.parameter_count; i++) {
        const Object *callable = callables[i];
        bool is_builtin = object_is(callable, OBJECT_BUILTIN);
        if (callable) {
            buffer_append(text, instance->signature.parameters[i].name);
            buffer_append(text, is_builtin ? callable->builtin->name : callable->function->key);
            buffer_append(text, is_builtin ? callable->builtin->overloads->spelling
                                           : callable->function->functions[0]->symbol);
        }
    }
    Digest digest = hash(text);
    return suffixed(program, program_format(program, "%.*s_callable", STR_ARGS(symbol)), &digest,
                    6);
}

static bool digests(Program *program, Instance *kernel) {
    if (setjmp(*program->refused)) {
        return false;
    }
    digest_kernel(program, kernel);
    return true;
}

const Flaw *digest_try_kernel(Program *program, Instance *kernel) {
    jmp_buf outer;
    memcpy(outer, *program->refused, sizeof outer);
    Host host = program->host;
    program->hashing++;
    bool is_done = digests(program, kernel);
    memcpy(*program->refused, outer, sizeof outer);
    program->host.depth = host.depth;
    program->host.doubt = host.doubt;
    return is_done ? NULL
                   : flaw_create(program, program->diagnostic->kind, kernel->function->node,
                                 program_format(program, "%s", program->diagnostic->message).data);
}
