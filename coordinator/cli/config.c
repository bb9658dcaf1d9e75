#include "coordinator/cli/config.h"

#include "common/file.h"
#include "coordinator/cli/lenient_json.h"
#include "coordinator/cli/nearest.h"

static bool is_remark(const char *key) {
    return key[0] == '_' || nearest_is_exact(str_from(key), "description");
}

// Spells a value as it would stand on the command line.
static bool append_scalar(const cJSON *value, Buffer *out) {
    if (cJSON_IsString(value)) {
        buffer_append_cstring(out, value->valuestring);
    } else if (cJSON_IsNumber(value)) {
        buffer_printf(out, "%.15g", value->valuedouble);
    } else {
        return false;
    }
    return true;
}

static bool append_items(const cJSON *list, Buffer *out, Error *error) {
    for (const cJSON *item = list->child; item; item = item->next) {
        buffer_append_cstring(out, item == list->child ? "" : ",");
        if (item->string) {
            buffer_printf(out, "%s:", item->string);
        }
        if (!append_scalar(item, out)) {
            return error_set(error, "each item must be a string or a number");
        }
    }
    return true;
}

static bool append_value(const Option *option, const cJSON *value, Buffer *out, Error *error) {
    if (!option->value && cJSON_IsBool(value)) {
        buffer_append_cstring(out, cJSON_IsTrue(value) ? "true" : "false");
        return true;
    }
    if (option->is_list && (cJSON_IsArray(value) || cJSON_IsObject(value))) {
        return append_items(value, out, error);
    }
    return append_scalar(value, out) ||
           error_set(error, "the value must be %s",
                     !option->value    ? "true or false"
                     : option->is_list ? "a list, an object or a string"
                                       : "a string or a number");
}

static bool refuse_key(const Option *table, const char *key, Error *error) {
    const char *nearest = options_nearest(table, str_from(key));
    const Option *option;
    FOR_EACH_OPTION(option, walk, table) {
        if (option->letter && option->letter == key[0] && key[1] == '\0') {
            nearest = option->name;
        }
    }
    if (!nearest) {
        return error_set(error, "unknown key '%s'; the keys are the long options of farm --help",
                         key);
    }
    Buffer spelled = {0};
    for (const char *letter = nearest; *letter; letter++) {
        buffer_append_char(&spelled, *letter == '-' ? '_' : *letter);
    }
    error_set(error, "unknown key '%s'; did you mean '%s'?", key, buffer_cstring(&spelled));
    buffer_free(&spelled);
    return false;
}

static bool is_repeat(const cJSON *root, const cJSON *member) {
    const cJSON *first = root->child;
    while (!nearest_is_exact(str_from(first->string), member->string)) {
        first = first->next;
    }
    return first != member;
}

static bool apply_member(const cJSON *root, const cJSON *member, const Option *table, char *values,
                         Error *error) {
    size_t offset = 0;
    const Option *option = options_find(table, str_from(member->string), &offset);
    if (!option) {
        return is_remark(member->string) || refuse_key(table, member->string, error);
    }
    if (is_repeat(root, member)) {
        return error_set(error, "the key '%s' appears twice", member->string);
    }
    if (cJSON_IsNull(member)) {
        return true;
    }
    Buffer text = {0};
    bool ok = append_value(option, member, &text, error) &&
              option->parse(option, buffer_cstring(&text), values + offset + option->offset, error);
    buffer_free(&text);
    return ok || error_set(error, "%s: %s", member->string, error->message);
}

bool config_parse(const char *name, Str bytes, const Option *table, void *values, Error *error) {
    cJSON *root = lenient_json_parse(name, bytes, error);
    if (!root) {
        return false;
    }
    bool ok = cJSON_IsObject(root) ||
              error_set(error, "a config file holds one JSON object, such as {\"count\": 1000}");
    for (const cJSON *member = root->child; ok && member; member = member->next) {
        ok = apply_member(root, member, table, values, error);
    }
    cJSON_Delete(root);
    return ok || error_set(error, "%s: %s", name, error->message);
}

bool config_read(const char *path, const Option *table, void *values, Error *error) {
    Buffer bytes = {0};
    bool ok = file_read(path, CONFIG_MAX_BYTES, &bytes, error) &&
              config_parse(path, buffer_text(&bytes), table, values, error);
    buffer_free(&bytes);
    return ok;
}
