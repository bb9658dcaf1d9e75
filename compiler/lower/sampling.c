#include "compiler/lower/sampling.h"

static bool is_voxel(Type type) {
    bool is_real = type.scalar == SCALAR_FLOAT32 || type.scalar == SCALAR_FLOAT64;
    if (type_is(type, TYPE_VECTOR)) {
        return is_real && (type.rows == 3 || type.rows == 4);
    }
    return type_is(type, TYPE_SCALAR) &&
           (is_real || type.scalar == SCALAR_INT32 || type.scalar == SCALAR_UINT32 ||
            type.scalar == SCALAR_INT64);
}

static void check_gradient(const RuleCall *call, Type voxel) {
    const Value *gradient = rule_argument(call, "grad");
    Type wanted = voxel.kind == TYPE_VECTOR ? type_matrix(voxel.scalar, voxel.rows, 3)
                                            : type_vector(voxel.scalar, 3);
    if (gradient && !type_fits(gradient->type, wanted)) {
        rule_reject(call, "needs a `grad` of type %s, not %s", TYPE_NAME(call->lowering, wanted),
                    TYPE_NAME(call->lowering, gradient->type));
    }
}

Value *sampling_voxel(RuleCall *call) {
    const Value *stored = rule_argument(call, "value");
    const Value *example = stored ? stored : rule_argument(call, "background");
    Type voxel = rule_dtype(call, example ? type_loaded(example->type) : (Type){0});
    if ((stored || !example) && !is_voxel(voxel)) {
        rule_reject(call, "knows no volumes of %s", TYPE_NAME(call->lowering, voxel));
    }
    check_gradient(call, voxel);
    if (!example) {
        rule_instantiate_dtype(call);
    }
    rule_pass_all(call, call->given);
    return rule_finish(call, stored ? (Type){0} : voxel);
}

Value *sampling_texel(RuleCall *call) {
    Type texel = rule_dtype(call, (Type){0});
    bool has_channels = texel.kind == TYPE_VECTOR && (texel.rows == 2 || texel.rows == 4);
    if (texel.scalar != SCALAR_FLOAT32 || (texel.kind != TYPE_SCALAR && !has_channels)) {
        rule_reject(call, "gives float, vec2f or vec4f, not %s", TYPE_NAME(call->lowering, texel));
    }
    rule_instantiate_dtype(call);
    rule_pass_all(call, call->given);
    return rule_finish(call, texel);
}
