// Writes statements: code into the routine at hand, and words into what describes it.
#include "generator/recipe/writer.h"

#include <ctype.h>

void write_new_line(Buffer *out, int depth) {
    buffer_append_char(out, '\n');
    buffer_append_repeated(out, ' ', (size_t)depth * WRITER_INDENT);
}

static void write_comment(RecipeWriter *writer, const Statement *comment, int depth) {
    Buffer *code = &writer->routine->code;
    if (writer->style.has_blank_lines && code->length > 0 && code->data[code->length - 1] != ':') {
        buffer_append_char(code, '\n');
    }
    if (writer_chance(writer, ~(uint64_t)code->length, writer->style.comments)) {
        write_new_line(code, depth);
        BUFFER_LITERAL(code, "# ");
        size_t start = code->length;
        write_text(writer, comment->text, TEXT_PROSE, code);
        if (writer->style.capitalises_comments && comment->text->kind == PIECE_TEXT) {
            code->data[start] = (char)toupper((unsigned char)code->data[start]);
        }
    }
}

static void write_clause(RecipeWriter *writer, const Statement *clause) {
    Buffer *summary = &writer->routine->summary;
    buffer_append(summary, summary->length > 0 ? STR(", ") : STR(""));
    write_text(writer, clause->text, TEXT_PROSE, summary);
}

static void write_code(RecipeWriter *writer, const Statement *statement, int depth) {
    Routine *routine = writer->routine;
    write_new_line(&routine->code, depth);
    routine->line_start = routine->code.length;
    write_text(writer, statement->text, TEXT_CODE, &routine->code);
    write_statements(writer, statement->body, depth + 1);
}

static void write_statement(RecipeWriter *writer, const Statement *statement, int depth) {
    switch (statement->kind) {
    case STATEMENT_CODE:
        write_code(writer, statement, depth);
        break;
    case STATEMENT_COMMENT:
        write_comment(writer, statement, depth);
        break;
    case STATEMENT_NAME:
        write_text(writer, statement->text, TEXT_PROSE, &writer->name);
        break;
    case STATEMENT_CLAUSE:
        write_clause(writer, statement);
        break;
    case STATEMENT_FORMULA:
        buffer_append_char(&writer->formulas, '\n');
        write_text(writer, statement->text, TEXT_FORMULA, &writer->formulas);
        break;
    case STATEMENT_TEST:
        if (writer_test(writer, statement->test)) {
            write_statements(writer, statement->body, depth);
        }
        break;
    case STATEMENT_LAUNCH:
        writer->routine->launch = statement;
        break;
    default:
        write_host_statement(writer, statement, depth);
    }
}

void write_statements(RecipeWriter *writer, const Statement *statements, int depth) {
    for (const Statement *statement = statements; statement; statement = statement->next) {
        write_statement(writer, statement, depth);
    }
}

void write_routine(RecipeWriter *writer, Routine *routine, const Statement *body) {
    Routine *caller = writer->routine;
    *routine = (Routine){.is_defined = true, .code = routine->code, .summary = routine->summary};
    buffer_clear(&routine->code);
    buffer_clear(&routine->summary);
    writer->routine = routine;
    write_statements(writer, body, 1);
    writer->routine = caller;
    if (routine->launch && writer->style.inlines_locals > 0) {
        fold_locals(writer, &routine->code);
    }
    if (routine->summary.length > 0) {
        routine->summary.data[0] = (char)toupper((unsigned char)routine->summary.data[0]);
        buffer_append_char(&routine->summary, '.');
    }
}
