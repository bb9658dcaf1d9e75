// The attributes that say what an input holds and what shape it has.
#include "generator/grammar/reader.h"

enum { MAX_FIXED_LENGTH = 4096, MAX_POWER = 3 };

static const Axis PLAIN_AXIS = {.times = 1, .power = 1};

// 8, N, N+1, 3*N or N*N.
static Axis read_axis(Reader *reader) {
    Axis axis = {.times = 1};
    bool goes_on = true;
    if (reader_peek(reader) != 'N') {
        axis.times = reader_whole(reader, 1, MAX_FIXED_LENGTH);
        goes_on = reader_accept(reader, '*');
    }
    for (; goes_on && axis.power < MAX_POWER; goes_on = reader_accept(reader, '*')) {
        reader_expect(reader, 'N');
        axis.power++;
    }
    axis.plus = axis.power > 0 ? reader_offset(reader) : 0;
    return axis;
}

static void read_shape(Reader *reader, Part *part) {
    part->rank = 0;
    do {
        part->axes[part->rank++] = read_axis(reader);
    } while (part->rank < PART_MAX_RANK && reader_accept(reader, ','));
}

static void read_values(Reader *reader, ContractValues *values) {
    const Range *range = reader_range(reader);
    values->is_bounded = true;
    values->follows_extent = range->slack != SLACK_UNKNOWN;
    values->low = range->low;
    values->high = values->follows_extent ? range->slack : range->high;
}

bool read_input_attribute(Reader *reader, Part *part) {
    if (reader_accept_word(reader, "rank")) {
        part->rank = reader_whole(reader, 1, PART_MAX_RANK);
        return true;
    }
    part->flags |= PART_STATED;
    if (reader_accept_word(reader, "shape")) {
        read_shape(reader, part);
        return true;
    }
    if (reader_accept_word(reader, "values")) {
        read_values(reader, &part->elements);
        return true;
    }
    Str word = reader_word(reader);
    part->elements.form = structure_named(word);
    reader->at = part->elements.form == STRUCTURE_NONE ? word.data : reader->at;
    return part->elements.form != STRUCTURE_NONE;
}

static bool names_agree(const Part *part, Str first) {
    for (size_t g = 0; g < part->arrays.count; g++) {
        for (size_t w = 0; w < part->arrays.groups[g].count; w++) {
            Str name = part->arrays.groups[g].words[w];
            if (contract_elements(part->type, name).low !=
                    contract_elements(part->type, first).low ||
                contract_length(name) != contract_length(first)) {
                return false;
            }
        }
    }
    return true;
}

// Where the heading states nothing, the launch contract goes by the name. Spellings that it treats
// differently count as a plain name.
static void follow_names(Part *part) {
    Str first = part->arrays.count > 0 ? part->arrays.groups[0].words[0] : STR("");
    if (!names_agree(part, first)) {
        first = STR("");
        part->flags |= PART_STATED;
    }
    part->elements = contract_elements(part->type, first);
    if (part->axes[0].times == 0 && part->rank <= 1 && contract_length(first) != CONTRACT_N) {
        bool is_cube = contract_length(first) == CONTRACT_N_CUBED;
        part->axes[0] = (Axis){1, is_cube ? 3 : 1, !is_cube};
    }
}

static void settle_values(Part *part) {
    Structure form = part->elements.form;
    part->argument = part->elements;
    if (form == STRUCTURE_OFFSETS || form == STRUCTURE_PERMUTATION) {
        part->elements =
            contract_elements(part->type, form == STRUCTURE_OFFSETS ? STR("offsets") : STR(""));
    } else if (!part->elements.is_bounded) {
        follow_names(part);
        part->argument = contract_single(part->type);
    } else if (form == STRUCTURE_NONE) {
        form = contract_single(part->type).form;
    }
    if (form == STRUCTURE_OFFSETS && part->axes[0].times == 0) {
        part->axes[0] = (Axis){1, 1, 1};
    }
    if (form != STRUCTURE_NONE) {
        part->elements.form = form;
        part->argument.form = part->type.kind == TYPE_SCALAR ? STRUCTURE_NONE : form;
    }
}

void settle_input(Reader *reader, Part *part) {
    if (part->arrays.count > 0 || part->arguments.count > 0 || part->constants) {
        part->input_weight = part->weight;
        if (part->type.kind == TYPE_VOID) {
            reader_fail(reader, "the type of this input");
        }
    }
    settle_values(part);
    if (!structure_suits(part->elements.form,
                         type_array(part->type, part->rank ? part->rank : 1))) {
        reader_fail(reader, "a type and rank that can have this form");
    }
    if (part->flags & PART_OWN && (part->rank < 2 || part->arrays.count == 0)) {
        reader_fail(reader, "an `array` of rank 2 or more for `own`");
    }
    for (size_t axis = 0; axis < PART_MAX_RANK; axis++) {
        part->axes[axis] = part->axes[axis].times > 0 ? part->axes[axis] : PLAIN_AXIS;
    }
}
