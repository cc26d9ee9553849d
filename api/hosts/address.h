/** Where a server is, and how to prove who is calling. */
#ifndef BL_HOSTS_ADDRESS_H
#define BL_HOSTS_ADDRESS_H

#include "base/memory.h"

#define BL_DEFAULT_URL "http://127.0.0.1:7480"

typedef struct bl_address {
    const char *url;       /**< With a scheme, and no `/` at its end. */
    const char *host;      /**< Without the brackets of an IPv6 address. */
    const char *authority; /**< For the Host header. */
    const char *prefix;    /**< The path under which a proxy serves Backlot, or "". */
    int port;
    bool is_secure;
    bool is_loopback;    /**< No proxy is used for it: a proxy's own machine is never the one meant. */
    const char *token;   /**< May be "". */
    const char *ca_file; /**< Certificates to trust in place of the system's, from $BACKLOT_CA_FILE; or NULL. */
} bl_address;

/** Reads an http, https, ws or wss URL into `arena`. Returns NULL, or what is wrong. `token` may be NULL. */
const char *bl_address_read(bl_arena *arena, const char *url, const char *token, bl_address *address);

/** The parts of a URL, each "" when it is left out. An IPv6 `host` has its brackets. */
typedef struct bl_url_parts {
    const char *host, *port, *path;
} bl_url_parts;

/** For a platform to provide, on an http or https URL. A lack of memory shows in `arena`. */
bool bl_url_split(bl_arena *arena, const char *url, bl_url_parts *parts);

#endif
