#include "cli/sync/monitor.h"

#include "base/maths.h"
#include "base/path.h"

#include <math.h>
#include <string.h>

/* In seconds. Polling takes at most a twentieth of the time, and checking on the notifications about a thousandth. */
static const double POLL_INTERVAL = 0.15, POLL_SHARE = 20;
static const double CHECK_INTERVAL = 10, LONGEST_CHECK_INTERVAL = 120, CHECK_SHARE = 1000;

/** One scan, or one reading of the notifications. */
typedef struct look {
    bl_folder_monitor *monitor;
    bl_arena arena;
    bl_ignore ignore;
    bool has_rules;
} look;

static bool read_rules(look *l) {
    l->has_rules = l->has_rules || bl_ignore_read(&l->arena, l->monitor->folder, &l->ignore);
    return l->has_rules;
}

void bl_folder_monitor_end(bl_folder_monitor *monitor) {
    bl_notifier_destroy(monitor->notifier);
    monitor->notifier = NULL;
}

/** A folder is covered before it is listed, so a change in it is either listed or notified. */
static bool skips_or_covers(void *context, const bl_found *found) {
    look *l = context;
    bl_notifier *notifier = l->monitor->notifier;
    if (bl_ignore_skips(&l->ignore, found))
        return true;
    if (notifier && found->entry.type == BL_ENTRY_FOLDER && !bl_notifier_add(notifier, found->path))
        bl_folder_monitor_end(l->monitor);
    return false;
}

static void scan(bl_folder_monitor *monitor, bool renews_notifier) {
    look l = {monitor};
    if (renews_notifier) {
        bl_folder_monitor_end(monitor);
        monitor->notifier = bl_notifier_create(monitor->folder);
    }
    double start = bl_clock();
    int count = 0;
    const bl_found *found =
        read_rules(&l) ? bl_folder_walk_some(&l.arena, monitor->folder, skips_or_covers, &l, &count) : NULL;
    monitor->has_changed |= !found || bl_cache_compare(monitor->cache, found, count);
    monitor->cache->allows_partial &= found != NULL;
    bl_arena_free(&l.arena);
    double seconds = bl_clock() - start;
    monitor->needs_scan = false;
    monitor->next_poll = start + fmax(POLL_INTERVAL, seconds * POLL_SHARE);
    if (renews_notifier)
        monitor->next_check = start + bl_clamp(seconds * CHECK_SHARE, CHECK_INTERVAL, LONGEST_CHECK_INTERVAL);
}

void bl_folder_monitor_scan(bl_folder_monitor *monitor) {
    scan(monitor, true);
}

static bool is_never_synced(bl_arena *arena, const char *path) {
    const char *parts = bl_text_folded(arena, bl_arena_print(arena, "/%s/", path));
    return strstr(parts, "/.git/") || strstr(parts, "/" BL_SYNC_FOLDER "/");
}

static void note_change(void *context, const char *path) {
    look *l = context;
    bl_folder_monitor *monitor = l->monitor;
    if (monitor->needs_scan || is_never_synced(&l->arena, path))
        return;
    monitor->needs_scan = !read_rules(l);
    if (monitor->needs_scan || bl_ignore_covers(&l->ignore, path))
        return;
    bl_found found = {path, .entry = bl_entry_at(bl_arena_print(&l->arena, "%s/%s", monitor->folder, path), false)};
    const bl_cached_file *file = bl_table_get(&monitor->cache->files, path);
    if (found.entry.type == BL_ENTRY_FOLDER) {
        monitor->needs_scan = !bl_ignore_skips(&l->ignore, &found);
    } else if (bl_cache_has_folder(monitor->cache, &l->arena, path)) {
        monitor->needs_scan = true;
    } else if (found.entry.type || file) {
        bl_cache_note(monitor->cache, path);
        monitor->has_changed = true;
    }
}

void bl_folder_monitor_run(bl_folder_monitor *monitor) {
    look l = {monitor};
    if (monitor->notifier && !bl_notifier_read(monitor->notifier, note_change, &l)) {
        bl_folder_monitor_end(monitor);
        monitor->needs_scan = true;
    }
    monitor->needs_scan |= l.arena.failed;
    bl_arena_free(&l.arena);
    double now = bl_clock();
    bool renews_notifier = monitor->needs_scan || now >= monitor->next_check;
    if (now >= monitor->next_poll && (renews_notifier || !monitor->notifier))
        scan(monitor, renews_notifier);
}
