#include "compiler/module/definition.h"

#include "compiler/module/digest.h"
#include "compiler/module/library.h"
#include "compiler/module/refusal.h"
#include "compiler/module/spelling.h"
#include "compiler/module/statics.h"
#include "language/generic.h"
#include "language/native.h"

void instances_add(Instances *instances, Program *program, Instance *instance) {
    if (instances->count == instances->capacity) {
        Instance **old = instances->items;
        instances->capacity = 2 * instances->count + 4;
        instances->items = arena_take(program->arena, instances->capacity * sizeof(Instance *));
        for (size_t i = 0; i < instances->count; i++) {
            instances->items[i] = old[i];
        }
    }
    instances->items[instances->count++] = instance;
}

bool signatures_equal(const Signature *a, const Signature *b) {
    bool same = a->parameter_count == b->parameter_count;
    for (size_t i = 0; same && i < a->parameter_count; i++) {
        same = type_equal(signature_type(a, i), signature_type(b, i));
    }
    return same;
}

static const Flaw *begin_signature(Program *program, Signature *signature, const Node *node,
                                   Str key, size_t capacity) {
    Str name = node->definition->name->text;
    *signature = (Signature){.name = key};
    if (!program_source(program, node)->is_plain && text_count_characters(name) != name.length) {
        return flaw_unsupported(program, node, "a definition whose name is not ASCII");
    }
    if (capacity > PROGRAM_MAX_PARAMETERS || key.length > NAME_MAX_BYTES) {
        return flaw_unsupported(program, node,
                                "more than %d parameters or fields, or a name of over %d bytes",
                                PROGRAM_MAX_PARAMETERS, NAME_MAX_BYTES);
    }
    signature->parameters = ARENA_ARRAY(program->arena, SignatureParameter, capacity);
    return NULL;
}

static const Flaw *read_type(Program *program, const Node *node, const Object *object, Type *type) {
    if (object->kind == OBJECT_TYPE) {
        *type = object->type;
        return NULL;
    }
    if (object->kind == OBJECT_HELPER && object->array.kind == TYPE_FUNCTION &&
        program->target->function_values) {
        *type = object->array;
        return NULL;
    }
    if (object->kind == OBJECT_HELPER || object->kind == OBJECT_CLASS) {
        return flaw_unsupported(program, node, "%s as a type", refusal_describe(program, node));
    }
    return flaw_of_object(program, node, object, "a type that Warp knows");
}

// `name` is a NAME or a PARAMETER, and `node` its annotation.
static const Flaw *declare(Program *program, Signature *signature, const Node *name,
                           const Node *node, const Object *annotation) {
    Str text = name->name->text;
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i].name.data == text.data) {
            return flaw_create(
                program, name->kind == NODE_NAME ? DIAGNOSTIC_UNSUPPORTED : DIAGNOSTIC_ERROR, name,
                program_format(program, "'%.*s' is declared twice", STR_ARGS(text)).data);
        }
    }
    if (!annotation) {
        return flaw_wrong(program, name, "the argument '%.*s' has no type annotation",
                          STR_ARGS(text));
    }
    Type type = {0};
    const Flaw *flaw = read_type(program, node, annotation, &type);
    signature->parameters[signature->parameter_count++] = (SignatureParameter){
        .name = text,
        .pattern = {PATTERN_DECLARED, type},
        .is_pythons = annotation->kind == OBJECT_TYPE && annotation->spelling == SPELLED_IN_PYTHON};
    return flaw;
}

// Whether nothing but a @wp.func can take a value of the type.
static bool is_for_functions(Type type) {
    return type.is_reference || type.kind == TYPE_TUPLE || type.kind == TYPE_FUNCTION ||
           type.kind >= TYPE_TILE;
}

static const Flaw *read_default(Program *program, Function *function, const Node *node,
                                const Object *object) {
    size_t index = function->declared.signature.parameter_count - 1;
    Type type = signature_type(&function->declared.signature, index);
    if (object->kind != OBJECT_CONSTANT) {
        return flaw_of_object(program, node, object_failure(program, object), "a constant");
    }
    if (!generic_matches(object->constant.type, type)) {
        return flaw_unsupported(program, node, "a default of type %s for a parameter of type %s",
                                spelling_for_user(program, object->constant.type),
                                spelling_for_user(program, type));
    }
    function->defaults[index] = &object->constant;
    return NULL;
}

static const Flaw *read_parameter(Program *program, Function *function, const Closure *closure,
                                  const Node *parameter) {
    Signature *signature = &function->declared.signature;
    size_t index = signature->parameter_count;
    if (parameter->op) {
        return flaw_unsupported(program, parameter, "'%s' among the parameters",
                                token_spelling(parameter->op));
    }
    const Flaw *flaw =
        declare(program, signature, parameter, parameter->child, closure->annotations[index]);
    if (flaw) {
        return flaw;
    }
    Type type = signature_type(signature, index);
    if (is_for_functions(type) && function->kind != FUNCTION_PLAIN &&
        (function->kind == FUNCTION_KERNEL || type.kind == TYPE_FUNCTION ||
         (type.is_reference && function->kind != FUNCTION_NATIVE))) {
        return flaw_unsupported(program, parameter->child,
                                "this type of parameter outside a @wp.func");
    }
    function->is_generic |= generic_is(signature_type(signature, index));
    if (closure->defaults[index]) {
        return function->kind == FUNCTION_KERNEL
                   ? NULL
                   : read_default(program, function, parameter->child->next,
                                  closure->defaults[index]);
    }
    return signature->required_count++ == index
               ? NULL
               : flaw_wrong(program, parameter,
                            "a parameter without a default follows one with a default");
}

static const Flaw *read_result(Program *program, Function *function, const Object *annotation) {
    const Node *node = node_child(function->node, 3);
    if (!annotation || annotation->kind == OBJECT_NONE) {
        return NULL;
    }
    if (function->kind == FUNCTION_KERNEL && program->target->checks_kernel_results) {
        return flaw_wrong(program, node, "a kernel cannot return a value");
    }
    const Flaw *flaw = read_type(program, node, annotation, &function->returns);
    return function->returns.is_reference || function->returns.kind == TYPE_FUNCTION
               ? flaw_unsupported(program, node, "a reference or a function as a result")
               : flaw;
}

static const Flaw *read_signature(Program *program, Function *function, const Closure *closure) {
    const Node *node = function->node;
    size_t count = node_child_count(node->child);
    const Flaw *flaw =
        begin_signature(program, &function->declared.signature, node, function->key, count);
    function->defaults = ARENA_ARRAY(program->arena, const Constant *, count);
    for (const Node *parameter = node->child->child; parameter && !flaw;
         parameter = parameter->next) {
        flaw = read_parameter(program, function, closure, parameter);
    }
    return flaw ? flaw : read_result(program, function, closure->annotations[count]);
}

static void find_locals(Program *program, const Node *node, NameMap *locals) {
    if (node->kind == NODE_PARAMETER ? node->name != NULL : node->is_target) {
        name_map_enter(locals, program->arena, node->name);
    }
    FOR_EACH_CHILD(child, node) {
        find_locals(program, child, locals);
    }
}

// A function sees only those names of the enclosing ones that its body uses and does not bind.
static void capture(Program *program, Function *function, Environment *outer, const Node *node,
                    const NameMap *locals) {
    if (node->kind == NODE_NAME && !name_map_find(locals, node->name)) {
        Environment *owner = outer;
        while (owner->outer && !name_map_find(&owner->bindings, node->name)) {
            owner = owner->outer;
        }
        // A name that is not bound yet may still be, in any of them.
        name_map_enter(&function->captured, program->arena, node->name)->pointer =
            owner->outer ? owner : outer;
    }
    FOR_EACH_CHILD(child, node) {
        capture(program, function, outer, child, locals);
    }
}

Function *definition_function(Program *program, const Closure *closure, FunctionKind kind,
                              Str key) {
    const Node *node = closure->node;
    Function *function = ARENA_NEW(program->arena, Function);
    function->kind = kind;
    function->node = node;
    function->home = closure->home;
    function->key = key;
    function->declared.function = function;
    // A factory may define one long function many times. That is no reason to doubt its loops.
    program->host.steps += function_node_count(function);
    program->host.patience += program->host.patience ? function_node_count(function) : 0;
    if (closure->outer->outer) {
        NameMap locals = {0};
        find_locals(program, node, &locals);
        capture(program, function, closure->outer, node_child(node, 1), &locals);
    }
    function->flaw = closure->is_altered || closure->remembered
                         ? flaw_unsupported(program, node, "a function that host code has altered")
                         : read_signature(program, function, closure);
    if (!function->flaw) {
        function->flaw = statics_settle(program, &function->declared);
    }
    return function;
}

const Object *definition_look_up(const Function *function, const Name *name) {
    const NameEntry *captured = name_map_find(&function->captured, name);
    return environment_find(captured ? captured->pointer : &function->home->globals, name);
}

static Key *key_of(Program *program, Str text) {
    NameEntry *entry = name_map_enter(&program->keys, program->arena, program_name(program, text));
    if (!entry->pointer) {
        Key *key = entry->pointer = ARENA_NEW(program->arena, Key);
        key->count = library_function_count(program, text);
    }
    return entry->pointer;
}

void definition_number(Program *program, Function *function) {
    Key *key = key_of(program, function->key);
    bool is_part_of_warp = function->home->is_part_of_warp &&
                           key->count_in_warp < library_function_count(program, function->key);
    Buffer *text = program_begin_text(program);
    buffer_append(text, function->key);
    buffer_append_char(text, '_');
    buffer_append_unsigned(text, is_part_of_warp ? key->count_in_warp++ : key->count++);
    function->symbol = program_end_text(program);
    if (is_part_of_warp) {
        return;
    }
    if (program->host.doubt || program->host.doubtful_imports) {
        flaw_note(&key->doubt, flaw_unsupported(program, function->node,
                                                "only running Python would tell whether, or when, "
                                                "this function is defined, and that decides the "
                                                "C++ names of all that are called '%.*s'",
                                                STR_ARGS(function->key)));
    }
    function->numbering = key;
    function->doubt = key->doubt;
    flaw_note(&function->flaw, program->host.unread);
}

Instance *definition_specialise(Program *program, Function *function, const Type *types) {
    Signature signature = function->declared.signature;
    signature.parameters =
        ARENA_ARRAY(program->arena, SignatureParameter, signature.parameter_count);
    for (size_t i = 0; i < signature.parameter_count; i++) {
        signature.parameters[i] = function->declared.signature.parameters[i];
        signature.parameters[i].pattern.type = types[i];
    }
    Instance **end = &function->instances;
    for (size_t count = 1; *end; end = &(*end)->next, count++) {
        if (signatures_equal(&(*end)->signature, &signature)) {
            return *end;
        }
        if (count == PROGRAM_MAX_OVERLOADS) {
            refuse_unsupported(program, function->node,
                               "more than %d lists of argument types for one definition",
                               PROGRAM_MAX_OVERLOADS);
        }
    }
    Instance *instance = *end = ARENA_NEW(program->arena, Instance);
    *instance = (Instance){.function = function, .signature = signature, .is_specialised = true};
    flaw_note(&function->flaw, statics_settle(program, instance));
    return instance;
}

static const Flaw *read_field(Program *program, Struct *definition, Field field) {
    const Node *name = field.statement->child;
    Signature *fields = &definition->fields;
    const Flaw *flaw = declare(program, fields, name, name->next, field.annotation);
    if (flaw) {
        return flaw;
    }
    Type type = signature_type(fields, fields->required_count++);
    if (generic_is(type)) {
        return flaw_unsupported(program, name->next, "a field of a generic type");
    }
    bool is_query = type.kind == TYPE_NATIVE && !native_is_texture(type);
    if (is_for_functions(type) || is_query ||
        (type.array_kind != ARRAY_PLAIN && !program->target->structs_hold_any_array)) {
        return flaw_unsupported(program, name->next, "a field of type %s",
                                spelling_for_user(program, type));
    }
    unsigned depth = type.kind == TYPE_STRUCT ? program_struct(program, type)->depth + 1 : 0;
    definition->depth = depth > definition->depth ? depth : definition->depth;
    return depth > PROGRAM_MAX_CALL_DEPTH
               ? flaw_unsupported(program, name, "structs nested more than %d deep",
                                  PROGRAM_MAX_CALL_DEPTH)
               : NULL;
}

// Structs of one name and the same fields are one type in C++.
static const Flaw *number_struct(Program *program, const Node *node, Struct *definition) {
    Key *key = key_of(program, definition->fields.name);
    for (const Struct *other = key->structs; other; other = other->same_key) {
        program->host.steps++;
        if (memcmp(&other->digest, &definition->digest, sizeof(Digest)) == 0) {
            definition->type = other->type;
            return NULL;
        }
    }
    Buffer *structs = &program->storage->structs;
    definition->type = (Type){.kind = TYPE_STRUCT, .detail = structs->length / sizeof(Struct *)};
    if (definition->type.detail == PROGRAM_MAX_STRUCTS) {
        return flaw_unsupported(program, node, "more than %d structs", PROGRAM_MAX_STRUCTS);
    }
    definition->same_key = key->structs;
    key->structs = definition;
    buffer_append(structs, (Str){(const char *)&definition, sizeof(Struct *)});
    return NULL;
}

const Object *definition_struct(Program *program, const Class *class) {
    Struct *definition = ARENA_NEW(program->arena, Struct);
    const Flaw *flaw =
        begin_signature(program, &definition->fields, class->node,
                        spelling_key(program, class->qualified_name), class->field_count);
    if (!flaw && class->members->is_open) {
        flaw = flaw_unsupported(program, class->node, "a struct whose fields depend on host code");
    }
    for (size_t i = 0; i < class->field_count && !flaw; i++) {
        flaw = read_field(program, definition, class->fields[i]);
    }
    if (!flaw) {
        digest_struct(program, definition);
        flaw = number_struct(program, class->node, definition);
    }
    return flaw ? object_flawed(program, flaw)
                : object_create(
                      program,
                      (Object){.kind = OBJECT_TYPE, .type = definition->type, .definition = class});
}
