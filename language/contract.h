// The values that docs/launch-contract.md gives an argument by its type and name alone, for a
// launch of extent N. The generator starts from them, and a record that states no launch gets them.
#pragma once

#include "language/type.h"

enum { CONTRACT_LEAST_EXTENT = 16, CONTRACT_MOST_EXTENT = 64, CONTRACT_BLOCK = 256 };

// Structure among the values of an input, beyond their range.
typedef enum {
    STRUCTURE_NONE,
    STRUCTURE_SORTED,
    STRUCTURE_INCREASING,
    STRUCTURE_OFFSETS,
    STRUCTURE_PERMUTATION,
    STRUCTURE_UNIT,
    STRUCTURE_SYMMETRIC,
    STRUCTURE_DEFINITE,
    STRUCTURE_COUNT
} Structure;

extern const char *const STRUCTURE_NAMES[STRUCTURE_COUNT];

// STRUCTURE_NONE if no form has that name.
Structure structure_named(Str name);

// Whether an input of the type, which may be an array, can have the form.
bool structure_suits(Structure form, Type type);

typedef struct {
    bool is_bounded;     // otherwise it is any value of its type
    bool follows_extent; // the upper end is N + `high`
    Structure form;
    double low;
    double high;
} ContractValues;

typedef enum { CONTRACT_N, CONTRACT_N_PLUS_ONE, CONTRACT_N_CUBED } ContractLength;

// An argument or a struct's field that is not an array.
ContractValues contract_single(Type type);
ContractValues contract_elements(Type element, Str array_name);

// Of a 1-D array.
ContractLength contract_length(Str array_name);
