#include "compiler/host/arithmetic.h"

#include <math.h>

// Doubles hold every integer up to this exactly.
#define EXACT_LIMIT ((Integer)1 << 53)

static bool fits(Integer value, Integer limit) {
    return value >= -limit && value <= limit;
}

static bool give_int(Integer value, Number *result) {
    *result = number_int(value);
    return fits(value, INTEGER_LIMIT);
}

bool arithmetic_unary(TokenKind op, Number operand, Number *result) {
    if (op == TOKEN_NOT) {
        *result = number_bool(!number_is_true(operand));
        return true;
    }
    if (operand.kind == NUMBER_FLOAT) {
        *result = op == TOKEN_MINUS ? number_negated(operand) : operand;
        return op != TOKEN_TILDE;
    }
    Integer value = number_integer(operand);
    return give_int(op == TOKEN_MINUS ? -value : op == TOKEN_TILDE ? ~value : value, result);
}

static bool multiply(Integer a, Integer b, Integer *product) {
    return !__builtin_mul_overflow(a, b, product) && fits(*product, INTEGER_LIMIT);
}

static bool integer_power(Integer base, Integer exponent, Number *result) {
    Integer power = 1;
    for (Integer i = 0; i < exponent; i++) {
        if (i > 64 || !multiply(power, base, &power)) {
            return false;
        }
    }
    return give_int(power, result);
}

// Python rounds a quotient down, and a remainder takes the sign of the divisor.
static Integer floor_remainder(Integer a, Integer b) {
    Integer remainder = a % b;
    return remainder != 0 && (remainder < 0) != (b < 0) ? remainder + b : remainder;
}

static bool integer_binary(TokenKind op, Integer a, Integer b, Number *result) {
    Integer product = 0;
    // clang-format off
    switch (op) {
    case TOKEN_PLUS:         return give_int(a + b, result);
    case TOKEN_MINUS:        return give_int(a - b, result);
    case TOKEN_STAR:         return multiply(a, b, &product) && give_int(product, result);
    case TOKEN_DOUBLE_SLASH: return b != 0 && give_int((a - floor_remainder(a, b)) / b, result);
    case TOKEN_PERCENT:      return b != 0 && give_int(floor_remainder(a, b), result);
    case TOKEN_DOUBLE_STAR:  return integer_power(a, b, result);
    case TOKEN_AMPERSAND:    return give_int(a & b, result);
    case TOKEN_BAR:          return give_int(a | b, result);
    case TOKEN_CARET:        return give_int(a ^ b, result);
    case TOKEN_LEFT_SHIFT:   return b >= 0 && b < 64 && give_int(a * ((Integer)1 << b), result);
    case TOKEN_RIGHT_SHIFT:  return b >= 0 && b < 64 && give_int(a >> b, result);
    default:                 return false;
    }
    // clang-format on
}

static bool give_float(double value, Number *result) {
    *result = number_float(value);
    return true;
}

static bool give_bool(bool value, Number *result) {
    *result = number_bool(value);
    return true;
}

static bool real_binary(TokenKind op, double a, double b, Number *result) {
    // clang-format off
    switch (op) {
    case TOKEN_PLUS:          return give_float(a + b, result);
    case TOKEN_MINUS:         return give_float(a - b, result);
    case TOKEN_STAR:          return give_float(a * b, result);
    case TOKEN_SLASH:         return b != 0 && give_float(a / b, result);
    case TOKEN_PERCENT:       return a >= 0 && b > 0 && give_float(fabs(fmod(a, b)), result);
    case TOKEN_DOUBLE_STAR:   return isfinite(pow(a, b)) && give_float(pow(a, b), result);
    case TOKEN_LESS:          return give_bool(a < b, result);
    case TOKEN_GREATER:       return give_bool(a > b, result);
    case TOKEN_LESS_EQUAL:    return give_bool(a <= b, result);
    case TOKEN_GREATER_EQUAL: return give_bool(a >= b, result);
    case TOKEN_EQUAL:         return give_bool(a == b, result);
    case TOKEN_NOT_EQUAL:     return give_bool(a != b, result);
    default:                  return false;
    }
    // clang-format on
}

static bool is_exact(Number number) {
    return number.kind == NUMBER_FLOAT || fits(number_integer(number), EXACT_LIMIT);
}

bool arithmetic_binary(TokenKind op, Number left, Number right, Number *result) {
    bool is_comparison = op >= TOKEN_LESS;
    bool gives_float = left.kind == NUMBER_FLOAT || right.kind == NUMBER_FLOAT ||
                       op == TOKEN_SLASH || (op == TOKEN_DOUBLE_STAR && right.is_negative);
    if (is_comparison || gives_float) {
        return is_exact(left) && is_exact(right) &&
               real_binary(op, number_real(left), number_real(right), result);
    }
    bool is_logical = left.kind == NUMBER_BOOL && right.kind == NUMBER_BOOL &&
                      (op == TOKEN_AMPERSAND || op == TOKEN_BAR || op == TOKEN_CARET);
    return integer_binary(op, number_integer(left), number_integer(right), result) &&
           (!is_logical || give_bool(result->magnitude, result));
}
