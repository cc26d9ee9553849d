/** Captures: what games send when a tester reports a bug. They are apart from the project's files and its history. What
 * is found is copied into `arena`; a visitor's strings last only for its call. */
#ifndef BL_STORE_CAPTURES_H
#define BL_STORE_CAPTURES_H

#include "store/store.h"

typedef struct bl_capture {
    int64_t id;
    const char *name; /**< The game's id for it. */
    const char *sender;
    int64_t time;
    int64_t size;
    const char *note; /**< In a list, only its first 1,000 characters. */
} bl_capture;

typedef struct bl_captured_recording {
    const char *instance;
    const char *graph; /**< May be NULL, and so may `game`. */
    const char *game;
    size_t size;
    const char *bytes; /**< NULL in a list. */
} bl_captured_recording;

typedef struct bl_capture_usage {
    int64_t recordings, bytes;
} bl_capture_usage;

bool bl_db_find_capture(bl_db *db, int64_t project, const char *name, bl_arena *arena, bl_capture *capture);

/** Visits captures from the id `newest` back. */
void bl_db_list_captures(bl_db *db, int64_t project, int64_t newest,
                         bool (*visit)(void *context, const bl_capture *capture), void *context);

/** Adds one with no recordings, and fills in its id. */
void bl_db_add_capture(bl_db *db, int64_t project, bl_capture *capture);
void bl_db_remove_capture(bl_db *db, int64_t id);

/** Removes the newest of a sender's captures that are older than `capture`. Returns false when there is none. */
bool bl_db_remove_older_capture(bl_db *db, int64_t project, const bl_capture *capture);

bl_capture_usage bl_db_capture_usage(bl_db *db, int64_t project);

bool bl_db_find_captured_recording(bl_db *db, int64_t capture, const char *instance, bl_arena *arena,
                                   bl_captured_recording *recording);
void bl_db_list_captured_recordings(bl_db *db, int64_t capture,
                                    bool (*visit)(void *context, const bl_captured_recording *recording),
                                    void *context);
void bl_db_add_captured_recording(bl_db *db, int64_t capture, const bl_captured_recording *recording);

#endif
