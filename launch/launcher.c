#include "launch/launcher.h"

#include "language/launcher.h"

#include <ctype.h>

enum { HANDLE_SHAPE_OFFSET = 16 };

static const struct {
    const char *name;
    size_t size;
} SCALARS[] = {
    [LAUNCH_BOOL] = {"bool", 1},
    [LAUNCH_INT8] = {"signed char", 1},
    [LAUNCH_UINT8] = {"unsigned char", 1},
    [LAUNCH_INT16] = {"short", 2},
    [LAUNCH_UINT16] = {"unsigned short", 2},
    [LAUNCH_INT32] = {"int", 4},
    [LAUNCH_UINT32] = {"unsigned", 4},
    [LAUNCH_INT64] = {"long long", 8},
    [LAUNCH_UINT64] = {"unsigned long long", 8},
    [LAUNCH_FLOAT16] = {"__half", 2},
    [LAUNCH_FLOAT32] = {"float", 4},
    [LAUNCH_FLOAT64] = {"double", 8},
};

static const char HELPERS[] =
    "\ntemplate <class T> static T farm_read(const char *bytes) {\n"
    "    T value;\n"
    "    __builtin_memcpy(static_cast<void *>(&value), bytes, sizeof value);\n"
    "    return value;\n"
    "}\n"
    "struct FarmPointer {\n"
    "    const char *handle;\n"
    "    template <class T> operator T *() const { return farm_read<T *>(handle); }\n"
    "};\n";

static const char *find(Str text, Str part) {
    return text.length > 0 ? memmem(text.data, text.length, part.data, part.length) : NULL;
}

static Str rest_from(Str text, const char *cursor) {
    return str_between(cursor, text.data + text.length);
}

// From `start` at the beginning of a line, up to and including `end`. Empty if there is none.
static Str find_passage(Str code, Str start, Str end) {
    const char *first = find(code, start);
    while (first && first != code.data && first[-1] != '\n') {
        first = find(rest_from(code, first + 1), start);
    }
    const char *last = first ? find(rest_from(code, first), end) : NULL;
    return last ? str_between(first, last + end.length) : (Str){0};
}

static bool is_in_name(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static bool mentions(Str text, Str name) {
    for (const char *found = find(text, name); found;
         found = find(rest_from(text, found + 1), name)) {
        Str after = rest_from(text, found + name.length);
        if ((found == text.data || !is_in_name(found[-1])) &&
            (after.length == 0 || !is_in_name(after.data[0]))) {
            return true;
        }
    }
    return false;
}

// The name that ends the text.
static Str last_name(Str text) {
    const char *start = text.data + text.length;
    while (start > text.data && is_in_name(start[-1])) {
        start--;
    }
    return rest_from(text, start);
}

static void insert(Buffer *out, size_t position, Str text) {
    char *end = buffer_reserve(out, text.length);
    char *place = out->data + position;
    memmove(place + text.length, place, (size_t)(end - place));
    memcpy(place, text.data, text.length);
    out->length += text.length;
}

// A struct comes before those that hold it, so one pass from the last finds all that are needed.
static void insert_structs(Buffer *out, size_t position, Str code) {
    Buffer found = {0};
    for (Str next; (next = find_passage(code, STR("struct "), STR("\n};\n"))).length > 0;) {
        buffer_append(&found, (Str){(const char *)&next, sizeof next});
        code = rest_from(code, next.data + next.length);
    }
    for (size_t i = found.length / sizeof(Str); i-- > 0;) {
        Str definition = ((const Str *)found.data)[i];
        Str name = {definition.data + strlen("struct "), 0};
        while (is_in_name(name.data[name.length])) {
            name.length++;
        }
        if (name.length > 0 && mentions(rest_from(buffer_text(out), out->data + position), name)) {
            insert(out, position, STR("\n"));
            insert(out, position, definition);
        }
    }
    buffer_free(&found);
}

// An include that only the code behind the declaration needs would give part of the answer away.
static bool needs_include(Str interface, Str line) {
    static const struct {
        Str header;
        Str marks[3];
    } HEADERS[] = {
        {STR_INIT("cstdint"), {STR_INIT("int8_t"), STR_INIT("int16_t")}},
        {STR_INIT("cuda_fp16"), {STR_INIT("__half")}},
    };
    for (size_t i = 0; i < sizeof HEADERS / sizeof *HEADERS; i++) {
        for (const Str *mark = HEADERS[i].marks; mark->data; mark++) {
            if (str_contains(line, HEADERS[i].header) && str_contains(interface, *mark)) {
                return true;
            }
        }
    }
    return str_contains(line, STR("farm_math"));
}

bool launcher_append_interface(Buffer *out, Str plain_code) {
    Str declaration = find_passage(plain_code, STR(LAUNCHER_START), STR(")"));
    if (declaration.length == 0) {
        return false;
    }
    Buffer interface = {0};
    buffer_append(&interface, declaration);
    BUFFER_LITERAL(&interface, ";\n");
    insert_structs(&interface, 0, plain_code);
    size_t start = out->length;
    for (Str line; (line = find_passage(plain_code, STR("#include"), STR("\n"))).length > 0;) {
        if (needs_include(buffer_text(&interface), line)) {
            buffer_append(out, line);
        }
        plain_code = rest_from(plain_code, line.data + line.length);
    }
    buffer_append_cstring(out, out->length > start ? "\n" : "");
    buffer_append(out, buffer_text(&interface));
    buffer_free(&interface);
    return true;
}

// The parameters that are yet to be given a value.
typedef struct {
    Str rest; // each ends in a comma, but for the stream
    Str name; // of the first; empty once only the stream is left
} Parameters;

static void advance(Parameters *parameters) {
    int depth = 0;
    parameters->name = (Str){0};
    for (size_t i = 0; i < parameters->rest.length; i++) {
        const char *cursor = parameters->rest.data + i;
        depth += (*cursor == '<') - (*cursor == '>');
        if (*cursor == ',' && depth == 0) {
            parameters->name = last_name(str_between(parameters->rest.data, cursor));
            parameters->rest = rest_from(parameters->rest, cursor + 1);
            return;
        }
    }
}

static void append_read(Buffer *out, const char *type, size_t argument, size_t offset) {
    buffer_printf(out, "farm_read<%s>(arguments[%zu] + %zu), ", type, argument, offset);
}

static void append_pointer(Buffer *out, const LaunchArray *array) {
    buffer_printf(out, "FarmPointer{arguments[%zu] + %zu}, ", array->argument,
                  array->handle_offset);
}

static void append_extent(Buffer *out, const LaunchArray *array, int axis) {
    append_read(out, "int", array->argument,
                array->handle_offset + HANDLE_SHAPE_OFFSET + (size_t)axis * sizeof(int32_t));
}

static const LaunchArray *array_at(const LaunchInputs *inputs, size_t argument, size_t offset) {
    for (size_t i = 0; i < inputs->array_count; i++) {
        if (inputs->arrays[i].argument == argument && inputs->arrays[i].handle_offset == offset) {
            return &inputs->arrays[i];
        }
    }
    return NULL;
}

// One flat list initialises a number, a vector or a struct alike, whatever its padding.
static void append_value(Buffer *out, const LaunchInputs *inputs, size_t argument) {
    const LaunchLayout *layout = &inputs->arguments[argument].layout;
    const LaunchColumn *column = layout->columns;
    BUFFER_LITERAL(out, "{");
    for (size_t offset = 0; offset < layout->size; offset++) {
        const LaunchArray *array = array_at(inputs, argument, offset);
        if (array) {
            append_pointer(out, array);
            for (int axis = 0; axis < array->rank; axis++) {
                append_extent(out, array, axis);
            }
        } else if (column < layout->columns + layout->column_count && column->offset == offset) {
            for (size_t i = 0; i < column->count; i++) {
                append_read(out, SCALARS[column->scalar].name, argument,
                            offset + i * SCALARS[column->scalar].size);
            }
            column++;
        }
    }
    BUFFER_LITERAL(out, "}, ");
}

// An extent's name ends in underscores where an argument or a local has taken it.
static bool names_extent(Str name, Str array, Str suffix) {
    while (name.length > array.length + suffix.length && name.data[name.length - 1] == '_') {
        name.length--;
    }
    return str_starts_with(name, array) &&
           str_equal(rest_from(name, name.data + array.length), suffix);
}

static void append_argument(Buffer *out, const LaunchInputs *inputs, size_t argument,
                            Parameters *parameters) {
    const LaunchArray *array = array_at(inputs, argument, 0);
    Str name = parameters->name;
    advance(parameters);
    if (!array || !str_equal(array->name, inputs->arguments[argument].name)) {
        append_value(out, inputs, argument);
        return;
    }
    append_pointer(out, array);
    Str next =
        argument + 1 < inputs->argument_count ? inputs->arguments[argument + 1].name : STR("");
    for (int axis = 0; axis < array->rank; axis++) {
        if (!str_equal(parameters->name, next) &&
            names_extent(parameters->name, name, launcher_extent_suffix(array->rank, axis))) {
            append_extent(out, array, axis);
            advance(parameters);
        }
    }
}

bool launcher_append_call(Buffer *out, Str plain_code, const LaunchInputs *inputs, Error *error) {
    Str head = find_passage(plain_code, STR(LAUNCHER_START), STR("("));
    Str declaration = find_passage(plain_code, STR(LAUNCHER_START), STR(")"));
    if (head.length == 0 || declaration.length <= head.length) {
        return error_set(error, "its plain_code has no launcher");
    }
    Parameters parameters = {.rest = rest_from(declaration, head.data + head.length)};
    advance(&parameters);
    buffer_append_cstring(out, HELPERS);
    buffer_printf(out,
                  "extern \"C\" void " LAUNCHER_ENTRY
                  "(char *const *arguments, const int *size) {\n"
                  "    %.*s(",
                  STR_ARGS(last_name((Str){head.data, head.length - 1})));
    for (size_t i = 0; i < inputs->argument_count; i++) {
        if (parameters.name.length == 0) {
            return error_set(error, "its launcher does not take `%.*s`",
                             STR_ARGS(inputs->arguments[i].name));
        }
        append_argument(out, inputs, i, &parameters);
    }
    for (int axis = 0; parameters.name.length > 0; axis++, advance(&parameters)) {
        if (axis == inputs->axes) {
            return error_set(error, "its launch has no value for the launcher's `%.*s`",
                             STR_ARGS(parameters.name));
        }
        buffer_printf(out, "size[%d], ", axis);
    }
    BUFFER_LITERAL(out, "nullptr);\n}\n");
    return true;
}
