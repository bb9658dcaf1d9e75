#include "coordinator/reports/html.h"

#include "common/text.h"

static const char STYLE[] =
    ":root{color-scheme:light dark;--page:#f4f5f7;--card:#fff;--ink:#1c2330;--dim:#5f6b7c;"
    "--rule:#dfe3e9;--bar:#2f6fde;--code:#f8f9fb}\n"
    "@media(prefers-color-scheme:dark){:root{--page:#12161d;--card:#1b212b;--ink:#e4e8ee;"
    "--dim:#97a3b4;--rule:#2e3745;--bar:#6ca0f6;--code:#151a22}}\n"
    "*{box-sizing:border-box}\n"
    "body{max-width:1360px;margin:0 auto;padding:24px;background:var(--page);color:var(--ink);"
    "font:14px/1.45 system-ui,sans-serif;font-variant-numeric:tabular-nums}\n"
    "h1{margin:0;font-size:22px;overflow-wrap:anywhere}\n"
    "h2{margin:24px 0 10px;font-size:17px}\n"
    "h3{margin:0;font-size:14px}\n"
    "p{margin:2px 0 10px;color:var(--dim);font-size:13px}\n"
    ".row{display:grid;gap:12px;margin-top:12px;"
    "grid-template-columns:repeat(auto-fit,minmax(min(var(--least,290px),100%),1fr))}\n"
    ".tiles{--least:150px}\n"
    ".card{min-width:0;padding:12px 16px;background:var(--card);border:1px solid var(--rule);"
    "border-radius:8px}\n"
    ".tiles b{display:block;font-size:24px}\n"
    ".tiles span,.axis{color:var(--dim);font-size:12px}\n"
    "table{width:100%;border-collapse:collapse;font-size:13px}\n"
    "th{max-width:11em;padding:0 8px 0 0;overflow:hidden;text-align:left;font-weight:400;"
    "text-overflow:ellipsis;white-space:nowrap}\n"
    "td{padding:0 0 0 8px;text-align:right;white-space:nowrap}\n"
    "td.bar{width:99%;padding:0}\n"
    "i{display:block;background:var(--bar);border-radius:2px;print-color-adjust:exact}\n"
    ".bar i{height:10px}\n"
    ".columns{display:flex;gap:1px;height:90px;border-bottom:1px solid var(--dim)}\n"
    ".columns span{display:flex;flex:1;flex-direction:column;justify-content:end}\n"
    ".columns span:hover{background:var(--rule)}\n"
    ".columns i{min-height:1px;border-radius:2px 2px 0 0}\n"
    ".axis{display:flex;justify-content:space-between}\n"
    "details{margin-bottom:8px}\n"
    "summary{cursor:pointer;overflow-wrap:anywhere}\n"
    "summary span,pre span{color:var(--dim)}\n"
    ".pair{--least:420px}\n"
    ".pair>div{display:flex;flex-direction:column;min-width:0}\n"
    "pre{flex:1;max-height:32em;margin:4px 0 0;padding:10px;overflow:auto;background:var(--code);"
    "border:1px solid var(--rule);border-radius:6px;font:12px/1.4 ui-monospace,monospace}\n";

void html_begin(Buffer *out, Str title) {
    BUFFER_LITERAL(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                        "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                        "<meta http-equiv=\"Content-Security-Policy\" "
                        "content=\"default-src 'none';style-src 'unsafe-inline'\">\n<title>");
    html_append_text(out, title);
    buffer_printf(out, "</title>\n<style>\n%s</style>\n</head>\n<body>\n", STYLE);
}

void html_end(Buffer *out) {
    BUFFER_LITERAL(out, "</body>\n</html>\n");
}

static Str escaped(Str character) {
    switch (character.data[0]) {
    case '&':
        return STR("&amp;");
    case '<':
        return STR("&lt;");
    case '>':
        return STR("&gt;");
    case '"':
        return STR("&quot;");
    case '\'':
        return STR("&#39;");
    case '\r':
        return STR("");
    case '\t':
    case '\n':
        return character;
    default:
        return character.length == 0 || (unsigned char)character.data[0] < ' ' ? STR("&#xfffd;")
                                                                               : character;
    }
}

void html_append_text(Buffer *out, Str text) {
    while (text.length > 0) {
        size_t length = text_character_length(text);
        buffer_append(out, escaped((Str){text.data, length}));
        length += length == 0;
        text = (Str){text.data + length, text.length - length};
    }
}

void html_append_code(Buffer *out, Str code, Str comment_mark) {
    BUFFER_LITERAL(out, "<pre tabindex=\"0\">\n");
    for (Str line; text_next_line(&code, &line);) {
        bool is_comment = str_starts_with(text_trim(line), comment_mark);
        buffer_append(out, is_comment ? STR("<span>") : STR(""));
        html_append_text(out, line);
        buffer_append(out, is_comment ? STR("</span>\n") : STR("\n"));
    }
    BUFFER_LITERAL(out, "</pre>");
}
