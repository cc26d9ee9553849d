#include "auth/auth.h"

#include "base/text.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <string.h>

const char *const bl_role_names[] = {"admin", "editor", "viewer", "game", NULL};

bool bl_secret_create(bl_secret *secret) {
    /* The prefix lets secret scanners and people tell what it is. */
    static const char prefix[] = "blt_";
    unsigned char bytes[20];
    if (RAND_bytes(bytes, sizeof bytes) != 1)
        return false;
    memcpy(secret->text, prefix, sizeof prefix);
    bl_hex_encode(bytes, sizeof bytes, secret->text + strlen(prefix));
    return true;
}

/* 160 random bits can't be guessed from their hash, so a slow hash would add nothing. */
bl_digest bl_secret_hash(const char *text) {
    return bl_digest_of(text, strlen(text));
}

static bool take_identity(void *context, const bl_token *token) {
    bl_identity *identity = context;
    int role = bl_names_find(bl_names_of(bl_role_names), token->role);
    if (role >= 0) {
        *identity = (bl_identity){token->id, (bl_role)role, token->project};
        snprintf(identity->name, sizeof identity->name, "%s", token->name);
    }
    return false;
}

static bool by_hash(const bl_auth *auth, bl_db *db, const bl_digest *hash, bl_identity *identity) {
    *identity = (bl_identity){.role = BL_ROLE_GAME};
    if (!hash->hex[0])
        return false;
    if (CRYPTO_memcmp(hash->hex, auth->admin_hash.hex, sizeof hash->hex) == 0) {
        *identity = (bl_identity){.role = BL_ROLE_ADMIN, .name = "admin"};
        return true;
    }
    bl_db_find_token(db, hash, take_identity, identity);
    return identity->token != 0;
}

bool bl_auth_by_token(const bl_auth *auth, bl_db *db, const char *token, bl_identity *identity) {
    bl_digest hash = bl_secret_hash(token);
    return by_hash(auth, db, &hash, identity);
}

bool bl_auth_by_session(const bl_auth *auth, bl_db *db, const char *key, bl_identity *identity) {
    bl_digest hash = bl_secret_hash(key), token_hash;
    return bl_db_find_session(db, &hash, &token_hash) && by_hash(auth, db, &token_hash, identity);
}

typedef struct new_token {
    bl_digest hash;
    bl_token *token;
} new_token;

static bool add_token(bl_db *db, void *context) {
    new_token *adding = context;
    bl_db_add_token(db, &adding->hash, adding->token);
    return true;
}

bool bl_auth_add_token(bl_store *store, bl_token *token, bl_secret *secret, bl_store_fault *fault) {
    new_token adding = {.token = token};
    if (bl_secret_create(secret))
        adding.hash = bl_secret_hash(secret->text);
    if (!adding.hash.hex[0]) {
        *fault = (bl_store_fault){.happened = true, .message = "no random token could be made"};
        return false;
    }
    return bl_store_write(store, add_token, &adding, fault);
}
