/** Finding, reading and querying the document that a request names. */
#ifndef BL_ROUTES_CONTENT_DOCUMENTS_H
#define BL_ROUTES_CONTENT_DOCUMENTS_H

#include "project/view.h"
#include "routes/request/request.h"
#include "json/patch.h"

/* files.c */

/** Replies with a file's bytes, or with `converted` in their place when that is not NULL. */
void bl_reply_file(bl_request *request, const bl_stored_file *file, const bl_buffer *converted);

/* documents.c */

/** Finds the document that the request names. Returns false, having replied, unless there is exactly one. */
bool bl_request_find_document(bl_request *request, bl_project_state at, bl_stored_file *file);
/** Reads a document, alone or among the files of a state, and ends the request's read. Returns NULL, having replied,
 * unless it is valid. */
bl_document *bl_request_load(bl_request *request, const bl_stored_file *file, const bl_project_state *among);

/* patches.c */

/** Returns false, having replied, when the patch doesn't fit. */
bool bl_request_apply_patch(bl_request *request, const bl_json *text, bl_json *patch, bl_patch_form form,
                            bl_buffer *out);

/* operations.c. Those that return NULL or false have replied. */

const bl_operation *bl_request_operation(bl_request *request, const char *method, const bl_operation *operations,
                                         int count);
/** `view`, which may be NULL, is for an operation that reads files. Its read need not be open. */
bool bl_request_call(bl_request *request, const bl_operation *operation, const bl_document *document, bl_json *body,
                     bl_view *view, bl_buffer *reply);

#endif
