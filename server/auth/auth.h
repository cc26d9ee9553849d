/** Who is asking: tokens, and the browser sessions that stand in for them. Only their hashes are ever kept. */
#ifndef BL_AUTH_AUTH_H
#define BL_AUTH_AUTH_H

#include "store/store.h"

typedef enum bl_role { BL_ROLE_ADMIN, BL_ROLE_EDITOR, BL_ROLE_VIEWER, BL_ROLE_GAME } bl_role;

/** Indexed by bl_role, and ends with NULL. */
extern const char *const bl_role_names[];

typedef struct bl_identity {
    int64_t token; /**< 0 for the one in BACKLOT_ADMIN_TOKEN. */
    bl_role role;
    int64_t project; /**< The only one that it may use, or 0 for all. */
    char name[BL_LONGEST_NAME * 4 + 1];
    char channel[BL_LONGEST_NAME + 1]; /**< The only one that a game's token reads; "" for the head. */
} bl_identity;

typedef struct bl_auth {
    /** Of BACKLOT_ADMIN_TOKEN, or "". It is never stored, so unsetting the variable revokes it. */
    bl_digest admin_hash;
} bl_auth;

/** A new token or session key. */
typedef struct bl_secret {
    char text[48];
} bl_secret;

/** Returns false when the system has no randomness to give. */
bool bl_secret_create(bl_secret *secret);

bl_digest bl_secret_hash(const char *text);

bool bl_auth_by_token(const bl_auth *auth, bl_db *db, const char *token, bl_identity *identity);
bool bl_auth_by_session(const bl_auth *auth, bl_db *db, const char *key, bl_identity *identity);

/** Stores a new token, whose `name`, `role` and `project` are set, and gives its secret. */
bool bl_auth_add_token(bl_store *store, bl_token *token, bl_secret *secret, bl_store_fault *fault);

static inline bool bl_identity_may_use(const bl_identity *identity, int64_t project) {
    return !identity->project || identity->project == project;
}

#endif
