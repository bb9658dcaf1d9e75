#include "compiler/traits/survey.h"

#include "common/memory.h"

static const struct {
    const char *names;
    Traits traits;
} BUILTINS[] = {
    {" where ", TRAIT(SELECT)},
    {" min max clamp ", TRAIT(EXTREMUM)},
    {" sign abs ", TRAIT(SIGN)},
    {" cross ", TRAIT(CROSS_PRODUCT)},
    {" bit_count ", TRAIT(BIT_COUNT)},
    {" tile_store tile_store_indexed tile_atomic_add tile_atomic_add_indexed ", TRAIT(TILE_WRITE)},
    {" tile_sum tile_min tile_max tile_argmin tile_argmax tile_reduce tile_dot ",
     TRAIT(TILE_REDUCTION)},
    {" tile_scan_inclusive tile_scan_exclusive tile_scan_max_inclusive tile_scan_min_inclusive ",
     TRAIT(TILE_SCAN)},
    {" tile_matmul ", TRAIT(TILE_PRODUCT)},
};

Summary survey_callee(const Survey *survey, const Node *node) {
    const Instance *callee = survey_fact(survey, node)->callee;
    uint64_t place = callee ? number_map_get(survey->places, (uintptr_t)callee) : 0;
    return place > 0 ? survey->summaries[place - 1] : (Summary){0};
}

static Traits traits_of_builtin(Str name) {
    Traits traits = str_starts_with(name, STR("atomic_")) ? TRAIT(ATOMIC) : 0;
    for (size_t i = 0; i < COUNT_OF(BUILTINS); i++) {
        traits |= str_is_listed(name, BUILTINS[i].names) ? BUILTINS[i].traits : 0;
    }
    return traits;
}

static Traits traits_of_type(Type type) {
    return type.kind == TYPE_TILE         ? TRAIT(TILE)
           : type.kind == TYPE_QUATERNION ? TRAIT(QUATERNION)
           : type.kind == TYPE_MATRIX     ? TRAIT(MATRIX)
                                          : 0;
}

static bool has_stride(const Node *iterable) {
    enum { STEP = 3 };
    if (iterable->kind != NODE_CALL || node_child_count(iterable) <= STEP) {
        return false;
    }
    const Node *step = node_child(iterable, STEP);
    step = node_is_negative_literal(step) ? step->child : step;
    return step->kind != NODE_NUMBER || number_real(*step->number) != 1;
}

Traits survey_own_traits(const Survey *survey, const Node *node) {
    if (node->kind == NODE_FOR) {
        return TRAIT(LOOP) | TRAIT(FOR) | (has_stride(node->child->next) ? TRAIT(STRIDE) : 0);
    }
    if (node->kind == NODE_WHILE) {
        return TRAIT(LOOP) | TRAIT(WHILE);
    }
    const Fact *fact = survey_fact(survey, node);
    return traits_of_type(fact->type) |
           (fact->builtin ? traits_of_builtin(fact->builtin->name) : 0) |
           (node->kind == NODE_CONDITIONAL && fact->is_reached ? TRAIT(BRANCH) : 0);
}

bool survey_is_fixed(const Survey *survey, const Node *node) {
    const Fact *fact = survey_fact(survey, node);
    if (node_is_literal(node) || (fact->constant && !fact->varies)) {
        return true;
    }
    bool is_fixed = node->kind >= NODE_UNARY && node->kind <= NODE_CONDITIONAL;
    for (const Node *part = node->child; is_fixed && part; part = part->next) {
        is_fixed = survey_is_fixed(survey, part);
    }
    return is_fixed;
}

const Node *survey_written_element(const Survey *survey, const Node *target) {
    for (; target->kind == NODE_SUBSCRIPT || target->kind == NODE_ATTRIBUTE;
         target = target->child) {
        if (target->kind == NODE_SUBSCRIPT &&
            type_is_array(survey_fact(survey, target->child)->type)) {
            return target;
        }
    }
    return NULL;
}
