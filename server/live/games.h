/** What the hub remembers of games. Only the files of this folder use it. */
#ifndef BL_LIVE_GAMES_H
#define BL_LIVE_GAMES_H

#include "live/hub.h"
#include "wire/frame.h"

/** One editor attached to one instance. */
typedef struct bl_watch {
    bl_peer *editor;
    bl_instance *instance;
    bool wants_pose;
    bool awaits_history; /**< Until it ends the editor gets no live frame, since the history has those too. */
    bool history_has_begun;
    bool wants_history_again;
    bool knows_layout;
    LIST_ENTRY(bl_watch) editor_link, instance_link;
} bl_watch;

typedef struct bl_claim bl_claim;

/** The `weapon.attached` of what one slot holds. */
typedef struct bl_slot_report {
    char *slot;
    char *message;
    struct bl_slot_report *next;
} bl_slot_report;

struct bl_instance {
    bl_peer *game;
    uint64_t number; /**< From 1, rising along the list of its game's instances. */
    char *name;
    char *message;  /**< Its `instance.added`. */
    char *controls; /**< Its last `controls`. */
    bool is_controlled;
    bl_claim *claims;
    bl_slot_report *weapons;
    LIST_HEAD(, bl_watch) watches;
    bool sends_pose;
    bl_watch *history_watch; /**< The watch whose history the game is sending. */
    TAILQ_ENTRY(bl_instance) link;

    char *layout_message;
    bl_layout layout;
    bl_arena layout_arena;
    char own_stream[16]; /**< The game's number for it, as a key. */
    uint64_t stream;     /**< The hub's, which editors see. */
};

/** Unsaved files that one game runs in place of the stored ones. */
struct bl_trial {
    bl_arena arena; /**< Holds this struct and all that it points to. */
    uint64_t number;
    const char *name;
    const char *editor; /**< NULL when it was begun by REST. */
    bl_unsaved_file *files;
    int64_t branch; /**< Where the files were edited: the editor's branch, or by REST the game's. */
    int64_t *since; /**< For each file, the commit at which it was first tried. */
    int file_count;
};

/* briefings.c */

typedef struct bl_report_to_editors {
    bl_peer *game;
    bl_message_type type;
    const bl_buffer *text;
    uint64_t instance; /**< The number of the instance that it changes, or 0. */
} bl_report_to_editors;

/** Sends it to each editor, but for those who will learn of it from a briefing. */
void bl_game_tell_editors(const bl_report_to_editors *report);

/** Call it before the instance leaves its game's list. */
void bl_instance_leave_briefings(const bl_instance *instance);

/* budgets.c */

/** Whether the hub may keep `more` bytes for the game. It answers with an error when not. */
bool bl_game_has_room(bl_peer *game, size_t more);

/* claims.c */

/** Notes a `control` message that the watch's editor has sent to the game. */
void bl_watch_claim_control(const bl_watch *watch, const bl_message *control);

/** Has the game undo each control that was last sent through this watch. */
void bl_watch_undo_controls(const bl_watch *watch);
void bl_instance_forget_claims(bl_instance *instance);

/* games.c */

/** Its `game.joined` or `game.left`. */
const bl_buffer *bl_game_describe(bl_peer *game, bl_message_type type);

/** Starts `out` with a message's members, but for nulls and the keys in `left_out`, which ends with NULL. */
void bl_message_copy(bl_buffer *out, const bl_message *message, const char *const *left_out);

/** A copy of the game's message for editors, with `game` set by the server. */
const bl_buffer *bl_game_pass_on(bl_peer *game, const bl_message *message);

/** Replaces what `*kept` holds with a copy of `text`, or with nothing for NULL, and keeps count. */
bool bl_peer_remember(bl_peer *game, char **kept, const char *text);

/** These answer with an error when they return NULL. */
bl_peer *bl_game_find(bl_peer *asker, const char *id);
bl_instance *bl_instance_find(bl_peer *asker, const bl_peer *game, const char *name);

/* watches.c */

/** Starts a message about an instance in the hub's scratch buffer. */
bl_buffer *bl_instance_start_message(const bl_instance *instance, bl_message_type type);

bl_watch *bl_watch_find(const bl_peer *editor, const bl_instance *instance);
bool bl_editor_watches(const bl_peer *editor, const bl_peer *game);
void bl_instance_end_watches(bl_instance *instance);

/* frames.c */
void bl_instance_forget_layout(bl_instance *instance);

/* requests.c */

/** A viewer controls only its own previews. */
bool bl_editor_may_control(const bl_peer *editor, const bl_peer *game);

/** Sends a request on to a game. It takes over `trial`, which may be NULL. Returns false, having answered, when not. */
bool bl_game_ask(bl_peer *game, bl_peer *asker, const bl_message *message, bl_trial *trial);

/** The game that a request names, if it has `feature` and the asker may use that; else NULL, having answered. */
bl_peer *bl_game_find_able(bl_peer *asker, const bl_message *message, unsigned feature);

bool bl_game_is_asked(const bl_peer *game, bl_message_type type);

/* trials.c */
void bl_trial_free(bl_trial *trial);

/** Takes over `trial`, which the game now runs, and tells the editors. NULL or no files is the end of one. */
void bl_game_set_trial(bl_peer *game, bl_trial *trial);

/** Has the game go back to the trial that it last took, which may be none. */
void bl_game_restate_trial(bl_peer *game);

/** Returns false, having answered, unless a message's files have valid, distinct paths. */
bool bl_editor_check_files(bl_peer *editor, const bl_message *message);

/** Writes the members `paths`, `name` and `editor`. `trial` may be NULL. */
void bl_trial_describe(bl_buffer *out, const bl_trial *trial);

/** The `trial` message. */
const bl_buffer *bl_game_describe_trial(bl_peer *game);

#endif
