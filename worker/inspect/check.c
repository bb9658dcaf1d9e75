#include "worker/inspect/check.h"

CodeMatch check_record(Visit *visit, Buffer *spare) {
    CodeMatch match = MATCH_UNCHECKED;
    // What the kernels of an unknown Warp have in common is unknown too.
    if (check_fields(visit) && (!visit_compiler(visit) || check_patterns(visit))) {
        match = check_code(visit, spare);
    } else {
        visit_parse(visit);
    }
    if (visit->row.problem == PROBLEM_NONE || visit->row.problem == PROBLEM_UNCHECKED) {
        check_labels(visit);
    }
    return match;
}
