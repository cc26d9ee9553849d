/**
 * Everything that is kept. All SQL is in this folder.
 *
 * Reads and writes happen on a bl_db, inside a transaction. A failure of the database sticks to it, makes later calls
 * find nothing, and comes out when the transaction ends; so a run of calls needs one check, not one each.
 */
#ifndef BL_STORE_STORE_H
#define BL_STORE_STORE_H

#include "base/buffer.h"
#include "hosts/hasher.h"

typedef struct bl_store bl_store;
typedef struct bl_db bl_db;

typedef struct bl_store_fault {
    bool happened;
    bool disk_is_full;
    bool is_damage;
    char message[512];
} bl_store_fault;

/** Opens the store in `folder`, making or upgrading it as needed. Returns NULL with a fault when it can't. */
bl_store *bl_store_open(const char *folder, bl_store_fault *fault);
void bl_store_close(bl_store *store);

const char *bl_store_epoch(const bl_store *store);

/** In bytes. */
typedef struct bl_store_space {
    uint64_t used, free;
} bl_store_space;

bl_store_space bl_store_measure(const bl_store *store);

/** A number that changes as each commit begins and as it ends. It is odd in between, when readers may see either state.
 */
uint64_t bl_store_version(const bl_store *store);

/** A descriptor of a nameless file on the store's disk, or -1. */
int bl_store_scratch_file(const bl_store *store);

/** Starts a read, which sees no later write. Returns NULL when out of memory; calls on NULL find nothing. */
bl_db *bl_store_begin_read(bl_store *store);

/** Returns false, and fills `fault` if given, when anything in the read failed. */
bool bl_store_end_read(bl_db *db, bl_store_fault *fault);

/** For a read whose results are kept before it ends. */
bool bl_db_has_failed(const bl_db *db);

/**
 * Runs `work` on the one writer, and returns once what it did is on disk; when `work` returns false, that is undone.
 * Writes that wait at the same time share one flush. Returns false when the database failed, and nothing was kept.
 */
bool bl_store_write(bl_store *store, bool (*work)(bl_db *db, void *context), void *context, bl_store_fault *fault);

/**
 * Like bl_store_write(), and calls `then` once the write is on disk, unless it was undone. These calls come in the
 * order of the writes, on the thread that leads the batch and before the next batch starts, so `then` must be quick.
 */
bool bl_store_write_then(bl_store *store, bool (*work)(bl_db *db, void *context), void (*then)(void *context),
                         void *context, bl_store_fault *fault);

/** Marks the calling thread as one that must never wait on the store. A read or write on it then aborts the process. */
void bl_store_forbid_thread(void);

/**
 * Drops the write's savepoint, which saves a copy of each page that changes. After it, `work` may return false only for
 * lack of memory, and that fails every write that shares its flush.
 */
void bl_db_release_savepoint(bl_db *db);

/** Drops what has expired, such as sessions, and content that was sent a day ago and never committed. */
void bl_store_sweep(bl_store *store);

/* Projects. A visitor's strings last only for the call, and it returns false to stop. */

enum { BL_LONGEST_NAME = 64, BL_LONGEST_BRANCH = 100 };

#define BL_MAIN "main"

/** One branch of a project. See store/branches.h. */
typedef struct bl_project {
    int64_t id;
    int64_t seq;
    int64_t created;
    char name[BL_LONGEST_NAME + 1];
    int64_t oldest;          /**< What it was last pruned to. */
    int64_t last_plain_etag; /**< The ETags of revisions up to this one have no hash. */
    int64_t main;            /**< The id of the project itself. */
    char branch[BL_LONGEST_BRANCH + 1];
} bl_project;

/** Finds its branch `main`. */
bool bl_db_find_project(bl_db *db, const char *name, bl_project *project);
/** The newest commit, or -1 for a branch that was deleted. */
int64_t bl_db_project_seq(bl_db *db, int64_t project);
/** The commit from which on all are whole. */
int64_t bl_db_project_oldest(bl_db *db, int64_t project);
void bl_db_list_projects(bl_db *db, const char *from, bool (*visit)(void *context, const bl_project *project),
                         void *context);

/** Returns false when the name is taken, in any letter case. */
bool bl_db_add_project(bl_db *db, const char *name, bl_project *project);

/* Content. */

enum { BL_CHUNK_SIZE = 1 << 20 };

/** Bytes in memory, in a scratch file or already in the store. */
typedef struct bl_content {
    bl_digest digest;
    size_t size;
    const char *bytes; /**< NULL when they are elsewhere. */
    int file;          /**< 0 for none. */
    int64_t blob;      /**< 0 until stored. */
} bl_content;

/** Content for bytes in memory, which must outlive it. */
bl_content bl_content_of(const char *bytes, size_t size);

/** Finds content that `project` has sent, by `content->digest`, and fills in the rest. */
bool bl_db_find_content(bl_db *db, int64_t project, bl_content *content);

/** Stores content for a later commit, one chunk a transaction. Call it outside any transaction. */
bool bl_store_stage(bl_store *store, int64_t project, bl_content *content, bl_store_fault *fault);

/** Appends one chunk of a blob to `out`. Returns false when it is not there. */
bool bl_db_read_chunk(bl_db *db, int64_t blob, int64_t number, bl_buffer *out);

/** Appends all of `content`, wherever it is. */
bool bl_db_read_content(bl_db *db, const bl_content *content, bl_buffer *out);

/** Fills `out` with a part that lies within `content`. */
bool bl_db_read_part(bl_db *db, const bl_content *content, size_t offset, size_t size, void *out);

/* Files. */

typedef struct bl_stored_file {
    const char *path;
    int64_t revision;
    bl_content content; /**< Its `blob` is 0 in a deletion. */
    const char *kind;   /**< NULL for none, and then so are the next three. */
    const char *name;
    const char *stem;
    const char *summary;
    bool is_converted;
    bool is_invalid;    /**< It was stored with errors. The API calls this flag `draft`. */
    int64_t last_valid; /**< Of an invalid revision: the last valid one, or 0. */
} bl_stored_file;

typedef bool (*bl_file_visitor)(void *context, const bl_stored_file *file);

/** A project as it was after one commit, or as a release has it. */
typedef struct bl_project_state {
    int64_t project;
    int64_t seq;
    bool is_head;
    bool hides_invalid; /**< As games see it: an invalid revision is replaced by the file's last valid one. */
    int64_t release;    /**< When not 0, the files are that release's, and `seq` is only reported. */
    const char *release_name;
} bl_project_state;

/** Copies what is known of one file into `arena`. */
bool bl_db_find_file(bl_db *db, bl_project_state at, const char *path, bl_arena *arena, bl_stored_file *file);

/** Text that is NULL does not narrow the list. */
typedef struct bl_file_filter {
    const char *from; /**< The first path that may be listed. */
    const char *prefix;
    const char *kind;
    const char *search; /**< In lower case, and found anywhere in the path or the name. */
} bl_file_filter;

/** These visit in the order of paths. */
void bl_db_list_files(bl_db *db, bl_project_state at, const bl_file_filter *filter, bl_file_visitor visit,
                      void *context);
void bl_db_list_named(bl_db *db, bl_project_state at, const char *kind, const char *name, bl_file_visitor visit,
                      void *context);

/** Visits, in no order, the files that have `key`. See data/files/source.h. */
void bl_db_list_keyed(bl_db *db, bl_project_state at, const char *key, bl_file_visitor visit, void *context);

/* History. */

typedef struct bl_commit {
    int64_t seq;
    const char *author;
    int64_t time;
    const char *message;
} bl_commit;

/** Visits commits from `newest` back. With a `path`, only those that changed it. */
void bl_db_list_commits(bl_db *db, int64_t project, int64_t newest, const char *path,
                        bool (*visit)(void *context, const bl_commit *commit), void *context);

/** The newest revision at which there was a file at `path`, or 0. */
int64_t bl_db_last_revision(bl_db *db, int64_t project, const char *path);

/** Visits what one commit changed; with a `path`, only that. */
void bl_db_list_changes(bl_db *db, int64_t project, int64_t seq, const char *path, bl_file_visitor visit,
                        void *context);

/** Makes deleting `file` a change of the commit `seq`. */
void bl_db_delete_file(bl_db *db, int64_t project, int64_t seq, const bl_stored_file *file);

/** Finds a path at the head that can't coexist with `path` on every file system: one that is another spelling of it,
 * or that is a file where the other needs a folder. */
const char *bl_db_find_clash(bl_db *db, int64_t project, const char *path, bl_arena *arena);

/** `path`, with each of its folders spelled as the head has it. */
const char *bl_db_spell_folders(bl_db *db, int64_t project, const char *path, bl_arena *arena);

/** The same, and with its accents encoded as those of the head's file are. The file's own letter case stays. */
const char *bl_db_spell(bl_db *db, int64_t project, const char *path, bl_arena *arena);

/** Adds the revision after `before`, storing content of one chunk that is in memory. Returns false when staged content
 * is gone. */
bool bl_db_add_file(bl_db *db, int64_t project, const bl_stored_file *file, const bl_stored_file *before,
                    bl_arena *arena);

#endif
