#include "worker/records/visit.h"

#include "common/memory.h"
#include "common/text.h"

#include <stdlib.h>

#include <xxhash.h>

enum { MAX_LABEL_BYTES = 100 };

Visit visit_begin(VisitTools *tools, const ScanRequest *request, const Record *record,
                  ScanPlace place) {
    arena_reset(&tools->labels);
    buffer_clear(&tools->fields);
    buffer_clear(&tools->scratch);
    return (Visit){.request = request,
                   .record = record,
                   .row.place = place,
                   .fields = &tools->fields,
                   .scratch = &tools->scratch,
                   .tools = tools};
}

void visit_tools_free(VisitTools *tools) {
    for (size_t i = 0; tools->compilers && i < target_count(); i++) {
        if (tools->compilers[i]) {
            compiler_destroy(tools->compilers[i]);
        }
    }
    free(tools->compilers);
    arena_free(&tools->labels);
    buffer_free(&tools->label);
    buffer_free(&tools->module);
    buffer_free(&tools->fields);
    buffer_free(&tools->scratch);
}

bool visit_fail(Visit *visit, Problem problem) {
    visit->row.problem = problem;
    return false;
}

Str visit_warp_version(const Visit *visit) {
    Str own = record_metadata_text(visit->record, "warp_version");
    return own.length > 0 ? own : str_from(visit->request->settings.warp_version);
}

Device visit_device(const Visit *visit, Devices devices) {
    if (devices == DEVICES_BOTH) {
        return record_main_device(visit->record);
    }
    return devices == DEVICES_CUDA ? DEVICE_CUDA : DEVICE_CPU;
}

static Compiler *compiler_at(VisitTools *tools, size_t target) {
    if (!tools->compilers) {
        tools->compilers = memory_allocate(target_count(), sizeof(Compiler *));
    }
    if (!tools->compilers[target]) {
        tools->compilers[target] = compiler_create(target_at(target));
        compiler_use_installed_warp(tools->compilers[target]);
    }
    return tools->compilers[target];
}

Compiler *visit_compiler(Visit *visit) {
    Str version = visit_warp_version(visit);
    for (size_t i = 0; i < target_count(); i++) {
        if (str_is(version, target_at(i)->version)) {
            return compiler_at(visit->tools, i);
        }
    }
    return NULL;
}

SourceFile visit_module(Visit *visit) {
    Buffer *module = &visit->tools->module;
    buffer_clear(module);
    BUFFER_LITERAL(module, COMPILER_RECORD_PRELUDE);
    buffer_append(module, visit->record->source);
    return (SourceFile){COMPILER_RECORD_FILE, buffer_text(module), NULL};
}

Compiler *visit_parse(Visit *visit) {
    // Syntax is the same for every target.
    Compiler *compiler = compiler_at(visit->tools, 0);
    Diagnostic unused;
    if (!compiler_parse(compiler, visit_module(visit), &unused)) {
        return NULL;
    }
    visit->row.has_shape = true;
    visit->row.shape = compiler_shape(compiler, SHAPE_VERSION);
    return compiler;
}

void visit_settle_shape(Visit *visit) {
    if (!visit->row.has_shape) {
        visit->row.shape = XXH3_64bits(visit->record->source.data, visit->record->source.length);
    }
}

Str visit_label(Visit *visit, Str text) {
    Buffer *label = &visit->tools->label;
    buffer_clear(label);
    text_append_printable(label, text_prefix(text, MAX_LABEL_BYTES));
    return arena_copy(&visit->tools->labels, buffer_text(label));
}
