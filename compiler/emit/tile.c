#include "compiler/emit/tile.h"

static const Tile *layout_of(const Emitter *emitter, const Value *value) {
    return layouts_tile(&emitter->program->layouts, value->type);
}

static Str zero_of_registers(const Emitter *emitter) {
    return emitter->target->braced_tiles ? STR("{}") : STR("(0.0)");
}

static void emit_allocation(const Emitter *emitter, const Tile *tile, Direction direction) {
    Buffer *out = emitter->out;
    EMIT(emitter, "wp::tile_alloc_empty<");
    emit_type(emitter, tile->element);
    EMIT(emitter, ",wp::tile_shape_t<");
    spelling_append_sizes(out, tile->shape.sizes, tile->shape.rank);
    EMIT(emitter, ">,wp::tile_stride_t<");
    spelling_append_sizes(out, tile->strides, tile->shape.rank);
    EMIT_FILLED(emitter, ">,$0>()", direction == DIRECTION_BACKWARD ? STR("true") : STR("false"));
}

void emit_tile_variable(const Emitter *emitter, const Value *tile, Direction direction) {
    const Tile *layout = layout_of(emitter, tile);
    emit_type(emitter, tile->type);
    EMIT_FILLED(emitter, " var_$0 = ", tile->label);
    if (tile->type.kind == TYPE_STACK) {
        EMIT(emitter, "wp::tile_stack_alloc<");
        emit_type(emitter, layout->element);
        buffer_printf(emitter->out, ", %lld>()", (long long)layout->shape.sizes[0]);
    } else if (!layout->is_shared) {
        emit_type(emitter, tile->type);
        buffer_append(emitter->out, zero_of_registers(emitter));
    } else if (layout->is_view) {
        EMIT(emitter, "nullptr");
    } else {
        emit_allocation(emitter, layout, direction);
    }
    EMIT(emitter, ";");
}

// A tile in shared memory holds its own gradient.
void emit_tile_adjoint(const Emitter *emitter, const Value *tile) {
    emit_type(emitter, tile->type);
    if (tile->type.kind == TYPE_STACK) {
        EMIT_FILLED(emitter, " adj_$0;", tile->label);
    } else if (layout_of(emitter, tile)->is_shared) {
        EMIT_FILLED(emitter, "& adj_$0 = var_$0;", tile->label);
    } else {
        EMIT_FILLED(emitter, " adj_$0$1;", tile->label, zero_of_registers(emitter));
    }
}

Str emit_clearing(const Emitter *emitter, const Loop *loop, const Value *value) {
    if (value->type.kind != TYPE_TILE ||
        (loop->kind == LOOP_WHILE && !emitter->target->while_zeroes_tiles)) {
        return STR("$0adj_$1 = {};");
    }
    return layout_of(emitter, value)->is_view ? STR("") : STR("$0adj_$1.grad_zero();");
}

bool emit_is_templated(const Emitter *emitter, const Value *parameter) {
    return emit_is_tile(parameter->type) && emitter->target->tile_templates;
}

void emit_tile_template(const Emitter *emitter, Values parameters) {
    bool is_open = false;
    for (size_t i = 0; i < parameters.count; i++) {
        if (emit_is_templated(emitter, parameters.items[i])) {
            EMIT_FILLED(emitter, "$0typename tile_$1", is_open ? STR(", ") : STR("template<"),
                        parameters.items[i]->label);
            is_open = true;
        }
    }
    if (is_open) {
        EMIT(emitter, ">\n");
    }
}

static bool owns_shared_memory(const Emitter *emitter, const Body *body) {
    bool owns = body->borrows_shared_memory;
    for (const Value *value = body->values; value && !owns; value = value->next) {
        const Tile *tile = emit_is_tile(value->type) ? layout_of(emitter, value) : NULL;
        owns = tile && tile->is_shared && !tile->is_view;
    }
    return owns;
}

static bool needs_shared_memory(const Emitter *emitter, Body *body) {
    if (body->shared_memory == OPTION_UNSET) {
        bool needs = owns_shared_memory(emitter, body);
        for (const Need *need = body->needs; need && !needs; need = need->next) {
            needs = need->callee && needs_shared_memory(emitter, need->callee->body);
        }
        body->shared_memory = needs ? OPTION_ON : OPTION_OFF;
    }
    return body->shared_memory == OPTION_ON;
}

static bool custom_code_needs_shared_memory(const Emitter *emitter, Body *body) {
    if (body->custom_shared_memory == OPTION_UNSET) {
        bool needs = false;
        for (const Need *need = body->needs; need && !needs; need = need->next) {
            const Function *callee = need->callee ? need->callee->function : NULL;
            needs =
                callee &&
                ((callee->replay && needs_shared_memory(emitter, callee->replay->declared.body)) ||
                 (callee->gradient ? needs_shared_memory(emitter, callee->gradient->declared.body)
                                   : custom_code_needs_shared_memory(emitter, need->callee->body)));
        }
        body->custom_shared_memory = needs ? OPTION_ON : OPTION_OFF;
    }
    return body->custom_shared_memory == OPTION_ON;
}

bool emit_needs_shared_memory(const Emitter *emitter, const Instance *kernel, Direction direction) {
    return !emitter->target->lazy_tile_memory ||
           (emitter->program->layouts.tile_count > 0 &&
            (needs_shared_memory(emitter, kernel->body) ||
             (direction == DIRECTION_BACKWARD &&
              custom_code_needs_shared_memory(emitter, kernel->body))));
}
