#include "link/network/moves.h"

#include "data/documents/kind.h"

typedef struct bl_move_end {
    const char *path;
    bl_digest digest;
    bl_mirrored *file;
    bool is_ambiguous;             /**< Another at this end has the same content. */
    struct bl_move_end *other_end; /**< Of a rename that changed no byte. */
    struct bl_move_end *next;
} end;

static bool is_there(const bl_mirrored *file) {
    return file && file->wanted.hex[0];
}

static bool is_followed(const bl_kind *kind) {
    return kind && kind->is_followed;
}

static void add_end(bl_moves *moves, end **list, end added) {
    end *kept = bl_arena_take(&moves->arena, 1, sizeof *kept);
    if (kept) {
        *kept = added;
        kept->next = *list;
        *list = kept;
    }
}

static void may_leave(bl_moves *moves, bl_mirrored *file) {
    if (is_there(file) && is_followed(file->kind))
        add_end(moves, &moves->leaving, (end){file->path, file->wanted, file});
}

void bl_moves_start(bl_moves *moves, bl_mirror *mirror, const bl_listed_file *files, int count, bool is_whole) {
    *moves = (bl_moves){.arena.allocator = mirror->files.allocator};
    bl_mirrored *file;
    for (size_t cursor = 0; is_whole && (file = bl_table_next(&mirror->files, &cursor)) != NULL;)
        may_leave(moves, file);
    for (int i = 0; i < count; i++) {
        file = bl_table_get(&mirror->files, files[i].path);
        if (!is_whole)
            may_leave(moves, file);
        if (!is_there(file) && is_followed(bl_kind_named(files[i].kind)))
            add_end(moves, &moves->arriving, (end){files[i].path});
    }
}

static void list_by_content(bl_table *table, end *added) {
    end *first = bl_table_claim(table, added->digest.hex, added);
    if (first)
        first->is_ambiguous = added->is_ambiguous = true;
}

/** The file as the last library has it, or else as it first came. */
static bl_mirrored *origin_of(bl_mirrored *file) {
    return file->origin ? file->origin : file;
}

bool bl_moves_end(bl_moves *moves, bl_mirror *mirror, bool is_whole) {
    bl_table left = {&moves->arena}, arrived = {&moves->arena};
    int64_t moment = is_whole ? -++mirror->update_count : ++mirror->update_count;
    for (end *from = moves->leaving; from; from = from->next)
        if (!is_there(from->file))
            list_by_content(&left, from);
    for (end *to = moves->arriving; to; to = to->next) {
        to->file = bl_table_get(&mirror->files, to->path);
        if (is_there(to->file)) {
            to->digest = to->file->wanted;
            list_by_content(&arrived, to);
        }
    }
    for (end *to = moves->arriving; to; to = to->next) {
        if (!is_there(to->file))
            continue;
        end *from = to->is_ambiguous ? NULL : bl_table_get(&left, to->digest.hex);
        if (from && !from->is_ambiguous)
            from->other_end = to;
        to->file->origin = NULL;
        to->file->moment = moment;
    }
    for (const end *from = moves->leaving; from; from = from->next) {
        bl_mirrored *origin = origin_of(from->file), *to = from->other_end ? from->other_end->file : NULL;
        if (to && origin->held.hex[0]) {
            to->origin = origin;
            origin->moment = BL_MOVED_AWAY;
        } else if (to) {
            to->moment = from->file->moment;
        } else if (!is_there(from->file)) {
            origin->moment = moment;
        }
    }
    bool has_failed = moves->arena.failed;
    bl_arena_free(&moves->arena);
    return !has_failed;
}
