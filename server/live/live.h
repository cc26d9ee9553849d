/** The live stream, as the rest of the server sees it. Call these from any thread but the live thread. */
#ifndef BL_LIVE_LIVE_H
#define BL_LIVE_LIVE_H

#include "auth/auth.h"
#include "store/history.h"
#include "support/budgets.h"

typedef struct bl_live bl_live;
typedef struct bl_peer bl_peer;

/** Returns NULL when out of memory. Nothing happens until a transport runs it: see live/thread.h. */
bl_live *bl_live_create(bl_store *store, const bl_limits *limits, const bl_caps *caps, bl_budgets *budgets,
                        int most_previews, int ping_seconds);

/**
 * Tells a branch's clients of the commit `id`, with its `changes` sorted by path. Every commit is announced through
 * here, in order. It does not wait. If `changes` is NULL, or a commit is skipped, clients get it from the store
 * instead.
 */
void bl_live_announce(bl_live *live, const bl_project *branch, const bl_commit_id *id, const bl_stored_file *changes,
                      int count);

/** Sends `changed` to a project's editors. `what` is a constant. It does not wait. */
void bl_live_announce_change(bl_live *live, int64_t project, const char *what);

/** Closes the connections that follow a branch which has been deleted, and ends its loans. Call it outside any read. */
void bl_live_end_branch(bl_live *live, const bl_project *branch);

/** True while `pass` is that of a game to which this branch is lent. */
bool bl_live_pass_opens(bl_live *live, const char *pass, int64_t branch);

/* These three read the store, and return once the connections have been dealt with. Call them outside any read. */

/** Resets the games on a channel that has moved, or closes them if it is gone. */
void bl_live_follow_channel(bl_live *live, int64_t project, const char *name);

/** Closes those connections of a person, or else of a token, whose rights have ended or changed. */
void bl_live_review(bl_live *live, int64_t token, int64_t person);

/** The same for those of one session. A game's token may have thousands of others, and anybody can end a session. */
void bl_live_review_session(bl_live *live, const bl_identity *identity);

/** What a call does on the live thread. It leads to one message for `caller`, which may be an `error`. */
typedef void (*bl_live_work)(bl_peer *caller, const void *argument);

/** Waits for that message, and puts it in `answer`. Returns false when the server is stopping or out of memory. */
bool bl_live_call(bl_live *live, const bl_identity *identity, int64_t project, bl_live_work work, const void *argument,
                  bl_buffer *answer);

typedef struct bl_lending {
    const char *game;         /**< As a `game_name`. */
    const bl_project *branch; /**< NULL ends the loan. */
    const bl_secret *pass;
} bl_lending;

/* The functions to pass as `work`. A `game_name` is a game's id, or a name that no other game has. */
void bl_call_list_games(bl_peer *caller, const void *nothing);
void bl_call_describe_game(bl_peer *caller, const void *game_name);
void bl_call_list_instances(bl_peer *caller, const void *game_name);
/** Answers in Prometheus's text format, for every project. */
void bl_call_write_metrics(bl_peer *caller, const void *nothing);
/** Takes the text of an editor's request. */
void bl_call_send(bl_peer *caller, const void *request);
/** Answers `{number, branch, files: [{path, text, ifRevision, since}]}`. The number is 0 when there is no trial. */
void bl_call_read_trial(bl_peer *caller, const void *game_name);
/** Takes a bl_lending. The game follows that branch until it leaves or the loan is ended. */
void bl_call_lend_branch(bl_peer *caller, const void *argument);
/** Ends the trial with this uint64_t, unless another has taken its place. */
void bl_call_end_trial(bl_peer *caller, const void *number);

/** Call it once its thread has ended. It takes NULL. */
void bl_live_destroy(bl_live *live);

#endif
