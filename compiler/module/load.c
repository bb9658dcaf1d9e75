#include "compiler/module/load.h"

#include "common/memory.h"
#include "compiler/module/class.h"
#include "compiler/module/definition.h"
#include "compiler/module/digest.h"
#include "compiler/module/evaluate.h"
#include "compiler/module/library.h"

enum { LARGEST_MAX_UNROLL = 1 << 20 };

static void bind(Module *module, Name *name, const Object *object) {
    name->global = object ? object : object_unknown();
    if (name->global->kind != OBJECT_LIBRARY || name->global->library != LIBRARY_WARP) {
        module->globals |= name->mentions & ~(Mentions)MENTIONS_DOUBT;
    }
    module->shadows_builtins |= builtins_find(module->builtins, name->text) != NULL;
}

// Settings that change nothing in the generated text.
static bool is_harmless_option(Str name) {
    static const char *const HARMLESS[] = {
        "quiet",       "verbose",   "verbose_warnings", "log_level",         "print_launches",
        "verify_cuda", "verify_fp", "cache_kernels",    "kernel_cache_dir",  "cuda_output",
        "fast_math",   "fuse_fp",   "ptx_target_arch",  "optimization_level"};
    for (size_t i = 0; i < COUNT_OF(HARMLESS); i++) {
        if (str_is(name, HARMLESS[i])) {
            return true;
        }
    }
    return false;
}

static void set_option(Module *module, const Node *where, Str name, const Object *value) {
    if (str_is(name, "enable_backward") && object_is_plain_number(value)) {
        module->backward = number_is_true(value->constant.number);
    } else if (str_is(name, "max_unroll") && evaluate_is_int(value, 0, LARGEST_MAX_UNROLL)) {
        module->max_unroll = value->constant.number.magnitude;
    } else if (!is_harmless_option(name)) {
        source_unsupported(module->source, where->offset,
                           "setting the option '%.*s' here or to this value", STR_ARGS(name));
    }
}

static bool is_config_setting(Module *module, const Node *target) {
    const Object *owner = target->kind == NODE_ATTRIBUTE ? evaluate(module, target->child) : NULL;
    return object_is(owner, OBJECT_LIBRARY) && owner->library == LIBRARY_WARP_CONFIG;
}

static bool is_dotted_name(const Node *node) {
    while (node->kind == NODE_ATTRIBUTE) {
        node = node->child;
    }
    return node->kind == NODE_NAME;
}

static void check_host_reference(Module *module, const Node *node) {
    const Object *object = node->is_target || !is_dotted_name(node) ? NULL : evaluate(module, node);
    if (!object_is(object, OBJECT_HELPER)) {
        return;
    }
    if (object->helper <= HELPER_STRUCT) {
        source_unsupported(
            module->source, node->offset,
            "%s anywhere but alone above a top-level definition: closures and nested definitions",
            module_describe(module, node));
    }
    if (object->helper == HELPER_SET_OPTIONS || object->helper == HELPER_OTHER_DEFINITION) {
        source_unsupported(module->source, node->offset, "%s: %s", module_describe(module, node),
                           object->helper == HELPER_SET_OPTIONS
                               ? "options set by host code"
                               : "custom gradients, native snippets and generics");
    }
}

// `G[0] = 1.0` changes a constant in place.
static void forget_owner(Module *module, const Node *target) {
    if (is_config_setting(module, target)) {
        set_option(module, target, target->name->text, NULL);
    }
    const Node *root = target;
    while (root->kind == NODE_ATTRIBUTE || root->kind == NODE_SUBSCRIPT) {
        root = root->child;
    }
    const Object *owner = root != target && root->kind == NODE_NAME ? root->name->global : NULL;
    if (object_is(owner, OBJECT_CONSTANT) || object_is(owner, OBJECT_CLASS)) {
        bind(module, root->name, NULL);
    }
}

// Passes over host code. `binds` says whether its assignments may reach the module's names.
static void pass_over(Module *module, const Node *node, bool binds) {
    if (node->kind == NODE_FUNCTION || node->kind == NODE_CLASS) {
        if (binds) {
            bind(module, node->definition->name,
                 node->kind == NODE_FUNCTION && !node_child(node, 2)->child ? object_host() : NULL);
        }
        binds = false;
    } else if (node->kind == NODE_NAME && node->is_target && binds) {
        bind(module, node->name, NULL);
    } else if (node->kind == NODE_ASSIGN || node->kind == NODE_AUGMENTED) {
        forget_owner(module, node->child);
    } else if (node->kind == NODE_ALIAS && node->child->kind == NODE_ABSENT) {
        source_unsupported(module->source, node->offset, "'import *', which may bind any name");
    }
    check_host_reference(module, node);
    binds = node->kind == NODE_GLOBAL || (binds && node->kind != NODE_COMPREHENSION);
    FOR_EACH_CHILD(child, node) {
        pass_over(module, child, binds);
    }
}

static void load_import(Module *module, const Node *statement) {
    FOR_EACH_CHILD(alias, statement) {
        if (alias->child->kind == NODE_ABSENT) {
            pass_over(module, alias, true);
        }
        Name *bound = alias->child->name;
        if (statement->kind == NODE_IMPORT) {
            const Object *library =
                library_import(alias->op == TOKEN_AS ? *alias->text : bound->text);
            bind(module, bound, library);
            continue;
        }
        const Object *library = library_import(*statement->text);
        Name *imported = names_find(module->names, *alias->text);
        bind(module, bound,
             library->kind == OBJECT_LIBRARY && imported
                 ? library_member(module, library->library, imported)
                 : NULL);
    }
}

static void assign(Module *module, const Node *target, const Object *value) {
    bool unpacks = (target->kind == NODE_TUPLE || target->kind == NODE_LIST) &&
                   object_is(value, OBJECT_SEQUENCE) &&
                   value->item_count == node_child_count(target);
    if (target->kind == NODE_NAME) {
        bind(module, target->name, value);
    } else if (unpacks) {
        size_t index = 0;
        FOR_EACH_CHILD(element, target) {
            assign(module, element, value->items[index++]);
        }
    } else if (is_config_setting(module, target) && module->definition_count == 0) {
        // A module takes its options from wp.config when its first definition is made.
        set_option(module, target, target->name->text, value);
    } else {
        forget_owner(module, target);
        pass_over(module, target, true);
    }
}

static const Object *load_value(Module *module, const Node *value) {
    pass_over(module, value, true);
    // A list may change later, so it is not looked into.
    return value->kind == NODE_LIST ? object_host() : evaluate(module, value);
}

static void load_assignment(Module *module, const Node *statement) {
    const Node *value = node_child(statement, node_child_count(statement) - 1);
    if (value->kind == NODE_ABSENT) {
        return;
    }
    const Object *object = load_value(module, value);
    if (statement->kind == NODE_AUGMENTED) {
        object = evaluate_binary(module, statement->op, evaluate(module, statement->child), object);
    }
    const Node *end = statement->kind == NODE_ASSIGN ? value : statement->child->next;
    for (const Node *target = statement->child; target != end; target = target->next) {
        assign(module, target, object);
    }
}

// `wp.set_module_options({"name": value, ...})`
static bool load_module_options(Module *module, const Node *call) {
    if (call->kind != NODE_CALL || node_child_count(call) != 2 ||
        call->child->next->kind != NODE_DICTIONARY ||
        !object_is_helper(evaluate(module, call->child), HELPER_SET_OPTIONS)) {
        return false;
    }
    for (const Node *key = call->child->next->child; key; key = key->next->next) {
        if (key->kind != NODE_STRING || !key->next) {
            return false;
        }
        set_option(module, key, (Str){key->text->data + 1, key->text->length - 2},
                   evaluate(module, key->next));
    }
    return true;
}

// `if __name__ == "__main__":` is not entered when the file is imported.
static bool is_main_guard(const Node *statement) {
    const Node *test = statement->child;
    if (statement->kind != NODE_IF || test->kind != NODE_COMPARE || node_child_count(test) != 2) {
        return false;
    }
    const Node *right = test->child->next;
    return test->child->kind == NODE_NAME && str_is(test->child->name->text, "__name__") &&
           right->relation == TOKEN_EQUAL && right->kind == NODE_STRING &&
           str_contains(*right->text, STR("__main__"));
}

static bool looks_like_warps(const Node *decorator) {
    return decorator->kind == NODE_ATTRIBUTE &&
           (str_is(decorator->name->text, "kernel") || str_is(decorator->name->text, "func") ||
            str_is(decorator->name->text, "struct"));
}

static bool load_definition(Module *module, const Node *node) {
    const Node *decorator = node_child(node, 2)->child;
    if (!decorator || decorator->next) {
        return false;
    }
    const Node *path = decorator->kind == NODE_CALL ? decorator->child : decorator;
    const Object *helper = evaluate(module, path);
    Name *name = node->definition->name;
    if (object_is_helper(helper, HELPER_KERNEL)) {
        bind(module, name, definition_kernel(module, node, decorator));
    } else if (object_is_helper(helper, HELPER_FUNC)) {
        bind(module, name, definition_function(module, node, decorator));
    } else if (object_is_helper(helper, HELPER_STRUCT)) {
        bind(module, name, definition_struct(module, node, decorator));
    } else if (looks_like_warps(path)) {
        module_reject_object(module, path, helper, "one of Warp's decorators");
    } else {
        return false;
    }
    return true;
}

static bool load_class(Module *module, const Node *node) {
    pass_over(module, node, false);
    bind(module, node->definition->name, class_load(module, node));
    return true;
}

// Whether the statement was understood.
static bool load_statement(Module *module, const Node *statement) {
    switch (statement->kind) {
    case NODE_IMPORT:
    case NODE_IMPORT_FROM:
        load_import(module, statement);
        return true;
    case NODE_ASSIGN:
    case NODE_AUGMENTED:
    case NODE_ANNOTATED:
        load_assignment(module, statement);
        return true;
    case NODE_FUNCTION:
        return load_definition(module, statement);
    case NODE_CLASS:
        return load_definition(module, statement) || load_class(module, statement);
    case NODE_EXPRESSION:
        return load_module_options(module, statement->child);
    case NODE_RETURN:
    case NODE_BREAK:
    case NODE_CONTINUE:
        source_reject(module->source, statement->offset,
                      "this statement is outside any function or loop");
    default:
        return false;
    }
}

static void sort_kernels_by_digest(Module *module) {
    Function *unsorted = module->kernels;
    module->kernels = NULL;
    while (unsorted) {
        Function *kernel = unsorted;
        unsorted = kernel->next;
        Function **place = &module->kernels;
        while (*place && memcmp(&(*place)->digest, &kernel->digest, sizeof(Digest)) < 0) {
            place = &(*place)->next;
        }
        kernel->next = *place;
        *place = kernel;
    }
}

void load_module(Module *module, const Node *statements) {
    FOR_EACH_CHILD(statement, statements) {
        if (is_main_guard(statement)) {
            pass_over(module, node_child(statement, 1), false);
            pass_over(module, node_child(statement, 2), true);
        } else if (!load_statement(module, statement)) {
            pass_over(module, statement, true);
        }
    }
    for (Function *kernel = module->kernels; kernel; kernel = kernel->next) {
        digest_kernel(module, kernel);
    }
    if (module->target->kernels_in_hash_order) {
        sort_kernels_by_digest(module);
    }
}
