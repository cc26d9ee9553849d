#include "base/maths.h"
#include "cli/sync/sync.h"

enum { BAR_CELLS = 24 };
static const double FIRST_DELAY = 0.2, INTERVAL = 0.08;

static void draw(bl_progress *progress) {
    double now = bl_clock();
    if (!progress->columns || now < progress->drawn_at + INTERVAL)
        return;
    double size = bl_clamp(progress->done_size + progress->current_size, 0, progress->size);
    double share = progress->size > 0 ? size / progress->size : (double)progress->done_count / progress->count;
    char bar[BAR_CELLS + 1] = "", line[160];
    for (int i = 0; i < BAR_CELLS; i++)
        bar[i] = i + 1 <= share * BAR_CELLS ? '#' : '-';
    snprintf(line, sizeof line, "%s [%s] %3.0f%%  %d/%d files  %.1f/%.1f MiB", progress->verb, bar, share * 100,
             progress->done_count, progress->count, size / (1 << 20), progress->size / (1 << 20));
    fflush(stdout);
    fprintf(stderr, "\r%.*s\x1b[K", progress->columns - 1, line);
    progress->drawn_at = now;
    progress->is_drawn = true;
}

void bl_progress_start(bl_progress *progress, const char *verb, int count, double size) {
    bl_progress_end(progress);
    *progress = (bl_progress){count ? bl_error_terminal_columns() : 0, verb, count, .size = size,
                              .drawn_at = bl_clock() + FIRST_DELAY};
}

void bl_progress_update(void *context, size_t size) {
    bl_progress *progress = context;
    progress->current_size = (double)size;
    draw(progress);
}

void bl_progress_step(bl_progress *progress, double size) {
    progress->done_count++;
    progress->done_size += size;
    progress->current_size = 0;
    draw(progress);
}

void bl_progress_hide(bl_progress *progress) {
    if (progress->is_drawn) {
        fputs("\r\x1b[K", stderr);
        progress->drawn_at = 0;
    }
    progress->is_drawn = false;
}

void bl_progress_end(bl_progress *progress) {
    bl_progress_hide(progress);
    progress->columns = 0;
}
