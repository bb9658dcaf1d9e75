#include "compiler/adjoint/flow.h"

// Each pass takes a fact once more around a loop. Longer chains of carried values go unnoticed.
enum { MAX_PASSES = 16 };

// Why a value must be right, as in a Variable.
typedef struct {
    const Step *needed_by;
    const Step *wanted_by;
} Reasons;

static const char PIECEWISE_CONSTANT[] = " sign step nonzero round rint trunc floor ceil floordiv ";
static const char LINEAR[] =
    " add sub neg pos copy load where field extract transpose skew diag get_diag trace degrees "
    "radians float float16 float32 float64 vec_t mat_t quat_t transform_t matrix_from_cols "
    "matrix_from_rows spatial_top spatial_bottom transform_get_translation transform_get_rotation "
    "quat_inverse tile untile tile_add tile_sub tile_neg tile_sum tile_sum_axis tile_extract "
    "tile_view tile_transpose tile_reshape tile_squeeze tile_broadcast tile_astype ";
static const char BILINEAR[] = " mul cw_mul dot ddot cross outer spatial_dot spatial_cross "
                               "spatial_cross_dual tile_mul tile_mul_elementwise tile_dot ";

static bool holds_floats(Type type) {
    return type.kind == TYPE_STRUCT || type.kind == TYPE_TUPLE || type.kind == TYPE_NATIVE ||
           (type.kind <= TYPE_TRANSFORM && scalar_is_float(type.scalar));
}

static bool carries_gradient(const Variable *variable) {
    return holds_floats(variable->type) && !type_is_array(variable->type);
}

// Those inputs through which a gradient can pass come first.
static size_t carrier_count(const Step *step) {
    return step->kind == STEP_RESULT                       ? 1
           : str_is_listed(step->name, PIECEWISE_CONSTANT) ? 0
                                                           : step->inputs.count;
}

static bool writes_array(const Step *step) {
    return step->kind == STEP_STORE || step->kind == STEP_ACCUMULATE;
}

static bool has_active_input(const Step *step) {
    bool has = step->kind == STEP_LOAD && holds_floats(step->inputs.items[0]->type);
    for (size_t i = writes_array(step) || step->kind == STEP_CHANGE; i < carrier_count(step); i++) {
        has |= step->inputs.items[i]->is_active;
    }
    return has;
}

static bool has_useful_output(const Step *step) {
    bool has =
        writes_array(step) || (step->kind == STEP_CHANGE && step->inputs.items[0]->is_useful);
    for (size_t i = 0; i < step->outputs.count; i++) {
        has |= step->outputs.items[i]->is_useful;
    }
    return has;
}

bool flow_is_differentiated(const Step *step) {
    return has_active_input(step) && has_useful_output(step);
}

bool flow_adjoint_reads(const Step *step, size_t input) {
    Variable **inputs = step->inputs.items;
    bool is_constructor = step->flags == CALL_NO_NAMESPACE && step->outputs.count == 1 &&
                          step->outputs.items[0]->type.kind == TYPE_STRUCT;
    if (step->kind == STEP_RESULT || step->flags & CALL_NO_ADJOINT) {
        return false;
    }
    if (str_is_listed(step->name, " atomic_min atomic_max ")) {
        return true;
    }
    if (step->kind != STEP_COMPUTE || is_constructor || str_is_listed(step->name, LINEAR)) {
        bool selects = str_is_listed(step->name, " where extract tile_extract tile_view ") ||
                       step->kind != STEP_COMPUTE;
        return selects && !carries_gradient(inputs[input]);
    }
    if (str_is_listed(step->name, BILINEAR)) {
        return inputs[1 - input]->is_active;
    }
    return !str_is_listed(step->name, " div cw_div ") || input == 1 || inputs[1]->is_active;
}

static Variables written_by(const Step *step) {
    return step->kind == STEP_CHANGE ? (Variables){step->inputs.items, 1} : step->outputs;
}

static bool raise_flag(bool *flag, bool condition) {
    bool is_news = condition && !*flag;
    *flag |= condition;
    return is_news;
}

static bool spread_activity(const Step *step) {
    bool is_active = has_active_input(step) ||
                     (step->kind == STEP_ACCUMULATE && holds_floats(step->inputs.items[0]->type));
    Variables written = written_by(step);
    bool is_news = false;
    for (size_t i = 0; i < written.count; i++) {
        is_news |= raise_flag(&written.items[i]->is_active,
                              is_active && carries_gradient(written.items[i]));
    }
    return is_news;
}

static bool spread_use(const Step *step) {
    bool is_useful = has_useful_output(step);
    bool is_news = false;
    for (size_t i = writes_array(step); i < carrier_count(step); i++) {
        Variable *input = step->inputs.items[i];
        is_news |= raise_flag(&input->is_useful, is_useful && carries_gradient(input));
    }
    return is_news;
}

static bool require(Variable *variable, size_t position, Reasons reasons) {
    bool is_news =
        (reasons.needed_by && !variable->needed_by) || (reasons.wanted_by && !variable->wanted_by);
    variable->needed_by = variable->needed_by ? variable->needed_by : reasons.needed_by;
    variable->wanted_by = variable->wanted_by ? variable->wanted_by : reasons.wanted_by;
    if (reasons.wanted_by && position > variable->wanted_until) {
        variable->wanted_until = position;
    }
    return is_news;
}

// A change does not matter to those who read the variable before it.
static Reasons reasons_for(const Step *step) {
    Variables written = written_by(step);
    Reasons reasons = {0};
    for (size_t i = 0; i < written.count; i++) {
        const Variable *variable = written.items[i];
        if (step->kind != STEP_CHANGE || variable->wanted_until > step->position) {
            reasons.needed_by = reasons.needed_by ? reasons.needed_by : variable->needed_by;
            reasons.wanted_by = reasons.wanted_by ? reasons.wanted_by : variable->wanted_by;
        }
    }
    return reasons;
}

const Step *flow_needed_by(const Step *step) {
    return reasons_for(step).needed_by;
}

static bool spread_need(const Step *step) {
    Reasons inherited = reasons_for(step);
    Reasons own = {step, step};
    bool is_differentiated = flow_is_differentiated(step);
    bool is_news = false;
    for (size_t i = 0; i < step->inputs.count; i++) {
        Reasons reasons = is_differentiated && flow_adjoint_reads(step, i) ? own : inherited;
        // The replay calls the function whole, with its loops.
        reasons.needed_by = step->kind == STEP_RESULT && i == 0 ? NULL : reasons.needed_by;
        is_news |= require(step->inputs.items[i], step->position, reasons);
    }
    Reasons reasons = is_differentiated ? own : inherited;
    for (const Region *region = step->region; region && reasons.wanted_by;
         region = region->parent) {
        is_news |= region->control && require(region->control, region->first_step, reasons);
    }
    return is_news;
}

static void settle(const Trace *trace, bool (*spread)(const Step *), bool goes_backwards) {
    bool is_news = true;
    for (size_t pass = 0; is_news && pass < MAX_PASSES; pass++) {
        is_news = false;
        for (const Step *step = goes_backwards ? trace->last : trace->first; step;
             step = goes_backwards ? step->previous : step->next) {
            is_news |= spread(step);
        }
    }
}

void flow_analyse(const Trace *trace) {
    settle(trace, spread_activity, false);
    settle(trace, spread_use, true);
    settle(trace, spread_need, true);
}
