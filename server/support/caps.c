#include "support/caps.h"

#include "base/number.h"

enum { USUAL_REQUEST_RATE = 5000 };

int bl_caps_read(const bl_arguments *arguments, bl_caps *caps) {
    const struct {
        const char *name;
        int64_t *value;
        int least, most;
    } settings[] = {
        {"max-connections", &caps->connections, 1, 1000000},
        {"max-live-connections", &caps->live_connections, 1, 1000000},
        {"max-request-rate", &caps->request_rate, 0, 100000000},
        {"max-work-mib", &caps->work_mebibytes, 8, 1000000},
        {"max-game-work-mib", &caps->game_work_mebibytes, 8, 1000000},
        {"max-game-transfers-mib", &caps->game_transfer_mebibytes, 1, 1000000},
        {"max-game-scratch-mib", &caps->game_scratch_mebibytes, 1, 100000000},
        {"max-previews-mib", &caps->preview_mebibytes, 2, 1000000},
        {"max-live-mib", &caps->live_mebibytes, 1, 1000000},
        {"max-token-mib", &caps->token_mebibytes, 1, 1000000},
        {"max-game-rate", &caps->game_rate, 0, 100000000},
        {"max-token-rate", &caps->token_rate, 0, 100000000},
        {"max-convert-seconds", &caps->convert_seconds, 1, 100000},
        {"max-convert-mib", &caps->convert_mebibytes, 1, 100000},
        {"idle-seconds", &caps->idle_seconds, 1, 86400},
        {"max-captures", &caps->captures, 0, 100000000},
        {"max-captures-mib", &caps->capture_mebibytes, 0, 100000000},
    };
    caps->request_rate = USUAL_REQUEST_RATE;
    caps->exempts_loopback = !bl_argument(arguments, "max-request-rate") && !bl_argument(arguments, "behind-proxy");
    for (int i = 0; i < BL_COUNT(settings); i++) {
        const char *text = bl_argument(arguments, settings[i].name);
        int64_t *value = settings[i].value;
        if (text && (!bl_integer_parse(text, value) || *value < settings[i].least || *value > settings[i].most))
            return bl_usage_error(arguments, "--%s takes a whole number from %d to %d.", settings[i].name,
                                  settings[i].least, settings[i].most);
    }
    return BL_EXIT_DONE;
}
