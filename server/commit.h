/** The one path that every write takes once it is authorised: check, commit, announce. */
#ifndef BL_SERVER_COMMIT_H
#define BL_SERVER_COMMIT_H

#include "server.h"
#include "json/json.h"

#include <backlot/document.h>

enum { BL_ANY_REVISION = -1, BL_NO_FILE = 0 };

typedef struct bl_change {
    const char *path;
    bool deletes;
    /** With only a digest, it is content that the project has sent before. */
    bl_content content;
    /** Set by a kind's routes: the content must be of this kind, and is stored in today's form. */
    const bl_kind *kind;
    int64_t if_revision;

    /* Results. */
    bl_stored_file before; /**< Its revision is 0 when there was no file. */
    bl_stored_file after;
    bool is_needed; /**< False when the file was so already. */
} bl_change;

typedef enum bl_commit_outcome {
    BL_COMMITTED, /**< Also when nothing had to change. */
    BL_COMMIT_BAD_REQUEST,
    BL_COMMIT_BAD_PATH,
    BL_COMMIT_INVALID,
    BL_COMMIT_STALE,
    BL_COMMIT_NO_FILE,
    BL_COMMIT_NO_CONTENT,
    BL_COMMIT_CLASH,
    BL_COMMIT_IN_USE,
    BL_COMMIT_TOO_LARGE,
    BL_COMMIT_FAILED
} bl_commit_outcome;

typedef struct bl_commit_request {
    bl_arena *arena;
    int64_t project;
    const char *author;
    const char *message;
    bl_change *changes;
    int change_count;
    bool is_forced; /**< It may delete files that others use. */

    /* Results. */
    int64_t seq; /**< The new commit's, or else the project's. */
    bool made_commit;
    const char *diagnostics; /**< Of every file, as a JSON array. */
    const char *reason;      /**< Says why it was refused. */
    const char **users;      /**< For BL_COMMIT_IN_USE. */
    int user_count;
    bl_store_fault fault;
} bl_commit_request;

/** Makes all the changes or none. It blocks, and must not be called inside a read. */
bl_commit_outcome bl_commit_changes(bl_server *server, bl_commit_request *request);

/** Content for bytes in memory, which must outlive it. */
bl_content bl_content_of(const char *bytes, size_t size);

/** Reports in `note` that `document` is stored in another form than it came in. */
void bl_note_conversion(bl_json *note, const bl_document *document);

/** Writes what a commit did to one file, as history and the live stream show it. */
void bl_change_write(bl_buffer *out, const bl_stored_file *file);

#endif
