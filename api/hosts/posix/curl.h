/** What every use of libcurl shares, so that requests and the WebSocket reach the server in the same way. */
#ifndef BL_HOSTS_POSIX_CURL_H
#define BL_HOSTS_POSIX_CURL_H

#include "hosts/address.h"

#include <curl/curl.h>

/** Sets the certificates, the proxy and the time to connect, and keeps signals and sockets to this process. */
void bl_curl_configure(CURL *curl, const bl_address *address);

/** Ends a transfer in which the server has been silent for two minutes. */
void bl_curl_limit_silence(CURL *curl);

/** Adds the header `start` + `value`, unless `value` is NULL or "". A lack of memory shows in `arena`. */
void bl_curl_add_header(bl_arena *arena, struct curl_slist **headers, const char *start, const char *value);

/** The token, and what goes with a body of `size` bytes. `content_type` may be NULL. */
struct curl_slist *bl_curl_headers(bl_arena *arena, const bl_address *address, const char *content_type, size_t size);

/** curl_multi_init(), with no descriptor that a child process would inherit. */
CURLM *bl_curl_create_multi(void);

/** Says for people why a transfer of `curl`, which may be NULL, ended with `result`. */
void bl_curl_describe(CURL *curl, CURLcode result, const bl_address *address, char *words, size_t room);

#endif
