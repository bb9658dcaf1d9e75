#include "generator/program/range.h"

#include <math.h>

// exp(x) lies between (1 + x/n)^n and (1 - x/n)^-n. Here n is 2 to the power of HALVINGS.
enum { HALVINGS = 8, PIECES = 1 << HALVINGS };

int range_slack(Range range) {
    double by_value = range.high - EXTENT_MIN;
    return (int)greater(-SLACK_UNKNOWN, lesser(range.slack, by_value));
}

Range range_with_slack(Range range, double slack) {
    if (slack < range.slack) {
        range.slack = (int8_t)greater(slack, -SLACK_UNKNOWN);
        range.high = lesser(range.high, EXTENT_MAX + range.slack);
    }
    return range;
}

static double slack_plus(Range range, double amount) {
    int slack = range_slack(range);
    return slack == SLACK_UNKNOWN ? SLACK_UNKNOWN : slack + amount;
}

// Only integers have a slack, and it is worth carrying only if one operand has its own.
static bool has_slack(Range a, Range b) {
    return a.slack != SLACK_UNKNOWN || b.slack != SLACK_UNKNOWN;
}

Range range_join(Range a, Range b) {
    Range range = range_of(lesser(a.low, b.low), greater(a.high, b.high));
    range.flags = a.flags & b.flags & ~RANGE_DISTINCT;
    range.gap = (float)lesser(range_least_magnitude(a), range_least_magnitude(b));
    return has_slack(a, b) ? range_with_slack(range, greater(range_slack(a), range_slack(b)))
                           : range;
}

Range range_negate(Range range) {
    Range negated = range_of(-range.high, -range.low);
    negated.gap = range.gap;
    negated.flags = range.flags & ~RANGE_DISTINCT;
    return negated;
}

Range range_add(Range a, Range b) {
    Range range = range_of(a.low + b.low, a.high + b.high);
    range.flags = a.flags & b.flags & (RANGE_WHOLE | RANGE_SYMMETRIC);
    if (has_slack(a, b)) {
        return range_with_slack(range, lesser(slack_plus(a, b.high), slack_plus(b, a.high)));
    }
    return range;
}

Range range_multiply(Range a, Range b) {
    double p = a.low * b.low;
    double q = a.low * b.high;
    double r = a.high * b.low;
    double s = a.high * b.high;
    Range range =
        range_of(lesser(lesser(p, q), lesser(r, s)), greater(greater(p, q), greater(r, s)));
    range.flags = a.flags & b.flags & RANGE_WHOLE;
    return range;
}

Range range_square(Range range) {
    double least = range_least_magnitude(range);
    double most = range_magnitude(range);
    return range_of(least * least, most * most);
}

Range range_divide(Range a, Range b) {
    double least = range_least_magnitude(b);
    if (b.low >= 0) {
        return range_multiply(a, range_of(1 / b.high, 1 / least));
    }
    return range_multiply(a, b.high <= 0 ? range_of(-1 / least, 1 / b.low)
                                         : range_around_zero(1 / least));
}

Range range_min(Range a, Range b) {
    Range range = range_of(lesser(a.low, b.low), lesser(a.high, b.high));
    return range_with_slack(range, lesser(a.slack, b.slack));
}

Range range_max(Range a, Range b) {
    Range range = range_join(a, b);
    range.low = greater(a.low, b.low);
    range.flags &= RANGE_WHOLE;
    return range;
}

static double exp_from_below(double x) {
    double power = greater(1 + x / PIECES, 0);
    for (int i = 0; i < HALVINGS; i++) {
        power *= power;
    }
    return power;
}

Range range_exp(Range range) {
    return range_of(exp_from_below(range.low), 1 / exp_from_below(-greater(range.high, -60)));
}

static double log_from_above(double x) {
    for (int i = 0; i < HALVINGS; i++) {
        x = sqrt(x);
    }
    return PIECES * (x - 1);
}

Range range_log(Range range) {
    return range_of(-log_from_above(1 / range.low), log_from_above(range.high));
}
