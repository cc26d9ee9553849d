/** The handlers that the table in routes.c names, and what they share. */
#ifndef BL_ROUTES_CONTENT_CONTENT_H
#define BL_ROUTES_CONTENT_CONTENT_H

#include "commits/commit.h"
#include "routes/request/request.h"
#include "json/patch.h"

/* static.c */
void bl_get_health(bl_request *request);
void bl_get_description(bl_request *request);
void bl_get_page(bl_request *request);

/* upgrade.c */
void bl_get_live(bl_request *request);

/* games.c */
void bl_list_games(bl_request *request);
void bl_get_game(bl_request *request);
void bl_list_instances(bl_request *request);
void bl_post_why_not(bl_request *request);
void bl_get_game_recording(bl_request *request);
void bl_post_game_recording(bl_request *request);
void bl_post_script(bl_request *request);
void bl_put_trial(bl_request *request);
void bl_delete_trial(bl_request *request);
void bl_commit_trial(bl_request *request);

/* captures.c */
void bl_post_capture(bl_request *request);

/* projects.c */
void bl_list_projects(bl_request *request);
void bl_post_project(bl_request *request);
void bl_get_project(bl_request *request);

/* lists.c */
void bl_list_files(bl_request *request);
void bl_get_manifest(bl_request *request);

/* tests.c */
void bl_get_tests(bl_request *request);
void bl_get_graph_coverage(bl_request *request);

/* problems.c */
void bl_list_problems(bl_request *request);

/* references.c */
void bl_get_references(bl_request *request);
/** bl_problem_index_open() in the request's read. Returns NULL, having replied, on a failure. */
struct bl_problem_index *bl_request_problem_index(bl_request *request, bl_project_state at);
void bl_commit_note_user(bl_commit_request *commit, const char *path);
/** BL_COMMITTED, unless the commit would delete a file that one which it leaves alone still uses. */
bl_commit_outcome bl_request_guard_deletions(bl_request *request, bl_commit_request *commit);

/* rigs.c */
void bl_get_rig(bl_request *request);

/* renames.c */
void bl_post_rename(bl_request *request);

/* files.c */
void bl_get_file(bl_request *request);
void bl_put_file(bl_request *request);
void bl_delete_file(bl_request *request);
void bl_put_blob(bl_request *request);
/** Replies with 400 and returns false for a path that no project can have. */
bool bl_request_check_path(bl_request *request, const char *path);
/** Replies with a file's bytes, or with `converted` in their place when that is not NULL. */
void bl_reply_file(bl_request *request, const bl_stored_file *file, const bl_buffer *converted);
const char *bl_media_type(const char *path);

/* documents.c */
void bl_get_document(bl_request *request);
void bl_post_document(bl_request *request);
void bl_put_document(bl_request *request);
void bl_delete_document(bl_request *request);
void bl_validate_document(bl_request *request);
/** Finds the document that the request names. Returns false, having replied, unless there is exactly one. */
bool bl_request_find_document(bl_request *request, bl_project_state at, bl_stored_file *file);
/** Reads a document, alone or among the files of a state, and ends the request's read. Returns NULL, having replied,
 * unless it is valid. */
bl_document *bl_request_load(bl_request *request, const bl_stored_file *file, const bl_project_state *among);

/* patches.c */
void bl_patch_document(bl_request *request);
void bl_run_edit(bl_request *request);
/** Returns false, having replied, when the patch doesn't fit. */
bool bl_request_apply_patch(bl_request *request, const bl_json *text, bl_json *patch, bl_patch_form form,
                            bl_buffer *out);

/* unsaved.c */
void bl_post_unsaved(bl_request *request);

/* operations.c. Those that return NULL or false have replied. */
void bl_run_operation(bl_request *request);
void bl_list_templates(bl_request *request);
const bl_operation *bl_request_operation(bl_request *request, const char *method, const bl_operation *operations,
                                         int count);
struct bl_view;
/** `view`, which may be NULL, is for an operation that reads files. Its read need not be open. */
bool bl_request_call(bl_request *request, const bl_operation *operation, const bl_document *document, bl_json *body,
                     struct bl_view *view, bl_buffer *reply);

/* commits.c */
void bl_list_commits(bl_request *request);
void bl_post_commit(bl_request *request);
void bl_reply_committed(bl_request *request, const bl_commit_request *commit);
/** Returns true when it was committed. */
bool bl_request_commit_and_reply(bl_request *request, bl_commit_request *commit);

/* writes.c */
const char *bl_etag(bl_request *request, int64_t revision);
/** True when the header `name` has `*` or this revision's ETag. */
bool bl_request_matches(bl_request *request, const char *name, int64_t revision);
/** Sets the change's `if_revision` from the request's conditions. Returns false, having replied, when they fail. */
bool bl_request_check_conditions(bl_request *request, bl_change *change, bool needs_if_match);
/** Reads `?resolve=` and `?prefer=`. Returns false, with the commit's `reason` set, when they are malformed. */
bool bl_request_read_choices(bl_request *request, bl_commit_request *commit);
void bl_change_write_flags(bl_buffer *out, const bl_change *change);
/** Ends the request's read, and commits as its caller. */
bl_commit_outcome bl_request_commit(bl_request *request, bl_commit_request *commit);
void bl_reply_refused_commit(bl_request *request, const bl_commit_request *commit, bl_commit_outcome outcome);
/** Commits one change and replies. `note` is a diagnostic to add, or NULL. */
bl_commit_outcome bl_request_write(bl_request *request, bl_change *change, const bl_json *note);

#endif
