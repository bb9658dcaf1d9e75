// The techniques that the task `rewrite` can ask for. Each is a rule about a kernel's traits, which
// a prompt states in full: one that must be put to use, and some that must be absent.
#pragma once

#include "common/buffer.h"
#include "common/error.h"
#include "compiler/traits/trait.h"

typedef struct Technique Technique;

// The one that a variant's `metadata.technique` stands for. NULL if no rule could tell it.
const Technique *technique_of_label(Str label);

// In a set of techniques, each has a bit.
uint64_t technique_bit(const Technique *technique);

// `fault` says what a model would have to change.
bool technique_check(const Technique *technique, KernelTraits kernel, Error *fault);

// The set of those whose check the kernel fails.
uint64_t techniques_failed(KernelTraits kernel);

// The set of those that ban something in it, so that no addition to it could pass their checks.
uint64_t techniques_contradicted(KernelTraits kernel);

// The technique's name and rule, as one line of a prompt.
void technique_append_rule(const Technique *technique, Buffer *out);
