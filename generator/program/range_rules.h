// The range rules that the table of operations refers to. `low` and `high` are the parameters in an
// operation's row.
#pragma once

#include "generator/program/operations.h"

// Operators.
RangeRule rule_logic, rule_order, rule_equality, rule_add, rule_subtract, rule_multiply,
    rule_divide, rule_remainder, rule_negate, rule_invert, rule_bit_and, rule_bit_merge,
    rule_shift_left, rule_shift_right;

// Scalar functions.
RangeRule rule_min, rule_max, rule_abs, rule_clamp, rule_select, rule_lerp, rule_smoothstep,
    rule_copy_sign, rule_nonzero, rule_fraction, rule_root, rule_cube_root, rule_power, rule_exp,
    rule_sine, rule_cosine, rule_sinh, rule_cosh, rule_arc_cosine;
RangeRule rule_fixed;      // from `low` to `high`
RangeRule rule_sign;       // the same, of an operand that can have either sign
RangeRule rule_rounding;   // moves the operand by `low` to `high`
RangeRule rule_scaling;    // the operand times `high`
RangeRule rule_log;        // the natural logarithm times `high`
RangeRule rule_odd;        // takes magnitudes up to `low`, and multiplies them by at most `high`
RangeRule rule_saturating; // odd, with slope `low` at zero, and tending to `high`

// Vectors, matrices, rotations and transforms.
RangeRule rule_dot, rule_length, rule_length_squared, rule_normalize, rule_outer,
    rule_multiply_components, rule_position, rule_diagonal, rule_transpose, rule_trace,
    rule_determinant, rule_inverse, rule_factors, rule_eigen, rule_rotate, rule_rigid;
RangeRule rule_gather;   // the components are those of the operands
RangeRule rule_linear;   // at most `high` times the operand's magnitude
RangeRule rule_bilinear; // at most `high` times the product of the operands' magnitudes
RangeRule rule_unit;     // of length one
RangeRule rule_of_unit;  // the same, of a first operand of length one

// Atomics and random numbers.
RangeRule rule_atomic;
RangeRule rule_uniform; // between the last two operands, or else from `low` to `high`
RangeRule rule_noise;   // from `low` to `high`, at a point that is not too far out
