/** The handlers for projects, files, documents and their history. */
#ifndef BL_ROUTES_CONTENT_CONTENT_H
#define BL_ROUTES_CONTENT_CONTENT_H

#include "routes/request/request.h"

/* commits.c */
void bl_list_commits(bl_request *request);
void bl_post_commit(bl_request *request);

/* documents.c */
void bl_get_document(bl_request *request);
void bl_put_document(bl_request *request);
void bl_post_document(bl_request *request);
void bl_delete_document(bl_request *request);
void bl_validate_document(bl_request *request);

/* files.c */
void bl_get_file(bl_request *request);
void bl_put_file(bl_request *request);
void bl_delete_file(bl_request *request);
void bl_put_blob(bl_request *request);

/* imports.c */
void bl_post_import_plan(bl_request *request);

/* lists.c */
void bl_list_files(bl_request *request);
void bl_get_manifest(bl_request *request);

/* merges.c */
void bl_post_merge(bl_request *request);
void bl_get_diff(bl_request *request);

/* operations.c */
void bl_run_operation(bl_request *request);
void bl_list_templates(bl_request *request);

/* patches.c */
void bl_patch_document(bl_request *request);
void bl_run_edit(bl_request *request);

/* problems.c */
void bl_list_problems(bl_request *request);

/* projects.c */
void bl_list_projects(bl_request *request);
void bl_get_project(bl_request *request);
void bl_post_project(bl_request *request);

/* references.c */
void bl_get_references(bl_request *request);

/* renames.c */
void bl_post_rename(bl_request *request);

/* restores.c */
void bl_post_restore(bl_request *request);

/* rigs.c */
void bl_get_rig(bl_request *request);

/* tests.c */
void bl_get_tests(bl_request *request);
void bl_get_graph_coverage(bl_request *request);

/* unsaved.c */
void bl_post_unsaved(bl_request *request);

#endif
