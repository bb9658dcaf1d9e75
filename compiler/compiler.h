// Python text in, the C++ that Warp generates for it out: byte for byte, or a refusal.
//
// A Compiler holds one module at a time. Results stay valid until the next parse or build, and as
// long as the source text does. A refusal leaves the compiler ready for the next module.
#pragma once

#include "common/buffer.h"
#include "compiler/diagnostic.h"
#include "compiler/shape/shape.h"
#include "compiler/syntax/ast.h"
#include "language/target.h"

// A record's `python_source` stands after these lines in a file of this name.
#define COMPILER_RECORD_PRELUDE "import warp as wp\n\n"
#define COMPILER_RECORD_FILE "kernel.py"

enum { COMPILER_MAX_SOURCE_BYTES = 4 << 20, COMPILER_DEFAULT_BLOCK_DIM = 256 };

typedef enum { DEVICE_CUDA, DEVICE_CPU } Device;
typedef enum { CODE_SUPPORT, CODE_FORWARD, CODE_BACKWARD } CodePart;

typedef struct {
    const char *name; // the base name, which Warp's comments quote
    Str text;
    const char *path; // beside which its imports are looked for; NULL if it stands alone
} SourceFile;

// Zeroed, they are the defaults. The texts must last as long as the compiler.
typedef struct {
    unsigned block_dim;      // the threads in a CUDA block; `wp.tile` makes a tile of that size
    const char *warp_folder; // the installed package, whose Python files are read when imported
    const char *search_path; // more folders of modules, as in $PYTHONPATH
    Str defines;             // lines of `NAME=VALUE`, for what only running Python would give
} CompilerSettings;

// To Warp, a negative index counts from the end. A generated kernel is proved to have none.
typedef enum { PLAIN_INDICES_ANY, PLAIN_INDICES_NONNEGATIVE } PlainIndices;

typedef struct Compiler Compiler;
struct Program;

Compiler *compiler_create(const Target *target);
void compiler_destroy(Compiler *compiler);

void compiler_configure(Compiler *compiler, CompilerSettings settings);

// Sets `warp_folder` to the Warp that `farm verify` would use, if there is one.
void compiler_use_installed_warp(Compiler *compiler);

// Checks syntax only. That is enough for compiler_shape.
bool compiler_parse(Compiler *compiler, SourceFile file, Diagnostic *diagnostic);

// Parses, checks and lowers. After it, code can be emitted any number of times.
bool compiler_build(Compiler *compiler, SourceFile file, bool backward, Diagnostic *diagnostic);

// Call it before emitting for a device. A block of the CPU has one thread, and the types of tiles
// can depend on that, so a module with tiles is built again.
bool compiler_fit_device(Compiler *compiler, Device device, Diagnostic *diagnostic);

// The statements of the module that was last parsed or built.
const Node *compiler_tree(const Compiler *compiler);

// A fingerprint of the syntax tree without names, literal values, comments and docstrings.
uint64_t compiler_shape(Compiler *compiler, ShapeVersion version);

size_t compiler_kernel_count(const Compiler *compiler);

// How many more the file defines, in other modules than the one that was built.
size_t compiler_kernels_left_out(const Compiler *compiler);

// Whether the module has several kernels, and ends with a plain function, which launches them.
bool compiler_is_program(const Compiler *compiler);

// Whether the first kernel has a backward kernel.
bool compiler_has_adjoint(const Compiler *compiler);

// The kernels and structs that were last built.
const struct Program *compiler_program(const Compiler *compiler);

// Finds the lines of the last build where Warp's adjoint is known to be wrong, and gives their
// number.
enum { COMPILER_MAX_WARNINGS = 50 };
size_t compiler_check_gradients(const Compiler *compiler,
                                Diagnostic warnings[COMPILER_MAX_WARNINGS]);

// Appends the whole module, as `farm compile` prints it.
void compiler_emit_module(Compiler *compiler, Device device, Buffer *out);

// Appends one code field of a record. A blank line stands between two kernels.
void compiler_emit_part(Compiler *compiler, Device device, CodePart part, Buffer *out);

// Appends the structs through which the CPU's kernels get their arguments, which no field holds.
void compiler_emit_cpu_arguments(Compiler *compiler, Buffer *out);

// A code field as a JSON string, which is faster than escaping it afterwards.
void compiler_emit_part_as_json(Compiler *compiler, Device device, CodePart part, Buffer *out);

// The module that was last built, as plain CUDA. The text lasts until the next such call. It fails
// where farm cannot promise Warp's results. Either way the module is left fit for CUDA.
bool compiler_print_plain(Compiler *compiler, PlainIndices indices, Str *code,
                          Diagnostic *diagnostic);
