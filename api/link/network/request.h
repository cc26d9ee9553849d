/** One request of the loader's to the host: to the server, or to the cache. */
#ifndef BL_LINK_NETWORK_REQUEST_H
#define BL_LINK_NETWORK_REQUEST_H

#include "link/network/shared.h"
#include "wire/digest.h"

enum { BL_NOT_MODIFIED = 304 };

/** The value of an ETag header, or "". */
typedef struct bl_etag {
    char text[128];
} bl_etag;

/** Start from all zero, and end with bl_request_clear(). It stays where it is while the host has it. */
struct bl_host_request {
    bl_network *network;
    bl_buffer target; /**< Or a name in the cache. */
    bl_buffer body;   /**< Of a POST. */
    bl_etag condition;
    int retries;
    double retry_time; /**< 0 unless it waits to be sent again. */

    /* The host's, until `is_finished`. */
    bl_buffer reply;
    int status;
    double retry_after;
    bl_etag etag;
    char fault[640];
    atomic_bool is_finished;
};

/** GETs /projects/P/ROUTE/PATH on the link's channel or branch. `path` may be "". The reply is held to `limit` bytes.
 */
void bl_request_get(bl_host_request *request, bl_network *network, const char *route, const char *path, size_t limit);

/** GETs the pointer of the link's channel from a published folder, unless it still has the ETag `condition`. */
void bl_request_get_pointer(bl_host_request *request, bl_network *network, const bl_etag *condition);

/** GETs content from a published folder. A reply that is much longer than `size` is cut off. */
void bl_request_get_content(bl_host_request *request, bl_network *network, const bl_digest *digest, size_t size);

/** POSTs to /projects/P/ROUTE, and takes over `body`. */
void bl_request_post(bl_host_request *request, bl_network *network, const char *route, bl_buffer *body);

void bl_request_read_cache(bl_host_request *request, bl_network *network, const char *folder, const char *name,
                           size_t limit);

/**
 * True once there is a last answer: the reply and its status, and unless that is a success, the fault in words. Until
 * then this also sends the request again when the server has asked for that.
 */
bool bl_request_is_over(bl_host_request *request);

/** Frees what it holds. It is over, or the host has stopped. */
void bl_request_clear(bl_host_request *request);

#endif
