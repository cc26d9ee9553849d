#include "hosts/posix/curl.h"

#include "base/text.h"
#include "hosts/connection.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *address) {
    (void)context, (void)purpose;
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
}

void bl_curl_configure(CURL *curl, const bl_address *address) {
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Backlot/" BL_VERSION);
    curl_easy_setopt(curl, CURLOPT_PATH_AS_IS, 1L);
    /* libcurl reads http_proxy, https_proxy, all_proxy and no_proxy. */
    if (address->is_loopback)
        curl_easy_setopt(curl, CURLOPT_PROXY, "");
    if (address->ca_file) {
        curl_easy_setopt(curl, CURLOPT_CAINFO, address->ca_file);
        curl_easy_setopt(curl, CURLOPT_CAPATH, NULL);
    }
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)BL_CONNECT_SECONDS);
}

void bl_curl_limit_silence(CURL *curl) {
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)BL_SILENT_SECONDS);
}

void bl_curl_add_header(bl_arena *arena, struct curl_slist **headers, const char *start, const char *value) {
    if (!value || !*value)
        return;
    struct curl_slist *longer = curl_slist_append(*headers, bl_arena_print(arena, "%s%s", start, value));
    arena->failed |= !longer;
    *headers = longer ? longer : *headers;
}

struct curl_slist *bl_curl_headers(bl_arena *arena, const bl_address *address, const char *content_type, size_t size) {
    struct curl_slist *headers = NULL;
    bl_curl_add_header(arena, &headers, "Authorization: Bearer ", address->token);
    bl_curl_add_header(arena, &headers, "Content-Type: ", content_type);
    /* Asking leave to send a body costs a round trip, which only a large one is worth. */
    bl_curl_add_header(arena, &headers, "", size < 1 << 20 ? "Expect:" : NULL);
    return headers;
}

static bool has_byte_waiting(int descriptor) {
    char byte;
    return recv(descriptor, &byte, 1, MSG_PEEK | MSG_DONTWAIT) == 1;
}

static bool is_local_socket(int descriptor) {
    struct sockaddr_storage name = {0};
    socklen_t size = sizeof name;
    return getsockname(descriptor, (struct sockaddr *)&name, &size) == 0 && name.ss_family == AF_UNIX;
}

/*
 * Debian 12's libcurl makes the socket pair behind curl_multi_wakeup() without close-on-exec, and doesn't say which
 * descriptors it got. They are the lowest two that were free. That is checked by a wake-up, since another thread may
 * have taken those first.
 */
CURLM *bl_curl_create_multi(void) {
    int pair[2];
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair))
        return NULL;
    close(pair[0]);
    close(pair[1]);
    CURLM *multi = curl_multi_init();
    if (multi && is_local_socket(pair[0]) && is_local_socket(pair[1]) && !has_byte_waiting(pair[0]) &&
        curl_multi_wakeup(multi) == CURLM_OK && has_byte_waiting(pair[0])) {
        fcntl(pair[0], F_SETFD, FD_CLOEXEC);
        fcntl(pair[1], F_SETFD, FD_CLOEXEC);
    }
    return multi;
}

/** libcurl 7 doesn't tell whether it went through a proxy. */
static const char *proxy_variable(const bl_address *address) {
    const char *const names[] = {address->is_secure ? "https_proxy" : "http_proxy",
                                 address->is_secure ? "HTTPS_PROXY" : "http_proxy", "all_proxy", "ALL_PROXY"};
    for (int i = 0; i < BL_COUNT(names) && !address->is_loopback; i++)
        if (!bl_text_is_blank(getenv(names[i])))
            return names[i];
    return NULL;
}

static const char *tls_fault(CURL *curl, CURLcode result) {
    long verdict = 0;
    switch (result) {
    case CURLE_PEER_FAILED_VERIFICATION:
        /* OpenSSL's verdict is on the chain. libcurl leaves it at 1 when it is the name that it finds wrong. */
        curl_easy_getinfo(curl, CURLINFO_SSL_VERIFYRESULT, &verdict);
        return verdict <= 1 ? BL_WRONG_NAME : BL_UNTRUSTED "For a private one, set BACKLOT_CA_FILE";
    case CURLE_SSL_CACERT_BADFILE:
        return "the file of certificates to trust can't be read";
    case CURLE_SSL_CONNECT_ERROR:
        return BL_NO_HANDSHAKE;
    default:
        return NULL;
    }
}

void bl_curl_describe(CURL *curl, CURLcode result, const bl_address *address, char *words, size_t room) {
    long tunnel_status = 0;
    curl_easy_getinfo(curl, CURLINFO_HTTP_CONNECTCODE, &tunnel_status);
    const char *url = address->url, *proxy = proxy_variable(address), *insecurity = tls_fault(curl, result);
    bool is_unanswered = result == CURLE_COULDNT_CONNECT || result == CURLE_COULDNT_RESOLVE_HOST ||
                         result == CURLE_COULDNT_RESOLVE_PROXY;
    if (tunnel_status >= 300)
        snprintf(words, room, "The proxy would not connect to %.200s: it answered with status %ld.", url,
                 tunnel_status);
    else if (is_unanswered && proxy)
        snprintf(words, room, "No server answers at %.200s, or else the proxy in %s doesn't.", url, proxy);
    else if (is_unanswered)
        snprintf(words, room, BL_UNANSWERED, url);
    else if (insecurity)
        snprintf(words, room, BL_INSECURE, url, insecurity);
    else
        snprintf(words, room, BL_CALL_FAILED, url, curl_easy_strerror(result));
}
