#include "compiler/syntax/encoding.h"

#include "common/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <iconv.h>

// Python takes any suffix after these two, as Emacs writes `utf-8-unix`.
static Encoding spelt_for_iconv(Str name) {
    Encoding encoding = {""};
    for (size_t i = 0; i < name.length && i + 1 < sizeof encoding.name; i++) {
        encoding.name[i] = (char)(name.data[i] == '_' ? '-' : toupper((unsigned char)name.data[i]));
    }
    if (fnmatch("@(UTF8|UTF-8?(-*))", encoding.name, FNM_EXTMATCH) == 0) {
        return (Encoding){"UTF-8"};
    }
    if (fnmatch("@(?(ISO-)LATIN-1|ISO-8859-1)?(-*)", encoding.name, FNM_EXTMATCH) == 0) {
        return (Encoding){"LATIN1"};
    }
    return encoding;
}

// The name after `coding:` or `coding=` in a comment; empty if there is none.
static Str name_in(Str comment) {
    const char *end = comment.data + comment.length;
    for (const char *at = comment.data; (at = memmem(at, (size_t)(end - at), "coding", 6));) {
        at += 6;
        if (at < end && (*at == ':' || *at == '=')) {
            const char *name = text_trim(str_between(at + 1, end)).data;
            for (at = name;
                 at < end && (isalnum((unsigned char)*at) || str_has(STR("-_."), *at));) {
                at++;
            }
            return str_between(name, at);
        }
    }
    return STR("");
}

// In either of the first two lines, unless code comes before it.
Encoding encoding_declared(Str bytes) {
    Str line;
    for (int number = 1; number <= 2 && text_next_line(&bytes, &line); number++) {
        line = text_trim(line);
        if (line.length > 0 && line.data[0] != '#') {
            break;
        }
        if (name_in(line).length > 0) {
            return spelt_for_iconv(name_in(line));
        }
    }
    return (Encoding){"UTF-8"};
}

// Of others, such as Shift JIS and Big5, the two have different tables.
bool encoding_is_supported(const Encoding *encoding) {
    static const char AGREED[] = "@(UTF-8|?(US-)ASCII|LATIN[1-9]|ISO?(-)8859-+([0-9])|KOI8-[RU]|"
                                 "@(CP|WINDOWS-)125[0-467]|CP@(437|85[02]|866|874|932|949)|"
                                 "EUC-@(JP|KR)|GBK|GB2312)";
    return fnmatch(AGREED, encoding->name, FNM_EXTMATCH) == 0;
}

bool encoding_convert(const Encoding *encoding, Str bytes, char **out) {
    iconv_t converter = iconv_open("UTF-8", encoding->name);
    if ((intptr_t)converter == -1) {
        return false;
    }
    char *in = (char *)bytes.data;
    size_t room = ENCODING_MAX_GROWTH * bytes.length;
    iconv(converter, &in, &bytes.length, out, &room);
    iconv_close(converter);
    return bytes.length == 0;
}
