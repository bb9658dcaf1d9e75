// Draws a record's trials, and learns from them whether its own code is sound and can grade others.
#pragma once

#include "runner/subject.h"

// Sets the reference's trials, and its fault or why it is ungradable.
bool survey_run(const Subject *subject, Error *error);
