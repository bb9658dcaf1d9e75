// Judges a card's YAML header as Hugging Face's loader reads it.
#pragma once

#include "common/error.h"
#include "common/str.h"

// Whether `found` tells the loader the same as `expected`, in any layout and among any other keys.
bool card_header_fits(Str found, Str expected, Error *error);
