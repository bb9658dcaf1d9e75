// The tests of test_json_text.c, on the code that processors without SSE2 get.
#undef __SSE2__

// NOLINTBEGIN(bugprone-suspicious-include)
#include "common/json_text.c"
#include "tests/unit/test_json_text.c"
// NOLINTEND(bugprone-suspicious-include)
