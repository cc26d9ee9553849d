/**
 * Telling one history from another. A server that is put back from a copy of its folder, or from a snapshot of its
 * disk, can't know that, and uses commit numbers again. So a client shows what it knew: a commit's id, or a run's name.
 */
#ifndef BL_STORE_HISTORY_H
#define BL_STORE_HISTORY_H

#include "store/store.h"

enum { BL_SHORT_HASH_DIGITS = 16 };

/** "SEQ-HASH". The hash covers the commit and every one before it, and outlives pruning. */
typedef struct bl_commit_id {
    char text[40];
} bl_commit_id;

/** Gives "" when the project has not come to `seq`. */
bl_commit_id bl_db_commit_id(bl_db *db, int64_t project, int64_t seq);

/** The seq in the text of an id, or -1 when the text is no id. */
int64_t bl_commit_id_seq(const char *id);

bool bl_db_has_commit(bl_db *db, int64_t project, const char *id);

/** Adds one change to the hash that bl_db_add_commit() takes. `content` is NULL for a deletion. */
void bl_hash_change(bl_hasher *changes, const char *path, const bl_content *content);

/** Starts the project's next commit, and returns its seq. It finishes `changes`. `id` is "" when out of memory. */
int64_t bl_db_add_commit(bl_db *db, int64_t project, const char *author, const char *message, bl_hasher *changes,
                         bl_commit_id *id);

/** The name of this run of the server: the epoch, and a part that is new each time the store is opened. */
const char *bl_store_run(const bl_store *store);

/**
 * True when the commit `seq` is the one that a client heard of in the run named `run`. A bare epoch, as a manifest
 * gives it, stands for any run.
 */
bool bl_db_run_has_commit(bl_db *db, int64_t project, const char *run, int64_t seq);

#endif
