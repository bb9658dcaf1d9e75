#include "compiler/module/definition.h"

#include "compiler/module/digest.h"
#include "compiler/module/evaluate.h"
#include "compiler/module/library.h"
#include "compiler/module/spelling.h"
#include "compiler/syntax/unicode.h"

static Signature begin_signature(Module *module, const Node *node, size_t capacity) {
    Str name = node->definition->name->text;
    module_count_definition(module, node);
    if (!module->source->is_plain && text_count_characters(name) != name.length) {
        source_unsupported(module->source, node->offset, "a definition whose name is not ASCII");
    }
    if (capacity > MODULE_MAX_PARAMETERS) {
        source_unsupported(module->source, node->offset, "more than %d parameters or fields",
                           MODULE_MAX_PARAMETERS);
    }
    return (Signature){.name = name,
                       .parameters = ARENA_ARRAY(module->arena, SignatureParameter, capacity)};
}

static void declare(Module *module, Signature *signature, const Node *name,
                    const Node *annotation) {
    for (size_t i = 0; i < signature->parameter_count; i++) {
        if (signature->parameters[i].name.data == name->name->text.data) {
            source_reject(module->source, name->offset, "'%.*s' is declared twice",
                          STR_ARGS(name->name->text));
        }
    }
    if (annotation->kind == NODE_ABSENT) {
        source_reject(module->source, name->offset, "the argument '%.*s' has no type annotation",
                      STR_ARGS(name->name->text));
    }
    Type type = evaluate_annotation(module, annotation);
    if (type.kind == TYPE_TUPLE) {
        source_unsupported(module->source, annotation->offset, "a tuple as a parameter or field");
    }
    signature->parameters[signature->parameter_count++] =
        (SignatureParameter){.name = name->name->text, .pattern = {PATTERN_DECLARED, type}};
}

static const Constant *read_default(Module *module, const Node *node, Type type) {
    const Object *object = evaluate(module, node);
    if (!object_is(object, OBJECT_CONSTANT)) {
        module_reject_object(
            module, node, object_is(object, OBJECT_HOST) ? object_unknown() : object, "a constant");
    }
    if (!type_equal(object->constant.type, type)) {
        source_unsupported(
            module->source, node->offset, "a default of type %s for a parameter of type %s",
            spelling_for_user(module, object->constant.type), spelling_for_user(module, type));
    }
    return &object->constant;
}

static void read_parameter(Module *module, Function *function, const Node *parameter) {
    Signature *signature = &function->signature;
    size_t index = signature->parameter_count;
    const Node *default_value = parameter->child->next;
    if (parameter->op) {
        source_unsupported(module->source, parameter->offset, "'%s' among the parameters",
                           token_spelling(parameter->op));
    }
    declare(module, signature, parameter, parameter->child);
    if (default_value->kind != NODE_ABSENT) {
        function->defaults[index] =
            function->is_kernel
                ? NULL
                : read_default(module, default_value, signature_type(signature, index));
    } else if (signature->required_count++ != index) {
        source_reject(module->source, parameter->offset,
                      "a parameter without a default follows one with a default");
    }
}

static Function *read_function(Module *module, const Node *node, bool is_kernel) {
    if (node->kind != NODE_FUNCTION || node->op == TOKEN_ASYNC) {
        source_reject(module->source, node->offset, "this decorator needs a plain function");
    }
    size_t count = node_child_count(node->child);
    Function *function = ARENA_NEW(module->arena, Function);
    function->node = node;
    function->is_kernel = is_kernel;
    function->signature = begin_signature(module, node, count);
    function->defaults = ARENA_ARRAY(module->arena, const Constant *, count);
    FOR_EACH_CHILD(parameter, node->child) {
        read_parameter(module, function, parameter);
    }
    const Node *returns = node_child(node, 3);
    if (returns->kind != NODE_ABSENT && returns->kind != NODE_NONE) {
        if (is_kernel) {
            source_reject(module->source, returns->offset, "a kernel cannot return a value");
        }
        function->returns = evaluate_annotation(module, returns);
    }
    return function;
}

static Option read_kernel_options(Module *module, const Node *decorator) {
    Option backward = OPTION_UNSET;
    for (const Node *option = decorator->kind == NODE_CALL ? decorator->child->next : NULL; option;
         option = option->next) {
        if (option->kind != NODE_KEYWORD || !str_is(option->name->text, "enable_backward")) {
            source_unsupported(module->source, option->offset,
                               "a kernel option other than enable_backward");
        }
        const Object *value = evaluate(module, option->child);
        if (!object_is_plain_number(value) || value->constant.number.kind != NUMBER_BOOL) {
            source_unsupported(module->source, option->child->offset,
                               "enable_backward other than True or False");
        }
        backward = number_is_true(value->constant.number) ? OPTION_ON : OPTION_OFF;
    }
    return backward;
}

const Object *definition_kernel(Module *module, const Node *node, const Node *decorator) {
    Function *kernel = read_function(module, node, true);
    kernel->backward = read_kernel_options(module, decorator);
    Function **end = &module->kernels;
    for (; *end; end = &(*end)->next) {
        // Whether the earlier one stays in the module depends on Python's garbage collector.
        if ((*end)->node->definition->name == node->definition->name) {
            source_unsupported(module->source, node->offset, "a second kernel of the same name");
        }
    }
    *end = kernel;
    module->kernel_count++;
    return object_host();
}

// Warp numbers the functions of one name, counting its own.
static Str function_symbol(Module *module, const Function *function) {
    Function *const *defined = (Function *const *)module->functions->data;
    unsigned number = library_function_count(module, function->signature.name);
    for (size_t i = 0; i < module->functions->length / sizeof(Function *); i++) {
        number += defined[i]->node->definition->name == function->node->definition->name;
    }
    buffer_clear(module->scratch);
    buffer_append(module->scratch, function->signature.name);
    buffer_append_char(module->scratch, '_');
    buffer_append_unsigned(module->scratch, number);
    return arena_copy(module->arena, buffer_text(module->scratch));
}

static bool has_same_parameters(const Signature *a, const Signature *b) {
    bool same = a->parameter_count == b->parameter_count;
    for (size_t i = 0; same && i < a->parameter_count; i++) {
        same = type_equal(signature_type(a, i), signature_type(b, i));
    }
    return same;
}

static void add_overload(Module *module, Function *first, Function *function) {
    Function **end = &first;
    for (; *end; end = &(*end)->next) {
        if (has_same_parameters(&(*end)->signature, &function->signature)) {
            source_unsupported(module->source, function->node->offset,
                               "a second function of the same name and parameter types");
        }
    }
    *end = function;
}

static void refuse_options(const Module *module, const Node *decorator) {
    if (decorator->kind == NODE_CALL) {
        source_unsupported(module->source, decorator->offset, "options on this decorator");
    }
}

const Object *definition_function(Module *module, const Node *node, const Node *decorator) {
    refuse_options(module, decorator);
    Function *function = read_function(module, node, false);
    function->symbol = function_symbol(module, function);
    buffer_append(module->functions, (Str){(const char *)&function, sizeof(Function *)});
    const Name *name = node->definition->name;
    const Object *earlier = name->global;
    if (object_is(earlier, OBJECT_FUNCTION) && earlier->function->node->definition->name == name) {
        add_overload(module, earlier->function, function);
        return earlier;
    }
    if (object_is(earlier, OBJECT_FUNCTION) || object_is(earlier, OBJECT_BUILTIN) ||
        object_is(earlier, OBJECT_UNKNOWN)) {
        source_unsupported(module->source, node->offset,
                           "an overload of an imported or renamed function");
    }
    return module_object(module, (Object){.kind = OBJECT_FUNCTION, .function = function});
}

static void read_field(Module *module, Struct *definition, const Node *field) {
    Signature *fields = &definition->fields;
    declare(module, fields, field->child, field->child->next);
    Type type = signature_type(fields, fields->required_count++);
    unsigned depth = type.kind == TYPE_STRUCT ? module_struct(module, type)->depth + 1 : 0;
    definition->depth = depth > definition->depth ? depth : definition->depth;
    if (depth > MODULE_MAX_CALL_DEPTH) {
        source_unsupported(module->source, field->offset, "structs nested more than %d deep",
                           MODULE_MAX_CALL_DEPTH);
    }
}

static void read_struct_body(Module *module, Struct *definition, const Node *body) {
    FOR_EACH_CHILD(statement, body) {
        bool is_method = statement->kind == NODE_FUNCTION && !node_child(statement, 2)->child;
        if (statement->kind == NODE_ANNOTATED && statement->child->kind == NODE_NAME) {
            read_field(module, definition, statement);
        } else if (statement->kind != NODE_PASS && !node_is_docstring(statement) && !is_method) {
            source_unsupported(module->source, statement->offset,
                               "anything in a struct but annotated fields and plain methods");
        }
    }
}

const Object *definition_struct(Module *module, const Node *node, const Node *decorator) {
    refuse_options(module, decorator);
    if (node->kind != NODE_CLASS) {
        source_reject(module->source, node->offset, "this decorator needs a class");
    }
    if (node->child->child) {
        source_unsupported(module->source, node->child->offset, "a struct with a base class");
    }
    if (object_is(node->definition->name->global, OBJECT_TYPE)) {
        source_unsupported(module->source, node->offset, "a second type of the same name");
    }
    const Node *body = node_child(node, 1);
    Struct *definition = ARENA_NEW(module->arena, Struct);
    definition->node = node;
    definition->fields = begin_signature(module, node, node_child_count(body));
    read_struct_body(module, definition, body);
    digest_struct(module, definition);
    Type type = {.kind = TYPE_STRUCT, .detail = module->structs->length / sizeof(Struct *)};
    buffer_append(module->structs, (Str){(const char *)&definition, sizeof(Struct *)});
    return module_object(module, (Object){.kind = OBJECT_TYPE, .type = type});
}
