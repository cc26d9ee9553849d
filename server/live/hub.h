/** Who is connected to which project, and what each is sent. It knows no socket, and runs on the live thread alone. */
#ifndef BL_LIVE_HUB_H
#define BL_LIVE_HUB_H

#include "auth/auth.h"
#include "base/table.h"
#include "live/outbox.h"
#include "wire/message.h"

#include <sys/queue.h>

typedef struct bl_peer bl_peer;
typedef struct bl_instance bl_instance;

/** The peers of one project. */
typedef struct bl_room {
    int64_t project;
    int64_t seq;
    TAILQ_HEAD(bl_peers, bl_peer) peers[2]; /**< By bl_live_role, in the order that they came. */
    /** The last `commit` or `reset` that was built, since most peers want the same one. */
    bl_buffer commit;
    int64_t commit_seq;
    bl_live_role commit_role; /**< Whom it was built for, which matters when it has drafts. */
    bool commit_has_drafts;
    LIST_ENTRY(bl_room) link;
} bl_room;

typedef struct bl_hub {
    bl_store *store;
    bl_limits limits;
    /** Asks the transport to call bl_peer_next_output() soon, or to close a peer that has a `farewell`. */
    void (*wake)(bl_peer *peer);
    LIST_HEAD(, bl_room) rooms;
    LIST_HEAD(, bl_peer) peers;
    uint32_t next_id;
    bl_buffer scratch; /**< The message being built. */
} bl_hub;

/** The transport owns it: it starts from all zero, with `identity` set. */
struct bl_peer {
    bl_identity identity;
    const char *farewell; /**< When set, why the peer is to be closed. Nothing more is queued for it. */
    int close_code;

    bl_hub *hub;
    bl_room *room; /**< NULL until its hello. */
    bl_live_role role;
    char id[16];
    char *name;
    int64_t seq; /**< Of the last commit that it was sent, or knew. */
    bl_outbox outbox;
    size_t allowance; /**< What its outbox may hold beyond the usual cap, while it is told who is present. */
    int64_t dropped_frames;
    LIST_ENTRY(bl_peer) hub_link;
    TAILQ_ENTRY(bl_peer) room_link;

    /* A game. */
    int64_t release; /**< The one that its channel is at; 0 when it follows the head. */
    char channel[BL_LONGEST_NAME + 1];
    bl_table instances_by_name;
    TAILQ_HEAD(, bl_instance) instances;
    char *revision_message; /**< Its last `applied`, and a `rejected` that came after. */
    char *rejection_message;
    size_t remembered_bytes;

    /* An editor. */
    LIST_HEAD(, bl_watch) watches;
};

/* hub.c */
void bl_hub_add(bl_hub *hub, bl_peer *peer);
void bl_hub_remove(bl_peer *peer);
void bl_hub_receive(bl_peer *peer, const char *text, size_t size);
void bl_hub_announce(bl_hub *hub, int64_t project, int64_t seq);

/* channels.c */
/** Sets the peer's channel from its token or its hello. Returns NULL, or the name of one that is not there. */
const char *bl_peer_choose_channel(bl_peer *peer, bl_db *db, int64_t project, const bl_message *hello);
void bl_hub_follow_channels(bl_hub *hub, int64_t project);

/* rights.c */
/** The peer's role in a project as things are now. Dismisses it when its token or session has ended. */
bl_role bl_peer_role_in(bl_peer *peer, bl_db *db, int64_t project);
void bl_hub_review(bl_hub *hub, int64_t token, int64_t person);
void bl_hub_expire(bl_hub *hub);

/* peer.c */
/** Queues a message that must not be lost. A peer that is too far behind to take it is closed instead. */
void bl_peer_send(bl_peer *peer, const bl_buffer *message);
/** Queues a frame, or counts it as dropped. */
void bl_peer_send_frame(bl_peer *peer, const bl_buffer *message);
void bl_peer_send_error(bl_peer *peer, const char *code, const char *format, ...) BL_PRINTF(3, 4);
/** Queues the commits that the peer lacks, as far as it has room. The rest wait in the store, so none is ever lost. */
void bl_peer_catch_up(bl_peer *peer);
void bl_peer_send_reset(bl_peer *peer);
void bl_peer_dismiss(bl_peer *peer, int close_code, const char *farewell);
/** Appends the next bytes to write. Returns true when there are more. */
bool bl_peer_next_output(bl_peer *peer, bl_buffer *out);
void bl_room_tell_editors(bl_room *room, const bl_buffer *message);

/* games.c: what games say, and who watches them. */
void bl_game_joined(bl_peer *game);
void bl_game_left(bl_peer *game);
void bl_game_report_revision(bl_peer *game, const bl_message *message);
void bl_game_add_instance(bl_peer *game, const bl_message *message);
void bl_game_remove_instance(bl_peer *game, const bl_message *message);
void bl_game_report_frame(bl_peer *game, const bl_message *message);
void bl_game_report_weapon(bl_peer *game, const bl_message *message);
void bl_editor_joined(bl_peer *editor);
void bl_editor_left(bl_peer *editor);
void bl_editor_attach(bl_peer *editor, const bl_message *message);
void bl_editor_detach(bl_peer *editor, const bl_message *message);

/* Close codes of RFC 6455. */
enum { BL_CLOSE_GOING_AWAY = 1001, BL_CLOSE_POLICY = 1008, BL_CLOSE_INTERNAL = 1011 };

#endif
