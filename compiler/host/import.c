#include "compiler/host/import.h"

#include "compiler/host/search.h"
#include "compiler/module/dotted.h"
#include "compiler/module/library.h"

#include <stdlib.h>

// `import warp` imports these, so the functions in them have the first numbers of their names.
static bool is_part_of_warp(const Program *program, Str name) {
    return str_is(name, "warp._src.math") || str_is(name, "warp._src.utils") ||
           (str_is(name, "warp._src.sparse") && !program->target->imports_sparse_on_demand);
}

static Str dotted(Program *program, Str owner, Str name) {
    return owner.length == 0
               ? name
               : program_format(program, "%.*s.%.*s", STR_ARGS(owner), STR_ARGS(name));
}

static Str parent_of(Str name) {
    const char *dot = name.length > 0 ? memrchr(name.data, '.', name.length) : NULL;
    return (Str){name.data, dot ? (size_t)(dot - name.data) : 0};
}

const Object *import_find_define(Program *program, Str name) {
    const NameEntry *entry =
        program->host.defines.count > 0
            ? name_map_find(&program->host.defines, program_name(program, name))
            : NULL;
    return entry ? entry->object : NULL;
}

// `is_foreign` if the path begins at a module that was not read.
static const Object *unknown_path(Program *program, Str path, bool is_foreign) {
    const Object *defined = import_find_define(program, path);
    return defined ? defined
                   : object_create(program, (Object){.kind = OBJECT_UNKNOWN,
                                                     .cause = path,
                                                     .is_path = true,
                                                     .is_foreign = is_foreign});
}

const Object *import_unknown_member(Program *program, const Object *owner, const Name *name) {
    if (owner->globals_of && host_changes_collection(name->text)) {
        host_forget_names(&owner->globals_of->globals);
    }
    return owner->is_path && owner->cause.length < NAME_MAX_BYTES
               ? unknown_path(program, dotted(program, owner->cause, name->text), owner->is_foreign)
               : object_failure(program, owner);
}

static Module *create_module(Program *program, Str name) {
    Module *module = ARENA_NEW(program->arena, Module);
    module->name = arena_copy(program->arena, name);
    module->object = (Object){.kind = OBJECT_MODULE, .module = module};
    return module;
}

static NameEntry *entry_of(Program *program, Str name) {
    return name_map_enter(&program->host.modules, program->arena, program_name(program, name));
}

// If the file is imported at all, all of it runs. What is in doubt is only when.
static void run_module(Program *program, Module *module) {
    Host *host = &program->host;
    Host outer = *host;
    host->doubtful_imports =
        module->is_part_of_warp ? 0 : host->doubtful_imports + (host->doubt > 0);
    host->doubt = host->calls = 0;
    if (module->tree) {
        execute_module(program, module);
    }
    host->doubt = outer.doubt;
    host->calls = outer.calls;
    host->doubtful_imports = outer.doubtful_imports;
    host->undefined_names = outer.undefined_names;
    host->surprises = outer.surprises + module->has_failed;
    host->patience = outer.patience ? outer.patience + (host->steps - outer.steps) : 0;
}

static void note_unread(Program *program, const Node *where, Str name, const char *reason) {
    if (where) {
        flaw_note(&program->host.unread,
                  flaw_unsupported(program, where,
                                   "%.*s cannot be read (%s), and what it defines decides the C++ "
                                   "names of later functions",
                                   STR_ARGS(name), reason));
    }
}

// NULL if there is no such file.
static Module *read_module(Program *program, const Node *where, Str name, const Object *parent) {
    if (str_equal(name, program->main->name)) {
        return program->main;
    }
    Found found = search_module(program, name, parent);
    if (!found.file && found.folder.length == 0) {
        if (str_starts_with(name, STR("warp.")) && !search_warp(program)) {
            note_unread(program, where, name, "no installed Warp was found");
        }
        return NULL;
    }
    Module *module = create_module(program, name);
    module->folder = found.folder;
    module->is_part_of_warp = is_part_of_warp(program, name);
    const char *reason = NULL;
    module->tree = found.file ? search_read(program, found.file, &reason) : NULL;
    if (reason) {
        module->globals.is_open = true;
        note_unread(program, where, name, reason);
    }
    return module;
}

static const Object *import_absolute(Program *program, const Node *where, Str name) {
    const Object *known = library_import(name);
    if (known || name.length == 0 || name.length > NAME_MAX_BYTES) {
        return known ? known : object_unknown();
    }
    Str package = parent_of(name);
    const Object *parent = package.length > 0 ? import_absolute(program, where, package) : NULL;
    known = entry_of(program, name)->object;
    Module *module = known ? NULL : read_module(program, where, name, parent);
    if (!module) {
        program->host.surprises += !object_is(known, OBJECT_MODULE);
        return known ? known : unknown_path(program, arena_copy(program->arena, name), true);
    }
    entry_of(program, name)->object = &module->object;
    run_module(program, module);
    if (object_is(parent, OBJECT_MODULE)) {
        Str last = {name.data + package.length + 1, name.length - package.length - 1};
        environment_bind(&parent->module->globals, program->arena, program_name(program, last),
                         &module->object);
    }
    return &module->object;
}

// Dotted names may have spaces between their words.
static Str absolute_name(Program *program, Str package, Str written) {
    Buffer *text = program_begin_text(program);
    size_t level = 0;
    for (size_t i = 0; i < written.length; i++) {
        char letter = written.data[i];
        if (letter == '.' && text->length == 0) {
            package = level++ > 0 ? parent_of(package) : package;
        } else if (!strchr(" \t\n\\", letter)) {
            buffer_append_char(text, letter);
        }
    }
    Str rest = program_end_text(program);
    return level == 0            ? rest
           : package.length == 0 ? STR("")
           : rest.length == 0    ? package
                                 : dotted(program, package, rest);
}

const Object *import_module(Program *program, const Node *where, Str package, Str name) {
    return import_absolute(program, where, absolute_name(program, package, name));
}

const Object *import_loaded(Program *program, const Object *name) {
    const Object *module = name->kind == OBJECT_STRING && name->text.length > 0
                               ? entry_of(program, name->text)->object
                               : NULL;
    return module ? module : object_unknown();
}

void import_statement(Frame *frame, const Node *statement) {
    FOR_EACH_CHILD(alias, statement) {
        if (alias->child->kind == NODE_ABSENT) {
            refuse_wrong(frame->program, alias, "invalid syntax: expected a module");
        }
        const Name *bound = alias->child->name;
        const Object *module = import_module(frame->program, alias, STR(""), *alias->text);
        host_bind(frame, bound,
                  alias->op == TOKEN_AS ? module
                                        : import_absolute(frame->program, alias, bound->text));
    }
}

const Object *import_member(Program *program, const Module *module, const Name *name) {
    const Object *member = environment_own(&module->globals, name);
    if (!member && module->globals.is_open) {
        // As in a package that takes `*` from its compiled parts.
        return unknown_path(program, dotted(program, module->name, name->text), false);
    }
    bool may_appear =
        !member && (str_starts_with(name->text, STR("__")) ||
                    environment_own(&module->globals, program_name(program, STR("__getattr__"))));
    return may_appear ? object_unknown() : member;
}

const Object *import_attribute(Frame *frame, const Node *where, const Module *module,
                               const Name *name) {
    Program *program = frame->program;
    if (str_is(name->text, "__name__")) {
        return object_string(program, module->name);
    }
    const Object *member = environment_find(&module->globals, name);
    const Object *hook =
        member ? NULL
               : environment_own(&module->globals, program_name(program, STR("__getattr__")));
    return hook ? host_call_with(frame, where, hook, object_string(program, name->text))
                : import_member(program, module, name);
}

static bool exports(Program *program, const Object *listed, const Name *name) {
    return listed ? host_contains(program, listed, object_string(program, name->text)) == ANSWER_YES
                  : name->text.data[0] != '_';
}

static bool is_list_of_strings(const Object *list) {
    bool is_known = list->kind == OBJECT_SEQUENCE;
    for (size_t i = 0; is_known && i < list->items->count; i++) {
        is_known = list->items->items[i]->kind == OBJECT_STRING;
    }
    return is_known;
}

static void import_everything(Frame *frame, const Node *alias, const Object *origin) {
    Program *program = frame->program;
    const Environment *names = origin->kind == OBJECT_MODULE ? &origin->module->globals : NULL;
    const Object *listed =
        names ? environment_own(names, program_name(program, STR("__all__"))) : NULL;
    if (!names || names->is_open || program->host.doubt ||
        (listed && !is_list_of_strings(listed))) {
        if (frame->module->is_main) {
            refuse_unsupported(program, alias, "'import *', which may bind any name");
        }
        host_forget_names(frame->names);
        return;
    }
    NameMap bindings = names->bindings;
    for (size_t i = 0; i < bindings.capacity; i++) {
        NameEntry entry = bindings.slots[i];
        if (entry.object && exports(program, listed, entry.name)) {
            host_bind(frame, entry.name, entry.object);
        }
    }
}

// A package's attribute, or else its submodule.
static const Object *import_from(Frame *frame, const Node *alias, const Object *origin,
                                 Str origin_name) {
    Program *program = frame->program;
    const Name *name = program_name(program, *alias->text);
    bool is_package =
        origin->kind == OBJECT_MODULE
            ? origin->module->folder.length > 0 && !environment_own(&origin->module->globals, name)
            : str_is(origin_name, "warp");
    Str inner = is_package ? dotted(program, origin_name, name->text) : STR("");
    if (is_package && origin->kind == OBJECT_LIBRARY) {
        is_package = !library_meanings(program, name)->in_warp &&
                     !library_meanings(program, name)->builtin &&
                     (!search_warp(program) || search_has_module(program, inner, origin));
    } else if (is_package) {
        is_package = library_import(inner) || search_has_module(program, inner, origin);
    }
    const Object *member = is_package ? import_absolute(program, alias, inner)
                                      : host_attribute(frame, alias, origin, name);
    program->host.surprises += !object_is_known(member);
    return member ? member : object_unknown();
}

void import_from_statement(Frame *frame, const Node *statement) {
    Program *program = frame->program;
    const Module *module = frame->module;
    Str package = module->folder.length > 0 ? module->name : parent_of(module->name);
    Str name = absolute_name(program, package, *statement->text);
    const Object *origin = import_absolute(program, statement, name);
    FOR_EACH_CHILD(alias, statement) {
        if (alias->child->kind == NODE_ABSENT) {
            import_everything(frame, alias, origin);
        } else {
            host_bind(frame, alias->child->name, import_from(frame, alias, origin, name));
        }
    }
}

const Object *import_warps_function(Program *program, const Name *name) {
    static const Object MISSING = {
        .kind = OBJECT_UNSUPPORTED,
        .feature = "Warp writes this function in Python, and no installed Warp of this version was "
                   "found to read it from (see --python)"};
    const Object *home =
        import_absolute(program, NULL,
                        str_is(name->text, "quat_between_vectors") ? STR("warp._src.utils")
                                                                   : STR("warp._src.math"));
    const Object *found =
        home->kind == OBJECT_MODULE ? environment_own(&home->module->globals, name) : NULL;
    return found ? found : &MISSING;
}

const Object *import_warps_module(Program *program, const Name *name, bool is_always_imported) {
    if (!is_always_imported && program->host.modules.count <= 1) {
        return NULL;
    }
    Str full = dotted(program, STR("warp"), name->text);
    return is_always_imported ? import_absolute(program, NULL, full)
                              : entry_of(program, full)->object;
}

static void read_defines(Program *program) {
    const Node *tree = program_parse(program, "--define", "--define", program->settings->defines);
    Module *module = create_module(program, STR(""));
    Frame frame = {program, module, &module->globals, &module->globals, .qualifier = STR("")};
    host_bind(&frame, program_name(program, STR("wp")), library_import(STR("warp")));
    program->host.patience = HOST_PATIENCE;
    FOR_EACH_CHILD(statement, tree) {
        const Node *target = statement->kind == NODE_ASSIGN ? statement->child : NULL;
        const Node *root = target;
        while (root && root->kind == NODE_ATTRIBUTE) {
            root = root->child;
        }
        if (!root || root->kind != NODE_NAME || target->next->next) {
            refuse_wrong(program, statement, "expected NAME=VALUE");
        }
        const Object *value = evaluate(&frame, target->next);
        if (!object_is_known(value)) {
            refuse_wrong(program, target->next,
                         "expected a number, a string in quotes, a list, or a constant of Warp's");
        }
        dotted_append(program_begin_text(program), target);
        const Name *name = program_name(program, buffer_text(program->scratch));
        name_map_enter(&program->host.defines, program->arena, name)->object = value;
    }
}

void import_main(Program *program, SourceFile file, const Node *tree) {
    program->host.bytes_read = file.text.length + program->settings->defines.length;
    Location location = search_locate(program, file, tree);
    Module *main = program->main = create_module(program, location.name);
    main->tree = tree;
    main->folder = location.folder;
    main->is_main = true;
    if (program->settings->defines.length > 0) {
        read_defines(program);
    }
    if (str_has(main->name, '.')) {
        import_absolute(program, tree, main->name);
    }
    NameEntry *entry = entry_of(program, main->name);
    if (!entry->object) {
        entry->object = &main->object;
        run_module(program, main);
    }
}
