// Warp's modules and their options, from `wp.config`, `wp.set_module_options` and `@wp.kernel`.
#pragma once

#include "compiler/module/program.h"

// A new one takes some of its options from wp.config as that is now.
Unit *unit_create(Program *program);

// The one of that name, which is made if it is new.
Unit *unit_named(Program *program, Str name);

// The dictionary of its options, which host code may change.
const Object *unit_options(Program *program, Unit *unit);

// What the unit, or else wp.config, sets an option to. NULL if neither does.
const Object *unit_option(Program *program, const Unit *unit, const char *name);

// Refuses, at `where`, an option that changes the text in a way that farm lacks.
Options options_resolve(Program *program, const Unit *unit, const Node *where);
