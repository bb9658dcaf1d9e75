// The name by which an answer refers to its record.
#pragma once

#include "worker/records/record.h"

enum { RECORD_ID_LENGTH = 33 };

typedef struct {
    char text[RECORD_ID_LENGTH + 1]; // `r` and 32 hexadecimal digits
} RecordId;

// It follows from the source and from the Warp version that the record states, so no option of an
// export changes it. One source has one id for both devices. Released ids never change.
RecordId record_id(const Record *record);
