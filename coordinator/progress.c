#include "coordinator/progress.h"

#include "common/buffer.h"
#include "common/human.h"
#include "coordinator/console.h"

#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#define BAR_INTERVAL_SECONDS 0.1
#define LINE_INTERVAL_SECONDS 5.0

enum { DEFAULT_COLUMNS = 80, WIDEST_BAR = 30, NARROWEST_BAR = 10, ROOM_FOR_FIGURES = 72 };

static size_t terminal_columns(void) {
    struct winsize size;
    bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    return known ? size.ws_col : DEFAULT_COLUMNS;
}

double progress_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

Progress progress_start(const char *unit, uint64_t done) {
    double now = progress_clock();
    return (Progress){.unit = unit,
                      .done_at_start = done,
                      .started = now,
                      .shown = now,
                      .on_terminal = console_is_terminal()};
}

static void append_figures(const Progress *progress, uint64_t done, uint64_t total, Buffer *out) {
    if (total > 0) {
        buffer_printf(out, "%3d%%  %s of %s %s", (int)(100.0 * (double)done / (double)total),
                      human_count(done).text, human_count(total).text, progress->unit);
    } else {
        buffer_printf(out, "%s %s", human_count(done).text, progress->unit);
    }
    if (done <= progress->done_at_start) {
        return;
    }
    double rate = (double)(done - progress->done_at_start) / (progress->shown - progress->started);
    buffer_printf(out, "  %s/s", human_count((uint64_t)(rate + 0.5)).text);
    if (done < total) {
        buffer_printf(out, "  %s left", human_duration((double)(total - done) / rate).text);
    }
}

static void append_bar(double fraction, size_t columns, Buffer *out) {
    size_t width = columns > ROOM_FOR_FIGURES ? columns - ROOM_FOR_FIGURES : 0;
    width = width < NARROWEST_BAR ? NARROWEST_BAR : width > WIDEST_BAR ? WIDEST_BAR : width;
    size_t filled = (size_t)(fraction * (double)width);
    buffer_append_char(out, '[');
    buffer_append_repeated(out, '#', filled);
    buffer_append_repeated(out, '-', width - filled);
    BUFFER_LITERAL(out, "] ");
}

void progress_show(Progress *progress, uint64_t done, uint64_t total) {
    double now = progress_clock();
    double interval = progress->on_terminal ? BAR_INTERVAL_SECONDS : LINE_INTERVAL_SECONDS;
    if (now - progress->shown < interval) {
        return;
    }
    progress->shown = now;
    total = total > 0 && done > total ? done : total;
    Buffer line = {0};
    if (progress->on_terminal) {
        size_t columns = terminal_columns();
        BUFFER_LITERAL(&line, CONSOLE_ERASE_LINE);
        // A line that wraps could not be erased.
        size_t limit = line.length + columns - 1;
        if (total > 0) {
            append_bar((double)done / (double)total, columns, &line);
        }
        append_figures(progress, done, total, &line);
        line.length = line.length < limit ? line.length : limit;
    } else {
        append_figures(progress, done, total, &line);
        buffer_append_char(&line, '\n');
    }
    console_write(buffer_text(&line));
    buffer_free(&line);
}

void progress_end(const Progress *progress) {
    if (progress->on_terminal) {
        console_write(STR(CONSOLE_ERASE_LINE));
    }
}
