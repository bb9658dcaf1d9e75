#include "compiler/plain/shortcut.h"

#include "compiler/plain/access.h"
#include "compiler/plain/lines.h"
#include "compiler/plain/names.h"
#include "compiler/plain/types.h"

void shortcut_note_use(Printer *printer, const Node *subscript) {
    Variable *array = variable_of(printer, subscript->child);
    if (!array || !array->is_parameter || !type_is_array(array->type) ||
        array->type.dimensions < 2) {
        return;
    }
    if (!array->shortcut) {
        array->shortcut = ARENA_NEW(printer->arena, Shortcut);
        *array->shortcut = (Shortcut){.first = subscript, .depth = array->type.dimensions};
    }
    Shortcut *shortcut = array->shortcut;
    const Node *index = node_indices(subscript);
    unsigned depth = 0;
    for (const Node *first = node_indices(shortcut->first);
         index && depth < shortcut->depth && variable_of(printer, index) &&
         variable_of(printer, index) == variable_of(printer, first);
         first = first->next, index = index->next) {
        depth++;
    }
    shortcut->depth =
        node_count_from(node_indices(subscript)) == array->type.dimensions ? depth : 0;
    shortcut->uses++;
    note_of(printer, subscript)->variable = array;
}

static unsigned count_uses(const Printer *printer, const Node *node, const Variable *array) {
    unsigned count = node->kind == NODE_SUBSCRIPT && note_of(printer, node)->variable == array;
    FOR_EACH_CHILD(child, node) {
        count += count_uses(printer, child, array);
    }
    return count;
}

// Whether the shared indices have their only values before this statement.
static bool is_known(const Printer *printer, const Shortcut *shortcut, const Node *statement) {
    const Node *index = node_indices(shortcut->first);
    for (unsigned axis = 0; axis < shortcut->depth; axis++, index = index->next) {
        const Variable *variable = variable_of(printer, index);
        if (!variable_is_constant(variable) ||
            (variable->declared_by && variable->declared_by->line >= statement->line)) {
            return false;
        }
    }
    return true;
}

// The name's scope must hold every use.
static bool holds_all_uses(const Printer *printer, const Variable *array, const Node *statement) {
    unsigned uses = 0;
    for (; statement && uses < array->shortcut->uses; statement = statement->next) {
        uses += count_uses(printer, statement, array);
    }
    return uses == array->shortcut->uses;
}

static bool may_declare(const Printer *printer, const Variable *array, const Node *statement) {
    const Shortcut *shortcut = array->shortcut;
    return shortcut && shortcut->uses > 1 && shortcut->depth > 0 && shortcut->view.rank == 0 &&
           is_known(printer, shortcut, statement);
}

// The name stays in a branch that has all its uses, but not in a loop.
static bool is_needed_by(const Printer *printer, const Variable *array, const Node *statement) {
    return count_uses(printer, statement, array) > 0 &&
           (statement->kind != NODE_IF ||
            count_uses(printer, node_child(statement, 1), array) < array->shortcut->uses);
}

// A word that the array's own name has is not said twice.
static Str name_for(Printer *printer, const Variable *array, int dimensions) {
    Str word = dimensions == 0 ? STR("idx") : dimensions == 1 ? STR("row") : STR("slice");
    if (str_contains(FORMAT(printer, "_$0", array->spelling), FORMAT(printer, "_$0", word))) {
        word = dimensions == 0 ? STR("offset") : STR("ptr");
    }
    return names_short(printer, FORMAT(printer, "$0_$1", array->spelling, word));
}

static void declare(Printer *printer, const Variable *array) {
    Shortcut *shortcut = array->shortcut;
    View view = array->view;
    const Node *index = node_indices(shortcut->first);
    for (unsigned axis = 0; axis < shortcut->depth; axis++, index = index->next) {
        view = access_step(printer, view, index);
    }
    Str name = name_for(printer, array, view.type.dimensions);
    if (view.type.dimensions == 0) {
        LINE(printer, "const int $0 = $1;", name, view.offset.text);
        view.offset = code_atom(name);
    } else {
        Str type = types_spell_pointer(printer, shortcut->first, view.type, array->is_stored);
        LINE(printer, "$0 $1 = $2;", type, name, access_pointer(printer, &view).text);
        view.pointer = code_atom(name);
        view.offset = (Code){0};
    }
    shortcut->view = view;
}

void shortcut_declare(Printer *printer, const Node *statement) {
    const Routine *routine = printer->routine;
    size_t count = routine->block ? 0 : routine->instance->signature.parameter_count;
    bool is_needed = false;
    for (size_t i = 0; i < count && !is_needed; i++) {
        const Variable *array = routine->parameters[i];
        is_needed = may_declare(printer, array, statement) &&
                    is_needed_by(printer, array, statement) &&
                    holds_all_uses(printer, array, statement);
    }
    for (size_t i = 0; i < count && is_needed; i++) {
        const Variable *array = routine->parameters[i];
        if (may_declare(printer, array, statement) && holds_all_uses(printer, array, statement)) {
            declare(printer, array);
        }
    }
}
