// Which files a sandboxed program may use, as a Landlock ruleset.
#pragma once

#include "sandbox/sandbox.h"

// From this version, Landlock keeps signals inside the sandbox.
enum { FILES_VERSION_WITH_SCOPES = 6 };

// The version of the kernel's Landlock. Fails, and says why, if there is none.
bool files_landlock_version(int *version, Error *error);

// The caller closes `ruleset`.
bool files_make_ruleset(const SandboxPolicy *policy, int version, int *ruleset, Error *error);

// Confines the calling process for good. On failure errno holds the cause.
bool files_restrict(int ruleset);
