// What the two walks over a function share: presence.c finds the traits that it has, and use.c
// those that matter to its results.
#pragma once

#include "common/number_map.h"
#include "compiler/ir.h"
#include "compiler/traits/trait.h"

// Of a function, with all that it calls.
typedef struct {
    KernelTraits traits;
    unsigned loops; // counted up to 2
    bool writes_arrays;
} Summary;

typedef struct {
    const Instance *instance;
    const NumberMap *places; // in `summaries`, from 1, by the address of an Instance
    const Summary *summaries;
} Survey;

static inline const Fact *survey_fact(const Survey *survey, const Node *node) {
    return instance_fact(survey->instance, node);
}

// That of the user's function which the node calls. It is all zero if there is none.
Summary survey_callee(const Survey *survey, const Node *node);

// Those that an expression or the heading of a loop has by itself, without its parts.
Traits survey_own_traits(const Survey *survey, const Node *node);

// Whether an expression is made of constants alone.
bool survey_is_fixed(const Survey *survey, const Node *node);

// The subscript of an array through which a target is reached, or NULL if that is a local.
const Node *survey_written_element(const Survey *survey, const Node *target);

// Each fills in its part of the summary.
void presence_find(const Survey *survey, Summary *summary);
void use_find(const Survey *survey, Summary *summary);
