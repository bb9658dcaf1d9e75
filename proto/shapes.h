// The scan job that only works out each record's shape. It has no options and no fields.
#pragma once

#define SHAPES_JOB "shapes"
