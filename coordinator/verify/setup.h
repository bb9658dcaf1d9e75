// What the workers of `farm verify` need: a temporary folder with the scripts, and a Python that
// has the right Warp.
#pragma once

#include "common/error.h"
#include "common/path.h"
#include "proto/verify.h"

typedef struct {
    Path folder;
    Buffer description; // locate.py's
} Setup;

// Fills in the request's paths, which borrow from the setup, and sets `gpu` if there may be one to
// run on. `python` is the user's choice, or NULL. Close the setup even after a failure.
bool setup_open(Setup *setup, const char *python, VerifyRequest *request, Error *error);
void setup_close(Setup *setup);
