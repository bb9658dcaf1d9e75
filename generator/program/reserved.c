#include "generator/program/reserved.h"

#include "common/memory.h"

// By length.
static const char *const RESERVED[] = {
    [2] = " as do if in is or wp ",
    [3] = " EOF NAN abs and asm def del for int len max min new not ret rhs try xor ",
    [4] = " M_PI NULL None True auto bool case char elif else enum from goto long pass this "
          "true unix void with ",
    [5] = " False async await bitor break catch class compl const errno false float linux "
          "or_eq raise range short stdin throw union using while yield ",
    [6] = " and_eq assert bitand delete double except export extern friend global import "
          "inline lambda not_eq public return signed size_t sizeof static stderr stdout "
          "struct switch typeid typeof xor_eq ",
    [7] = " adj_ret alignas alignof concept default finally mutable nullptr private typedef "
          "virtual ",
    [8] = " INFINITY continue decltype explicit noexcept nonlocal operator register requires "
          "template typename unsigned volatile ",
    [9] = " constexpr namespace protected ",
};

bool name_is_reserved(Str name) {
    const char *words = name.length < COUNT_OF(RESERVED) ? RESERVED[name.length] : NULL;
    for (; words && words[1]; words += name.length + 1) {
        if (words[1] == name.data[0] && memcmp(words + 1, name.data, name.length) == 0) {
            return true;
        }
    }
    return false;
}
