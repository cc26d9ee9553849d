/** Who is asking, and with which role. Of tokens, session keys and passwords only hashes are ever kept. */
#ifndef BL_AUTH_AUTH_H
#define BL_AUTH_AUTH_H

#include "store/people.h"
#include "support/quota.h"

#include <pthread.h>

typedef struct bl_identity {
    int64_t token;     /**< 0 for a password, and for the one in BACKLOT_ADMIN_TOKEN. */
    int64_t person;    /**< 0 for a token that is nobody's own. */
    bl_digest session; /**< The hash of its key, or "". */
    int64_t expires;   /**< 0 for never. */
    bl_role ceiling;   /**< The token's role. A person may have less. */
    int64_t project;   /**< The only one that it may use, or 0 for all. */
    /** In the project of the request or the connection. Before there is one, its role for every project. */
    bl_role role;
    char name[BL_NAME_SIZE];
    char channel[BL_LONGEST_NAME + 1];  /**< The only one that a game's token reads; "" for the head. */
    char branch[BL_LONGEST_BRANCH + 1]; /**< The same; "" for main. */
} bl_identity;

static inline bl_owner_id bl_identity_owner(const bl_identity *identity) {
    return bl_owner_id_of(identity->person, identity->token);
}

/** Such a token is public once its game ships. */
static inline bool bl_identity_is_game(const bl_identity *identity) {
    return identity->ceiling == BL_ROLE_GAME;
}

/** Its index in a quota. */
static inline int bl_identity_holder(const bl_identity *identity) {
    return bl_holder_of(identity->token, identity->person);
}

enum { BL_TICKET_SECONDS = 30, BL_MOST_TICKETS = 1024 };

typedef struct bl_auth {
    /** Of BACKLOT_ADMIN_TOKEN, or "". It is never stored, so unsetting the variable revokes it. */
    bl_digest admin_hash;
    bl_digest metrics_hash; /**< Likewise of BACKLOT_METRICS_TOKEN. */
    int password_cost;
    const char *origins; /**< Of the other sites that may call, with commas between; or NULL. */
    bool is_behind_proxy;

    pthread_mutex_t tickets_lock;
    struct bl_ticket *tickets; /**< Two rings, made on first use: the team's, and then that of games' tokens. */
    int next_ticket[2];
} bl_auth;

/** A new token, session key, invitation or ticket. */
typedef struct bl_secret {
    char text[48];
    bl_digest hash;
} bl_secret;

/** Returns false when the system has no randomness or memory to give. */
bool bl_secret_create(bl_secret *secret);

bl_digest bl_secret_hash(const char *text);

/* auth.c */

bool bl_auth_by_token(const bl_auth *auth, bl_db *db, const char *token, bl_identity *identity);
bool bl_auth_by_session(const bl_auth *auth, bl_db *db, const char *key, bl_identity *identity);
bl_identity bl_identity_of_person(const bl_person *person);

/** True for BACKLOT_METRICS_TOKEN. `token` may be NULL. */
bool bl_auth_is_metrics_token(const bl_auth *auth, const char *token);

/** False once its token or its session has ended. */
bool bl_identity_is_current(bl_db *db, const bl_identity *identity);

enum { BL_UNKNOWN_PROJECT = -1 };

/** Its role in a project as things are now; with 0, its role for every project. */
bl_role bl_identity_role_in(bl_db *db, const bl_identity *identity, int64_t project);

/** A person's role in a project. `is_inherited` says that it is their role for every project. */
bl_role bl_person_role_in(bl_db *db, int64_t person, int64_t project, bool *is_inherited);

/** What is left of a token's role in the hands of a person who has `role`. */
bl_role bl_role_within(bl_role ceiling, bl_role role);

/* tickets.c. A ticket stands for an identity once, for a browser's WebSocket, which can send no header. */

bool bl_auth_add_ticket(bl_auth *auth, const bl_identity *identity, bl_secret *ticket);
bool bl_auth_by_ticket(bl_auth *auth, bl_db *db, const char *ticket, bl_identity *identity);

/* passwords.c. Hashing is slow on purpose. `cost` is log2 of scrypt's N. */

enum { BL_LEAST_PASSWORD_COST = 10, BL_MOST_PASSWORD_COST = 20 };
#define BL_USUAL_PASSWORD_COST 16
enum { BL_SHORTEST_PASSWORD = 10, BL_LONGEST_PASSWORD = 256 };

bool bl_password_is_usable(const char *password);

/** Returns false when out of memory. */
bool bl_password_hash_new(const char *password, int cost, bl_password_hash *hash);

/** An empty `hash` matches nothing, but takes as long as one of `cost` would. */
bool bl_password_matches(const char *password, const bl_password_hash *hash, int cost);

/* guesses.c */

/** Somebody who tries a name's password from an address, with the keys under which that is counted. */
typedef struct bl_guesser {
    const char *network;
    bl_digest both, name, address;
} bl_guesser;

/** `address` may be NULL. */
bl_guesser bl_guesser_of(bl_arena *arena, const char *name, const char *address);

/** Counts a try and returns 0, or returns the seconds to wait. `person` is 0 for a name that has no account. */
int bl_guesser_try(bl_db *db, const bl_guesser *guesser, int64_t person);

/** Notes that the guesser has proved to be `person`. */
void bl_guesser_admit(bl_db *db, const bl_guesser *guesser, int64_t person);

#endif
