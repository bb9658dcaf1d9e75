// Has the workers check records against real Warp.
#pragma once

#include "coordinator/verify/stock.h"
#include "coordinator/verify/summary.h"

// Returns an exit status, as pool_run does. `total` is for the progress bar; 0 if it is not known.
int checker_run(VerifyRequest request, uint32_t workers, Stock *stock, uint64_t total,
                Summary *summary, Error *error);
