/** A project on a server, as the commands call it. Each call returns false with the cause in `fault`. */
#ifndef BL_CLI_REMOTE_H
#define BL_CLI_REMOTE_H

#include "base/table.h"
#include "cli/command.h"
#include "hosts/hasher.h"
#include "hosts/http.h"
#include "wire/message.h"

/* The rows that bl_remote_run() needs in a command's options: the last for a command that works on one branch. */
// clang-format off
#define BL_URL_OPTION {"url", "URL", "The server.", .variable = "BACKLOT_URL", .fallback = BL_DEFAULT_URL}
#define BL_SERVER_OPTIONS \
    BL_URL_OPTION, {"token", "TOKEN", "Who is calling.", .is_required = true, .variable = "BACKLOT_TOKEN"}
#define BL_PROJECT_OPTIONS {"project", "P", "The project's id.", .is_required = true}, BL_SERVER_OPTIONS
#define BL_REMOTE_OPTIONS BL_PROJECT_OPTIONS, {"branch", "NAME", "In place of main."}
// clang-format on

enum { BL_COMMITS_PER_PAGE = 200 };

/** The paths that a folder spells otherwise than its project does, each by the other side's spelling. */
typedef struct bl_spellings {
    bl_table in_folder, in_project;
} bl_spellings;

static inline const char *bl_spelling(const bl_table *spellings, const char *path) {
    const char *other = bl_table_get(spellings, path);
    return other ? other : path;
}

typedef struct bl_remote {
    bl_arena arena; /**< Holds all that the calls give. */
    bl_address address;
    bl_client client;
    const char *project;           /**< With NULL, the routes are the server's own. */
    const char *branch;            /**< NULL for main, or for the one that a game's token has. */
    const bl_spellings *spellings; /**< When set, the calls take and give paths as the folder spells them. */

    /* Of the last call. */
    int status;        /**< 0 when no answer came. */
    const char *code;  /**< The problem's, such as "unknown-project"; else "". */
    const char *fault; /**< One line, for people. */
} bl_remote;

typedef struct bl_manifest {
    int64_t seq;
    const char *commit; /**< The id of commit `seq`; NULL from a server that gives none. */
    const char *epoch;
    const char *release;         /**< When the token follows a channel that points at one; else NULL. */
    const char *query;           /**< What asks for these files. */
    const bl_listed_file *files; /**< Each has a path, which nothing has vetted, and a well-formed digest. */
    int count;
    bl_table by_path;
} bl_manifest;

/** One file of a commit. */
typedef struct bl_remote_change {
    const char *path;
    int64_t if_revision; /**< 0 for a new file. */
    const char *text;    /**< When NULL, the server has the content under `digest`. */
    bl_digest digest;    /**< "" deletes the file. */
    bool allows_secret, allows_unreadable;
} bl_remote_change;

typedef struct bl_remote_diagnostic {
    const char *path;
    bl_diagnostic diagnostic;
} bl_remote_diagnostic;

typedef struct bl_remote_commit {
    const char *message;
    const bl_remote_change *changes;
    int change_count;
    const char *known; /**< NULL, or the id of a commit without which the project refuses this one with 412. */
    bool is_forced;    /**< It may leave other files with references to nothing. */

    /* Results. The diagnostics also come with a refusal. */
    int64_t seq;
    const char *id;      /**< NULL from a server that gives none. */
    const char *used_by; /**< After the refusal "in-use": the first file that would lose a reference. */
    const bl_remote_diagnostic *diagnostics;
    int diagnostic_count;
} bl_remote_commit;

typedef struct bl_remote_project {
    int64_t oldest; /**< History before this commit has been pruned. */
    bool is_game;   /**< The token is a game's, which can neither write nor read history. */
} bl_remote_project;

typedef struct bl_path_revision {
    int64_t seq;
    bl_digest digest; /**< "" for a deletion. */
} bl_path_revision;

/** The revisions of one path that have been read so far, newest first. Start from all zero. */
typedef struct bl_path_history {
    bl_path_revision *items;
    int count;
    const char *cursor;
    bool is_complete;
} bl_path_history;

/** Runs a command's `work` on the project that its options name. From here on Ctrl+C cancels a call. */
int bl_remote_run(const bl_arguments *arguments, int (*work)(const bl_arguments *arguments, bl_remote *remote));

/** Says why the last call failed. Returns BL_EXIT_FAILED. */
int bl_remote_complain(const bl_remote *remote);

/** True when the last call's failure is about one file, so that others are still worth trying. */
bool bl_remote_refused_file(const bl_remote *remote);

/** Calls what follows /projects/P. Frees `body`, which is NULL for a GET. `reply` gets the answer or the problem. */
bool bl_remote_ask(bl_remote *remote, const char *method, const char *rest, bl_buffer *body, bl_json *reply);

/** Streams the answer to a GET into `out`. */
bool bl_remote_download(bl_remote *remote, const char *rest, FILE *out);

/** A member of a server's reply as text: "" when it is missing or of another type. */
const char *bl_remote_text(const bl_json_value *object, const char *key);

/** Why a body was refused, or NULL. The problem's own detail gives a line and a column that the user never saw. */
const char *bl_remote_cause(const bl_json *reply);

/** `text` as a part of a target. */
const char *bl_remote_escape(bl_remote *remote, const char *text);

bool bl_remote_find_project(bl_remote *remote);
bool bl_remote_create_project(bl_remote *remote);

/** `from` may be NULL for main. */
bool bl_remote_create_branch(bl_remote *remote, const char *name, const char *from);

/** Fails with the code "other-history" when the project has no commit with the id `known`, which may be NULL. */
bool bl_remote_read_project(bl_remote *remote, const char *known, bl_remote_project *project);

/** With `hides_drafts`, a file that is stored with errors is listed as games get it. */
bool bl_remote_read_manifest(bl_remote *remote, bool hides_drafts, bl_manifest *manifest);

/** The files of a release. */
bool bl_remote_read_release(bl_remote *remote, const char *name, bl_manifest *manifest);

/** Puts a manifest that was read before `spellings` was set into the folder's spelling. */
void bl_remote_respell(bl_remote *remote, bl_manifest *manifest);

/** A path of the folder's, as the project spells it. */
const char *bl_remote_path(const bl_remote *remote, const char *path);

/** Sends content to the server, for a later commit: `stream`, or for NULL `bytes`. */
bool bl_remote_stage(bl_remote *remote, const char *path, FILE *stream, const char *bytes, size_t size,
                     const bl_digest *digest);
bool bl_remote_send_commit(bl_remote *remote, bl_remote_commit *commit);

/** Renames a file or a folder and rewrites the references to it, as `commit`, whose changes are not used. */
bool bl_remote_send_rename(bl_remote *remote, const char *from, const char *to, bl_remote_commit *commit);

/** Streams a file of a manifest into `out`, or for NULL into `bytes`. Fails unless the content has its digest. */
bool bl_remote_fetch(bl_remote *remote, const bl_manifest *manifest, const bl_listed_file *file, FILE *out,
                     bl_buffer *bytes);

/** Adds the next page of the revisions of `path` to `history`. */
bool bl_remote_read_history(bl_remote *remote, const char *path, bl_path_history *history);

/** Adds to `paths`, whose arena is set, each path that the project has ever deleted, and perhaps some others. */
bool bl_remote_list_deleted(bl_remote *remote, bl_table *paths);

/** Has the server replay the recordings. `at` and `prefix` may be NULL, and `report` has its arena set. */
bool bl_remote_test(bl_remote *remote, const char *at, const char *prefix, bl_json *report);

/** Makes the recording at `path` expect what its graph does now. */
bool bl_remote_accept(bl_remote *remote, const char *path);

#endif
