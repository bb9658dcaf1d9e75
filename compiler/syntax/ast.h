// The syntax tree of a Python module.
//
// Every node has the same form: a kind, a list of children, and at most one other detail. The
// comment on each kind lists its children in order; `?` marks one that may be a NODE_ABSENT. Where
// a part's place does not say what it is, as in a comprehension, a dictionary or a `try`, its
// `relation` is the token before it.
#pragma once

#include "compiler/syntax/names.h"
#include "compiler/syntax/number.h"

typedef enum {
    NODE_ABSENT,
    NODE_BLOCK, // statements...

    NODE_FUNCTION,    // `definition`; PARAMETERS, BLOCK, BLOCK of decorators, return type?
    NODE_CLASS,       // `definition`; TUPLE of bases, BLOCK, BLOCK of decorators
    NODE_PARAMETERS,  // PARAMETER...
    NODE_PARAMETER,   // `name`; annotation?, default?  `op` is `*`, `**` or `/` if it is special
    NODE_EXPRESSION,  // value
    NODE_ASSIGN,      // targets..., value
    NODE_AUGMENTED,   // `op`; target, value
    NODE_ANNOTATED,   // target, annotation, value?
    NODE_RETURN,      // value?
    NODE_IF,          // test, BLOCK, BLOCK for else
    NODE_WHILE,       // test, BLOCK, BLOCK for else
    NODE_FOR,         // target, iterable, BLOCK, BLOCK for else
    NODE_BREAK,       //
    NODE_CONTINUE,    //
    NODE_PASS,        //
    NODE_ASSERT,      // `text`; test, message?
    NODE_IMPORT,      // ALIAS...
    NODE_IMPORT_FROM, // `text` is the module; ALIAS...
    NODE_ALIAS,       // `text` is what is imported; the NAME that it binds?  `op` may be `as`
    NODE_GLOBAL,      // NAME...
    NODE_OTHER_STATEMENT, // host code only: `op` begins it, `text` describes it; its parts...

    NODE_NAME,            // `name`
    NODE_NUMBER,          // `number`, which may be True or False
    NODE_STRING,          // `text`, as written; the STRINGs that are joined to it...
    NODE_NONE,            //
    NODE_ELLIPSIS,        //
    NODE_ATTRIBUTE,       // `name`; value
    NODE_SUBSCRIPT,       // value, index
    NODE_SLICE,           // start?, stop?, step?
    NODE_CALL,            // callee, arguments...
    NODE_KEYWORD,         // `name`; value
    NODE_STARRED,         // `op` is `*` or `**`; value
    NODE_TUPLE,           // elements...
    NODE_LIST,            // elements...
    NODE_DICTIONARY,      // keys and values in turn, or the elements of a set...
    NODE_UNARY,           // `op`; operand
    NODE_BINARY,          // `op`; left, right
    NODE_BOOLEAN,         // `op` is `and` or `or`; operands...
    NODE_COMPARE,         // operands..., each but the first with its `relation`
    NODE_CONDITIONAL,     // test, value if true, value if false
    NODE_COMPREHENSION,   // host code only: element, parts...  `op` is its bracket, unless round
    NODE_OTHER_EXPRESSION // host code only: as a NODE_OTHER_STATEMENT
} NodeKind;

typedef struct {
    Name *name;
    uint32_t first_line;  // of the first decorator
    uint32_t last_line;   // of the last statement
    uint32_t body_column; // in bytes; 0 if the body is on the line of the `def`
    uint32_t first_node;  // by serial
    uint32_t node_count;
} Definition;

typedef struct Node Node;

struct Node {
    uint8_t kind;        // NodeKind
    uint8_t op;          // TokenKind
    uint8_t relation;    // TokenKind
    bool is_target : 1;  // a NAME that is being bound
    bool is_negated : 1; // its relation is `is not`
    uint16_t height;     // the parser bounds it, so walks may recurse
    uint16_t file;       // the `number` of its Source
    uint32_t line;       // where Python says that the node begins
    uint32_t offset;
    uint32_t end;    // of an argument of a call, without any parentheses around it
    uint32_t serial; // in its file; those of a definition are consecutive
    Node *child;
    Node *next;
    union {
        Name *name;
        const Number *number;
        const Str *text;
        const Definition *definition;
    };
};

// NOLINTBEGIN(bugprone-macro-parentheses): `node` is being declared
#define FOR_EACH_CHILD(node, parent)                                                               \
    for (const Node *node = (parent)->child; node; (node) = (node)->next)
// NOLINTEND(bugprone-macro-parentheses)

static inline const Node *node_child(const Node *node, size_t index) {
    for (node = node->child; index > 0; index--) {
        node = node->next;
    }
    return node;
}

static inline size_t node_child_count(const Node *node) {
    size_t count = 0;
    FOR_EACH_CHILD(child, node) {
        count++;
    }
    return count;
}

// Bytes count as one too. The tree does not show the expressions in its fields.
static inline bool node_is_format_string(const Node *node) {
    return node->kind == NODE_OTHER_EXPRESSION && node->op == TOKEN_STRING;
}

// Whether no kernel or function can contain such a node.
static inline bool node_kind_is_for_host(NodeKind kind) {
    return kind == NODE_FUNCTION || kind == NODE_CLASS || kind == NODE_OTHER_STATEMENT ||
           kind == NODE_DICTIONARY || kind == NODE_COMPREHENSION || kind == NODE_OTHER_EXPRESSION;
}

static inline bool node_is_literal(const Node *node) {
    return node->kind >= NODE_NUMBER && node->kind <= NODE_ELLIPSIS;
}

// A number with a minus sign.
static inline bool node_is_negative_literal(const Node *node) {
    return node->kind == NODE_UNARY && node->op == TOKEN_MINUS && node->child->kind == NODE_NUMBER;
}

// A statement that is only a literal, as a docstring is.
static inline bool node_is_docstring(const Node *node) {
    return node->kind == NODE_EXPRESSION && node_is_literal(node->child);
}
