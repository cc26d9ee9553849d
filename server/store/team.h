/** Releases, channels, locks and drafts. What is found is copied into `arena`; a visitor's strings last for its call.
 */
#ifndef BL_STORE_TEAM_H
#define BL_STORE_TEAM_H

#include "store/store.h"

/* Releases. Their names and those of channels are compared without regard to letter case. */

typedef struct bl_release {
    int64_t id;
    const char *name;
    int64_t seq;
    const char *base; /**< NULL except in a hotfix. */
    const char *notes;
    const char *author;
    int64_t time;
    int64_t file_count;
    const char *channels; /**< Those that are at it, as a JSON array. */
} bl_release;

bool bl_db_find_release(bl_db *db, int64_t project, const char *name, bl_arena *arena, bl_release *release);
void bl_db_list_releases(bl_db *db, int64_t project, int64_t newest,
                         bool (*visit)(void *context, const bl_release *release), void *context);

/** True also for a release that was deleted. */
bool bl_db_release_name_is_taken(bl_db *db, int64_t project, const char *name);

/** Adds an empty release, and fills in its id. */
void bl_db_add_release(bl_db *db, int64_t project, bl_release *release);
void bl_db_add_release_file(bl_db *db, int64_t project, int64_t release, const bl_stored_file *file);
void bl_db_remove_release(bl_db *db, int64_t project, int64_t release);

static inline bl_project_state bl_state_of_release(int64_t project, const bl_release *release) {
    return (bl_project_state){project, release->seq, .release = release->id, .release_name = release->name};
}

/* Channels. */

/** A channel as one move left it. */
typedef struct bl_channel {
    int64_t move;
    const char *name;
    int64_t release;
    const char *release_name;
    int64_t seq;
    const char *previous; /**< The release that a rollback goes to, or NULL. */
    const char *action;
    const char *author;
    int64_t time;
} bl_channel;

typedef bool (*bl_channel_visitor)(void *context, const bl_channel *channel);

bool bl_db_find_channel(bl_db *db, int64_t project, const char *name, bl_arena *arena, bl_channel *channel);
void bl_db_list_channels(bl_db *db, int64_t project, const char *from, bl_channel_visitor visit, void *context);
void bl_db_list_moves(bl_db *db, int64_t project, const char *name, int64_t newest, bl_channel_visitor visit,
                      void *context);

/** Uses the name, release, action and author of `to`. Its `move` is the one that it follows, or 0. */
void bl_db_promote(bl_db *db, int64_t project, const bl_channel *to);
void bl_db_roll_back(bl_db *db, const bl_channel *channel, const char *author);
bool bl_db_remove_channel(bl_db *db, int64_t project, const char *name);

/* Locks. One that has expired is never found, and letter case in a path doesn't count. */

typedef struct bl_lock {
    const char *path;
    const char *owner;
    const char *note;
    int64_t created;
    int64_t expires;
} bl_lock;

bool bl_db_find_lock(bl_db *db, int64_t project, const char *path, bl_arena *arena, bl_lock *lock);
void bl_db_list_locks(bl_db *db, int64_t project, const char *from, bool (*visit)(void *context, const bl_lock *lock),
                      void *context);
void bl_db_put_lock(bl_db *db, int64_t project, const bl_lock *lock);
void bl_db_remove_lock(bl_db *db, int64_t project, const char *path);

/* Drafts that are put aside. */

typedef struct bl_draft {
    int64_t id;
    const char *path;
    int64_t base;
    const char *note;
    const char *author;
    const char *owner;
    int64_t time;
    const char *text; /**< NULL in a list. */
} bl_draft;

bool bl_db_find_draft(bl_db *db, int64_t project, int64_t id, bl_arena *arena, bl_draft *draft);

/** Lists from the id of `filter` on, and only those with its owner and its path where these are given. */
void bl_db_list_drafts(bl_db *db, int64_t project, const bl_draft *filter,
                       bool (*visit)(void *context, const bl_draft *draft), void *context);

/** Adds it, and fills in its id, when that is 0. */
void bl_db_put_draft(bl_db *db, int64_t project, bl_draft *draft);
void bl_db_remove_draft(bl_db *db, int64_t project, int64_t id);

#endif
