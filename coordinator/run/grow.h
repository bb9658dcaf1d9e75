// The schedule for a target size: adds records until the first that brings the text up to it.
//
// Where that is cannot be known in advance. Workers therefore run ahead, and their batches wait in
// staging to be judged in order. The one that overshoots is made again to the exact length, and
// those after it are dropped. No record is ever committed that does not belong to the dataset.
#pragma once

#include "coordinator/run/producer.h"

// The plan's count of records must be on disk. On success the plan has its final count and no
// target. Returns what producer_run does.
int grow_to_size(Producer *producer, Error *error);
