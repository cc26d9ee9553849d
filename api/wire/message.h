/** The messages of the live protocol, as the server, the link and the debugger read them. See asyncapi.yaml. */
#ifndef BL_WIRE_MESSAGE_H
#define BL_WIRE_MESSAGE_H

#include "data/documents/fields.h"

#include <backlot/host.h>

typedef enum bl_message_type {
    BL_MESSAGE_UNKNOWN = -1,
    BL_MESSAGE_HELLO,
    BL_MESSAGE_WELCOME,
    BL_MESSAGE_COMMIT,
    BL_MESSAGE_RESET,
    BL_MESSAGE_APPLIED,
    BL_MESSAGE_REJECTED,
    BL_MESSAGE_GAME_JOINED,
    BL_MESSAGE_GAME_LEFT,
    BL_MESSAGE_INSTANCE_ADDED,
    BL_MESSAGE_INSTANCE_REMOVED,
    BL_MESSAGE_ATTACH,
    BL_MESSAGE_DETACH,
    BL_MESSAGE_DEBUGGER_ATTACHED,
    BL_MESSAGE_DEBUGGER_DETACHED,
    BL_MESSAGE_FRAME,
    BL_MESSAGE_FRAMES_DROPPED,
    BL_MESSAGE_WEAPON_ATTACHED,
    BL_MESSAGE_WEAPON_DETACHED,
    BL_MESSAGE_WEAPON_FAILED,
    BL_MESSAGE_ERROR,
    BL_MESSAGE_PRESENCE,
    BL_MESSAGE_FACE,
    BL_MESSAGE_LAYOUT,
    BL_MESSAGE_HISTORY_WANTED,
    BL_MESSAGE_HISTORY,
    BL_MESSAGE_HISTORY_END,
    BL_MESSAGE_REPLY,
    BL_MESSAGE_CONTROL,
    BL_MESSAGE_CONTROLS,
    BL_MESSAGE_WHY_NOT,
    BL_MESSAGE_RECORD,
    BL_MESSAGE_SCRIPT,
    BL_MESSAGE_TRY,
    BL_MESSAGE_TRIAL,
    BL_MESSAGE_PREVIEW,
    BL_MESSAGE_PREVIEW_STOP,
    BL_MESSAGE_FOLLOW,
    BL_MESSAGE_GAME_BRANCH,
    BL_MESSAGE_CHANGED,
    BL_MESSAGE_TYPE_COUNT
} bl_message_type;

typedef enum bl_live_role { BL_LIVE_EDITOR, BL_LIVE_GAME } bl_live_role;

/** What a game can do, as the bits of a set. */
enum {
    BL_FEATURE_HISTORY = 1 << 0,
    BL_FEATURE_WHY_NOT = 1 << 1,
    BL_FEATURE_RECORD = 1 << 2,
    BL_FEATURE_CONTROL = 1 << 3,
    BL_FEATURE_SCRIPT = 1 << 4,
    BL_FEATURE_TRY = 1 << 5,
    BL_FEATURE_FOLLOW = 1 << 6,
    BL_FEATURES_FOR_FILES = BL_FEATURE_TRY | BL_FEATURE_FOLLOW, /**< They need a game that loads the server's files. */
    BL_FEATURES_TO_WATCH = BL_FEATURE_HISTORY | BL_FEATURE_WHY_NOT | BL_FEATURE_RECORD,
    BL_ALL_FEATURES = (1 << 7) - 1
};

/** A file in a commit or in a manifest. `sha256` is NULL for one that was deleted. */
typedef struct bl_listed_file {
    const bl_json_value *source;
    const char *path;
    const char *kind;
    const char *sha256;
    double revision;
    double size;
    bool is_draft; /**< The revision has errors. */
} bl_listed_file;

extern const bl_shape bl_listed_file_shape;

/** An active node, one of its clips, or an event. */
typedef struct bl_frame_part {
    const bl_json_value *source;
    const char *name;
    const char *path;
    double weight;
    double phase;
    const struct bl_frame_part *clips;
    int clip_count;
} bl_frame_part;

/** A file that is not saved. A missing `if_revision` is negative. */
typedef struct bl_unsaved_file {
    const bl_json_value *source;
    const char *path, *text;
    double if_revision;
} bl_unsaved_file;

/** A type's name and its own fields. */
typedef struct bl_message_row {
    const char *name;
    bl_shape shape;
} bl_message_row;

extern const bl_message_row bl_message_rows[BL_MESSAGE_TYPE_COUNT];

/** Room for the fields of every type; those of other types are zero. What is missing of `since`, and of a request's
 * steps, is negative. */
typedef struct bl_message {
    const bl_json_value *source;
    const char *text; /**< What `source` was read from. */
    bl_message_type type;
    bl_live_role role;
    const char *project, *name, *epoch, *branch, *pass, *channel, *id;
    const char *known, *commit; /**< The ids of commits. */
    double since, seq;
    const bl_listed_file *changes;
    int change_count;
    const char *game, *instance, *editor, *graph, *label;
    double step, time, count;
    const bl_json_value *inputs;
    const bl_frame_part *active, *events;
    int active_count, event_count;
    const char *weapon, *slot, *posture, *attachment_point, *reason;
    const char *code, *message, *what;
    const char *request, *path, *to, *note, *body, *refusal;
    const char **features, **paths;
    int feature_count, path_count;
    const bl_unsaved_file *files;
    int file_count;
    const bl_json_value *weights;
    double first, last, seed;
    int stream;
    bool binary, pose, history, past, more, paused;
} bl_message;

/** Reads one message into `json`'s arena. Returns NULL, or why it is no message. Unknown fields are let through. */
const char *bl_message_read(bl_json *json, const char *text, size_t size, bl_message *message);

const char *bl_message_type_name(bl_message_type type);

/** The features that a `hello` lists. */
unsigned bl_features_of(const bl_message *hello);

/** Writes the member `features`. */
void bl_features_write(bl_buffer *out, unsigned features);

/** Empties `out` and opens a message in it. End it with bl_write_object_end(). */
void bl_message_start(bl_buffer *out, bl_message_type type);

#endif
