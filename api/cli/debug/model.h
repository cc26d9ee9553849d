/** What the debugger knows of a project's running games, and which instance it watches. It does no input or output. */
#ifndef BL_CLI_DEBUG_MODEL_H
#define BL_CLI_DEBUG_MODEL_H

#include "base/table.h"
#include "wire/message.h"

typedef struct bl_debug_weapon {
    char *slot, *name, *posture, *attachment_point;
    struct bl_debug_weapon *next;
} bl_debug_weapon;

typedef struct bl_debug_instance {
    struct bl_debug_game *game;
    char *name, *graph;
    char *label, *path; /**< May be NULL. */
    bool is_paused;
    char *controls; /**< In words; NULL when there are none. */
    bl_debug_weapon *weapons;
    struct bl_debug_instance *next, *previous;
} bl_debug_instance;

typedef struct bl_debug_game {
    char *id, *name;
    double applied;  /**< The revision that it runs, or -1. */
    double rejected; /**< The one that it has refused since, when `reason` is set. */
    char *reason;
    unsigned features;
    bool is_own_preview;
    bool is_namesake; /**< It ran beside the game that was asked for by id, so it is not that game come back. */
    bl_debug_instance *first, *last;
    bl_table instances_by_name;
    struct bl_debug_game *next;
} bl_debug_game;

/** Start from all zero, with `project` and what is asked for set. */
typedef struct bl_debug_model {
    const char *project;
    const char *asked_game;     /**< An id or a name; NULL for any. */
    const char *asked_instance; /**< A name or a label; NULL for any. */

    bool is_connected;
    char *id; /**< This connection's. */
    bool wants_own_preview;
    double seq; /**< The project's newest revision. */
    bl_debug_game *games;

    const bl_debug_instance *watched;
    /** What to go back to when it is there again. An id lasts for one connection, so names are kept too. */
    char *favourite_id, *favourite_game, *favourite_instance;

    bool has_frame;
    bl_message frame; /**< The watched instance's newest. */
    bl_arena frame_arena;
    bool failed; /**< Memory ran out. */
} bl_debug_model;

/** Takes in a message from the server. A frame that is kept takes over `arena`, which it was read into with its text.
 */
void bl_debug_apply(bl_debug_model *model, const bl_message *message, bl_arena *arena);

/** Forgets the games, which the server tells of afresh on each connection. */
void bl_debug_disconnect(bl_debug_model *model);
void bl_debug_model_free(bl_debug_model *model);

bl_debug_game *bl_debug_find_game(const bl_debug_model *model, const char *id);

/** The instance that a message is about, or NULL. */
bl_debug_instance *bl_debug_find_instance(const bl_debug_model *model, const bl_message *message);

/** True for a game that fits what was asked for. */
bool bl_debug_game_fits(const bl_debug_model *model, const bl_debug_game *game);

/**
 * The instance that should be watched now, or NULL. While the favourite is away, another that fits is taken only if
 * `is_settled`: games list their instances one by one, and the favourite may be next.
 */
const bl_debug_instance *bl_debug_choose(const bl_debug_model *model, bool is_settled);

/** The instance after or before the watched one, over all games and round the ends. NULL when there are none. */
const bl_debug_instance *bl_debug_neighbour(const bl_debug_model *model, bool is_forwards);

/** The first instance that is watched becomes the favourite, as does each that the user picks. */
void bl_debug_watch(bl_debug_model *model, const bl_debug_instance *instance, bool is_picked);

/** Counts the instances of all games. `place` gets the watched one's number, from 1, or 0. */
int bl_debug_count(const bl_debug_model *model, int *place);

/** Appends a `controls` message in words: nothing when there are none. */
void bl_debug_write_controls(const bl_message *controls, bl_buffer *out);

/** Appends what is awaited while nothing is watched, such as `the game "arena"`. */
void bl_debug_write_awaited(const bl_debug_model *model, bl_buffer *out);

#endif
