#include "compiler/lower/local_array.h"

Value *local_array_at(RuleCall *call) {
    Type element = rule_dtype(call, (Type){0});
    if (type_is(rule_argument(call, "shape")->type, TYPE_SCALAR)) {
        rule_reject(call, "needs a tuple for `shape`");
    }
    Values shape = rule_ints(call, "shape");
    rule_instantiate_type(call, element);
    rule_pass(call, rule_argument(call, "ptr"));
    rule_pass_all(call, shape);
    return rule_finish(call, type_array(element, (int)shape.count));
}

Value *local_array_fixed(RuleCall *call) {
    Program *program = call->lowering->program;
    Type element = rule_dtype(call, (Type){0});
    Dimensions shape = rule_shape(call);
    int64_t size = dimensions_volume(&shape);
    Type array = layouts_fix_array(&program->layouts, program->arena,
                                   type_array(element, (int)shape.rank), size);
    if (array.kind == TYPE_VOID) {
        UNSUPPORTED(call->lowering, call->where, "fixed arrays of more than %d different sizes",
                    ARRAY_KIND_END - ARRAY_FIXED);
    }
    rule_instantiate_sizes(call, &size, 1);
    rule_instantiate_type(call, element);
    for (size_t i = 0; i < shape.rank; i++) {
        rule_pass(call, lowering_loose_int(call->lowering, shape.sizes[i]));
    }
    return rule_finish(call, array);
}
