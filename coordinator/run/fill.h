// The schedule for a known count: every batch that the inventory found lacking, in order.
#pragma once

#include "coordinator/dataset/inventory.h"
#include "coordinator/run/producer.h"

// Returns what producer_run does.
int fill_gaps(Producer *producer, const Inventory *inventory, Error *error);
