// The schedule for a known count: every batch that the survey found lacking, in order.
#pragma once

#include "coordinator/dataset/survey.h"
#include "coordinator/run/producer.h"

// Returns what producer_run does.
int fill_gaps(Producer *producer, const Survey *survey, Error *error);
