/* Cutting releases, and reading them. */
#include "routes/releases/releases.h"
#include "base/number.h"
#include "base/path.h"
#include "data/documents/references.h"
#include "data/files/conversions.h"
#include "import/side_file.h"
#include "kinds/recordings/recordings.h"
#include "project/shipping.h"
#include "routes/releases/common.h"
#include "support/clock.h"
#include "json/writer.h"

#include <string.h>

/** Leaves the object open. */
static void start_release(bl_buffer *out, const bl_release *release) {
    bl_write_object(out, NULL);
    bl_write_text(out, "name", release->name);
    bl_write_integer(out, "seq", release->seq);
    bl_write_text(out, "base", release->base);
    bl_write_text(out, "notes", release->notes);
    bl_write_text(out, "author", release->author);
    bl_write_text(out, "time", bl_time_describe(release->time).text);
    bl_write_integer(out, "fileCount", release->file_count);
    bl_write_raw(out, "channels", release->channels, strlen(release->channels));
}

static bool list_release(void *context, const bl_release *release) {
    bl_page *page = context;
    if (!bl_page_admit_number(page, release->id))
        return false;
    start_release(page->out, release);
    bl_write_object_end(page->out);
    return true;
}

void bl_list_releases(bl_request *request) {
    bl_page page;
    int64_t newest;
    if (!bl_page_start(request, &page, false) || !bl_page_from_number(&page, INT64_MAX, &newest))
        return;
    bl_db_list_releases(bl_request_db(request), request->project.id, newest, list_release, &page);
    bl_page_end(&page);
    bl_write_object_end(page.out);
}

void bl_get_release(bl_request *request) {
    bl_release release;
    if (!bl_request_find_release(request, request->name, &release))
        return;
    bl_buffer *out = bl_reply_json(request, 200);
    start_release(out, &release);
    bl_write_object_end(out);
}

typedef struct release_form {
    const bl_json_value *source;
    const char *name, *base, *notes;
    const bl_json_value *at;
    const char **paths;
    int path_count;
    bool is_dry_run;
} release_form;

static const bl_field release_fields[] = {
    {"name", BL_TEXT, BL_AT(release_form, name)},
    {"at", BL_ANY, BL_AT(release_form, at)},
    {"base", BL_TEXT, BL_AT(release_form, base)},
    {"paths", BL_TEXTS, BL_LIST_AT(release_form, paths, path_count)},
    {"notes", BL_TEXT, BL_AT(release_form, notes), .fallback_text = ""},
    {"dryRun", BL_FLAG, BL_AT(release_form, is_dry_run)},
};
static const bl_shape release_shape = {"release", BL_FIELDS(release_form, release_fields)};

typedef struct path_list {
    const char **items;
    int count;
} path_list;

typedef struct cut {
    bl_request *request;
    bl_db *db;
    bl_release release;
    bl_project_state at, base; /**< The base's `release` is 0 except in a hotfix. */
    bl_table replaced;         /**< The paths that a hotfix takes from `at`. */
    bl_table taken;            /**< The paths of a hotfix, and their folders with a `/`, by their lower case. */
    bl_shipping shipping;
    path_list skipped, left_out;
    bl_buffer *preview; /**< In a dry run, the reply, which gets each file in place of the store. */
    bool is_refused;
} cut;

/** A hotfix mixes two states of the project, so it can have two paths that no commit could. */
static bool claim_path(cut *c, const char *path) {
    bl_arena *arena = &c->request->arena;
    const char *folded = bl_text_folded(arena, path), *kept = bl_arena_print(arena, "%s", path);
    const char *other = bl_table_claim(&c->taken, folded, kept);
    other = other ? other : bl_table_get(&c->taken, bl_arena_print(arena, "%s/", folded));
    for (const char *slash = folded; !other && (slash = strchr(slash, '/')) != NULL; slash++) {
        bl_table_claim(&c->taken, bl_arena_print(arena, "%.*s/", (int)(slash - folded), folded), kept);
        other = bl_table_get(&c->taken, bl_arena_print(arena, "%.*s", (int)(slash - folded), folded));
    }
    c->is_refused |= other != NULL;
    return !other || bl_reply_problem(c->request, 409, "path-clash",
                                      "\"%s\" can't be beside \"%s\". List both in \"paths\".", path, other);
}

static bool take_file(cut *c, const bl_stored_file *file) {
    if (c->base.release && !claim_path(c, file->path))
        return false;
    if (!c->preview) {
        bl_db_add_release_file(c->db, c->at.project, c->release.id, file);
        return true;
    }
    bl_write_object(c->preview, NULL);
    bl_write_text(c->preview, "path", file->path);
    bl_write_integer(c->preview, "size", (int64_t)file->content.size);
    bl_write_object_end(c->preview);
    return true;
}

static bool add_path(bl_arena *arena, path_list *list, const char *path) {
    const char **items = bl_arena_grow(arena, list->items, list->count, sizeof *items);
    if (!items)
        return false;
    list->items = items;
    items[list->count++] = bl_arena_print(arena, "%s", path);
    return true;
}

static bool take_from_base(void *context, const bl_stored_file *file) {
    cut *c = context;
    return bl_table_get(&c->replaced, file->path) || take_file(c, file);
}

static bool take_from_state(void *context, const bl_stored_file *file) {
    cut *c = context;
    bl_arena *arena = &c->request->arena;
    if ((c->base.release && !bl_table_get(&c->replaced, file->path)) || bl_path_is_capture(file->path))
        return true;
    if (!bl_shipping_takes(&c->shipping, file->path))
        return add_path(arena, &c->left_out, file->path);
    if (!file->is_invalid)
        return take_file(c, file);
    bl_project_state as_games_see = c->at;
    as_games_see.hides_invalid = true;
    bl_stored_file good = {0};
    bl_db_find_file(c->db, as_games_see, file->path, arena, &good);
    return add_path(arena, &c->skipped, file->path) &&
           (!file->last_valid || take_file(c, &(bl_stored_file){file->path, file->last_valid, good.content}));
}

/** An earlier backlot.json might let out what the newest holds back, so one with errors stops the release. */
static bool take_files(cut *c) {
    bl_request *request = c->request;
    if (bl_shipping_start(&c->shipping, &request->server->projects, c->db, c->at, &request->arena)) {
        if (c->base.release)
            bl_db_list_files(c->db, c->base, &(bl_file_filter){0}, take_from_base, c);
        bl_db_list_files(c->db, c->at, &(bl_file_filter){0}, take_from_state, c);
    } else {
        c->is_refused = true;
        bl_reply_problem(request, 409, "invalid-document",
                         BL_SETTINGS_PATH " has errors, so it is not known which files to ship. Mend it first.");
    }
    bl_shipping_end(&c->shipping);
    return !c->is_refused && !request->arena.failed;
}

static void preview_release(cut *c) {
    bl_buffer *out = c->preview = bl_reply_json(c->request, 200);
    c->db = bl_request_db(c->request);
    bl_write_object(out, NULL);
    bl_write_integer(out, "seq", c->at.seq);
    bl_write_array(out, "files");
    if (!take_files(c))
        return;
    bl_write_array_end(out);
    bl_write_texts(out, "leftOut", c->left_out.items, c->left_out.count);
    bl_write_texts(out, "skippedDrafts", c->skipped.items, c->skipped.count);
    bl_write_object_end(out);
}

static bool is_still_there(cut *c, bl_project_state at) {
    return !at.release ||
           bl_db_find_release(c->db, at.project, at.release_name, &c->request->arena, &(bl_release){0}) ||
           bl_reply_problem(c->request, 404, "unknown-release", "The release \"%s\" was just deleted.",
                            at.release_name);
}

static bool cut_release(bl_request *request, bl_db *db, void *context) {
    cut *c = context;
    int64_t project = request->project.id;
    c->db = db;
    if (bl_db_release_name_is_taken(db, project, c->release.name) ||
        bl_db_find_channel(db, project, c->release.name, &request->arena, &(bl_channel){0}))
        return bl_reply_problem(request, 409, "exists",
                                "\"%s\" is or was the name of a release, or is a channel's. Choose another.",
                                c->release.name);
    if (!is_still_there(c, c->at) || !is_still_there(c, c->base) ||
        (!c->at.release && !bl_request_check_unpruned(request, db, c->at.seq)))
        return false;
    bl_db_add_release(db, project, &c->release);
    if (!take_files(c))
        return false;
    bl_db_finish_release(db, project, c->release.id);
    if (!bl_db_find_release(db, project, c->release.name, &request->arena, &c->release))
        return false;
    bl_request_audit(request, db, "release.cut", request->project_name, "%s", c->release.name);
    bl_buffer *out = bl_reply_json(request, 201);
    start_release(out, &c->release);
    bl_write_texts(out, "skippedDrafts", c->skipped.items, c->skipped.count);
    if (c->left_out.count)
        bl_write_integer(out, "leftOutCount", c->left_out.count);
    bl_write_object_end(out);
    return bl_request_report(request, db, BL_EVENT_RELEASE, "cut", NULL, c->release.name, c->release.seq);
}

/** A document's side file goes with it, and so does an FBX or BVH file's conversion. */
static bool choose_paths(cut *c, const release_form *form) {
    bl_request *request = c->request;
    bl_arena *arena = &request->arena;
    bl_view view;
    bl_view_start(&view, &request->server->projects, bl_request_db(request), c->at, arena);
    bl_files files = bl_view_files(&view);
    for (int i = 0; i < form->path_count; i++) {
        const char *path = form->paths[i];
        bl_stored_file file;
        if (!bl_request_check_path(request, path))
            return false;
        if (!bl_db_find_file(bl_request_db(request), c->at, path, arena, &file) &&
            !bl_db_find_file(bl_request_db(request), c->base, path, arena, &file))
            return bl_reply_problem(request, 404, "unknown-file", "There is no file \"%s\", in the base or at \"at\".",
                                    path);
        bl_table_put(&c->replaced, path, path);
        bl_table_put(&c->replaced, bl_gltf_path(arena, path), path);
        if (file.kind ? bl_path_may_have_side_file(path) : bl_model_owns_side_file(&files, path))
            bl_table_put(&c->replaced, bl_side_path(arena, path), path);
    }
    return true;
}

void bl_post_release(bl_request *request) {
    bl_reader reader;
    release_form form;
    if (request->project.id != request->project.main) {
        bl_reply_problem(request, 409, "wrong-branch", "Releases are cut from main. Merge \"%s\" first.",
                         request->project.branch);
        return;
    }
    if (!bl_body_read(request, &reader, &release_shape, &form))
        return;
    const char *at = bl_read_state_name(&reader, form.at), *fault = form.name ? bl_release_name_fault(form.name) : NULL;
    if (!form.name && !form.is_dry_run)
        bl_fault(&reader, "missing", form.source, "A release needs a \"name\".");
    if (fault)
        bl_fault(&reader, "unusable-name", bl_field_place(form.source, "name"), "%s", fault);
    if (!form.base != !form.path_count)
        bl_fault(&reader, "missing", form.source, "A hotfix has both \"base\" and some \"paths\".");
    cut c = {request, .replaced = {&request->arena}, .taken = {&request->arena}};
    bl_release base = {0};
    if (!bl_body_is_valid(request, &reader) || !bl_request_find_state(request, at, &c.at) ||
        (form.base && !bl_request_find_release(request, form.base, &base)))
        return;
    c.at.is_head = false; /* The head may move before the write. */
    c.base = bl_state_of_release(request->project.main, &base);
    c.release = (bl_release){0, form.name, c.at.seq, base.name, form.notes, request->identity.name};
    if (!choose_paths(&c, &form))
        return;
    if (form.is_dry_run)
        preview_release(&c);
    else
        bl_request_transact(request, cut_release, &c);
}

static bool remove_release(bl_request *request, bl_db *db, void *context) {
    (void)context;
    bl_release release;
    if (!bl_db_find_release(db, request->project.id, request->name, &request->arena, &release))
        return bl_reply_problem(request, 404, "unknown-release", "There is no release \"%.80s\".", request->name);
    if (strcmp(release.channels, "[]") != 0)
        return bl_reply_problem(request, 409, "in-use", "The channels %s are at this release. Move them first.",
                                release.channels);
    bl_db_remove_release(db, request->project.id, release.id);
    bl_request_audit(request, db, "release.deleted", request->project_name, "%s", release.name);
    bl_reply_json(request, 204);
    return bl_request_report(request, db, BL_EVENT_RELEASE, "deleted", NULL, release.name, release.seq);
}

void bl_delete_release(bl_request *request) {
    bl_request_transact(request, remove_release, NULL);
}
