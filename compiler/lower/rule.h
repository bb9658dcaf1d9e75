// Calls of the built-ins whose row in the table names a rule, and what the rules have in common:
// reading the constants among the arguments, and putting the C++ call together.
#pragma once

#include "compiler/lower/overload.h"

enum { RULE_MAX_PASSED = 16 };

typedef struct {
    Lowering *lowering;
    const Node *where;
    const Signature *signature;
    bool has_names;
    Values given; // by parameter; NULL where a default is left to the rule

    Callee callee;
    Value *passed[RULE_MAX_PASSED];
    size_t passed_count;
} RuleCall;

// The match has its numeric defaults filled in.
Value *rule_apply(Lowering *lowering, const Arguments *arguments, const Match *match);

// A call of a C++ function that no row describes, to be put together in the same way.
RuleCall rule_begin(Lowering *lowering, const Node *where, Str name, unsigned flags);

// The message follows the name of the built-in.
_Noreturn void rule_reject(const RuleCall *call, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

static inline bool rule_is(const RuleCall *call, const char *name) {
    return str_is(call->signature->name, name);
}

// NULL if the row has no such parameter, or leaves its default to the rule.
Value *rule_argument(const RuleCall *call, const char *name);

// These refuse an argument that is no constant of their kind.
Integer rule_integer(const RuleCall *call, const Value *value, const char *name);
bool rule_flag(const RuleCall *call, const char *name);
Dimensions rule_dimensions(const RuleCall *call, const char *name);

// A shape whose sizes are all above zero, and not too large.
Dimensions rule_shape(const RuleCall *call);

// The position of a string among the choices, which end with NULL. The first is the default.
size_t rule_choice(const RuleCall *call, const char *name, const char *const *choices);

// The type that `dtype` names, or `otherwise`.
Type rule_dtype(const RuleCall *call, Type otherwise);

// The elements of a tuple, with a new constant for each constant one, or a lone int as it is.
Values rule_ints(const RuleCall *call, const char *name);

void rule_pass(RuleCall *call, Value *value);
void rule_pass_all(RuleCall *call, Values values);
void rule_pass_zeros(RuleCall *call, size_t count);

// Each adds template arguments to the call.
void rule_instantiate(RuleCall *call, Str word);
void rule_instantiate_type(RuleCall *call, Type type);
void rule_instantiate_flag(RuleCall *call, bool flag);
void rule_instantiate_sizes(RuleCall *call, const int64_t *sizes, size_t count);

// The same for `dtype`, where Python's `float` and `int` keep their names. `float` is the default.
void rule_instantiate_dtype(RuleCall *call);

// Both write the call, with what has been passed. A void result is none.
Value *rule_finish(RuleCall *call, Type result);
Value *rule_finish_several(RuleCall *call, const Type *results, size_t count);
