#include "commits/kinds.h"

#include "base/path.h"
#include "kinds/settings/kind.h"

bl_ruling bl_view_ruling(bl_view *view, const char *path) {
    bl_files files = bl_view_files(view);
    bl_ruling ruling = bl_kind_ruling(&files, path);
    bl_files_let_go(&files);
    return ruling;
}

const bl_kind *bl_change_kind(const bl_change *change, bl_ruling ruling) {
    if (change->kind || ruling.is_given)
        return change->kind ? change->kind : ruling.kind;
    const bl_kind *kind = bl_kind_of_path(change->path);
    return kind || change->is_rejudged ? kind : bl_kind_named(change->before.kind);
}

bool bl_change_declares_other_kind(const bl_change *change, bl_ruling ruling, const bl_document *document) {
    const bl_kind *kind = document->kind;
    if (change->kind || ruling.is_given || ruling.is_unknown || !kind || !kind->recognises || !document->is_json)
        return false;
    const bl_kind *fresh = bl_kind_of_content(change->path, document->json.root);
    return fresh != kind && (kind->is_declared || (fresh && fresh->is_declared));
}

typedef struct rejudging {
    bl_view *after;
    const bl_settings *older, *newer;
    bl_change *changes;
    int count;
} rejudging;

static void append(rejudging *r, bl_change change) {
    bl_change *changes = bl_arena_grow(r->after->arena, r->changes, r->count, sizeof change);
    if (changes) {
        changes[r->count++] = change;
        r->changes = changes;
    }
}

static bool has_lost_ruling(const rejudging *r, const char *path) {
    return bl_settings_rule(r->older, path).is_given && !bl_settings_rule(r->newer, path).is_given;
}

/** One that has errors as its new kind is flagged, since the settings must be able to arrive before it is mended. */
static bool add_if_changed(void *context, const bl_stored_file *file) {
    rejudging *r = context;
    bl_ruling ruling = bl_settings_rule(r->newer, file->path);
    bool differs =
        ruling.is_given ? !bl_text_equal(bl_kind_name(ruling.kind), file->kind) : has_lost_ruling(r, file->path);
    if (differs && !bl_table_get(&r->after->changed, file->path))
        append(r, (bl_change){.path = bl_arena_copy_text(r->after->arena, file->path),
                              .content = {file->content.digest},
                              .if_revision = file->revision,
                              .may_be_invalid = true,
                              .is_rejudged = true});
    return true;
}

void bl_commit_add_rejudged(bl_project_context *projects, bl_view *after, bl_commit_request *request) {
    if (!bl_table_get(&after->changed, BL_SETTINGS_PATH))
        return;
    bl_view before;
    bl_view_start(&before, projects, after->db, after->at, after->arena);
    bl_files older = bl_view_files(&before), newer = bl_view_files(after);
    rejudging r = {after, bl_settings_open(&older), bl_settings_open(&newer)};
    if (r.newer || !bl_files_at(&newer, BL_SETTINGS_PATH)) {
        for (int i = 0; i < request->change_count; i++) {
            request->changes[i].is_rejudged = has_lost_ruling(&r, request->changes[i].path);
            append(&r, request->changes[i]);
        }
        bl_db_list_files(after->db, after->at, &(bl_file_filter){0}, add_if_changed, &r);
    }
    if (r.count > request->change_count && !after->arena->failed) {
        request->changes = r.changes;
        request->change_count = r.count;
    }
    bl_files_let_go(&older);
    bl_files_let_go(&newer);
}
