/** The server's caps on connections, rates and memory. Limits on a document are in base/limits.h. */
#ifndef BL_SUPPORT_CAPS_H
#define BL_SUPPORT_CAPS_H

#include "cli/command.h"

typedef struct bl_caps {
    int64_t connections, live_connections;
    int64_t request_rate;  /**< In a second, from one address; 0 for no cap. */
    bool exempts_loopback; /**< From that rate. */
    int64_t idle_seconds;
    int64_t captures, capture_mebibytes; /**< In one project. */
    int64_t work_mebibytes, game_work_mebibytes, preview_mebibytes;
    int64_t game_transfer_mebibytes, game_scratch_mebibytes;
    int64_t live_mebibytes, token_mebibytes;
    int64_t convert_seconds, convert_mebibytes; /**< For one FBX or BVH file. */
    int64_t game_rate, token_rate;              /**< Live messages in a second; 0 for no cap. */
} bl_caps;

// clang-format off
#define BL_CAP_OPTIONS \
    {"max-connections", "N", "HTTP connections at once.", .fallback = "12000"}, \
    {"max-live-connections", "N", "WebSockets at once.", .fallback = "40000"}, \
    {"max-request-rate", "N", "Requests a second from one address, or 0 for any. Unless given, 5000 and any from loopback."}, \
    {"max-work-mib", "N", "Memory for the team's requests while they are worked on.", .fallback = "1024"}, \
    {"max-game-work-mib", "N", "The same for requests with a game's token.", .fallback = "384"}, \
    {"max-game-transfers-mib", "N", "Memory for games' uploads and downloads.", .fallback = "256"}, \
    {"max-game-scratch-mib", "N", "Disk for games' uploads and bundles on their way.", .fallback = "4096"}, \
    {"max-previews-mib", "N", "Memory for all previews. One may have half.", .fallback = "512"}, \
    {"max-live-mib", "N", "Memory for the live stream: half for games, half for editors.", .fallback = "512"}, \
    {"max-token-mib", "N", "How much of that one token's games may have. One game may have half.", .fallback = "128"}, \
    {"max-game-rate", "N", "Messages a second from one game to editors, or 0 for any.", .fallback = "20000"}, \
    {"max-token-rate", "N", "Live messages a second from one token's games, or 0 for any.", .fallback = "50000"}, \
    {"max-convert-seconds", "N", "Processor time for converting one FBX or BVH file.", .fallback = "60"}, \
    {"max-convert-mib", "N", "Memory for that. Two files may be converted at once.", .fallback = "2048"}, \
    {"idle-seconds", "N", "How long an HTTP connection may stay silent.", .fallback = "60"}, \
    {"max-captures", "N", "Recordings that games may upload to one project.", .fallback = "20000"}, \
    {"max-captures-mib", "N", "The size of those recordings together.", .fallback = "1024"}
// clang-format on

/** Returns BL_EXIT_DONE, or says which option is wrong. */
int bl_caps_read(const bl_arguments *arguments, bl_caps *caps);

#endif
