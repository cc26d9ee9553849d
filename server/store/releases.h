/** Releases and channels, whose names are compared without regard to letter case. What is found is copied into `arena`;
 * a visitor's strings last only for its call. */
#ifndef BL_STORE_RELEASES_H
#define BL_STORE_RELEASES_H

#include "store/store.h"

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

/** Once a release has all its files: notes how it differs from the one before. */
void bl_db_finish_release(bl_db *db, int64_t project, int64_t release);
void bl_db_remove_release(bl_db *db, int64_t project, int64_t release);

/**
 * Visits each path at which two releases differ, and perhaps some others. Neither may be deleted. It visits none, and
 * returns false, when that is not known, or would be more than `most`.
 */
bool bl_db_list_release_changes(bl_db *db, int64_t project, int64_t a, int64_t b, int64_t most,
                                void (*visit)(void *context, const char *path), void *context);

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

#endif
