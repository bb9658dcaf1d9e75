// Gathers a kernel's arguments into structs, and passes a struct on to helpers that read its
// fields.
#include "generator/finish/finish.h"

enum { LEAST_FIELDS = 2 };

// The launch contract gives an integer field other values than an element, which may be an index.
static bool can_be_item_field(const Program *program, const Variable *array) {
    bool is_stored_in_time = !array->is_written || array->last_use->position > program->last_return;
    return !array->needs_own_array && !array->is_output && array != program->extent_array &&
           array->part->locals.count > 0 && is_stored_in_time && array->part->rank == 0 &&
           (array->type.kind != TYPE_SCALAR || array->part->elements.form == STRUCTURE_NONE) &&
           (type_is_float(array->type) || array->type.scalar == SCALAR_BOOL);
}

static bool fits(const Program *program, const Variable *variable, BundleKind kind) {
    if (variable->bundle) {
        return false;
    }
    if (!type_is_array(variable->type)) {
        return kind == BUNDLE_SETTINGS && !variable->is_pinned;
    }
    return kind == BUNDLE_STATE ? !variable->is_output
                                : kind == BUNDLE_ITEMS && can_be_item_field(program, variable);
}

static void add_item_field(Bundle *items, const Variable *array) {
    if (!items->first_use || array->definition->position < items->first_use->position) {
        items->first_use = array->definition;
    }
    if (array->is_written &&
        (!items->last_store || array->last_use->position > items->last_store->position)) {
        items->last_store = array->last_use;
    }
}

static bool gather(Program *program, BundleKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < program->argument_count; i++) {
        count += fits(program, program->arguments[i], kind);
    }
    if (count < LEAST_FIELDS) {
        return false;
    }
    program->bundles[kind].field_count = count;
    for (size_t i = 0; i < program->argument_count; i++) {
        Variable *field = program->arguments[i];
        if (fits(program, field, kind)) {
            field->bundle = kind;
            if (kind == BUNDLE_ITEMS) {
                add_item_field(&program->bundles[kind], field);
            }
        }
    }
    return true;
}

static bool takes_field(const Variable *parameter, BundleKind kind) {
    return parameter->is_captured && parameter->is_needed && !parameter->is_pinned &&
           parameter->source->bundle == kind;
}

static void pass_whole(const Function *helper, BundleKind kind) {
    size_t count = 0;
    for (size_t i = 0; i < MAX_HELPER_PARAMETERS && helper->parameters[i]; i++) {
        count += takes_field(helper->parameters[i], kind);
    }
    for (size_t i = 0; count >= LEAST_FIELDS && i < MAX_HELPER_PARAMETERS; i++) {
        if (helper->parameters[i] && takes_field(helper->parameters[i], kind)) {
            helper->parameters[i]->bundle = kind;
        }
    }
}

bool finish_structs(Program *program, const Names *theme, Random *random) {
    const Str *words = theme->groups[random_below(random, theme->count)].words;
    Bundle *bundles = program->bundles;
    bundles[BUNDLE_SETTINGS] =
        (Bundle){.type_name = words[THEME_SETTINGS_TYPE], .name = words[THEME_SETTINGS]};
    bundles[BUNDLE_STATE] =
        (Bundle){.type_name = words[THEME_STATE_TYPE], .name = words[THEME_STATE]};
    bundles[BUNDLE_ITEMS] = (Bundle){.type_name = words[THEME_ITEM_TYPE],
                                     .name = words[THEME_ITEMS],
                                     .item_name = words[THEME_ITEM]};

    bool has_settings = random_percent(random, 70) && gather(program, BUNDLE_SETTINGS);
    bool has_arrays = false;
    if (!has_settings || random_percent(random, 55)) {
        has_arrays = (random_percent(random, 60) && gather(program, BUNDLE_ITEMS)) ||
                     gather(program, BUNDLE_STATE);
    }
    for (size_t i = 1; i < program->count.functions; i++) {
        pass_whole(&program->functions[i], BUNDLE_SETTINGS);
        pass_whole(&program->functions[i], BUNDLE_STATE);
    }
    return has_settings || has_arrays;
}
