#include "webhooks/attempt.h"

#include "base/text.h"
#include "support/clock.h"
#include "webhooks/networks.h"

#include <curl/curl.h>
#include <netinet/in.h>
#include <openssl/evp.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <string.h>

#define SECRET_PREFIX "whsec_"

enum { KEY_SIZE = 24, KEY_DIGITS = 32, LONGEST_URL = 2048, CALL_SECONDS = 15 };

/** The wait after each failed attempt. They come to just over a day. */
static const int RETRY_SECONDS[] = {1, 5, 30, 120, 600, 3600, 3 * 3600, 8 * 3600, 12 * 3600};

static const char PRIVATE[] = "The address is not a public one, and is not in the server's --allow-webhooks-to.";

bool bl_webhook_secret_create(bl_webhook_secret *secret) {
    unsigned char key[KEY_SIZE];
    *secret = (bl_webhook_secret){SECRET_PREFIX};
    return RAND_bytes(key, sizeof key) == 1 &&
           EVP_EncodeBlock((unsigned char *)secret->text + strlen(SECRET_PREFIX), key, sizeof key) == KEY_DIGITS;
}

const char *bl_webhook_url_fault(const char *url, const char *networks) {
    CURLU *parsed = curl_url();
    char *host = NULL;
    const char *fault = NULL;
    bl_ip ip;
    if (strlen(url) > LONGEST_URL || !(bl_text_starts_with(url, "https://") || bl_text_starts_with(url, "http://")) ||
        curl_url_set(parsed, CURLUPART_URL, url, 0) != CURLUE_OK ||
        curl_url_get(parsed, CURLUPART_HOST, &host, 0) != CURLUE_OK) {
        fault = "This must be an https:// or http:// URL of up to 2,048 bytes.";
    } else {
        host[strcspn(host, "]")] = '\0';
        if (bl_ip_parse(host + (host[0] == '['), &ip) && !bl_ip_is_allowed(ip, networks))
            fault = PRIVATE;
    }
    curl_free(host);
    curl_url_cleanup(parsed);
    return fault;
}

/** The address is checked just before connecting, so a name gains nothing by resolving differently each time. */
static curl_socket_t open_socket(void *context, curlsocktype purpose, struct curl_sockaddr *to) {
    (void)purpose;
    bl_attempt *call = context;
    const void *address = &to->addr;
    bl_ip ip = {{[10] = 0xff, 0xff}};
    if (to->family == AF_INET)
        memcpy(ip.bytes + 12, &((const struct sockaddr_in *)address)->sin_addr, 4);
    else if (to->family == AF_INET6)
        memcpy(ip.bytes, &((const struct sockaddr_in6 *)address)->sin6_addr, sizeof ip.bytes);
    else
        return CURL_SOCKET_BAD;
    if (!bl_ip_is_allowed(ip, call->networks)) {
        call->met_private_address = true;
        return CURL_SOCKET_BAD;
    }
    call->opened_socket = true;
    return socket(to->family, to->socktype | SOCK_CLOEXEC, to->protocol);
}

/** An answer's body is never kept, so a webhook can't be used to read from its target. */
static size_t drop_body(char *bytes, size_t size, size_t count, void *context) { // NOLINT(*-non-const-parameter)
    (void)bytes, (void)context;
    return size * count;
}

static const char *sign(bl_arena *arena, const char *secret, const char *text) {
    unsigned char key[KEY_SIZE], mac[EVP_MAX_MD_SIZE], *digits = bl_arena_take(arena, EVP_MAX_MD_SIZE, 2);
    unsigned size;
    if (!digits || strlen(secret) != strlen(SECRET_PREFIX) + KEY_DIGITS ||
        EVP_DecodeBlock(key, (const unsigned char *)secret + strlen(SECRET_PREFIX), KEY_DIGITS) != KEY_SIZE ||
        !HMAC(EVP_sha256(), key, sizeof key, (const unsigned char *)text, strlen(text), mac, &size)) {
        arena->failed = true;
        return "";
    }
    EVP_EncodeBlock(digits, mac, (int)size);
    return (const char *)digits;
}

static bool add_headers(bl_attempt *call, const char *secret, const char *payload, const char *epoch) {
    bl_arena arena = {0};
    /* Receivers drop an id that they have had, and a server that is put back from a copy uses its numbers again. */
    const char *id = bl_arena_print(&arena, "msg_%s_%lld_%lld", epoch, (long long)call->delivery.id,
                                    (long long)call->delivery.created);
    long long seconds = bl_now() / 1000;
    const char *signature = sign(&arena, secret, bl_arena_print(&arena, "%s.%lld.%s", id, seconds, payload));
    const char *lines[] = {"Content-Type: application/json", "Expect:", bl_arena_print(&arena, "webhook-id: %s", id),
                           bl_arena_print(&arena, "webhook-timestamp: %lld", seconds),
                           bl_arena_print(&arena, "webhook-signature: v1,%s", signature)};
    bool is_whole = !arena.failed;
    for (int i = 0; i < BL_COUNT(lines) && is_whole; i++) {
        struct curl_slist *longer = curl_slist_append(call->headers, lines[i]);
        is_whole = longer != NULL;
        call->headers = longer ? longer : call->headers;
    }
    bl_arena_free(&arena);
    return is_whole;
}

bool bl_attempt_start(bl_attempt *call, const bl_webhook *webhook, const bl_delivery *delivery, const char *epoch,
                      const char *networks) {
    CURL *curl = curl_easy_init();
    *call = (bl_attempt){
        curl, .networks = networks,
        .delivery = {delivery->id, delivery->webhook, .created = delivery->created, .attempts = delivery->attempts}};
    /* With no proxy and no redirects, the address that open_socket() sees is the one that gets the request. */
    bool is_ready = curl && add_headers(call, webhook->secret, delivery->payload, epoch) &&
                    curl_easy_setopt(curl, CURLOPT_URL, webhook->url) == CURLE_OK &&
                    curl_easy_setopt(curl, CURLOPT_PROXY, "") == CURLE_OK &&
                    curl_easy_setopt(curl, CURLOPT_COPYPOSTFIELDS, delivery->payload) == CURLE_OK;
    if (!is_ready) {
        bl_attempt_free(call);
        return false;
    }
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_socket);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, call);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, call->headers);
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "Backlot/" BL_VERSION);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, drop_body);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT, (long)CALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    return true;
}

void bl_attempt_end(bl_attempt *call, int result) {
    bl_delivery *delivery = &call->delivery;
    long status = 0;
    curl_easy_getinfo(call->handle, CURLINFO_RESPONSE_CODE, &status);
    call->has_ended = true;
    delivery->status = status;
    delivery->attempts++;
    if (status >= 200 && status < 300)
        return;
    bool is_refused = !status && call->met_private_address && !call->opened_socket;
    if (status >= 200)
        snprintf(call->error, sizeof call->error, "The answer had status %ld.%s", status,
                 status < 400 ? " Redirects are not followed." : "");
    else if (is_refused)
        snprintf(call->error, sizeof call->error, "%s", PRIVATE);
    else
        snprintf(call->error, sizeof call->error, "%s.", curl_easy_strerror((CURLcode)result));
    delivery->error = call->error;
    if (!is_refused && delivery->attempts <= BL_COUNT(RETRY_SECONDS))
        delivery->next_attempt = bl_now() + (int64_t)RETRY_SECONDS[delivery->attempts - 1] * 1000;
}

void bl_attempt_free(bl_attempt *call) {
    curl_easy_cleanup(call->handle);
    curl_slist_free_all(call->headers);
    *call = (bl_attempt){0};
}
