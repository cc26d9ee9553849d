/* `backlot serve`: starts the parts in order, waits for a signal, and stops them in reverse. */
#include "commands/serve.h"

#include "base/number.h"
#include "commands/demo.h"
#include "net/certificate.h"
#include "net/http.h"
#include "net/listener.h"
#include "net/live_thread.h"
#include "routes/request/origins.h"
#include "support/clock.h"
#include "support/log.h"
#include "webhooks/networks.h"

#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SWEEP_SECONDS = 3600, RENEWAL_SECONDS = 1 };

static bool add_first_admin(bl_db *db, void *context) {
    bl_secret *first = context;
    if (bl_db_has_admin(db)) {
        *first = (bl_secret){""};
        return false;
    }
    bl_db_add_token(db, &first->hash, &(bl_token){.name = "admin", .role = BL_ROLE_ADMIN});
    bl_db_add_audit(
        db, &(bl_audit_entry){.actor = "", .action = "token.created", .detail = "The server had no administrator."});
    return true;
}

/** Leaves `first` empty unless it made a token, which it does when nobody could administer the server otherwise. */
static bool provide_admin(bl_server *server, bl_secret *first, bl_store_fault *fault) {
    const char *given = getenv("BACKLOT_ADMIN_TOKEN");
    if (given && *given) {
        server->auth.admin_hash = bl_secret_hash(given);
        return true;
    }
    return bl_secret_create(first) && bl_store_write(server->store, add_first_admin, first, fault);
}

static void print_ready(const bl_listen_address *at, bool has_tls, const bl_secret *first) {
    char url[300];
    snprintf(url, sizeof url, strchr(at->host, ':') ? "%s://[%s]:%s" : "%s://%s:%s", has_tls ? "https" : "http",
             at->host, at->port);
    if (first->text[0])
        printf("The administrator's token, shown only this once: %s\nSign in at %s/#token=%s\n", first->text, url,
               first->text);
    printf("Backlot " BL_VERSION " is serving on %s\n", url);
    fflush(stdout);
    bl_log_event(BL_LOG_INFO, "started", BL_LOG_FIELDS({"version", BL_VERSION}, {"url", url}));
}

static bool is_told_to_stop(void) {
    sigset_t pending;
    return sigpending(&pending) == 0 && (sigismember(&pending, SIGTERM) || sigismember(&pending, SIGINT));
}

/** Does what is due now and then, until a signal says to stop. */
static void wait_for_signal(bl_store *store, bl_certificate *certificate, const sigset_t *signals) {
    const struct timespec pause = {.tv_sec = certificate ? RENEWAL_SECONDS : SWEEP_SECONDS};
    int64_t next_sweep = 0;
    int signal = -1;
    for (; signal < 0 || signal == SIGHUP; signal = sigtimedwait(signals, NULL, &pause)) {
        if (certificate)
            bl_certificate_renew(certificate, signal == SIGHUP);
        int64_t seconds = bl_nanoseconds() / 1000000000;
        if (seconds >= next_sweep) {
            bl_store_sweep(store);
            next_sweep = seconds + SWEEP_SECONDS;
        }
    }
    bl_log_event(BL_LOG_INFO, "stopping", BL_LOG_FIELDS({"signal", signal == SIGINT ? "SIGINT" : "SIGTERM"}));
}

static int serve(bl_server *server, bl_certificate *certificate, bl_listen_address *at, int most_previews,
                 int ping_seconds, bool adds_demo) {
    /* Every thread inherits the mask, so these arrive only where they are waited for. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGHUP);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);

#ifdef M_ARENA_MAX
    /* Most threads only wait, and each of glibc's eight arenas a core would keep its own free memory. */
    mallopt(M_ARENA_MAX, (int)sysconf(_SC_NPROCESSORS_ONLN) + 1);
#endif
    unsigned descriptors = bl_raise_descriptor_limit();
    bl_listen_fault listen_fault;
    int listener = bl_listen(at, &listen_fault);
    if (listener < 0)
        return bl_complain("%s", listen_fault.message);
    bl_store_fault fault = {.message =
                                "The server could not start its threads. Is libwebsockets' libuv plugin installed?"};
    bl_secret first = {""};
    bl_http *http = NULL;
    server->webhooks = bl_webhooks_start(server->store, server->webhook_networks);
    server->budgets = bl_budgets_create(&server->caps);
    if (server->budgets)
        server->live =
            bl_live_create(server->store, &server->limits, &server->caps, server->budgets, most_previews, ping_seconds);
    bl_live_thread *live_thread = server->live ? bl_live_thread_start(server->live) : NULL;
    server->committer =
        (bl_committer){server->store, &server->projects, server->webhooks, server->live, &server->metrics};
    bool can_commit = bl_converters_start(&server->committer.converters, &server->caps);
    for (int i = 0; i < BL_FILE_MUTEXES; i++)
        pthread_mutex_init(&server->committer.file_mutexes[i], NULL);
    if (can_commit && server->webhooks && live_thread && (!adds_demo || bl_demo_add(&server->committer, &fault)) &&
        provide_admin(server, &first, &fault))
        http = bl_http_start(server, certificate, listener, descriptors);
    if (http) {
        print_ready(at, server->has_tls, &first);
        bl_convert_stored_sources(&server->committer, is_told_to_stop);
        wait_for_signal(server->store, certificate, &signals);
    } else {
        bl_complain("%s", fault.message);
        close(listener);
    }
    int status = http ? BL_EXIT_DONE : BL_EXIT_FAILED;
    atomic_store(&server->is_stopping, true);
    bl_http_drain(http);
    bl_live_thread_stop(live_thread);
    bl_http_stop(http);
    bl_webhooks_stop(server->webhooks);
    bl_live_thread_destroy(live_thread);
    bl_live_destroy(server->live);
    bl_budgets_destroy(server->budgets);
    bl_converters_end(&server->committer.converters);
    return status;
}

static int read_access_options(const bl_arguments *arguments, bl_auth *auth) {
    int64_t cost;
    auth->origins = bl_argument(arguments, "allow-origin");
    auth->is_behind_proxy = bl_argument(arguments, "behind-proxy") != NULL;
    const char *origin = bl_origins_find_fault(auth->origins);
    if (origin)
        return bl_usage_error(arguments,
                              "--allow-origin takes origins such as https://tools.example:8443, with no path and no "
                              "\"*\". \"%.*s\" is not one.",
                              (int)strcspn(origin, ", "), origin);
    if (!bl_integer_parse(bl_argument(arguments, "password-cost"), &cost) || cost < BL_LEAST_PASSWORD_COST ||
        cost > BL_MOST_PASSWORD_COST)
        return bl_usage_error(arguments, "--password-cost takes %d to %d.", BL_LEAST_PASSWORD_COST,
                              BL_MOST_PASSWORD_COST);
    auth->password_cost = (int)cost;
    const char *metrics_token = getenv("BACKLOT_METRICS_TOKEN");
    if (metrics_token && *metrics_token)
        auth->metrics_hash = bl_secret_hash(metrics_token);
    return BL_EXIT_DONE;
}

static int read_log_options(const bl_arguments *arguments) {
    int level = bl_names_find(bl_names_of(bl_log_level_names), bl_argument(arguments, "log-level"));
    bool is_json = strcmp(bl_argument(arguments, "log-format"), "json") == 0;
    if (level < 0)
        return bl_usage_error(arguments, "--log-level takes error, info or debug.");
    if (!is_json && strcmp(bl_argument(arguments, "log-format"), "text") != 0)
        return bl_usage_error(arguments, "--log-format takes text or json.");
    bl_log_configure((bl_log_level)level, is_json);
    return BL_EXIT_DONE;
}

static int open_certificate(const bl_arguments *arguments, bl_server *server, bl_certificate **certificate) {
    const char *chain = bl_argument(arguments, "tls-certificate"), *key = bl_argument(arguments, "tls-key");
    if (!chain != !key)
        return bl_usage_error(arguments, "Give both --tls-certificate and --tls-key, or neither.");
    if (!chain)
        return BL_EXIT_DONE;
    bl_certificate_fault fault;
    server->has_tls = true;
    *certificate = bl_certificate_open(chain, key, &server->metrics, &fault);
    return *certificate ? BL_EXIT_DONE : bl_complain("%s", fault.message);
}

static int run(const bl_arguments *arguments) {
    bl_listen_address at;
    if (!bl_listen_address_parse(bl_argument(arguments, "listen"), &at))
        return bl_usage_error(arguments, "--listen takes HOST:PORT, such as 127.0.0.1:7480 or [::1]:7480.");
    int64_t most_previews;
    if (!bl_integer_parse(bl_argument(arguments, "max-previews"), &most_previews) || most_previews < 0 ||
        most_previews > 1024)
        return bl_usage_error(arguments, "--max-previews takes a whole number from 0 to 1024.");
    int64_t ping_seconds;
    if (!bl_integer_parse(bl_argument(arguments, "ping-seconds"), &ping_seconds) || ping_seconds < 1 ||
        ping_seconds > 3600)
        return bl_usage_error(arguments, "--ping-seconds takes a whole number from 1 to 3600.");
    bl_server server = {
        .auth.tickets_lock = PTHREAD_MUTEX_INITIALIZER, .limits = arguments->limits, .metrics.started = bl_now()};
    if (read_access_options(arguments, &server.auth) != BL_EXIT_DONE || read_log_options(arguments) != BL_EXIT_DONE)
        return BL_EXIT_USAGE;
    if (bl_caps_read(arguments, &server.caps) != BL_EXIT_DONE)
        return BL_EXIT_USAGE;
    server.webhook_networks = bl_argument(arguments, "allow-webhooks-to");
    if (!bl_networks_are_valid(server.webhook_networks))
        return bl_usage_error(arguments, "--allow-webhooks-to takes addresses and networks, such as 10.1.0.0/16,::1.");
    bl_certificate *certificate = NULL;
    int status = open_certificate(arguments, &server, &certificate);
    if (status != BL_EXIT_DONE || bl_argument(arguments, "check")) {
        bl_certificate_close(certificate);
        return status;
    }
    bl_store_fault fault;
    server.store = bl_store_open(bl_argument(arguments, "data"), &fault);
    if (!server.store) {
        bl_certificate_close(certificate);
        return bl_complain("%s", fault.message);
    }
    bl_project_context_start(&server.projects, bl_argument(arguments, "data"), &server.limits, &server.is_stopping);
    status =
        serve(&server, certificate, &at, (int)most_previews, (int)ping_seconds, bl_argument(arguments, "demo") != NULL);
    bl_project_context_end(&server.projects);
    free(server.auth.tickets);
    bl_store_close(server.store);
    bl_certificate_close(certificate);
    return status;
}

static const bl_option options[] = {
    {"data", "DIR", "The folder that holds everything. It is made if missing.", .is_required = true},
    {"listen", "HOST:PORT", "Where to listen. Port 0 picks a free one.", .fallback = "127.0.0.1:7480"},
    {"demo", NULL, "Adds the project \"demo\" if it is missing."},
    {"config", "FILE", "Reads these options from lines of \"name = value\". A flag wins over the file."},
    {"check", NULL, "Checks the options and the certificate, and exits without serving."},
    {"tls-certificate", "FILE", "Serves HTTPS with this PEM chain, which is read again when it changes."},
    {"tls-key", "FILE", "The certificate's private key, in PEM form."},
    {"log-level", "LEVEL", "error, info, or debug, which adds a line for each request.", .fallback = "error"},
    {"log-format", "FORMAT", "text or json.", .fallback = "text"},
    {"allow-origin", "LIST", "Other sites whose pages may call the API with a token, with commas between."},
    {"allow-webhooks-to", "LIST", "Private addresses and networks that webhooks may call, with commas between."},
    {"behind-proxy", NULL, "Takes clients' addresses, for the logs, from X-Forwarded-For."},
    {"ping-seconds", "N", "How often a WebSocket is pinged. Keep it under a proxy's timeout.", .fallback = "20"},
    {"password-cost", "N", "Each new password's hash takes 2^N KiB of memory.",
     .fallback = BL_SPELLED(BL_USUAL_PASSWORD_COST)},
    {"max-previews", "N", "Graphs that the server runs for editors at once, each on a thread.", .fallback = "16"},
    BL_CAP_OPTIONS,
};

const bl_command bl_serve_command = {
    .name = "serve",
    .summary = "Runs the server.",
    .details = "BACKLOT_ADMIN_TOKEN, when set, is an administrator's token. Otherwise the first start prints one.\n"
               "BACKLOT_METRICS_TOKEN, when set, opens /metrics and nothing else.",
    .options = options,
    .option_count = BL_COUNT(options),
    .takes_limits = true,
    .run = run,
};
