// The values that docs/launch-contract.md gives an argument by its type and name alone, for a
// launch of extent N. The generator starts from them, and a record that states no launch gets them.
#pragma once

#include "language/type.h"

enum { CONTRACT_LEAST_EXTENT = 16, CONTRACT_MOST_EXTENT = 64, CONTRACT_BLOCK = 256 };

typedef struct {
    bool is_bounded;     // otherwise it is any value of its type
    bool follows_extent; // the upper end is N + `high`
    bool is_sorted;
    bool is_unit; // a quaternion, or the rotation of a transform
    double low;
    double high;
} ContractValues;

typedef enum { CONTRACT_N, CONTRACT_N_PLUS_ONE, CONTRACT_N_CUBED } ContractLength;

// An argument or a struct's field that is not an array.
ContractValues contract_single(Type type);
ContractValues contract_elements(Type element, Str array_name);

// Of a 1-D array.
ContractLength contract_length(Str array_name);
