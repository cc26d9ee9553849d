#include "net/listener.h"

#include "base/number.h"

#include <errno.h>
#include <netdb.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_DESCRIPTORS = 65536, SPARE_DESCRIPTORS = 512 };

bool bl_listen_address_parse(const char *text, bl_listen_address *out) {
    const char *colon = strrchr(text, ':');
    int64_t port;
    if (!colon || colon == text || (size_t)(colon - text) >= sizeof out->host || !bl_integer_parse(colon + 1, &port) ||
        port < 0 || port > 65535)
        return false;
    bool in_brackets = text[0] == '[' && colon[-1] == ']';
    snprintf(out->host, sizeof out->host, "%.*s", (int)(colon - text) - 2 * in_brackets, text + in_brackets);
    snprintf(out->port, sizeof out->port, "%d", (int)port);
    return true;
}

int bl_listen(bl_listen_address *at, bl_listen_fault *fault) {
    struct addrinfo *found;
    int error = getaddrinfo(at->host, at->port,
                            &(struct addrinfo){.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, &found);
    if (error) {
        snprintf(fault->message, sizeof fault->message, "The host \"%s\" can't be found: %s.", at->host,
                 gai_strerror(error));
        return -1;
    }
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0), on = 1;
    struct sockaddr_storage bound;
    socklen_t size = sizeof bound;
    if (listener < 0 || setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(listener, found->ai_addr, found->ai_addrlen) != 0 || listen(listener, SOMAXCONN) != 0 ||
        getsockname(listener, (struct sockaddr *)&bound, &size) != 0 ||
        getnameinfo((struct sockaddr *)&bound, size, NULL, 0, at->port, sizeof at->port, NI_NUMERICSERV) != 0) {
        snprintf(fault->message, sizeof fault->message, "Can't listen on %s:%s: %s. Choose another --listen.", at->host,
                 at->port, strerror(errno));
        if (listener >= 0)
            close(listener);
        listener = -1;
    }
    freeaddrinfo(found);
    return listener;
}

unsigned bl_raise_descriptor_limit(void) {
    struct rlimit limit = {1024, 1024};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max < MOST_DESCRIPTORS ? limit.rlim_max : MOST_DESCRIPTORS;
    setrlimit(RLIMIT_NOFILE, &limit);
    return limit.rlim_cur > SPARE_DESCRIPTORS + 64 ? (unsigned)(limit.rlim_cur - SPARE_DESCRIPTORS) : 64;
}
