// The constants that --define gives, as text to write into records.
#pragma once

#include "worker/harvest/project.h"

// A Str for each dotted name. The compiler has accepted the lines.
Table *defines_read(Project *project, Str lines);
