// Puts right what a process can inherit from whoever started it.
#pragma once

// Call it before anything is opened.
void surroundings_settle(void);
