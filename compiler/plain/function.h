// The definitions of device functions and kernels.
#pragma once

#include "compiler/plain/code.h"

// Its callees have been printed.
void function_print(Printer *printer, Routine *routine);

// Makes the routine the current one, with an empty body.
void function_begin(Printer *printer, Routine *routine);

typedef enum {
    PARAMETERS_DEVICE,
    PARAMETERS_KERNEL,
    PARAMETERS_HOST,
    PARAMETERS_PASSED
} ParameterStyle;

// Each array is followed by the extents that have been asked for.
Str function_parameters(Printer *printer, ParameterStyle style);

// Adds `head` and the body that has been printed to the file.
void function_end(Printer *printer, Str head);
