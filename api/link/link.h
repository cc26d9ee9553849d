/** The game's side of the link. The host and the loader touch nothing here. */
#ifndef BL_LINK_LINK_H
#define BL_LINK_LINK_H

#include "animation/replay/session.h"
#include "base/error.h"
#include "base/table.h"
#include "link/network/network.h"
#include "wire/queue.h"

#include <backlot/script.h>

struct bl_character {
    /* What each update reads comes first. */
    bl_session *session;
    bl_animator *animator; /**< The session's. */
    struct bl_character *next;
    bool is_watched;
    bool is_following_events; /**< Inside an update, which may be on any thread. */

    bl_link *link;
    bl_arena arena; /**< Holds this struct and its strings. */
    bl_character_options options;
    bl_equipment equipment;
    bl_buffer weapon_changes; /**< The last few, as messages. */
    struct bl_character *previous;
    bool is_reloading;
    bool is_moving;       /**< The reload is to a graph at another path. */
    bool is_losing_graph; /**< The library that is being taken is the first to lack its graph. */

    int stream;
    bool wants_pose;
    bool is_controlled;
    bool has_trigger_due;      /**< A debugger has fired one, which the next update spends. */
    bool controls_changed;     /**< By an update or a reload, since editors were last told of them. */
    const bl_graph *described; /**< By the last layout that was written. */
    struct bl_character *next_watched;
    bl_buffer frames;   /**< Its own, so that updates on different threads share nothing. */
    bl_buffer switches; /**< Likewise: messages of the weapon changes that its updates made. */
    bool has_switched;  /**< It is in the link's list of those. */
    struct bl_character *next_switched;
};

/** A history that an editor has asked for. */
typedef struct bl_telling {
    struct bl_telling *next;
    bl_character *character;
    bool has_pose, has_begun;
    bl_step_range steps; /**< Those that are left, once it has begun. */
    char editor[];
} bl_telling;

struct bl_link {
    bl_link_options options; /**< Of its strings, only `name` and `project`. */
    bl_host host;
    bl_arena arena;
    bl_error error;

    bl_network *network; /**< NULL with no server. */
    bool is_published, is_connected, is_refused, is_away;
    bl_buffer outbox;
    bl_mail *last_note; /**< The same one is not logged twice in a row. */

    const bl_library *library;
    const bl_library *library_before; /**< Only while `on_edit` runs. */
    int64_t seq;
    bl_library *own_library; /**< `library`, unless that is a revision's. */
    bl_revision *revision;
    int64_t rejected_seq; /**< -1 unless the newest revision was refused. */
    bl_error rejection;
    uint64_t trial; /**< The last that was answered. */
    bl_arena asked_arena;
    bl_table asked_files; /**< By path: those that the game has asked the network for, since the last edit. */

    bl_table characters;
    bl_character *first, *last, *first_watched;
    _Atomic(bl_character *) first_switched;
    bl_telling *telling; /**< In the order in which they were asked for. Only the first may have begun. */
    int last_stream;
    bl_script *script; /**< Made on first use. */
};

/* log.c */

void bl_link_log(const bl_link *link, const char *format, ...) BL_PRINTF(2, 3);

/** Sets the link's error, and logs it. Returns `status`. */
bl_status bl_link_fail(bl_link *link, bl_status status, const char *format, ...) BL_PRINTF(3, 4);

/** Tells the game why a link could not be made. */
void bl_link_report_failure(const bl_link_options *options, const bl_error *error);

/* link.c */

/** Does that, and destroys the host and the library that the link would have taken over. Returns NULL. */
bl_link *bl_link_abandon_creation(const bl_link_options *options, const bl_host *host, const bl_error *error);

/** The graph or its stub; or NULL, with the link's error set. */
const bl_document *bl_link_find_graph(bl_link *link, const char *name);

/* edits.c */

/** Applies the revision to every character, or to none, and tells the editors which. */
void bl_link_take_revision(bl_link *link, bl_revision *revision);

/** Logs the files that `library` does without and `old`, which may be NULL, did not. */
void bl_link_log_omissions(const bl_link *link, const bl_library *library, const bl_library *old);

/** Tells a new connection what the game runs and what it refused. */
void bl_link_report_revision(bl_link *link);

/* character.c */

/** Tells a new connection of the character and its weapons. */
void bl_character_introduce(bl_character *character);

/** Moves the weapon changes that updates made to the outbox. */
void bl_link_gather_switches(bl_link *link);

/** Opens a message about the character, and returns `out`. */
bl_buffer *bl_character_start_message(const bl_character *character, bl_buffer *out, bl_message_type type);

int64_t bl_character_next_step(const bl_character *character);

/* recording.c */

/** Appends the text of a .recording file. `note` may be NULL. */
void bl_character_write_recording(const bl_character *character, bl_step_range steps, const char *note, bl_buffer *out);

/* frames.c */

void bl_character_write_frame(bl_character *character);

/**
 * Writes a frame, after its graph's layout unless that is `*described`. Returns false, having written nothing, when
 * there is no room or memory.
 */
bool bl_character_pack_frame(const bl_character *character, bl_buffer *out, bl_animator *animator, unsigned flags,
                             const bl_graph **described);

/** Moves what updates have written to the outbox. It comes before any message is heard. */
void bl_link_gather(bl_link *link);

/* history.c */

void bl_character_queue_history(bl_character *character, const bl_message *request);
void bl_character_drop_histories(bl_character *character);

/** Writes the next slice of the first history that waits. */
void bl_link_tell_history(bl_link *link);

/* requests.c */

/** Acts on a message from the server, which was read into `json`. */
void bl_link_hear(bl_link *link, const bl_message *message, bl_json *json);

/** A whole reply. `refusal` may be NULL. */
void bl_link_reply(bl_link *link, const char *request, const char *refusal);

/** When nobody watches, every control is undone. */
void bl_character_set_watched(bl_character *character, bool is_watched);
void bl_character_report_controls(bl_character *character);

#endif
