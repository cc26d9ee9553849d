/* `backlot merge`: the three-way merge on files, as git calls a merge driver. */
#include "data/merge/merge.h"
#include "base/text.h"
#include "cli/commands.h"
#include "cli/local.h"
#include "cli/print.h"
#include "hosts/files/files.h"

#include <errno.h>
#include <string.h>

enum { BASE, MINE, THEIRS, VERSIONS };

typedef struct lines {
    const char **starts; /**< One more than `count`. */
    int count;
} lines;

static lines lines_of(bl_arena *arena, bl_version text) {
    size_t most = 2;
    for (size_t i = 0; i < text.size; i++)
        most += text.bytes[i] == '\n';
    lines all = {bl_arena_take(arena, most, sizeof *all.starts)};
    for (size_t i = 0; all.starts && i < text.size; i++)
        if (i == 0 || text.bytes[i - 1] == '\n')
            all.starts[all.count++] = text.bytes + i;
    if (all.starts)
        all.starts[all.count] = text.bytes + text.size;
    return all;
}

static bool is_same_line(lines a, int i, lines b, int j) {
    ptrdiff_t size = a.starts[i + 1] - a.starts[i];
    return size == b.starts[j + 1] - b.starts[j] && memcmp(a.starts[i], b.starts[j], (size_t)size) == 0;
}

static void add_lines(bl_buffer *out, lines all, int from, int to) {
    bl_buffer_append(out, all.starts[from], (size_t)(all.starts[to] - all.starts[from]));
}

static void add_marker(bl_buffer *out, const char *marker, const char *line_end) {
    bl_buffer_print(out, "%s%s%s", out->size && out->bytes[out->size - 1] != '\n' ? line_end : "", marker, line_end);
}

/** Moves on to the nearest place where both texts have the same few lines again, or else to their ends. */
static void pass_difference(lines a, int *i, lines b, int *j) {
    enum { FARTHEST = 400 };
    for (int distance = 1; distance < FARTHEST; distance++) {
        for (int step = 0; step <= distance; step++) {
            int x = *i + step, y = *j + distance - step, same = 0, needed = step * 2 == distance ? 1 : 3;
            while (same < needed && x + same < a.count && y + same < b.count && is_same_line(a, x + same, b, y + same))
                same++;
            if (same == needed || (x + same == a.count && y + same == b.count)) {
                *i = x;
                *j = y;
                return;
            }
        }
    }
    *i = a.count;
    *j = b.count;
}

/** The two texts are merged already, and differ only in how the conflicts were settled. */
static void mark_conflicts(bl_arena *arena, bl_version mine, bl_version theirs, bl_buffer *out) {
    const char *line_end = strstr(mine.bytes, "\r\n") ? "\r\n" : "\n";
    lines a = lines_of(arena, mine), b = lines_of(arena, theirs);
    for (int i = 0, j = 0; a.starts && b.starts && (i < a.count || j < b.count);) {
        int from_i = i, from_j = j;
        if (i < a.count && j < b.count && is_same_line(a, i, b, j)) {
            add_lines(out, a, from_i, ++i);
            j++;
            continue;
        }
        pass_difference(a, &i, b, &j);
        add_marker(out, "<<<<<<< ours", line_end);
        add_lines(out, a, from_i, i);
        add_marker(out, "=======", line_end);
        add_lines(out, b, from_j, j);
        add_marker(out, ">>>>>>> theirs", line_end);
    }
}

static bool is_text(bl_version version) {
    return strlen(version.bytes) == version.size;
}

/** What git would have done with no driver. Gives the number of conflicts, or -1 when git could not do it. */
static int merge_by_lines(const bl_arguments *arguments, bl_side prefer) {
    enum { MOST_CONFLICTS = 127 };
    const char *side = prefer == BL_MINE ? "--ours" : prefer == BL_THEIRS ? "--theirs" : "--quiet";
    int status = bl_program_run((const char *[]){"git", "merge-file", side, "-Lours", "-Lbase", "-Ltheirs", "--",
                                                 arguments->operands[MINE], arguments->operands[BASE],
                                                 arguments->operands[THEIRS], NULL});
    return status > MOST_CONFLICTS ? -1 : status;
}

static int merge_files(const bl_arguments *arguments, bl_merge_options options, const bl_version *versions,
                       bl_arena *arena, bl_buffer *out) {
    const char *target = arguments->operands[MINE];
    bl_merge merge, settled[2];
    if (!bl_merge_versions(arena, versions[BASE], versions[MINE], versions[THEIRS], &options, &merge))
        return bl_complain("There is not enough memory.");
    if (merge.is_unmergeable && is_text(versions[MINE]) && is_text(versions[THEIRS])) {
        int conflicts = merge_by_lines(arguments, options.prefer);
        if (conflicts > 0)
            bl_print_line(stderr, "conflict %s: It is not a JSON document, so git has merged its lines.", options.path);
        if (conflicts >= 0)
            return conflicts ? BL_EXIT_FAILED : BL_EXIT_DONE;
    }
    for (int i = 0; i < merge.conflict_count; i++)
        bl_print_line(stderr, "conflict %s: %s", options.path, merge.conflicts[i].message);
    for (int i = 0; i < 2 && merge.conflict_count; i++) {
        options.prefer = i ? BL_THEIRS : BL_MINE;
        if (!bl_merge_versions(arena, versions[BASE], versions[MINE], versions[THEIRS], &options, &settled[i]) ||
            !is_text(settled[i].result))
            return BL_EXIT_FAILED;
    }
    if (merge.conflict_count)
        mark_conflicts(arena, settled[0].result, settled[1].result, out);
    else
        bl_buffer_append(out, merge.result.bytes, merge.result.size);
    if (out->failed || arena->failed)
        return bl_complain("There is not enough memory.");
    if (!bl_local_write(target, bl_buffer_text(out), out->size))
        return bl_complain("Can't write %s: %s.", target, strerror(errno));
    return merge.conflict_count ? BL_EXIT_FAILED : BL_EXIT_DONE;
}

static int run(const bl_arguments *arguments) {
    const char *path = bl_argument(arguments, "path"), *prefer = bl_argument(arguments, "prefer");
    bl_merge_options options = {path ? path : arguments->operands[MINE], .limits = arguments->limits,
                                .prefer = bl_side_named(prefer)};
    if (prefer && !options.prefer)
        return bl_usage_error(arguments, "--prefer takes \"mine\" or \"theirs\".");
    bl_arena arena = {0};
    bl_buffer bytes[VERSIONS] = {0}, out = {0};
    bl_version versions[VERSIONS] = {0};
    int status = BL_EXIT_DONE;
    for (int i = 0; i < VERSIONS && status == BL_EXIT_DONE; i++) {
        if (!bl_stream_read(bl_file_open(arguments->operands[i]), &bytes[i]))
            status = bl_complain("Can't read %s: %s.", arguments->operands[i], strerror(errno));
        /* Git gives an empty base for a file that both sides added. */
        if (i != BASE || bytes[i].size)
            versions[i] = (bl_version){bl_buffer_text(&bytes[i]), bytes[i].size};
    }
    if (status == BL_EXIT_DONE)
        status = merge_files(arguments, options, versions, &arena, &out);
    for (int i = 0; i < VERSIONS; i++)
        bl_buffer_free(&bytes[i]);
    bl_buffer_free(&out);
    bl_arena_free(&arena);
    return status;
}

static const bl_option options[] = {
    {"path", "PATH", "The file's real name, which gives its kind. Default: that of MINE."},
    {"prefer", "SIDE", "Settles every conflict: mine or theirs."},
};

const bl_command bl_merge_command = {
    .name = "merge",
    .operands = "BASE MINE THEIRS",
    .least_operands = 3,
    .most_operands = 3,
    .summary = "Merges two versions of a document into MINE, as a merge driver for git.",
    .details = "It needs no server. Conflicts are marked in the file as git marks them, and it then exits with 1.",
    .options = options,
    .option_count = BL_COUNT(options),
    .takes_limits = true,
    .run = run,
};
