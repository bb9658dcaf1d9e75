// The grammar of kernels, as read from generator/library/. docs/generator.md has its notation.
//
// A part is something that a kernel can contain: a velocity, an activation, a whole integrator.
// It is an input, or is made by one of its rules, whose body may call for other parts.
#pragma once

#include "common/arena.h"
#include "common/error.h"
#include "generator/program/operations.h"
#include "language/contract.h"

typedef struct Part Part;
typedef struct Node Node;
typedef struct Step Step;
typedef struct Rule Rule;

enum {
    RULE_MAX_LOCALS = 32,
    PART_MAX_PARAMETERS = 6,
    PART_MAX_RULES = 63,
    PART_MAX_RANK = 4,
    COST_UNBOUNDED = 4000
};

// Spellings for one thing. A kernel takes one group, and its words in turn: "a b c, x y z".
typedef struct {
    const Str *words;
    uint32_t count;
} NameGroup;

typedef struct {
    const NameGroup *groups;
    uint32_t count;
} Names;

// The words of a theme's group, which name a kernel's structs.
enum {
    THEME_SETTINGS_TYPE,
    THEME_SETTINGS,
    THEME_STATE_TYPE,
    THEME_STATE,
    THEME_ITEM_TYPE,
    THEME_ITEMS,
    THEME_ITEM,
    THEME_WORDS
};

// The operations that something costs at least, and how many more it has a use for.
typedef struct {
    int least;
    int appetite;
} Cost;

typedef enum {
    NODE_LITERAL,
    NODE_LOCAL,
    NODE_THREAD,    // I, J, K
    NODE_SIZE,      // D: the length of the kernel's vectors
    NODE_PART,      // $part, $part(x)
    NODE_ARRAY,     // &part
    NODE_INDEX,     // x[i], and x[] for the thread's own element
    NODE_SHAPE,     // x.shape[0], and extent(0) for the launch's
    NODE_OPERATION, // x + y, sqrt(x)
    NODE_CONSTRUCT, // float(n), vec(x, y)
    NODE_CHOICE,    // {x, y}
    NODE_QUALIFIED, // x "words", as one of those
    NODE_TERNARY,
    NODE_TUPLE,
    NODE_ASSUME, // x as 0..1
    NODE_TRUST,  // x trust 0..1
    NODE_SAFE,   // safe(x): x, kept above zero if it needs to be
} NodeKind;

typedef struct Literal {
    Type type;
    Str text;
    double value;
} Literal;

// Small, and shared where it is a plain leaf, so that a category's rules fit the processor's cache.
struct Node {
    uint8_t kind;     // NodeKind
    uint8_t count;    // of children
    bool calls_parts; // it or a child may add lines by expanding a rule
    int16_t number;   // of a local, a thread index or an axis
    union {
        Part *part;
        const Operation *operation;
        Type type; // a vector or matrix without rows takes the kernel's size
        const Literal *literal;
        const Range *range;    // that is assumed
        const Rule *qualifier; // has its phrase and nothing else
    };
    Node *children[];
};

typedef enum {
    STEP_VALUE,  // a call for its effect, or the rule's result
    STEP_ASSIGN, // to a local, one of its components, several locals or an array element
    STEP_LAUNCH, // i, j = tid()
    STEP_IF,
    STEP_FOR,
    STEP_WHILE,
    STEP_BREAK,
    STEP_CONTINUE,
    STEP_RETURN,
    STEP_REPEAT, // while the budget lasts; `maybe` is at most once
    STEP_WITHIN, // need x within 0..1
    STEP_KEEP,   // keep x, y: they are not written in place
    STEP_SPANS,  // need x spans -1..1
} StepKind;

struct Step {
    StepKind kind;
    uint32_t assigned; // the locals that its blocks assign, as bits
    int line;
    Str comment;
    Str gloss;          // what stands for it in the specification
    Node *gloss_slots;  // a tuple, in the order of the text
    const Rule *remark; // of a `maybe`: a rule that has its phrase and nothing else
    Node *target;
    Node *value;                // for a loop over a range, a tuple of its bounds
    const Operation *operation; // of an augmented assignment
    Step *body;
    Step *next;
    Step *otherwise;
    const Range *range;
    int limit;    // of repeats, or of a while loop's trips
    int appetite; // of all repeats
    Cost cost;    // of one
};

typedef struct {
    Str key;
    Names names;
    const Range *invariant; // what `within` promises, or NULL
} Local;

// What a rule may ask of its kernel with `when`.
typedef enum {
    WHEN_VEC2 = 1 << 0,
    WHEN_VEC3 = 1 << 1,
    WHEN_VEC4 = 1 << 2,
    WHEN_1D = 1 << 3,
    WHEN_2D = 1 << 4,
    WHEN_3D = 1 << 5,
    WHEN_4D = 1 << 6,
    WHEN_MENDED = 1 << 7, // the target short-circuits, and writes components in place
    WHEN_FORWARD = 1 << 8,
    WHEN_BACKWARD = 1 << 9,
    WHEN_PASSES = WHEN_FORWARD | WHEN_BACKWARD,
    WHEN_SIZES = WHEN_VEC2 | WHEN_VEC3 | WHEN_VEC4,
    WHEN_RANKS = WHEN_1D | WHEN_2D | WHEN_3D | WHEN_4D,
} Condition;

struct Rule {
    uint32_t id;
    uint32_t weight;
    uint32_t excluded; // the conditions under which it does not apply
    uint64_t unfit;    // the purposes that it does not serve, as bits
    Cost cost;
    int result;         // the local that holds the result if the body ends without one, or -1
    int16_t returns;    // how many `return value` steps it has
    bool has_name;      // words or a phrase; such a rule is used at most once in a kernel
    bool can_be_helper; // it has plain words, and its steps neither store nor leave the kernel
    bool is_qualifier;  // the words of an alternative, which follow the phrase around it
    bool has_loop;
    char initial; // of its part's name
    int line;
    Step *body;
    const Part *part;
    const Local *locals; // the part's parameters come first
    size_t local_count;
    Names words; // for naming a function or kernel
    Str phrase;  // for describing it
    Str comment; // the phrase, where it can stand above the rule's lines
};

typedef enum {
    PART_ACTION = 1,   // has no value
    PART_FRESH = 2,    // made anew at each mention, instead of once per kernel
    PART_FUNCTION = 4, // one helper function serves every mention
    PART_QUIET = 8,    // its rules compute the same, so a description need not tell which was taken
    PART_OWN = 16,     // each thread reads and writes its own row of the array
    PART_ALGORITHM = 32,
    PART_STATED = 64, // its values or shape do not follow from its names
} PartFlag;

// The length of an axis is `times` N to the power of `power`, and `plus` more.
typedef struct {
    int times;
    int power;
    int plus;
} Axis;

// Within an algorithm, a part may be held to some of its rules.
typedef struct Restriction {
    Part *part;
    Names words;      // the first of each of those rules
    uint64_t allowed; // a bit for each of them, once the grammar is linked
    struct Restriction *next;
} Restriction;

struct Part {
    uint32_t id;
    uint32_t flags;
    Cost cost;
    Rule *rules;
    size_t rule_count;
    size_t parameter_count;
    const uint8_t *tickets; // each rule's number as often as its weight; `rule_count` is the input
    uint32_t ticket_count;
    uint32_t input_weight; // of being an input, against its rules
    Names locals;
    Str name;
    Type type;
    Names arrays;
    Names arguments;
    Names outputs; // of an array that is only written
    Node *constants;
    int rank; // of its array where nothing else says, or 0 for the launch's
    Axis axes[PART_MAX_RANK];
    ContractValues elements; // of its array
    ContractValues argument;
    Names categories; // of an algorithm
    Restriction *restrictions;
    uint32_t excluded; // the conditions under which none of its rules applies
    uint64_t unfit;    // the purposes that none of them serves
    Str pattern;       // the action that an algorithm without rules stands for
    uint32_t weight;   // among the algorithms of a category
    Local *parameters;
    Names theme;
    const char *file; // NULL until it is defined
    int line;
    uint32_t naming_key; // the inputs of one file take the same group of their names
    Part *hidden; // of a user's part: the library's of that name, which serves unless it is defined
    Part *next;
    Part *next_alike;
};

enum { GRAMMAR_BUCKETS = 1024, GRAMMAR_MAX_PARTS = 30000, GRAMMAR_MAX_PURPOSES = 64 };

// A `category` line.
typedef struct Declaration {
    Str name;
    Str summary;
    const char *file;
    int line;
    struct Declaration *next;
} Declaration;

typedef struct {
    Arena arena;
    Part *buckets[GRAMMAR_BUCKETS];
    Part *parts;
    Declaration *categories; // in the order of the files
    Node *locals[RULE_MAX_LOCALS];
    Node *literals[GRAMMAR_BUCKETS];    // the latest of each hash
    Str purposes[GRAMMAR_MAX_PURPOSES]; // the words after `for`, by bit
    uint32_t purpose_count;
    uint32_t part_count;
    uint32_t library_count; // of the parts that are farm's own
    uint32_t rule_count;
} Grammar;

// A zeroed Grammar is empty. `text` must outlive it, and be padded if kernels are made from it.
bool grammar_read(Grammar *grammar, const char *file, Str text, Error *error);

// After the last file: checks that every part mentioned is defined, and works out the costs.
bool grammar_link(Grammar *grammar, Error *error);

// Creates the part, undefined, at its first mention.
Part *grammar_part(Grammar *grammar, Str name);
const Part *grammar_find_algorithm(const Grammar *grammar, Str name);
void grammar_free(Grammar *grammar);

static inline bool axis_is_plain(Axis axis) {
    return axis.times == 1 && axis.power == 1 && axis.plus == 0;
}

static inline bool part_is_input(const Part *part) {
    return part->input_weight > 0;
}
