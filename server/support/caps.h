/** The server's caps on connections, requests and captures. Limits on a document are in base/limits.h. */
#ifndef BL_SUPPORT_CAPS_H
#define BL_SUPPORT_CAPS_H

#include "cli/command.h"

typedef struct bl_caps {
    int64_t connections, live_connections;
    int64_t request_rate;  /**< In a second, from one address; 0 for no cap. */
    bool exempts_loopback; /**< From that rate. */
    int64_t idle_seconds;
    int64_t captures, capture_mebibytes; /**< In one project. */
} bl_caps;

// clang-format off
#define BL_CAP_OPTIONS \
    {"max-connections", "N", "HTTP connections at once.", .fallback = "12000"}, \
    {"max-live-connections", "N", "WebSockets at once.", .fallback = "40000"}, \
    {"max-request-rate", "N", "Requests a second from one address, or 0 for any. Unless given, 5000 and any from loopback."}, \
    {"idle-seconds", "N", "How long an HTTP connection may stay silent.", .fallback = "60"}, \
    {"max-captures", "N", "Recordings that games may upload to one project.", .fallback = "20000"}, \
    {"max-captures-mib", "N", "The size of those recordings together.", .fallback = "1024"}
// clang-format on

/** Returns BL_EXIT_DONE, or says which option is wrong. */
int bl_caps_read(const bl_arguments *arguments, bl_caps *caps);

#endif
