#include "coordinator/input/split_name.h"

#include "common/memory.h"
#include "common/text.h"

#include <ctype.h>

// As Hugging Face's loader understands them.
static const struct {
    Str word;
    Split split;
} WORDS[] = {
    {STR_INIT("train"), SPLIT_TRAIN},
    {STR_INIT("training"), SPLIT_TRAIN},
    {STR_INIT("validation"), SPLIT_VALIDATION},
    {STR_INIT("valid"), SPLIT_VALIDATION},
    {STR_INIT("val"), SPLIT_VALIDATION},
    {STR_INIT("dev"), SPLIT_VALIDATION},
    {STR_INIT("test"), SPLIT_TEST},
    {STR_INIT("testing"), SPLIT_TEST},
    {STR_INIT("eval"), SPLIT_TEST},
    {STR_INIT("evaluation"), SPLIT_TEST},
};

static bool continues_word(unsigned char before, unsigned char byte) {
    return isalpha(before) && isalpha(byte) && !(islower(before) && isupper(byte));
}

Split split_name_find(Str name) {
    for (size_t start = 0, end = 1; start < name.length; start = end++) {
        while (end < name.length && continues_word(name.data[end - 1], name.data[end])) {
            end++;
        }
        for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
            if (text_same_name((Str){name.data + start, end - start}, WORDS[i].word)) {
                return WORDS[i].split;
            }
        }
    }
    return SPLIT_UNKNOWN;
}
