// Reads `metadata.launch`, which may be a stranger's text. What it does not know it refuses, since
// a kernel may rely on it.
#include "launch/plan.h"

#include <cJSON.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>

enum { MAX_NAME_BYTES = 255, MAX_EXTENT = 1 << 24 };

static const char *const LAUNCH_KEYS[] = {"extents",       "size",      "tiled", "block",
                                          "order_matters", "arguments", NULL};
static const char *const PROGRAM_KEYS[] = {"extents",       "steps",     "temporaries", "block",
                                           "order_matters", "arguments", NULL};
static const char *const STEP_KEYS[] = {"kernel", "size", "tiled", "arguments", NULL};
static const char *const ZEROING_KEYS[] = {"zero", NULL};
static const char *const TEMPORARY_KEYS[] = {"name", "type", "shape", NULL};
static const char *const INPUT_KEYS[] = {"name", "type", "shape", "range", "form", "fields", NULL};

typedef struct {
    Launch *launch;
    Arena *arena;
    Error *error;
    bool is_in_temporaries;
} Reader;

static const cJSON *member(const cJSON *object, const char *key) {
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool is_list(const cJSON *json, int least, int most) {
    return cJSON_IsArray(json) && cJSON_GetArraySize(json) >= least &&
           cJSON_GetArraySize(json) <= most;
}

static bool is_whole(const cJSON *json, int least, int most) {
    return cJSON_IsNumber(json) && json->valuedouble == json->valueint && json->valueint >= least &&
           json->valueint <= most;
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (text[length] == '_' || isalnum((unsigned char)text[length]) || text[length] & 0x80) {
        length++;
    }
    return isdigit((unsigned char)text[0]) || length > MAX_NAME_BYTES ? 0 : length;
}

// Only names are quoted in messages, or kept.
static bool is_name(const char *text) {
    return text && text[0] && text[name_length(text)] == '\0';
}

static const char *quotable(const char *text) {
    return is_name(text) ? text : "?";
}

static bool has_known_keys(const Reader *reader, const cJSON *object, const char *const *keys) {
    for (const cJSON *item = object->child; item; item = item->next) {
        const char *const *key = keys;
        while (*key && strcmp(*key, item->string) != 0) {
            key++;
        }
        if (!*key || member(object, *key) != item) {
            return error_set(reader->error, "the key `%s` is %s", quotable(item->string),
                             *key ? "there twice" : "unknown to this version of farm");
        }
    }
    return true;
}

static bool read_extents(const Reader *reader, const cJSON *extents) {
    if (!cJSON_IsObject(extents) || cJSON_GetArraySize(extents) > LAUNCH_MAX_EXTENTS) {
        return error_set(reader->error, "`extents` must be an object of at most %d names",
                         LAUNCH_MAX_EXTENTS);
    }
    for (const cJSON *item = extents->child; item; item = item->next) {
        if (!is_name(item->string) || member(extents, item->string) != item ||
            !is_list(item, 2, 2) || !is_whole(item->child, 1, MAX_EXTENT) ||
            !is_whole(item->child->next, item->child->valueint, MAX_EXTENT)) {
            return error_set(
                reader->error,
                "the extent `%s` needs a name of its own, and [least, most] from 1 to %d",
                quotable(item->string), MAX_EXTENT);
        }
        reader->launch->extents[reader->launch->extent_count++] =
            (Extent){arena_copy(reader->arena, str_from(item->string)), item->child->valueint,
                     item->child->next->valueint};
    }
    return true;
}

static bool read_factor(const Launch *launch, const char **text, Amount *amount) {
    Str name = {*text, name_length(*text)};
    *text += name.length;
    for (size_t i = 0; i < launch->extent_count && amount->factor_count < LAUNCH_MAX_FACTORS; i++) {
        if (str_equal(name, launch->extents[i].name)) {
            amount->factors[amount->factor_count++] = (uint8_t)i;
            return true;
        }
    }
    return false;
}

// A number, or a string such as "n", "n*m", "3*n" or "n+1".
static bool read_amount(const Launch *launch, const cJSON *json, Amount *amount) {
    if (!cJSON_IsString(json)) {
        amount->number = json->valuedouble;
        return cJSON_IsNumber(json) && isfinite(amount->number);
    }
    const char *text = json->valuestring;
    if (isdigit((unsigned char)*text)) {
        char *end;
        long multiple = strtol(text, &end, 10);
        if (*end != '*' || multiple < 1 || multiple > MAX_EXTENT) {
            return false;
        }
        amount->multiple = (int)multiple;
        text = end + 1;
    }
    bool is_read = read_factor(launch, &text, amount);
    while (is_read && *text == '*') {
        text++;
        is_read = read_factor(launch, &text, amount);
    }
    if (is_read && (*text == '+' || *text == '-')) {
        char *end;
        amount->number = (double)strtol(text, &end, 10);
        text = end;
    }
    return is_read && *text == '\0';
}

static bool read_amounts(const Launch *launch, const cJSON *list, int least, int most,
                         Amount *amounts) {
    bool is_read = is_list(list, least, most);
    for (const cJSON *item = is_read ? list->child : NULL; item; item = item->next) {
        is_read &= read_amount(launch, item, amounts++);
    }
    return is_read;
}

static bool fail_at(const Reader *reader, const Input *input, const char *problem) {
    return error_set(reader->error, "`%.*s` %s", STR_ARGS(input->name), problem);
}

static bool read_form(const Reader *reader, const cJSON *form, Input *input) {
    input->form = structure_named(str_from(cJSON_IsString(form) ? form->valuestring : ""));
    return !form ||
           (input->form != STRUCTURE_NONE && input->is_bounded &&
            structure_suits(input->form, input->type)) ||
           fail_at(reader, input, "has a `form` that this version of farm cannot give it");
}

static bool read_range(const Reader *reader, const cJSON *range, Input *input) {
    Amount ends[2] = {0};
    if (range ? !read_amounts(reader->launch, range, 2, 2, ends)
              : scalar_is_float(input->type.scalar)) {
        return fail_at(reader, input, "needs a `range` of two amounts, such as [0, \"n-1\"]");
    }
    input->is_bounded = range != NULL;
    input->low = ends[0];
    input->high = ends[1];
    return true;
}

static Input *read_inputs(const Reader *reader, const cJSON *list, int depth, size_t *count);

static bool read_input(const Reader *reader, const cJSON *json, int depth, Input *input) {
    const char *name = cJSON_IsObject(json) ? cJSON_GetStringValue(member(json, "name")) : NULL;
    if (!is_name(name)) {
        return error_set(reader->error, "an argument or field has no `name`, or not a Python one");
    }
    input->name = arena_copy(reader->arena, str_from(name));
    const char *type = cJSON_GetStringValue(member(json, "type"));
    const cJSON *fields = member(json, "fields");
    input->type.kind = TYPE_STRUCT;
    if (!type || (!fields && !type_from_name(str_from(type), &input->type))) {
        return fail_at(reader, input, "has no `type` that farm knows");
    }
    const cJSON *shape = member(json, "shape");
    if (shape && !read_amounts(reader->launch, shape, 1, LAUNCH_MAX_AXES, input->shape)) {
        return fail_at(reader, input, "needs a `shape` of 1 to 4 amounts, such as [\"n+1\", 3]");
    }
    input->type.dimensions = (uint8_t)cJSON_GetArraySize(shape);
    if (reader->is_in_temporaries) {
        return has_known_keys(reader, json, TEMPORARY_KEYS) &&
               (shape || fail_at(reader, input, "needs a `shape`"));
    }
    if (fields) {
        input->fields = read_inputs(reader, fields, depth + 1, &input->field_count);
    }
    return (!fields || input->fields) && has_known_keys(reader, json, INPUT_KEYS) &&
           read_range(reader, member(json, "range"), input) &&
           read_form(reader, member(json, "form"), input);
}

static Input *read_inputs(const Reader *reader, const cJSON *list, int depth, size_t *count) {
    if (!cJSON_IsArray(list)) {
        error_set(reader->error, "`%s` must be a list", depth == 0 ? "arguments" : "fields");
        return NULL;
    }
    *count = (size_t)cJSON_GetArraySize(list);
    Input *inputs = plan_add_inputs(reader->launch, reader->arena, *count, depth, reader->error);
    Input *next = inputs;
    for (const cJSON *item = list->child; inputs && item; item = item->next) {
        if (!read_input(reader, item, depth, next++)) {
            return NULL;
        }
    }
    return inputs;
}

static bool read_size(const Reader *reader, const cJSON *json, PlannedStep *step) {
    if (!read_amounts(reader->launch, member(json, "size"), 1, LAUNCH_MAX_AXES, step->size)) {
        return error_set(reader->error, "`size` must be 1 to 4 amounts, such as [\"n\", 3]");
    }
    const cJSON *tiled = member(json, "tiled");
    step->axes = cJSON_GetArraySize(member(json, "size"));
    step->is_tiled = cJSON_IsTrue(tiled);
    return !tiled || cJSON_IsFalse(tiled) || (step->is_tiled && step->axes < LAUNCH_MAX_AXES) ||
           error_set(reader->error, "`tiled` must be false, or true for at most 3 axes");
}

static bool find_input(const Reader *reader, const cJSON *name, size_t *number) {
    const Launch *launch = reader->launch;
    for (*number = 0; *number < launch->argument_count + launch->temporary_count; ++*number) {
        if (cJSON_IsString(name) && str_is(plan_input(launch, *number)->name, name->valuestring)) {
            return true;
        }
    }
    return error_set(reader->error, "a step names `%s`, which is no argument or temporary",
                     quotable(cJSON_GetStringValue(name)));
}

static bool read_zeroing(const Reader *reader, const cJSON *json, PlannedStep *step) {
    step->arguments = ARENA_NEW(reader->arena, size_t);
    step->argument_count = 1;
    if (!has_known_keys(reader, json, ZEROING_KEYS) ||
        !find_input(reader, member(json, "zero"), step->arguments)) {
        return false;
    }
    const Input *array = plan_input(reader->launch, *step->arguments);
    return type_is_array(array->type) || fail_at(reader, array, "is zeroed, but is no array");
}

static bool read_step(const Reader *reader, const cJSON *json, PlannedStep *step) {
    if (cJSON_IsObject(json) && member(json, "zero")) {
        return read_zeroing(reader, json, step);
    }
    const char *kernel = cJSON_IsObject(json) ? cJSON_GetStringValue(member(json, "kernel")) : NULL;
    if (!is_name(kernel) || !is_list(member(json, "arguments"), 0, LAUNCH_MAX_VALUES)) {
        return error_set(reader->error, "a step needs `zero`, or a `kernel` and its `arguments`");
    }
    step->kernel = arena_copy(reader->arena, str_from(kernel));
    while (!str_equal(reader->launch->steps[step->kernel_number].kernel, step->kernel)) {
        step->kernel_number++;
    }
    const cJSON *names = member(json, "arguments");
    step->arguments = ARENA_ARRAY(reader->arena, size_t, (size_t)cJSON_GetArraySize(names));
    for (const cJSON *name = names->child; name; name = name->next) {
        if (!find_input(reader, name, &step->arguments[step->argument_count++])) {
            return false;
        }
    }
    return has_known_keys(reader, json, STEP_KEYS) && read_size(reader, json, step);
}

static bool read_program(const Reader *reader, const cJSON *json) {
    Launch *launch = reader->launch;
    const cJSON *steps = member(json, "steps");
    if (!is_list(steps, 1, LAUNCH_MAX_STEPS) || !cJSON_IsArray(member(json, "temporaries"))) {
        return error_set(reader->error,
                         "a program needs lists of `temporaries`, and of 1 to %d `steps`",
                         LAUNCH_MAX_STEPS);
    }
    launch->temporaries = read_inputs(&(Reader){launch, reader->arena, reader->error, true},
                                      member(json, "temporaries"), 0, &launch->temporary_count);
    launch->steps = ARENA_ARRAY(reader->arena, PlannedStep, (size_t)cJSON_GetArraySize(steps));
    bool is_read = launch->temporaries != NULL;
    for (const cJSON *step = steps->child; is_read && step; step = step->next) {
        is_read = read_step(reader, step, &launch->steps[launch->step_count++]);
    }
    return is_read;
}

static bool read_threads(const Reader *reader, const cJSON *json) {
    Launch *launch = reader->launch;
    if (!launch->is_program) {
        launch->steps = ARENA_NEW(reader->arena, PlannedStep);
        launch->step_count = 1;
        if (!read_size(reader, json, launch->steps)) {
            return false;
        }
    }
    if (!is_whole(member(json, "block"), 1, LAUNCH_MAX_BLOCK)) {
        return error_set(reader->error, "`block` must be from 1 to %d", LAUNCH_MAX_BLOCK);
    }
    if (!cJSON_IsBool(member(json, "order_matters"))) {
        return error_set(reader->error, "`order_matters` must be true or false");
    }
    launch->block = member(json, "block")->valueint;
    launch->depends_on_order = cJSON_IsTrue(member(json, "order_matters"));
    return true;
}

// Warp's text for tiles is right for one size of block only.
static bool has_block_of_tiles(const Reader *reader) {
    const Launch *launch = reader->launch;
    for (size_t i = 0; i < launch->step_count; i++) {
        if (launch->steps[i].is_tiled && launch->block != CONTRACT_BLOCK) {
            return error_set(reader->error, "`block` must be %d in a `tiled` launch",
                             CONTRACT_BLOCK);
        }
    }
    return true;
}

static bool read_launch(const Reader *reader, const cJSON *json) {
    if (!cJSON_IsObject(json)) {
        return error_set(reader->error, "it is not a JSON object");
    }
    Launch *launch = reader->launch;
    launch->is_program = member(json, "steps") != NULL;
    if (!has_known_keys(reader, json, launch->is_program ? PROGRAM_KEYS : LAUNCH_KEYS) ||
        !read_extents(reader, member(json, "extents")) || !read_threads(reader, json)) {
        return false;
    }
    launch->arguments = read_inputs(reader, member(json, "arguments"), 0, &launch->argument_count);
    return launch->arguments && (!launch->is_program || read_program(reader, json)) &&
           has_block_of_tiles(reader);
}

bool stated_read(Launch *launch, Arena *arena, Str json, Error *error) {
    if (json.length > LAUNCH_MAX_STATED_BYTES) {
        return error_set(error, "it is longer than %d KiB", LAUNCH_MAX_STATED_BYTES >> 10);
    }
    cJSON *tree = cJSON_ParseWithOpts(arena_copy(arena, json).data, NULL, true);
    bool is_read = read_launch(&(Reader){launch, arena, error, false}, tree);
    cJSON_Delete(tree);
    return is_read;
}
