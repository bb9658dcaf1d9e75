// Matrix products, factorisations, solvers and the FFT, as Warp writes them without MathDx: a 0
// stands for each function that the library would have supplied.
#include "compiler/tile/rules.h"
#include "compiler/tile/tile.h"

// For the C++ functions that are also given the variable to which their result is assigned.
static Value *pass_result(RuleCall *call, Tile layout) {
    Value *result = lowering_variable(call->lowering, tile_laid_out_like(call, layout));
    rule_pass(call, result);
    return result;
}

static Value *finish_into(RuleCall *call, Value *result) {
    lowering_call_into(call->lowering, call->callee, (Values){call->passed, call->passed_count},
                       result);
    return result;
}

static const Tile *given_matrix(const RuleCall *call, size_t position) {
    const Tile *tile = tile_given_shared(call, position);
    if (tile->shape.rank != 2) {
        rule_reject(call, "needs tiles of two dimensions");
    }
    if (tile->element.kind != TYPE_SCALAR || !scalar_is_float(tile->element.scalar)) {
        UNSUPPORTED(call->lowering, call->where, "linear algebra on tiles of %s",
                    TYPE_NAME(call->lowering, tile->element));
    }
    return tile;
}

static const Tile *given_square(const RuleCall *call) {
    const Tile *tile = given_matrix(call, 0);
    if (tile->shape.sizes[0] != tile->shape.sizes[1]) {
        rule_reject(call, "needs a square tile");
    }
    return tile;
}

static const Tile *given_system(const RuleCall *call) {
    const Tile *matrix = given_square(call);
    if (scalar_size(matrix->element.scalar) < sizeof(float)) {
        rule_reject(call, "needs tiles of float32 or float64");
    }
    return matrix;
}

// The adjoint of a product sums into the adjoints of its factors.
static void check_precision(const RuleCall *call, const Tile *const tiles[3], bool is_tf32) {
    for (size_t i = 0; i < 3; i++) {
        if (is_tf32 && tiles[i]->element.scalar != SCALAR_FLOAT32) {
            rule_reject(call, "needs tiles of float32 for the precision \"tf32\"");
        }
        if (tiles[i]->element.scalar == SCALAR_BFLOAT16) {
            call->lowering->body->without_adjoint = call->where;
        }
    }
    if (tiles[2]->element.scalar == SCALAR_BFLOAT16) {
        rule_reject(call, "cannot sum into a tile of bfloat16");
    }
}

Value *tile_diagonal(RuleCall *call) {
    const Tile *matrix = given_square(call);
    Tile diagonal = {.element = matrix->element, .shape = {1, {matrix->shape.sizes[0]}}};
    tile_require_alike(call, tile_given_shared(call, 1), &diagonal);
    rule_pass_all(call, call->given);
    return finish_into(call, pass_result(call, *matrix));
}

Value *tile_product(RuleCall *call) {
    static const char *const PRECISIONS[] = {"default", "tf32", NULL};
    const Tile *left = given_matrix(call, 0);
    const Tile *right = given_matrix(call, 1);
    Tile product = {.element = left->element,
                    .shape = {2, {left->shape.sizes[0], right->shape.sizes[1]}},
                    .strides = {right->shape.sizes[1], 1}};
    Value *sum = rule_argument(call, "out");
    if (left->shape.sizes[1] != right->shape.sizes[0] ||
        (sum && !dimensions_equal(&product.shape, &given_matrix(call, 2)->shape))) {
        rule_reject(call, "needs tiles of the shapes (m, k), (k, n) and (m, n)");
    }
    const Tile *const tiles[] = {left, right, sum ? tile_given(call, 2) : &product};
    check_precision(call, tiles, rule_choice(call, "precision", PRECISIONS) == 1);
    rule_pass_zeros(call, 3);
    rule_pass_all(call, (Values){call->given.items, 2});
    if (sum) {
        rule_pass_all(call, VALUES(sum, rule_argument(call, "alpha"), rule_argument(call, "beta")));
        return rule_finish(call, (Type){0});
    }
    Value *result = pass_result(call, product);
    rule_pass(call, rule_argument(call, "alpha"));
    rule_pass(call, lowering_loose_constant(call->lowering, constant_plain(number_float(0))));
    return finish_into(call, result);
}

static void instantiate_triangle(RuleCall *call) {
    static const char *const TRIANGLES[] = {"lower", "upper", NULL};
    rule_instantiate_flag(call, rule_choice(call, "fill_mode", TRIANGLES) == 1);
}

// Gives the factors, the pivots, and a status.
static Value *finish_pivoted(RuleCall *call, const Tile *matrix) {
    if (scalar_size(matrix->element.scalar) < sizeof(float)) {
        rule_reject(call, "needs a tile of float32 or float64");
    }
    Type index = type_scalar(SCALAR_INT32);
    Type results[3];
    results[0] = tile_in_shared_memory(call, matrix->element, matrix->shape);
    results[1] = tile_in_shared_memory(call, index, (Dimensions){1, {matrix->shape.sizes[0]}});
    results[2] = tile_in_shared_memory(call, index, (Dimensions){1, {1}});
    return rule_finish_several(call, results, COUNT_OF(results));
}

Value *tile_factor(RuleCall *call) {
    const Tile *matrix = given_system(call);
    bool is_in_place = call->signature->result_count == 0;
    if (!rule_is(call, "tile_lu")) {
        instantiate_triangle(call);
    }
    rule_pass_zeros(call, rule_is(call, "tile_ldlt") ? 0 : is_in_place ? 1 : 3);
    rule_pass(call, call->given.items[0]);
    if (is_in_place) {
        rule_instantiate_flag(call, rule_flag(call, "zero_opposite"));
        return rule_finish(call, (Type){0});
    }
    return call->signature->result_count == 1 ? finish_into(call, pass_result(call, *matrix))
                                              : finish_pivoted(call, matrix);
}

Value *tile_solve(RuleCall *call) {
    const Tile *matrix = given_system(call);
    const Tile *side = tile_given_shared(call, 1);
    tile_require_element(call, matrix, side->element);
    if (side->shape.rank > 2 || side->shape.sizes[0] != matrix->shape.sizes[0]) {
        rule_reject(call, "needs a right-hand side with as many rows as the matrix");
    }
    if (str_starts_with(call->signature->name, STR("tile_cholesky"))) {
        instantiate_triangle(call);
    }
    // The adjoint needs a function of its own.
    rule_pass_zeros(call, call->callee.flags & CALL_NO_ADJOINT ? 1 : 2);
    rule_pass_all(call, (Values){call->given.items, 2});
    return call->signature->result_count > 0 ? finish_into(call, pass_result(call, *side))
                                             : rule_finish(call, (Type){0});
}

Value *tile_fourier(RuleCall *call) {
    Lowering *lowering = call->lowering;
    const Tile *tile = tile_given(call, 0);
    Type element = tile->element;
    if (tile->is_shared || tile->shape.rank < 2 || element.kind != TYPE_VECTOR ||
        element.rows != 2 ||
        (element.scalar != SCALAR_FLOAT32 && element.scalar != SCALAR_FLOAT64)) {
        rule_reject(call, "needs rows of vec2f or vec2d, in a tile that is in registers");
    }
    long long length = tile->shape.sizes[tile->shape.rank - 1];
    long long block_dim = lowering->program->settings->block_dim;
    if ((length & (length - 1)) != 0 || length % block_dim != 0) {
        UNSUPPORTED(lowering, call->where,
                    "an FFT whose length is no power of two, or no multiple of the block's size");
    }
    // A lone thread exchanges nothing with others.
    long long workspace = block_dim > 1 ? 2 * length * (long long)scalar_size(element.scalar) : 0;
    buffer_printf(lowering_begin_text(lowering),
                  "/* scalar */ 0, /* scalar */ 0, wp::vec2%c, %lld, %lld, %lld, ",
                  element.scalar == SCALAR_FLOAT32 ? 'f' : 'd', workspace,
                  dimensions_volume(&tile->shape) / length, length / block_dim);
    Str *texts = ARENA_ARRAY(lowering->program->arena, Str, 2);
    texts[0] = texts[1] = lowering_end_text(lowering);
    call->callee.leading = texts;
    lowering->body->borrows_shared_memory |= workspace > 0;
    rule_pass_all(call, call->given);
    return rule_finish(call, (Type){0});
}
