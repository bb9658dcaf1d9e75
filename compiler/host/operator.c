// Python's operators on host objects.
#include "compiler/host/arithmetic.h"
#include "compiler/host/numpy.h"

static Answer answer(bool yes) {
    return yes ? ANSWER_YES : ANSWER_NO;
}

Answer host_truth(const Object *object) {
    switch (object->kind) {
    case OBJECT_NONE:
        return ANSWER_NO;
    case OBJECT_STRING:
        return answer(object->text.length > 0);
    case OBJECT_SEQUENCE:
    case OBJECT_DICTIONARY:
        return answer(object->items->count > 0);
    case OBJECT_CONSTANT:
    case OBJECT_ENUMERATOR:
        return object_is_number(object) ? answer(number_is_true(object->constant.number))
                                        : ANSWER_UNKNOWN;
    case OBJECT_INSTANCE:
    case OBJECT_NUMPY_SCALAR:
        return ANSWER_UNKNOWN;
    case OBJECT_TYPE:
        return type_is_array(object->type) ? ANSWER_UNKNOWN : ANSWER_YES;
    default:
        return object_is_known(object) ? ANSWER_YES : ANSWER_UNKNOWN;
    }
}

// Whether `a is b`, for two known objects of one kind that are no numbers or strings.
static Answer are_identical(const Object *a, const Object *b) {
    switch (a->kind) {
    case OBJECT_TYPE:
        if (!type_equal(a->type, b->type)) {
            return ANSWER_NO;
        }
        return type_is_array(a->type) || type_is(a->type, TYPE_TUPLE)
                   ? ANSWER_UNKNOWN
                   : answer(a->spelling == b->spelling && a->definition == b->definition);
    case OBJECT_CLASS:
        return answer(a->definition == b->definition);
    case OBJECT_FUNCTION:
        return answer(a->function == b->function);
    case OBJECT_KERNEL:
        return answer(a->kernel == b->kernel);
    case OBJECT_UNIT:
        return answer(a->unit == b->unit);
    case OBJECT_BUILTIN:
        return answer(a->builtin == b->builtin);
    case OBJECT_NONE:
    case OBJECT_MODULE:
    case OBJECT_CLOSURE:
        return answer(a == b);
    default:
        return a == b ? ANSWER_YES : ANSWER_UNKNOWN;
    }
}

static Answer sequences_equal(Program *program, const Object *a, const Object *b) {
    if (a->sequence == SEQUENCE_SET || b->sequence == SEQUENCE_SET || a->imitates || b->imitates ||
        program->host.depth >= HOST_MAX_DEPTH || !host_is_patient(program)) {
        return ANSWER_UNKNOWN;
    }
    Answer all = answer(a->sequence == b->sequence && a->items->count == b->items->count);
    program->host.depth++;
    for (size_t i = 0; all != ANSWER_NO && i < a->items->count; i++) {
        Answer one = host_equal(program, a->items->items[i], b->items->items[i]);
        program->host.steps++;
        all = one == ANSWER_YES ? all : one;
    }
    program->host.depth--;
    return all;
}

static Answer numbers_relate(TokenKind relation, const Object *a, const Object *b) {
    Number result;
    return arithmetic_binary(relation, a->constant.number, b->constant.number, &result)
               ? answer(number_is_true(result))
               : ANSWER_UNKNOWN;
}

static bool has_known_equality(const Object *object) {
    return object_is_known(object) && object->kind != OBJECT_INSTANCE &&
           object->kind != OBJECT_NUMPY_SCALAR &&
           (object->kind != OBJECT_CONSTANT || object->constant.is_plain);
}

Answer host_equal(Program *program, const Object *a, const Object *b) {
    if (object_is_number(a) && object_is_number(b)) {
        return numbers_relate(TOKEN_EQUAL, a, b);
    }
    if (!has_known_equality(a) || !has_known_equality(b)) {
        return ANSWER_UNKNOWN;
    }
    return a->kind != b->kind           ? ANSWER_NO
           : a->kind == OBJECT_STRING   ? answer(str_equal(a->text, b->text))
           : a->kind == OBJECT_SEQUENCE ? sequences_equal(program, a, b)
                                        : are_identical(a, b);
}

static Answer is_same_object(const Object *a, const Object *b) {
    if (a->kind == OBJECT_NONE || b->kind == OBJECT_NONE) {
        const Object *other = a->kind == OBJECT_NONE ? b : a;
        return object_is_known(other) ? answer(other->kind == OBJECT_NONE) : ANSWER_UNKNOWN;
    }
    if (!object_is_known(a) || !object_is_known(b)) {
        return ANSWER_UNKNOWN;
    }
    if (a->kind != b->kind || !object_is_number(a) || !object_is_number(b)) {
        return a->kind != b->kind ? ANSWER_NO : are_identical(a, b);
    }
    if (a->constant.number.kind != b->constant.number.kind || a->enumeration != b->enumeration) {
        return ANSWER_NO;
    }
    return a->enumeration || a->constant.number.kind == NUMBER_BOOL
               ? numbers_relate(TOKEN_EQUAL, a, b)
               : ANSWER_UNKNOWN;
}

static Answer negated_if(bool negates, Answer plain) {
    return negates && plain != ANSWER_UNKNOWN ? answer(plain == ANSWER_NO) : plain;
}

Answer host_compare(Program *program, const Node *operand, const Object *left,
                    const Object *right) {
    switch (operand->relation) {
    case TOKEN_IS:
        return negated_if(operand->is_negated, is_same_object(left, right));
    case TOKEN_IN:
    case TOKEN_NOT:
        return negated_if(operand->relation == TOKEN_NOT, host_contains(program, right, left));
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL:
        return negated_if(operand->relation == TOKEN_NOT_EQUAL, host_equal(program, left, right));
    default:
        return object_is_number(left) && object_is_number(right)
                   ? numbers_relate(operand->relation, left, right)
                   : ANSWER_UNKNOWN;
    }
}

static const Class *flags_of(const Object *object) {
    return object->kind == OBJECT_ENUMERATOR && object->enumeration->enumeration == HELPER_INT_FLAG
               ? object->enumeration
               : NULL;
}

const Object *host_unary(Program *program, TokenKind op, const Object *operand) {
    if (op == TOKEN_NOT && host_truth(operand) != ANSWER_UNKNOWN) {
        return object_bool(host_truth(operand) == ANSWER_NO);
    }
    Number result;
    // The complement of flags depends on the version of Python.
    bool is_known = object_is_number(operand) && !(op == TOKEN_TILDE && flags_of(operand)) &&
                    arithmetic_unary(op, operand->constant.number, &result);
    return is_known ? object_number(program, result) : object_failure(program, operand);
}

static const Object *combine_numbers(Program *program, TokenKind op, const Object *left,
                                     const Object *right) {
    Number result;
    if (!arithmetic_binary(op, left->constant.number, right->constant.number, &result)) {
        return object_unknown();
    }
    const Class *flags = flags_of(left) ? flags_of(left) : flags_of(right);
    if (!flags || (op != TOKEN_BAR && op != TOKEN_AMPERSAND && op != TOKEN_CARET)) {
        return object_number(program, result);
    }
    return result.is_negative ? object_unknown()
                              : object_create(program, (Object){.kind = OBJECT_ENUMERATOR,
                                                                .constant = constant_plain(result),
                                                                .enumeration = flags});
}

// `left` that many times, and then `right` if there is one.
static const Object *concatenate(Program *program, const Object *left, size_t times,
                                 const Object *right) {
    bool is_text = left->kind == OBJECT_STRING;
    size_t size = is_text ? left->text.length : left->items->count;
    if (size * times > HOST_MAX_ITEMS || (!is_text && left->sequence == SEQUENCE_SET)) {
        return object_unknown();
    }
    Buffer *text = program_begin_text(program);
    Objects items = {0};
    for (size_t i = 0; i < (size > 0 ? times : 0) + (right != NULL); i++) {
        const Object *part = size > 0 && i < times ? left : right;
        buffer_append(text, is_text ? part->text : STR(""));
        for (size_t j = 0; !is_text && j < part->items->count; j++) {
            objects_add(&items, program, part->items->items[j]);
        }
    }
    return is_text ? object_string(program, buffer_text(text))
                   : object_sequence(program, left->sequence, items);
}

// Arithmetic between a float64 of numpy's and such a one is Python's, but gives one of numpy's.
static bool is_double(const Object *object) {
    return object_is_plain_number(object) ||
           (object->kind == OBJECT_NUMPY_SCALAR && object->constant.type.scalar == SCALAR_FLOAT64);
}

const Object *host_binary(Program *program, TokenKind op, const Object *left, const Object *right) {
    if (object_is_number(left) && object_is_number(right)) {
        return combine_numbers(program, op, left, right);
    }
    if (is_double(left) && is_double(right) && op <= TOKEN_SLASH) {
        const Object *result = combine_numbers(program, op, left, right);
        return object_is_known(result)
                   ? numpy_scalar(program, SCALAR_FLOAT64, result->constant.number)
                   : result;
    }
    if (op == TOKEN_STAR && object_is_number(left) && object_is_known(right)) {
        const Object *swapped = left;
        left = right;
        right = swapped;
    }
    bool can_repeat = left->kind == OBJECT_STRING || left->kind == OBJECT_SEQUENCE;
    if (can_repeat && op == TOKEN_PLUS && right->kind == left->kind) {
        return concatenate(program, left, 1, right);
    }
    if (can_repeat && op == TOKEN_STAR && object_is_int(right, 0, HOST_MAX_ITEMS)) {
        return concatenate(program, left, right->constant.number.magnitude, NULL);
    }
    return object_failure(program, object_is_known(left) ? right : left);
}
