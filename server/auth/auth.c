#include "auth/auth.h"

#include <openssl/crypto.h>
#include <openssl/rand.h>
#include <stdio.h>
#include <string.h>

bool bl_secret_create(bl_secret *secret) {
    /* The prefix lets secret scanners and people tell what it is. */
    static const char prefix[] = "blt_";
    unsigned char bytes[20];
    if (RAND_bytes(bytes, sizeof bytes) != 1)
        return false;
    memcpy(secret->text, prefix, sizeof prefix);
    bl_hex_encode(bytes, sizeof bytes, secret->text + strlen(prefix));
    secret->hash = bl_secret_hash(secret->text);
    return secret->hash.hex[0];
}

/* 160 random bits can't be guessed from their hash, so a slow hash would add nothing. */
bl_digest bl_secret_hash(const char *text) {
    return bl_digest_of(text, strlen(text));
}

bl_role bl_person_role_in(bl_db *db, int64_t person, int64_t project, bool *is_inherited) {
    bl_role general = bl_db_own_role(db, person, 0);
    bl_role own = general == BL_ROLE_ADMIN || !project ? BL_ROLE_NONE : bl_db_own_role(db, person, project);
    *is_inherited = own == BL_ROLE_NONE;
    return *is_inherited ? general : own;
}

bl_role bl_role_within(bl_role ceiling, bl_role role) {
    /* A game is not less than a viewer: it may join as a game, and upload captures. */
    if (ceiling == BL_ROLE_GAME)
        return role <= BL_ROLE_EDITOR ? BL_ROLE_GAME : BL_ROLE_NONE;
    return role > ceiling ? role : ceiling;
}

bl_role bl_identity_role_in(bl_db *db, const bl_identity *identity, int64_t project) {
    bool is_inherited;
    if (project && identity->project && identity->project != project)
        return BL_ROLE_NONE;
    if (!identity->person || (!project && identity->ceiling == BL_ROLE_GAME))
        return identity->ceiling;
    return bl_role_within(identity->ceiling, bl_person_role_in(db, identity->person, project, &is_inherited));
}

bool bl_identity_is_current(bl_db *db, const bl_identity *identity) {
    bl_session session;
    return (!identity->token || bl_db_has_token(db, identity->token)) &&
           (!identity->session.hex[0] || bl_db_find_session(db, &identity->session, &session));
}

bl_identity bl_identity_of_person(const bl_person *person) {
    bl_identity identity = {.person = person->id, .ceiling = BL_ROLE_ADMIN, .role = person->role};
    memcpy(identity.name, person->name, sizeof identity.name);
    return identity;
}

static bool take_identity(void *context, const bl_token *token) {
    bl_identity *identity = context;
    *identity = (bl_identity){.token = token->id,
                              .person = token->person,
                              .expires = token->expires,
                              .ceiling = token->role,
                              .project = token->project};
    snprintf(identity->name, sizeof identity->name, "%s", token->person ? token->person_name : token->name);
    if (token->channel && strcmp(token->channel, "head") != 0)
        snprintf(identity->channel, sizeof identity->channel, "%s", token->channel);
    if (token->branch)
        snprintf(identity->branch, sizeof identity->branch, "%s", token->branch);
    return false;
}

static bool by_hash(const bl_auth *auth, bl_db *db, const bl_digest *hash, bl_identity *identity) {
    *identity = (bl_identity){.ceiling = BL_ROLE_NONE, .role = BL_ROLE_NONE};
    if (!hash->hex[0])
        return false;
    if (CRYPTO_memcmp(hash->hex, auth->admin_hash.hex, sizeof hash->hex) == 0) {
        *identity = (bl_identity){.ceiling = BL_ROLE_ADMIN, .role = BL_ROLE_ADMIN, .name = "admin"};
        return true;
    }
    bl_db_find_token(db, hash, take_identity, identity);
    identity->role = bl_identity_role_in(db, identity, 0);
    return identity->ceiling != BL_ROLE_NONE;
}

bool bl_auth_by_token(const bl_auth *auth, bl_db *db, const char *token, bl_identity *identity) {
    bl_digest hash = bl_secret_hash(token);
    return by_hash(auth, db, &hash, identity);
}

bool bl_auth_is_metrics_token(const bl_auth *auth, const char *token) {
    const bl_digest *expected = &auth->metrics_hash;
    return token && expected->hex[0] &&
           CRYPTO_memcmp(bl_secret_hash(token).hex, expected->hex, sizeof expected->hex) == 0;
}

bool bl_auth_by_session(const bl_auth *auth, bl_db *db, const char *key, bl_identity *identity) {
    bl_digest hash = bl_secret_hash(key);
    bl_session session;
    bl_person person;
    if (!bl_db_find_session(db, &hash, &session))
        return false;
    if (session.person && bl_db_read_person(db, session.person, &person))
        *identity = bl_identity_of_person(&person);
    else if (!by_hash(auth, db, &session.token_hash, identity))
        return false;
    identity->session = hash;
    if (!identity->expires || session.expires < identity->expires)
        identity->expires = session.expires;
    return true;
}
