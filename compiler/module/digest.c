#include "compiler/module/digest.h"

#include "common/pen.h"
#include "compiler/module/excerpt.h"
#include "compiler/module/references.h"
#include "compiler/module/spelling.h"

#include <math.h>
#include <stdlib.h>

// The direct calls need no set-up, and read no configuration file.
#define OPENSSL_API_COMPAT 0x10100000L
#include <openssl/sha.h>

typedef struct {
    Str signature;
    Function *function;
} Overload;

static void digest_overloads(Module *module, Function *first, unsigned depth);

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

static Str suffixed(Module *module, Str name, const Digest *digest) {
    buffer_clear(module->scratch);
    buffer_append(module->scratch, name);
    buffer_append_char(module->scratch, '_');
    for (size_t i = 0; i < 4; i++) {
        buffer_append_hex(module->scratch, digest->bytes[i], 2);
    }
    return arena_copy(module->arena, buffer_text(module->scratch));
}

static void append_declaration(Module *module, Str name, Type type, bool includes_elements) {
    buffer_append_word(module->scratch, name);
    buffer_append_char(module->scratch, ':');
    spelling_append_code(module->scratch, module, type);
    if (type.kind == TYPE_STRUCT && (includes_elements || !type_is_array(type))) {
        append_digest(module->scratch, &module_struct(module, type)->digest);
    }
}

void digest_struct(Module *module, Struct *definition) {
    const Signature *fields = &definition->fields;
    buffer_clear(module->scratch);
    buffer_append(module->scratch, fields->name);
    for (size_t i = 0; i < fields->parameter_count; i++) {
        append_declaration(module, fields->parameters[i].name, signature_type(fields, i), false);
    }
    definition->digest = hash(module->scratch);
    definition->symbol = suffixed(module, fields->name, &definition->digest);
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
    size_t size = scalar_size(scalar == SCALAR_FLOAT16 ? SCALAR_FLOAT32 : scalar);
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

static void append_builtin(Buffer *out, const Builtin *builtin) {
    Buffer description = {0};
    buffer_printf(&description, "builtin%.*s%s", STR_ARGS(builtin->name), builtin->hashed);
    Digest digest = hash(&description);
    buffer_free(&description);
    append_digest(out, &digest);
}

static void append_references(Module *module, const Reference *references, ObjectKind kind) {
    for (const Reference *reference = references; reference; reference = reference->next) {
        const Object *object = reference->object;
        if (kind == OBJECT_FUNCTION && object->kind == OBJECT_BUILTIN) {
            append_builtin(module->scratch, object->builtin);
        }
        if (object->kind != kind) {
            continue;
        }
        if (kind == OBJECT_CONSTANT) {
            buffer_append(module->scratch, reference->path);
            append_constant(module->scratch, &object->constant);
        } else if (kind == OBJECT_TYPE) {
            spelling_append_code(module->scratch, module, object->type);
        } else if (object->function->digest_state == DIGEST_DONE) {
            // One overload may call another. The hash that is still being made is left out.
            append_digest(module->scratch, &object->function->digest);
        }
    }
}

static Digest digest_body(Module *module, Function *function, unsigned depth) {
    const Reference *references = references_find(module, function);
    for (const Reference *reference = references; reference; reference = reference->next) {
        if (reference->object->kind == OBJECT_FUNCTION) {
            digest_overloads(module, reference->object->function, depth + 1);
        }
    }
    const Signature *signature = &function->signature;
    buffer_clear(module->scratch);
    excerpt_append(module->source, module->scratch, excerpt_of(module, function->node));
    for (size_t i = 0; i < signature->parameter_count; i++) {
        append_declaration(module, signature->parameters[i].name, signature_type(signature, i),
                           true);
    }
    if (function->returns.kind != TYPE_VOID) {
        append_declaration(module, STR("return"), function->returns, true);
    }
    append_references(module, references, OBJECT_CONSTANT);
    append_references(module, references, OBJECT_TYPE);
    append_references(module, references, OBJECT_FUNCTION);
    return hash(module->scratch);
}

// The type codes of the parameters, by which overloads are told apart and sorted.
static Str signature_text(Module *module, const Signature *signature) {
    buffer_clear(module->scratch);
    for (size_t i = 0; i < signature->parameter_count; i++) {
        buffer_append(module->scratch, i > 0 ? STR("_") : STR(""));
        spelling_append_code(module->scratch, module, signature_type(signature, i));
    }
    return arena_copy(module->arena, buffer_text(module->scratch));
}

static int compare_overloads(const void *a, const void *b) {
    return strcmp(((const Overload *)a)->signature.data, ((const Overload *)b)->signature.data);
}

static void digest_overloads(Module *module, Function *first, unsigned depth) {
    if (first->digest_state != DIGEST_NOT_BEGUN) {
        return;
    }
    if (depth > MODULE_MAX_CALL_DEPTH) {
        source_unsupported(module->source, first->node->offset, "calls nested more than %d deep",
                           MODULE_MAX_CALL_DEPTH);
    }
    first->digest_state = DIGEST_BEGUN;
    size_t count = 0;
    for (const Function *function = first; function; function = function->next) {
        count++;
    }
    Overload *overloads = ARENA_ARRAY(module->arena, Overload, count);
    Overload *overload = overloads;
    for (Function *function = first; function; function = function->next) {
        *overload++ = (Overload){signature_text(module, &function->signature), function};
    }
    qsort(overloads, count, sizeof *overloads, compare_overloads);
    Digest *digests = ARENA_ARRAY(module->arena, Digest, count);
    for (size_t i = 0; i < count; i++) {
        digests[i] = digest_body(module, overloads[i].function, depth);
    }
    buffer_clear(module->scratch);
    buffer_append(module->scratch, first->signature.name);
    buffer_append(module->scratch, (Str){(const char *)digests, count * sizeof *digests});
    first->digest = hash(module->scratch);
    first->digest_state = DIGEST_DONE;
}

void digest_kernel(Module *module, Function *kernel) {
    Digest body = digest_body(module, kernel, 0);
    buffer_clear(module->scratch);
    buffer_append(module->scratch, kernel->signature.name);
    if (module->target->hashes_options && kernel->backward != OPTION_UNSET) {
        BUFFER_LITERAL(module->scratch, "enable_backward:");
        number_append(module->scratch, number_bool(kernel->backward == OPTION_ON));
    }
    append_digest(module->scratch, &body);
    kernel->digest = hash(module->scratch);
    kernel->symbol = suffixed(module, kernel->signature.name, &kernel->digest);
}
