#include "compiler/traits/traits.h"

#include "common/memory.h"
#include "compiler/traits/survey.h"

#include <stdlib.h>

static Summary summarize(const Survey *survey) {
    Summary summary = {0};
    if (survey->instance->function->kind == FUNCTION_NATIVE) {
        summary.traits.present = TRAIT(NATIVE);
    } else if (survey->instance->body) {
        presence_find(survey, &summary);
        use_find(survey, &summary);
    }
    return summary;
}

// A function comes after those that it calls. All count as present, also those that are only
// handed to a built-in such as `wp.tile_map`.
KernelTraits traits_of_kernel(const Compiler *compiler) {
    const Program *program = compiler_program(compiler);
    size_t count = program->functions.count;
    Summary *summaries = memory_allocate(count + 1, sizeof *summaries);
    NumberMap places = {0};
    KernelTraits traits = {0};
    for (size_t i = 0; i <= count; i++) {
        const Instance *instance =
            i < count ? program->functions.items[i] : *program->kernels.items;
        summaries[i] = summarize(&(Survey){instance, &places, summaries});
        *number_map_at(&places, (uintptr_t)instance) = i + 1;
        traits.present |= summaries[i].traits.present;
    }
    traits.useful = summaries[count].traits.useful;
    number_map_free(&places);
    free(summaries);
    return traits;
}
