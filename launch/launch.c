#include "launch/plan.h"

const Launch *launch_of_record(Arena *arena, Compiler *compiler, Str source, Str stated,
                               Error *error) {
    Launch *launch = ARENA_NEW(arena, Launch);
    Error cause;
    bool is_stated = stated.length > 0;
    bool is_read = is_stated ? stated_read(launch, arena, stated, &cause)
                             : signature_read(launch, arena, compiler, source, &cause);
    if (is_read && plan_finish(launch, &cause)) {
        return launch;
    }
    error_set(error, "%s: %s",
              is_stated ? "metadata.launch cannot be used"
                        : "the kernel cannot be launched from its signature",
              cause.message);
    return NULL;
}

bool launch_depends_on_order(const Launch *launch) {
    return launch->depends_on_order;
}

bool launch_is_program(const Launch *launch) {
    return launch->is_program;
}
