/* What a pass tells its user. */
#include "base/path.h"
#include "cli/print.h"
#include "cli/sync/cache.h"
#include "data/documents/kind.h"
#include "json/writer.h"

#include <errno.h>
#include <string.h>

static const char *const directions[] = {"pull", "push"};

static bool add_line(bl_table *lines, const char *line) {
    const char *kept = bl_arena_copy_text(lines->arena, line);
    return !bl_table_claim(lines, kept, kept);
}

static void print_once(bl_sync *sync, FILE *stream, const char *line) {
    /* Only whole passes name the unused files, so those lines are remembered from one such pass to the next. */
    bool was_named = sync->cache && sync->is_naming_unused && bl_table_get(&sync->cache->unused_lines, line);
    if (sync->is_naming_unused)
        add_line(&sync->unused_lines, line);
    if (!add_line(sync->printed, line) || was_named || (sync->before && bl_table_get(&sync->before->printed, line)))
        return;
    bl_progress_hide(&sync->progress);
    bl_print_line(stream, "%s", line);
}

void bl_sync_warn(bl_sync *sync, const char *format, ...) {
    va_list values;
    va_start(values, format);
    print_once(sync, stderr, bl_arena_print_list(sync->arena, format, values));
    va_end(values);
}

/** Starts an item of --json, and leaves it open. */
static bl_buffer *start_item(bl_sync *sync, const char *action, const char *path) {
    bl_write_object(&sync->items, NULL);
    bl_write_text(&sync->items, "path", path);
    bl_write_text(&sync->items, "action", action);
    return &sync->items;
}

void bl_sync_report(bl_sync *sync, bl_direction direction, const char *action, const bl_sync_file *file) {
    const bl_sync_options *options = sync->options;
    const char *from = strcmp(action, "renamed") == 0 ? file->renamed_from->path : NULL;
    sync->moved_count[direction]++;
    if (options->prints_json) {
        bl_buffer *out = start_item(sync, action, file->path);
        bl_write_text(out, "direction", directions[direction]);
        bl_write_optional_text(out, "from", from);
        bl_write_object_end(out);
        return;
    }
    bool goes_both_ways = options->pulls && options->pushes;
    bl_progress_hide(&sync->progress);
    bl_print_line(stdout, "%s%s%-8s %s%s%s", goes_both_ways ? directions[direction] : "", goes_both_ways ? "  " : "",
                  action, from ? from : "", from ? " → " : "", file->path);
}

static void explain(bl_sync *sync, FILE *stream, const char *action, const char *path, const char *reason) {
    if (sync->options->prints_json) {
        bl_write_text(start_item(sync, action, path), "reason", reason);
        bl_write_object_end(&sync->items);
    } else {
        print_once(sync, sync->options->is_status ? stdout : stream,
                   bl_arena_print(sync->arena, "%-8s %s: %s", strcmp(action, "left-out") == 0 ? "left out" : action,
                                  path, reason));
    }
}

void bl_sync_remark(bl_sync *sync, const char *action, const char *path, const char *reason) {
    explain(sync, stdout, action, path, reason);
}

static void pass_over(bl_sync *sync, bl_sync_file *file) {
    bl_sync_file *other = file->renamed_to ? file->renamed_to : file->renamed_from;
    file->is_passed_over = true;
    if (other)
        other->is_passed_over = true;
    sync->left_out_count++;
}

bool bl_sync_leave_out(bl_sync *sync, bl_sync_file *file, const char *format, ...) {
    if (file->is_passed_over)
        return true;
    va_list values;
    va_start(values, format);
    explain(sync, stderr, "left-out", file->path, bl_arena_print_list(sync->arena, format, values));
    va_end(values);
    pass_over(sync, file);
    return true;
}

bool bl_sync_leave_out_for_errno(bl_sync *sync, bl_sync_file *file, const char *verb) {
    if (errno == ELOOP)
        return bl_sync_leave_out(sync, file, "A symbolic link is in its place, or in place of one of its folders.");
    bl_sync_schedule_pass(sync, errno == EBUSY ? 2 : 10);
    return bl_sync_leave_out(sync, file, "It can't be %s: %s.", verb, strerror(errno));
}

void bl_sync_report_conflicts(bl_sync *sync, bl_sync_file *file, const bl_merge *merge) {
    pass_over(sync, file);
    if (sync->options->prints_json) {
        bl_buffer *out = start_item(sync, "conflict", file->path);
        bl_write_array(out, "conflicts");
        bl_conflicts_write(out, merge->conflicts, merge->conflict_count);
        bl_write_array_end(out);
        bl_write_object_end(out);
        return;
    }
    for (const bl_conflict *conflict = merge->conflicts; conflict < merge->conflicts + merge->conflict_count;
         conflict++)
        explain(sync, stderr, "conflict", file->path,
                bl_arena_print(sync->arena, "%s Settle it with --resolve %s:mine or :theirs.", conflict->message,
                               conflict->id));
}

static void print_json(bl_sync *sync) {
    bl_buffer out = {0};
    bl_write_object(&out, NULL);
    bl_write_optional_text(&out, "branch", sync->state.branch);
    bl_write_integer(&out, "seq", sync->manifest.seq);
    bl_write_integer(&out, "unchanged", sync->unchanged_count);
    bl_write_array(&out, "items");
    bl_buffer_append(&out, bl_buffer_text(&sync->items), sync->items.size);
    bl_write_array_end(&out);
    bl_write_object_end(&out);
    bl_print_json(stdout, bl_buffer_text(&out), out.size);
    bl_buffer_free(&out);
}

static const char *describe_work(bl_sync *sync) {
    const bl_sync_options *options = sync->options;
    bl_arena *arena = sync->arena;
    const char *project = sync->remote->project;
    if (sync->state.branch)
        project = bl_arena_print(arena, "%s (branch %s)", project, sync->state.branch);
    const char *pulled = bl_counted(arena, sync->moved_count[BL_PULL], "file"),
               *pushed = bl_counted(arena, sync->moved_count[BL_PUSH], "file");
    long long seq = sync->pushed_seq ? sync->pushed_seq : sync->manifest.seq;
    if (options->pulls && options->pushes)
        return options->is_dry ? bl_arena_print(arena, "%s to pull and %s to push, with %s at revision %lld", pulled,
                                                pushed, project, seq)
                               : bl_arena_print(arena, "Pulled %s and pushed %s, with %s at revision %lld", pulled,
                                                pushed, project, seq);
    if (options->pulls)
        return bl_arena_print(arena, "%s %s from %s at revision %lld", options->is_dry ? "Would pull" : "Pulled",
                              pulled, project, seq);
    if (!sync->moved_count[BL_PUSH])
        return bl_arena_print(arena, "Nothing to push to %s", project);
    return options->is_dry ? bl_arena_print(arena, "Would push %s to %s", pushed, project)
                           : bl_arena_print(arena, "Pushed %s to %s as revision %lld", pushed, project, seq);
}

void bl_sync_summarise(bl_sync *sync) {
    if (sync->kept_count)
        bl_print_line(stdout, "Kept the folder's former version of %s in %s/" BL_SYNC_FOLDER "/replaced.",
                      bl_counted(sync->arena, sync->kept_count, "file"), sync->options->folder);
    if (sync->options->prints_json)
        print_json(sync);
    else if (!sync->after || sync->moved_count[BL_PULL] || sync->moved_count[BL_PUSH])
        bl_print_line(stdout, "%s; %d unchanged, %d left out.", describe_work(sync), sync->unchanged_count,
                      sync->left_out_count);
}
