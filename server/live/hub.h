/** Who is connected to which project, and what each is sent. It knows no socket, and runs on the live thread alone. */
#ifndef BL_LIVE_HUB_H
#define BL_LIVE_HUB_H

#include "auth/auth.h"
#include "base/table.h"
#include "live/live.h"
#include "live/outbox.h"
#include "wire/message.h"

#include <sys/queue.h>

typedef struct bl_briefing bl_briefing;
typedef struct bl_instance bl_instance;
typedef struct bl_peer_read bl_peer_read;
typedef struct bl_pending bl_pending;
typedef struct bl_preview bl_preview;
typedef struct bl_trial bl_trial;

enum { BL_LONGEST_REQUEST = 128, BL_FRAME_FORMS = 4, BL_PEER_ID_SIZE = 16 };

TAILQ_HEAD(bl_peers, bl_peer);
TAILQ_HEAD(bl_instances, bl_instance);

/** A branch, as a peer follows it. */
typedef struct bl_followed {
    int64_t id;
    char name[BL_LONGEST_BRANCH + 1]; /**< "" for main. */
} bl_followed;

/** What a game follows, and how far it has come. */
typedef struct bl_position {
    bl_followed branch;
    int64_t seq, release;
} bl_position;

/** A branch that an editor has given to one game. See branches.c. */
typedef struct bl_loan {
    int64_t branch;
    bl_digest pass;   /**< Its hash. */
    bl_position home; /**< What the game goes back to. */
    char lender[sizeof((bl_identity){0}.name)];
    LIST_ENTRY(bl_loan) link;
} bl_loan;

/** The peers of one project, whatever their branch. */
typedef struct bl_room {
    int64_t project;
    struct bl_peers peers[2]; /**< By bl_live_role, in the order that they came. */
    struct bl_peers present;  /**< The editors that have a `presence`. */
    LIST_ENTRY(bl_room) link;
} bl_room;

typedef struct bl_hub {
    bl_store *store; /**< For other threads. The live thread must not read or write it. */
    bl_limits limits;
    bl_caps caps;
    bl_budgets *budgets;
    bool is_short_of_memory;   /**< Editors' queues are over their budget, so each may hold less. */
    double *tokens_paid_until; /**< By holder: when its messages so far would have been within its rate. */
    struct bl_peers waiting;   /**< Games that are slowed or await memory, oldest first. */
    /** Asks the transport to call bl_peer_next_output() soon, or to close a peer that has a `close_reason`. Before it
     * calls bl_hub_end_iteration(), it calls bl_peer_end_iteration() for each peer that was woken. */
    void (*wake)(bl_peer *peer);
    /** Has the transport stop passing on a peer's messages, or go on. Stopping takes effect before the next message.
     * One that `is_slowed` stays stopped. */
    void (*set_reading)(bl_peer *peer, bool is_reading);
    /** Has the live thread call bl_hub_collect_previews() soon. This alone may be called from any thread. */
    void (*notify)(struct bl_hub *hub);
    int most_previews;
    struct bl_sockets *sockets; /**< The transport's own. */
    LIST_HEAD(, bl_room) rooms;
    uint64_t announcements; /**< Of commits, so far. */
    LIST_HEAD(, bl_peer) peers;
    TAILQ_HEAD(, bl_pending) pending;
    LIST_HEAD(, bl_preview) previews;
    uint64_t ping_milliseconds;
    struct bl_peers awaiting_ping, awaiting_pong; /**< In the order of their deadlines. */
    uint32_t next_id;
    uint64_t last_request, last_stream;
    uint64_t frames_due, frames_dropped;
    bl_buffer frame_forms[BL_FRAME_FORMS];
    bl_buffer shared_frames[BL_FRAME_FORMS]; /**< The frames of this iteration of the loop, which outboxes borrow. */
    bl_buffer scratch;                       /**< The message being built. */
} bl_hub;

/** The transport owns it: it starts from all zero, with `identity` set. */
struct bl_peer {
    bl_identity identity;
    const char *close_reason; /**< When set, why the peer is to be closed. Nothing more is queued for it. */
    int close_code;
    bl_live_role role;
    /** Takes each message of a peer that has no socket: a preview, or a call by REST. */
    void (*deliver)(bl_peer *peer, const bl_buffer *message);

    bl_hub *hub;
    bl_room *room; /**< NULL until its hello. */
    char id[BL_PEER_ID_SIZE];
    char *name;
    bl_followed branch;
    int64_t seq;        /**< The last commit that it was sent, or already had. */
    int64_t newest;     /**< The newest commit of its branch that the hub has heard of since it came. */
    bl_peer_read *read; /**< The read of the store that is under way for it, or NULL. */
    bl_outbox outbox;
    size_t history_allowance;
    int64_t dropped_frames;
    const bl_message *answering; /**< Its message that is being handled. */
    LIST_ENTRY(bl_peer) hub_link;
    TAILQ_ENTRY(bl_peer) room_link, ping_link;
    struct bl_peers *ping_queue;
    uint64_t ping_deadline;
    bool is_owed_ping;
    bool may_be_behind; /**< A commit after `newest` may have been announced before it came to its branch. */

    /* Its budget. */
    int holder;
    bool is_slowed, awaits_memory, is_waiting;
    bool is_budgeted_game;               /**< It has a game's token, or has joined as a game. */
    size_t incoming_bytes, unsent_bytes; /**< What the transport holds for it. */
    size_t counted_bytes;
    double paid_until; /**< When its reports so far would have been within its rate. */
    TAILQ_ENTRY(bl_peer) waiting_link;

    /* A game. */
    int64_t release; /**< The release that its channel is at; 0 when it follows the head. */
    char channel[BL_LONGEST_NAME + 1];
    unsigned features;
    bl_peer *owner; /**< For a preview, the editor that started it. */
    bl_trial *trial;
    bl_loan *loan;
    int64_t applied;
    bl_table instances_by_name, instances_by_stream;
    struct bl_instances instances;
    uint64_t last_instance_number;
    int watch_count;
    LIST_HEAD(, bl_briefing) briefings;
    char *revision_message; /**< Its last `applied`, and a `rejected` that came after. */
    char *rejection_message;
    size_t remembered_bytes;

    /* An editor. */
    LIST_HEAD(, bl_watch) watches;
    TAILQ_HEAD(, bl_briefing) briefings_due;
    bl_briefing *briefing_on_sender; /**< Set only within bl_game_tell_editors(). */
    bool takes_binary;
    int awaited; /**< How many of its requests are not yet answered. */
    char *presence;
    TAILQ_ENTRY(bl_peer) presence_link;
};

/* hub.c */
void bl_hub_add(bl_hub *hub, bl_peer *peer);
void bl_hub_remove(bl_peer *peer);
bl_room *bl_room_find(bl_hub *hub, int64_t project);
/** Finds the project's room, or makes it. Returns NULL when out of memory. */
bl_room *bl_room_open(bl_hub *hub, int64_t project);
/** Runs `work` for a peer that is in no list, and whose `deliver` gets one answer, now or later. */
void bl_hub_call(bl_peer *caller, int64_t project, bl_live_work work, const void *argument);
void bl_hub_end_iteration(bl_hub *hub);
void bl_hub_free(bl_hub *hub);

/* budgets.c */
/** From now on the peer's memory and messages count against its token. */
void bl_peer_budget_as_game(bl_peer *peer);
/** Call it when what the peer holds may have changed. It closes a game whose queues grow past its token's budget. */
void bl_peer_recount(bl_peer *peer);
void bl_peer_end_budget(bl_peer *peer);
/** When it returns false the commit waits in the store, until bl_hub_resume_games(). */
bool bl_peer_affords_commit(bl_peer *peer, size_t size);
/** The transport calls it for all that it reads from a game. Over its token's rate, that is not read for a while. */
void bl_peer_pay_for_input(bl_peer *peer, size_t size);
/** For a message that goes to every editor. Returns false, having closed the game, when that is over its rate. */
bool bl_game_pay_for_report(bl_peer *game, size_t size, unsigned weight);
/** The transport calls it every second. */
void bl_hub_resume_games(bl_hub *hub);

/* briefings.c */
void bl_editor_learn_games(bl_peer *editor);
void bl_editor_continue_briefings(bl_peer *editor);
void bl_peer_end_briefings(bl_peer *peer);

/* dispatch.c */
void bl_hub_receive(bl_peer *peer, const char *text, size_t size);

/* hello.c */
void bl_peer_hello(bl_peer *peer, const bl_message *message);
const char *bl_live_role_name(bl_live_role role);

/* commits.c */
/** Starts reading the commits that the peer lacks, if it has room. Until then they wait in the store, so none is lost.
 */
void bl_peer_catch_up(bl_peer *peer);
/** Stands in for the commits up to `id`. */
void bl_peer_send_reset(bl_peer *peer, const bl_commit_id *id);

/* branches.c */
bl_followed bl_followed_of(const bl_project *branch);
/** Writes the member `branch`, unless that is main. */
void bl_followed_write(bl_buffer *out, const bl_followed *branch);
/** The same, and `lentBy` during a loan. */
void bl_game_write_branch(bl_buffer *out, const bl_peer *game);
void bl_game_drop_loan(bl_peer *game);

/* channels.c */
typedef struct bl_channel_state {
    int64_t release; /**< 0 when there is no such channel. */
    bl_commit_id commit;
    char name[BL_LONGEST_NAME + 1];
} bl_channel_state;
bl_channel_state bl_channel_state_read(bl_db *db, int64_t project, const char *name);

/* rights.c */
/** Closes the peers whose token or session has expired. The transport calls it every second or so. */
void bl_hub_expire(bl_hub *hub);

/* pings.c. `now` is in milliseconds, on a clock that never goes back. */
/** Call it when a socket opens, and at each pong. */
void bl_peer_note_alive(bl_peer *peer, uint64_t now);
void bl_peer_stop_pings(bl_peer *peer);
/** Returns the milliseconds after which to call it again. */
uint64_t bl_hub_ping(bl_hub *hub, uint64_t now);

/* peer.c */
/** Queues a message that must not be lost. A peer that is too far behind to take it is closed instead. */
void bl_peer_send(bl_peer *peer, const bl_buffer *message);
/** The same for the last frame of one of the hub's `shared_frames`, which begins at `start`. The peer must have a
 * socket. */
void bl_peer_send_shared(bl_peer *peer, const bl_buffer *shared, size_t start);
void bl_peer_end_iteration(bl_peer *peer);
/** Does nothing for NULL. */
void bl_peer_send_text(bl_peer *peer, const char *message);
/** True when the peer has room for a frame. Otherwise that is counted as dropped. */
bool bl_peer_admit_frame(bl_peer *peer, bool is_past);
void bl_peer_count_dropped(bl_peer *peer);
/** What games send can take only so much of an editor's queue that it is never closed for that. */
bool bl_peer_has_room_for_report(const bl_peer *editor, bool is_watching);
bool bl_peer_has_room_for_answer(const bl_peer *editor, size_t size);
/** Sends an `error` that answers `message`, which may be NULL. */
void bl_peer_refuse(bl_peer *peer, const bl_message *message, const char *code, const char *reason);
/** The same for the message that is being handled. */
void bl_peer_send_error(bl_peer *peer, const char *code, const char *format, ...) BL_PRINTF(3, 4);
/** Sends a `reset`, after which the peer counts as having every commit up to `seq`. */
void bl_peer_close(bl_peer *peer, int close_code, const char *close_reason);
void bl_peer_close_for_memory(bl_peer *peer);
/** Appends the next bytes to write. Returns true when there are more. */
bool bl_peer_next_output(bl_peer *peer, bl_buffer *out);
void bl_room_tell_editors(bl_room *room, const bl_buffer *message);

/* games.c: what games say. */
void bl_game_joined(bl_peer *game);
void bl_game_left(bl_peer *game);
void bl_game_report_revision(bl_peer *game, const bl_message *message);
void bl_game_add_instance(bl_peer *game, const bl_message *message);
void bl_game_remove_instance(bl_peer *game, const bl_message *message);
void bl_game_report_weapon(bl_peer *game, const bl_message *message);
void bl_game_report_controls(bl_peer *game, const bl_message *message);

/* watches.c */
void bl_editor_attach(bl_peer *editor, const bl_message *message);
void bl_editor_detach(bl_peer *editor, const bl_message *message);
void bl_game_report_history(bl_peer *game, const bl_message *message);
/** Those of one game, or with NULL of all. */
void bl_editor_end_watches(bl_peer *editor, const bl_peer *game);

/* frames.c */
void bl_game_report_layout(bl_peer *game, const bl_message *message);
void bl_game_report_frame(bl_peer *game, const bl_message *message);
void bl_hub_receive_binary(bl_peer *peer, const char *bytes, size_t size);

/* requests.c */
void bl_editor_ask(bl_peer *editor, const bl_message *message);
void bl_game_reply(bl_peer *game, const bl_message *reply);
/** Fails the requests to and from a peer that is leaving. */
void bl_peer_end_requests(bl_peer *peer);
/** The transport calls it every second or so. */
void bl_hub_expire_requests(bl_hub *hub);

/* trials.c */
void bl_editor_try(bl_peer *editor, const bl_message *message);
void bl_editor_end_trials(bl_peer *editor);

/* previews.c */
void bl_editor_preview(bl_peer *editor, const bl_message *message);
void bl_editor_stop_preview(bl_peer *editor, const bl_message *message);
void bl_editor_end_previews(bl_peer *editor);
void bl_hub_collect_previews(bl_hub *hub);
/** Waits for their threads. */
void bl_hub_end_previews(bl_hub *hub);

/* presence.c */
void bl_editor_report_presence(bl_peer *editor, const bl_message *message);
void bl_editor_learn_presence(bl_peer *editor);
void bl_editor_end_presence(bl_peer *editor);
void bl_peer_report_face(bl_peer *sender, const bl_message *message);

/* Close codes of RFC 6455. */
enum { BL_CLOSE_GOING_AWAY = 1001, BL_CLOSE_POLICY = 1008, BL_CLOSE_INTERNAL = 1011 };

#define BL_STORE_FAILED "The store failed."
#define BL_CREDENTIALS_ENDED "The token or the session has ended."

#endif
