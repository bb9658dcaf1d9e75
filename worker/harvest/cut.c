#include "worker/harvest/cutter.h"

bool cut_kernel(Cut *cut, Project *project, const Candidate *candidate, Defines defines) {
    buffer_clear(&cut->text);
    buffer_clear(&cut->origins);
    buffer_clear(&cut->undefined);
    arena_reset(&cut->arena);
    Cutter cutter = {.cut = cut, .project = project, .candidate = candidate, .defines = defines};
    cutter.last_piece = &cutter.pieces;
    cutter.last_symbol = &cutter.symbols;
    cutter_gather(&cutter);
    if (!cutter.has_failed) {
        cutter_paste(&cutter);
    }
    buffer_free(&cutter.imports);
    return !cutter.has_failed;
}

Origin cut_origin(const Cut *cut, uint32_t line) {
    const Origin *origins = (const Origin *)cut->origins.data;
    bool is_known = line >= 1 && line <= cut->origins.length / sizeof *origins;
    return is_known ? origins[line - 1] : (Origin){0};
}

void cut_free(Cut *cut) {
    buffer_free(&cut->text);
    buffer_free(&cut->origins);
    buffer_free(&cut->undefined);
    arena_free(&cut->arena);
}
