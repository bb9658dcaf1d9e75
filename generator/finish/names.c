// Gives everything a name of its own, from the spellings that the grammar offers.
#include "common/memory.h"
#include "generator/finish/finish.h"
#include "generator/program/reserved.h"

typedef struct {
    Str name;
    const void *scope;        // a function or a bundle; NULL for the module
    const Variable *variable; // NULL if the name can never be shared
} Claim;

typedef struct {
    Program *program;
    Claim claims[MAX_VARIABLES + MAX_FUNCTIONS + 3 * BUNDLE_COUNT];
    uint32_t hashes[MAX_VARIABLES + MAX_FUNCTIONS + 3 * BUNDLE_COUNT];
    size_t count;
    uint64_t seen[8]; // a bit for each hash, so that a new name needs no search
} Namer;

// Who wants a name, and in which block.
typedef struct {
    const void *scope;
    const Variable *variable;
    const Block *block;
} Request;

typedef struct {
    Str before;
    Str after;
} Affix;

#define PREFIX(text)                                                                               \
    { STR_INIT(text), STR_INIT("") }
#define SUFFIX(text)                                                                               \
    { STR_INIT(""), STR_INIT(text) }

static const Affix RENEWED_ARRAYS[] = {SUFFIX("_out"), SUFFIX("_new"), SUFFIX("_next"),
                                       PREFIX("new_"), PREFIX("out_")};
static const Affix RENEWED_VALUES[] = {SUFFIX("_new"), PREFIX("new_"), SUFFIX("_next")};
static const Affix ELEMENTS[] = {SUFFIX("_i"), SUFFIX("_val")};
static const Affix HELPERS[] = {PREFIX("compute_"), PREFIX("eval_"), PREFIX("calc_")};
static const Str COUNTERS[] = {STR_INIT("j"), STR_INIT("k"), STR_INIT("m"), STR_INIT("n"),
                               STR_INIT("p"), STR_INIT("q"), STR_INIT("s"), STR_INIT("t")};

static Str affixed(Namer *namer, Affix affix, Str word) {
    size_t length = affix.before.length + word.length + affix.after.length;
    char *text = arena_take_text(&namer->program->arena, length);
    memcpy(text, affix.before.data, affix.before.length);
    memcpy(text + affix.before.length, word.data, word.length);
    memcpy(text + length - affix.after.length, affix.after.data, affix.after.length);
    return (Str){text, length};
}

static Str in_capitals(Namer *namer, Str word) {
    char *text = arena_take_text(&namer->program->arena, word.length);
    for (size_t i = 0; i < word.length; i++) {
        bool is_small = word.data[i] >= 'a' && word.data[i] <= 'z';
        text[i] = (char)(word.data[i] - (is_small ? 'a' - 'A' : 0));
    }
    return (Str){text, word.length};
}

// Warp keeps a name after its block ends. So the types must agree, a loop may not assign what was
// a constant, and a counter is not used again inside another loop.
static bool can_share(const Variable *old, const Request *request) {
    const Variable *variable = request->variable;
    if (!old || !variable || !request->block || block_encloses(old->block, request->block) ||
        !type_equal(old->type, variable->type) ||
        (old->kind == VARIABLE_INDEX) != (variable->kind == VARIABLE_INDEX)) {
        return false;
    }
    if (old->kind == VARIABLE_INDEX) {
        return request->block == request->block->function->body;
    }
    return !old->is_mutable && !old->has_heir && !variable->is_mutable && !variable->has_heir &&
           !(old->definition && old->definition->value->is_constant);
}

static bool claim(Namer *namer, const Request *request, Str name) {
    // A helper that is named like a built-in would be taken for an overload of it.
    if (name_is_reserved(name) ||
        (!request->scope && builtins_find(namer->program->builtins, name))) {
        return false;
    }
    uint32_t hash = str_hash(name);
    uint64_t *seen = &namer->seen[hash / 64 % COUNT_OF(namer->seen)];
    uint64_t bit = UINT64_C(1) << hash % 64;
    for (size_t i = *seen & bit ? 0 : namer->count; i < namer->count; i++) {
        const Claim *other = &namer->claims[i];
        if (namer->hashes[i] == hash && str_equal(other->name, name) &&
            (!other->scope || !request->scope ||
             (other->scope == request->scope && !can_share(other->variable, request)))) {
            return false;
        }
    }
    *seen |= bit;
    namer->hashes[namer->count] = hash;
    namer->claims[namer->count++] = (Claim){name, request->scope, request->variable};
    return true;
}

static Str claim_numbered(Namer *namer, const Request *request, Str word) {
    char last = word.data[word.length - 1];
    bool needs_gap = last >= '0' && last <= '9';
    for (int number = 2;; number++) {
        char digits[8];
        char *start = digits + sizeof digits;
        for (int rest = number; rest > 0; rest /= 10) {
            *--start = (char)('0' + rest % 10);
        }
        if (needs_gap) {
            *--start = '_';
        }
        Str name =
            affixed(namer, (Affix){STR(""), str_between(start, digits + sizeof digits)}, word);
        if (claim(namer, request, name)) {
            return name;
        }
    }
}

static Str word_of_group(const NameGroup *group, uint32_t number) {
    return group->words[number % group->count];
}

static Str preferred_word(Naming naming) {
    return word_of_group(&naming.names->groups[naming.variant % naming.names->count],
                         naming.ordinal);
}

// Tries the rest of the preferred group, and then the other groups. Empty if all are taken.
static Str claim_spelling(Namer *namer, const Request *request, Naming naming) {
    for (uint32_t g = 0; g < naming.names->count; g++) {
        const NameGroup *group = &naming.names->groups[(naming.variant + g) % naming.names->count];
        for (uint32_t w = 0; w == 0 || w < group->count; w++) {
            Str word = word_of_group(group, naming.ordinal + w);
            word = request->variable && !request->scope ? in_capitals(namer, word) : word;
            if (claim(namer, request, word)) {
                return word;
            }
        }
    }
    return STR("");
}

static Str claim_affixed(Namer *namer, const Request *request, Str word, const Affix *affixes,
                         uint32_t count) {
    Str name = affixed(namer, affixes[namer->program->style.salt / 7 % count], word);
    return claim(namer, request, name) ? name : claim_numbered(namer, request, word);
}

static const Variable *renewed_input(const Program *program, const Variable *output) {
    const Variable *input = program->variables;
    while (input->part != output->part || !type_is_array(input->type)) {
        input++;
    }
    return input->name.length > 0 && input->bundle != BUNDLE_ITEMS ? input : NULL;
}

static Str choose_name(Namer *namer, const Request *request, Naming naming) {
    const Variable *variable = request->variable;
    if (variable->is_renewal) {
        const Variable *input = renewed_input(namer->program, variable);
        return claim_affixed(namer, request, input ? input->name : preferred_word(naming),
                             RENEWED_ARRAYS, COUNT_OF(RENEWED_ARRAYS));
    }
    const Variable *like = variable->is_captured ? variable->source : NULL;
    if (like && like->name.length > 0 && claim(namer, request, like->name)) {
        return like->name;
    }
    like = variable->replaces;
    if (like && like->name.length > 0 && like->naming.names == naming.names && !like->replaces &&
        like->kind == VARIABLE_LOAD) {
        return claim_affixed(namer, request, like->name, RENEWED_VALUES, COUNT_OF(RENEWED_VALUES));
    }
    if (variable->kind == VARIABLE_LOAD) {
        Str word = preferred_word(naming);
        const Variable *array = variable->definition->value->operands[0]->variable;
        return claim(namer, request, word)
                   ? word
                   : claim_affixed(namer, request, array->name, ELEMENTS, COUNT_OF(ELEMENTS));
    }
    Str name = claim_spelling(namer, request, naming);
    for (size_t i = 0; variable->kind == VARIABLE_INDEX && i < COUNT_OF(COUNTERS); i++) {
        name = name.length == 0 && claim(namer, request, COUNTERS[i]) ? COUNTERS[i] : name;
    }
    if (name.length > 0) {
        return name;
    }
    Str word = preferred_word(naming);
    return claim_numbered(namer, request, request->scope ? word : in_capitals(namer, word));
}

static void name_variable(Namer *namer, Variable *variable, const Block *block) {
    if (variable->name.length > 0) {
        return;
    }
    if (variable->heir_of || (variable->bundle && variable->is_captured)) {
        variable->name = (variable->heir_of ? variable->heir_of : variable->source)->name;
        return;
    }
    Request request = {variable->block->function, variable, block};
    Naming naming = variable->naming;
    if (variable->kind == VARIABLE_CONSTANT) {
        request.scope = NULL;
    } else if (variable->bundle) {
        request.scope = &namer->program->bundles[variable->bundle];
        naming.names = variable->bundle == BUNDLE_ITEMS ? &variable->part->locals : naming.names;
    }
    variable->name = choose_name(namer, &request, naming);
}

static void name_block(Namer *namer, const Block *block) {
    for (const Line *line = block->first; line; line = line->next) {
        const Expr *target = line->target;
        if (target && target->kind == EXPR_VARIABLE && !target->variable->is_inlined) {
            name_variable(namer, target->variable, block);
        }
        for (size_t i = 0; target && target->kind == EXPR_TUPLE && i < target->count; i++) {
            name_variable(namer, target->operands[i]->variable, block);
        }
        if (line->body) {
            name_block(namer, line->body);
        }
        if (line->otherwise) {
            name_block(namer, line->otherwise);
        }
    }
}

static void name_kernel(Namer *namer) {
    Program *program = namer->program;
    for (size_t i = 0; i < program->argument_count; i++) {
        name_variable(namer, program->arguments[i], NULL);
    }
    for (size_t i = 0; i < program->constant_count; i++) {
        name_variable(namer, program->constants[i], NULL);
    }
    name_block(namer, program->functions[0].body);
}

static void name_helper_variables(Namer *namer, const Function *helper) {
    for (size_t i = 0; i < MAX_HELPER_PARAMETERS && helper->parameters[i]; i++) {
        if (helper->parameters[i]->is_needed) {
            name_variable(namer, helper->parameters[i], NULL);
        }
    }
    name_block(namer, helper->body);
}

// A variable has the better right to a noun, so helpers are named last.
static void name_helper(Namer *namer, Function *helper) {
    const Request request = {0};
    Naming naming = naming_in_style(&namer->program->style, &helper->rule->words, helper->rule->id);
    if (!namer->program->style.prefixes_helpers) {
        helper->name = claim_spelling(namer, &request, naming);
    }
    if (helper->name.length == 0) {
        helper->name =
            claim_affixed(namer, &request, preferred_word(naming), HELPERS, COUNT_OF(HELPERS));
    }
}

void finish_names(Program *program) {
    Namer namer;
    namer.program = program;
    namer.count = 0;
    memset(namer.seen, 0, sizeof namer.seen);
    for (const Bundle *bundle = program->bundles; bundle < program->bundles + BUNDLE_COUNT;
         bundle++) {
        if (bundle->field_count > 0) {
            claim(&namer, &(Request){0}, bundle->type_name);
            claim(&namer, &(Request){0}, bundle->name);
        }
    }
    if (program->bundles[BUNDLE_ITEMS].field_count > 0) {
        claim(&namer, &(Request){0}, program->bundles[BUNDLE_ITEMS].item_name);
    }
    name_kernel(&namer);
    for (size_t i = 1; i < program->count.functions; i++) {
        name_helper_variables(&namer, &program->functions[i]);
    }
    for (size_t i = 1; i < program->count.functions; i++) {
        name_helper(&namer, &program->functions[i]);
    }
}
