/* Sources that were stored with no conversion, as version 0.1.0 stored them all. */
#include "commits/commit.h"

#include "data/files/conversions.h"
#include "support/log.h"

typedef struct source {
    int64_t project;
    const char *path;
    bl_content content;
} source;

typedef struct search {
    bl_arena *arena;
    bl_db *db;
    bl_project_state head;
    source *sources;
    int count;
} search;

static bool note_file(void *context, const bl_stored_file *file) {
    search *s = context;
    if (!bl_path_is_converted(file->path))
        return true;
    source *all = bl_arena_grow(s->arena, s->sources, s->count, sizeof *all);
    if (all) {
        all[s->count++] = (source){s->head.project, bl_arena_print(s->arena, "%s", file->path), {file->content.digest}};
        s->sources = all;
    }
    return all != NULL;
}

static bool search_project(void *context, const bl_project *project) {
    search *s = context;
    s->head = (bl_project_state){project->id, .is_head = true, .hides_invalid = true};
    int first = s->count, kept = first;
    bl_db_list_files(s->db, s->head, &(bl_file_filter){.search = ".fbx"}, note_file, s);
    bl_db_list_files(s->db, s->head, &(bl_file_filter){.search = ".bvh"}, note_file, s);
    bl_table seen = {s->arena};
    for (const source *each = s->sources + first; first < s->count && each < s->sources + s->count; each++)
        if (!bl_table_claim(&seen, each->path, s) &&
            !bl_db_find_file(s->db, s->head, bl_gltf_path(s->arena, each->path), s->arena, &(bl_stored_file){0}))
            s->sources[kept++] = *each;
    s->count = kept;
    return !s->arena->failed;
}

/** Deleting a conversion makes it again. */
static void commit_conversions(bl_committer *committer, bl_commit_request *request) {
    if (request->change_count > 0 && bl_commit_changes(committer, request) != BL_COMMITTED)
        bl_log_event(BL_LOG_ERROR, "not-converted",
                     BL_LOG_FIELDS({"reason", request->reason ? request->reason : request->fault.message}));
}

void bl_convert_stored_sources(bl_committer *committer, bool (*must_stop)(void)) {
    bl_arena arena = {0};
    bl_store_fault fault = {0};
    search s = {&arena, bl_store_begin_read(committer->store)};
    bl_db_list_projects(s.db, "", search_project, &s);
    bool is_read = bl_store_end_read(s.db, &fault);
    bl_change *changes = bl_arena_take(&arena, (size_t)s.count + 1, sizeof *changes);
    for (int next = 0; is_read && changes && next < s.count;) {
        bl_commit_request request = {&arena,
                                     s.sources[next].project,
                                     "Backlot",
                                     "Convert FBX and BVH files",
                                     .changes = changes,
                                     .passes_locks = true};
        for (; next < s.count && s.sources[next].project == request.project; next++) {
            const char *path = s.sources[next].path, *refusal = NULL;
            if (must_stop())
                continue;
            if (bl_convert_ahead(committer, &request, path, s.sources[next].content, &refusal) && !refusal)
                changes[request.change_count++] = (bl_change){bl_gltf_path(&arena, path), .deletes = true,
                                                              .if_revision = BL_NO_FILE, .may_be_gone = true};
            else
                bl_log_event(BL_LOG_ERROR, "not-converted",
                             BL_LOG_FIELDS({"path", path}, {"reason", refusal ? refusal : request.fault.message}));
        }
        commit_conversions(committer, &request);
    }
    bl_arena_free(&arena);
}
