// Follows host code as importing it would, without running anything: no file is written, no library
// is called, and the work is bounded.
//
// Whatever cannot be known is an unknown object, which is refused only if a kernel needs it. Code
// that may or may not run is followed *in doubt*: what it binds or changes becomes unknown, and
// what it defines for Warp makes a flaw wherever the text depends on it.
#pragma once

#include "compiler/module/refusal.h"

enum {
    HOST_MAX_DEPTH = 2500, // of expressions, blocks, calls and imports inside each other
    HOST_MAX_CALLS = 64,   // inside each other; deeper ones are in doubt
    HOST_PATIENCE =
        1 << 18, // steps for one top-level statement; later loops and calls are in doubt
    HOST_MAX_STEPS = 1 << 22, // beyond one for each byte of source
    HOST_MAX_ITEMS = 1 << 16, // of a computed list, or bytes of a computed string
    HOST_MAX_KEYS = 2048,     // of a dictionary
};

// A file's top level, the body of a class, or one call of a function.
struct Frame {
    Program *program;
    Module *module;
    Environment *names;
    Environment *enclosing; // what the functions that are defined here can see
    NameMap outer_names;    // the Environment of each that is declared global or nonlocal
    Str qualifier;          // as in `make.<locals>.`
    Frame *around;          // if this is a comprehension
    Class *class;           // whose body this is
    const Object *self;     // the first argument
    const Object *result;
};

typedef struct {
    const Name *name;
    const Object *value;
} Keyword;

struct Invocation {
    const Node *node;
    const Object *callee;
    Objects positional;
    Keyword *keywords;
    size_t keyword_count;
    bool is_continued; // some of the arguments come from an earlier call
    bool is_vague;     // something unknown is unpacked among the arguments
};

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Answer;

// How a statement ends. FLOW_MAYBE is a jump that is in doubt.
typedef enum { FLOW_NEXT, FLOW_BREAK, FLOW_CONTINUE, FLOW_RETURN, FLOW_RAISE, FLOW_MAYBE } Flow;

// In execute.c.
Flow execute_block(Frame *frame, const Node *first);
void execute_module(Program *program, Module *module);

// In evaluate.c. None gives NULL.
const Object *evaluate(Frame *frame, const Node *node);

// For a value of which all the items are taken at once, as those of a generator might not be.
const Object *evaluate_whole(Frame *frame, const Node *node);

// For a value that syntax may hand to its own special methods.
const Object *evaluate_operand(Frame *frame, const Node *node);
const Object *evaluate_text(Frame *frame, Str expression);

// Counts a step, and a level of nesting until host_leave.
void host_enter(Program *program, const Node *node);

static inline void host_leave(Program *program) {
    program->host.depth--;
}

static inline bool host_is_patient(const Program *program) {
    return program->host.steps < program->host.patience;
}

// In bind.c.
void host_bind(Frame *frame, const Name *name, const Object *value);
void host_assign(Frame *frame, const Node *target, const Object *value);
void host_set_attribute(Frame *frame, const Object *owner, const Name *name, const Object *value);

// `globals()[key] = value`. Either may be unknown.
void host_set_global(Frame *frame, Module *module, const Object *key, const Object *value);

// In doubt.c. Each name that the code could bind becomes unknown.
void host_forget_targets(Frame *frame, const Node *node);

void host_forget_names(Environment *names);

// The object is about to change in an unknown way.
void host_forget(Frame *frame, const Object *object);

// The object is handed to unknown code, which may change it or call it.
void host_escape(Frame *frame, const Node *where, const Object *object);
const Object *host_call_unknown(Frame *frame, const Invocation *call);
void host_call_in_doubt(Frame *frame, const Node *where, const Object *callee);

// In hidden.c. From now on, something unknown may stand for the object, which may be NULL.
void host_hide(Program *program, const Object *object);
void host_hide_all(Program *program, Objects objects);
void host_hide_names(Program *program, const Environment *names);

// The items of `owner`, or one of its attributes, are about to change. It matters if it is unknown.
void host_change_unknown(Frame *frame, const Node *where, const Object *owner);
void host_change_unknown_attribute(Program *program, const Object *owner, const Name *name);

// In call.c.
const Object *host_call(Frame *frame, const Invocation *call);
const Object *host_call_with(Frame *frame, const Node *where, const Object *callee,
                             const Object *argument);
const Object *host_evaluate_call(Frame *frame, const Node *node);
const Object *host_define(Frame *frame, const Node *node);

// What calls `call->callee` with these arguments before any others.
const Object *host_partial(Program *program, const Invocation *call);
const Object *host_bind_method(Program *program, const Object *method, const Object *receiver);

// The argument in that position or with that keyword, or NULL.
const Object *host_argument(const Invocation *call, size_t position, const char *keyword);

// The one argument, or NULL if there are others.
const Object *host_only_argument(const Invocation *call);

// In class.c.
const Object *host_define_class(Frame *frame, const Node *node);
const Object *host_instantiate(Frame *frame, const Invocation *call);
const Object *host_next_enumerator(Frame *frame, const Invocation *call);
const Object *host_super(Frame *frame, const Invocation *call);

// If the object is an instance, calls in doubt the methods that operators and statements may call.
void host_doubt_special_methods(Frame *frame, const Node *where, const Object *object);

// Whether a class's member has a say in reading or setting the attribute of its name.
bool host_is_descriptor(Program *program, const Object *member);

// Adds the members of an IntEnum in their order, without aliases. Fails for any other class.
bool host_enumerators(Program *program, const Class *class, Objects *items);

// In attribute.c. NULL if the owner is sure to have no such attribute.
const Object *host_attribute(Frame *frame, const Node *where, const Object *owner,
                             const Name *name);

// In operator.c.
Answer host_truth(const Object *object);
Answer host_equal(Program *program, const Object *a, const Object *b);
const Object *host_unary(Program *program, TokenKind op, const Object *operand);
const Object *host_binary(Program *program, TokenKind op, const Object *left, const Object *right);

// `operand` is the node of `right`, which has the relation.
Answer host_compare(Program *program, const Node *operand, const Object *left, const Object *right);

// In collection.c. Fails unless all the items are known, and their order.
bool host_items(Program *program, const Object *iterable, Objects *items);
const Object *host_index(Program *program, const Object *owner, const Object *index);
const Object *host_slice(Program *program, const Object *owner, const Object *const bounds[3]);
void host_set_item(Frame *frame, const Object *owner, const Object *index, const Object *value);
void host_update(Frame *frame, const Object *dictionary, const Object *other);
Answer host_contains(Program *program, const Object *owner, const Object *item);
bool host_changes_collection(Str method);
const Object *host_collection_method(const Object *owner, Str name);

// In text.c.
const Object *host_string_literal(Frame *frame, const Node *node);
const Object *host_string_method(Str name);

// Adds the text of each field of an f-string. Fails if one has a conversion or a format.
bool host_string_fields(Program *program, const Node *node, Objects *fields);

// Appends what `str` gives. Fails if that is not known.
bool host_append_str(Buffer *out, const Object *object);

// In python.c: Python's built-in of that name, or NULL.
const Object *host_python_builtin(Str name);

// A table of functions, by name. It ends with an empty name.
typedef struct {
    const char *name;
    Object object;
} HostEntry;

#define HOST_FUNCTION(name, function)                                                              \
    {                                                                                              \
        name, {                                                                                    \
            .kind = OBJECT_HELPER, .run = (function)                                               \
        }                                                                                          \
    }

const Object *host_find_entry(const HostEntry *entries, Str name);
