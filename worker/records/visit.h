// One record under inspection, and what a job can ask about it.
#pragma once

#include "common/arena.h"
#include "proto/scan.h"
#include "worker/records/record.h"

// What one visit hands on to the next. A zeroed VisitTools is ready.
typedef struct {
    Compiler **compilers; // by target; made when first needed
    Arena labels;
    Buffer label;
    Buffer module;
    Buffer fields;
    Buffer scratch;
} VisitTools;

typedef struct {
    const ScanRequest *request;
    const Record *record;
    ScanRow row;       // the visitor may add the shape and a problem
    Buffer *fields;    // for what follows the row
    Buffer *scratch;   // empty at first
    Error reason;      // of the row's problem
    bool has_adjoints; // the record was built with them, once its code has been checked
    VisitTools *tools;
} Visit;

// Ends the visit before it.
Visit visit_begin(VisitTools *tools, const ScanRequest *request, const Record *record,
                  ScanPlace place);
void visit_tools_free(VisitTools *tools);

// Gives the row the problem described in `reason`. Returns false.
bool visit_fail(Visit *visit, Problem problem);

// The record's own Warp version, or else that of the request.
Str visit_warp_version(const Visit *visit);

// With DEVICES_BOTH, the record's main one.
Device visit_device(const Visit *visit, Devices devices);

// The compiler for the record's Warp version; NULL if farm does not know that.
Compiler *visit_compiler(Visit *visit);

// The module that the record's source stands for. Valid until the next record.
SourceFile visit_module(Visit *visit);

// Parses the source and puts its shape in the row. Returns the compiler that holds the tree, or
// NULL if it cannot be parsed.
Compiler *visit_parse(Visit *visit);

// Gives a source that could not be parsed a shape that it shares only with itself.
void visit_settle_shape(Visit *visit);

// A printable, short form of a record's text, valid until the next record.
Str visit_label(Visit *visit, Str text);
