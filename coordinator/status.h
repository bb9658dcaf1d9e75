// The exit statuses. Work that a signal can stop returns one, instead of a bool.
#pragma once

enum {
    STATUS_DONE = 0,
    STATUS_FAILED = 1,
    STATUS_USAGE = 2,
    STATUS_SIGNAL = 128, // plus the signal's number
};
