// Everything that one compilation knows: the Python files that were imported, what they defined,
// and the types that are numbered across all of them.
#pragma once

#include "common/text.h"
#include "compiler/compiler.h"
#include "compiler/module/definition.h"
#include "compiler/module/layout.h"
#include "compiler/syntax/lexer.h"

enum {
    PROGRAM_MAX_FILES = 1 << 15, // with the pieces of f-strings, and annotations in quotes
    PROGRAM_MAX_STRUCTS = 1 << 14,
    PROGRAM_MAX_TUPLE_TYPES = 4096,
    PROGRAM_MAX_OVERLOADS = 1024, // of one name, or instances of one generic definition
    PROGRAM_MAX_PARAMETERS = 512, // or fields
    PROGRAM_MAX_LENGTH = 240,     // of a vector, or of a side of a matrix
    PROGRAM_MAX_CALL_DEPTH = 100, // or depth of structs in structs
    PROGRAM_MAX_RANK = 4,         // of a launch
};

typedef struct {
    const Type *elements;
    size_t count;
} TupleType;

// A Python file, or a package.
struct Module {
    Str name;         // with its packages
    Str folder;       // if it is a package
    const Node *tree; // NULL for a package without a file of its own
    Environment globals;
    Object object;
    bool is_main;
    bool has_failed;       // an exception has ended its import
    bool is_part_of_warp;  // `import warp` has imported it already
    bool shadows_builtins; // some global has the name of a built-in function
};

// The state of following host code (see host/host.h).
typedef struct {
    unsigned doubt;            // above 0 in code that may not run, or may run many times
    unsigned doubtful_imports; // above 0 in a file that may not be imported at this point
    unsigned depth;
    unsigned calls;
    size_t steps;
    size_t patience; // the step from which loops and calls are no longer followed
    size_t bytes_read;
    size_t surprises;           // counts what might have raised an exception
    size_t undefined_names;     // and what certainly has
    Str roots;                  // where the project's own modules are, with colons between
    NameMap modules;            // Object, by full name
    NameMap defines;            // Object, by dotted name
    Objects hidden_collections; // see host/hidden.c
    Objects hidden_owners;      // classes and instances
    const Flaw *unread;         // a file that may define functions, but could not be read
} Host;

typedef struct Spellings Spellings;
typedef struct KnownCalls KnownCalls;

// What outlasts a program, because the next one mostly needs the same. Zeroed, it is empty.
typedef struct {
    Names names;
    NameMap meanings; // see library.h; they lie in the arena of the names
    Arena arena;      // is reset for each program
    LexerStorage tokens;
    Buffer scratch; // for text on its way into the arena or into a hash
    Buffer sources; // Source *, by a node's `file`
    Buffer structs; // Struct *, by a type's `detail`
    Buffer tuples;  // TupleType, likewise
} Storage;

struct Program {
    const Target *target;
    const Builtins *builtins;
    const CompilerSettings *settings;
    Storage *storage;
    Arena *arena;
    Buffer *scratch;
    Spellings *spellings;
    KnownCalls *known_calls;
    Diagnostic *diagnostic; // a refusal is written here...
    jmp_buf *refused;       // ...and then jumps here

    Layouts layouts;
    Module *main;
    Host host;
    Environment config;      // what has been assigned to wp.config
    bool backward;           // unless that says otherwise
    NameMap units;           // Unit, by name
    NameMap keys;            // Key, for each name of a function or struct
    Function *last_kernel;   // that the main file's own code has defined
    size_t own_kernel_count; // of the main file, in any module
    Instances built_early;   // by Warp, while the files were being imported

    unsigned hashing; // counts the times that kernels have been hashed
    size_t bytes_hashed;
    bool met_late_static;
    size_t effort;  // spent on lowering so far
    unsigned depth; // to which lowering has descended, through calls too
    unsigned calls; // the functions that are being lowered

    // What is printed. Structs and functions come after whatever they need themselves.
    const Unit *unit;
    Options options;
    Instances kernels;
    Instances functions;
    Struct *used_structs;
    Struct *last_used_struct;
};

void storage_free(Storage *storage);

// Forgets the last program.
void storage_reset(Storage *storage);

// `name` is what Warp's comments quote, and `path` what messages do.
const Node *program_parse(Program *program, const char *name, const char *path, Str text);

// The same, but a refusal gives NULL and, unless that is NULL, its message in `reason`.
const Node *program_try_parse(Program *program, const char *path, Str text, const char **reason);

static inline const Source *program_source(const Program *program, const Node *node) {
    return ((Source *const *)program->storage->sources.data)[node->file];
}

static inline Struct *program_struct(const Program *program, Type type) {
    return ((Struct **)program->storage->structs.data)[type.detail];
}

static inline TupleType program_tuple(const Program *program, Type type) {
    return ((const TupleType *)program->storage->tuples.data)[type.detail];
}

Type program_tuple_type(Program *program, const Node *node, const Type *elements, size_t count);

Type program_tile_type(Program *program, const Node *node, Tile tile);

// The name with this text, which need not stand in any file.
const Name *program_name(Program *program, Str text);

// Text in the arena.
Str program_format(const Program *program, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// The scratch buffer, emptied, and then what has been written to it, in the arena.
Buffer *program_begin_text(const Program *program);
Str program_end_text(const Program *program);
