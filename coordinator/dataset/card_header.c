#include "coordinator/dataset/card_header.h"

#include <stdlib.h>
#include <yaml.h>

// libyaml takes quadratic time over deep nesting.
enum { HEADER_MAX_BYTES = 64 << 10 };

// `node` is NULL for what a document lacks.
typedef struct {
    yaml_document_t *document;
    const yaml_node_t *node;
} Value;

static Value value_at(Value parent, int index) {
    return (Value){parent.document, yaml_document_get_node(parent.document, index)};
}

static bool is_a(Value value, yaml_node_type_t type) {
    return value.node && value.node->type == type;
}

static Str text_of(Value value) {
    return is_a(value, YAML_SCALAR_NODE)
               ? (Str){(const char *)value.node->data.scalar.value, value.node->data.scalar.length}
               : STR("");
}

static size_t item_count(Value list) {
    return is_a(list, YAML_SEQUENCE_NODE)
               ? (size_t)(list.node->data.sequence.items.top - list.node->data.sequence.items.start)
               : 0;
}

static Value item_at(Value list, size_t i) {
    return value_at(list, i < item_count(list) ? list.node->data.sequence.items.start[i] : 0);
}

static size_t key_count(Value map) {
    return is_a(map, YAML_MAPPING_NODE)
               ? (size_t)(map.node->data.mapping.pairs.top - map.node->data.mapping.pairs.start)
               : 0;
}

static Str key_at(Value map, size_t i) {
    return text_of(value_at(map, map.node->data.mapping.pairs.start[i].key));
}

// Of repeated keys the last counts, as in the loader.
static Value member(Value map, Str key) {
    for (size_t i = key_count(map); i-- > 0;) {
        if (str_equal(key_at(map, i), key)) {
            return value_at(map, map.node->data.mapping.pairs.start[i].value);
        }
    }
    return (Value){map.document, NULL};
}

// The loader only shows the size of a split, and does not need it.
static bool is_obeyed(Str key) {
    return !str_is(key, "num_bytes");
}

static size_t obeyed_key_count(Value map) {
    size_t count = 0;
    for (size_t i = 0; i < key_count(map); i++) {
        count += is_obeyed(key_at(map, i));
    }
    return count;
}

static bool is_same(Value found, Value expected);

static bool has_members(Value found, Value expected) {
    for (size_t i = 0; i < key_count(expected); i++) {
        Str key = key_at(expected, i);
        if (is_obeyed(key) && !is_same(member(found, key), member(expected, key))) {
            return false;
        }
    }
    return true;
}

static bool is_same(Value found, Value expected) {
    bool same =
        expected.node && is_a(found, expected.node->type) &&
        str_equal(text_of(found), text_of(expected)) && item_count(found) == item_count(expected) &&
        obeyed_key_count(found) == obeyed_key_count(expected) && has_members(found, expected);
    for (size_t i = 0; same && i < item_count(expected); i++) {
        same = is_same(item_at(found, i), item_at(expected, i));
    }
    return same;
}

// People may add configs of their own after farm's, as long as the loader's default stays.
static bool configs_fit(Value found, Value expected) {
    for (size_t i = 1; i < item_count(found); i++) {
        if (member(item_at(found, i), STR("default")).node ||
            str_is(text_of(member(item_at(found, i), STR("config_name"))), "default")) {
            return false;
        }
    }
    return is_same(item_at(found, 0), item_at(expected, 0));
}

static bool load(Str text, yaml_document_t *document, Error *error) {
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        abort(); // out of memory
    }
    yaml_parser_set_input_string(&parser, (const unsigned char *)text.data, text.length);
    // The header starts on the second line of its file.
    bool loaded = yaml_parser_load(&parser, document) ||
                  error_set(error, "its header is not valid YAML in line %zu: %s",
                            parser.problem_mark.line + 2, parser.problem ? parser.problem : "");
    yaml_parser_delete(&parser);
    return loaded;
}

static bool documents_fit(yaml_document_t *found, yaml_document_t *expected, Error *error) {
    Value has = {found, yaml_document_get_root_node(found)};
    Value needs = {expected, yaml_document_get_root_node(expected)};
    if (!configs_fit(member(has, STR("configs")), member(needs, STR("configs")))) {
        return error_set(error, "`configs` in its header is missing, changed or of other data");
    }
    return has_members(member(has, STR("dataset_info")), member(needs, STR("dataset_info"))) ||
           error_set(error, "`dataset_info` in its header lacks the data's fields or counts");
}

bool card_header_fits(Str found, Str expected, Error *error) {
    if (found.length > HEADER_MAX_BYTES) {
        return error_set(error, "its header is larger than the limit of %d KiB",
                         HEADER_MAX_BYTES >> 10);
    }
    yaml_document_t has = {0};
    yaml_document_t needs = {0};
    bool fits = load(found, &has, error) && load(expected, &needs, error) &&
                documents_fit(&has, &needs, error);
    yaml_document_delete(&has);
    yaml_document_delete(&needs);
    return fits;
}
