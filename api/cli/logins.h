/** The tokens that `backlot login` keeps in the user's own configuration, each for one server. */
#ifndef BL_CLI_LOGINS_H
#define BL_CLI_LOGINS_H

#include "json/json.h"

typedef struct bl_login {
    const char *url, *token;
    bool is_made; /**< Logging in made the token, so logging out revokes it. */
} bl_login;

/** `json` has its arena set, and no root when nobody has logged in. Returns false, having said why, for a damaged file.
 */
bool bl_logins_read(bl_json *json);

/** The one for the server at `url`, or for NULL the newest. All zero when there is none. */
bl_login bl_logins_find(const bl_json *json, const char *url);

/** Stores `login` as the newest, or forgets its server when it has no token. Returns false, having said why. */
bool bl_logins_keep(const bl_json *json, bl_login login);

#endif
