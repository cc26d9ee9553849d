
#include "hosts/platform.h"
#include "routes/administration/administration.h"
#include "support/log.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static double resident_bytes(void) {
    char line[128] = "";
    FILE *pages = fopen("/proc/self/statm", "re");
    const char *second = pages && fgets(line, sizeof line, pages) ? strchr(line, ' ') : NULL;
    if (pages)
        fclose(pages);
    return second ? strtod(second, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

static void count_name(void *count, const char *name) {
    (void)name;
    ++*(int *)count;
}

/** These have the names that every Prometheus client gives them. */
static void write_process(const bl_metrics *metrics, bl_buffer *out) {
    struct timespec used = {0};
    struct rlimit limit = {0};
    int descriptors = 0;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &used);
    getrlimit(RLIMIT_NOFILE, &limit);
    bl_folder_list("/proc/self/fd", count_name, &descriptors);
    bl_metric_write(out, "process_cpu_seconds_total", "Processor time used.",
                    (double)used.tv_sec + (double)used.tv_nsec / 1e9);
    bl_metric_write(out, "process_resident_memory_bytes", "Memory in use.", resident_bytes());
    bl_metric_write(out, "process_open_fds", "Open descriptors.", descriptors);
    bl_metric_write(out, "process_max_fds", "The limit on open descriptors.", (double)limit.rlim_cur);
    bl_metric_write(out, "process_start_time_seconds", "When the server started.", (double)metrics->started / 1000);
}

static void write_tls(bl_server *server, bl_buffer *out) {
    static const char name[] = "backlot_tls_handshakes_total";
    bl_metric_start(out, name, "TLS handshakes.");
    bl_metric_add(out, name, "{result=\"done\"}", (double)atomic_load(&server->metrics.handshakes));
    bl_metric_add(out, name, "{result=\"failed\"}", (double)atomic_load(&server->metrics.failed_handshakes));
    bl_metric_write(out, "backlot_tls_certificate_expiry_timestamp_seconds", "When the certificate in use expires.",
                    (double)atomic_load(&server->metrics.certificate_expiry));
}

void bl_get_metrics(bl_request *request) {
    bl_server *server = request->server;
    bl_buffer *out = &request->reply.text;
    if (!bl_live_call(server->live, &request->identity, 0, bl_call_write_metrics, NULL, out)) {
        bl_reply_problem(request, 503, "stopping", "The server is stopping.");
        return;
    }
    request->reply.status = 200;
    request->reply.type = "text/plain; version=0.0.4; charset=utf-8";
    bl_metric_start(out, "backlot_build_info", "The version, as a label.");
    bl_metric_add(out, "backlot_build_info", "{version=\"" BL_VERSION "\"}", 1);
    bl_metrics_write_requests(&server->metrics, out);
    bl_metric_write(out, "backlot_commits_total", "Commits made.", (double)atomic_load(&server->metrics.commits));
    bl_metric_write(out, "backlot_errors_total", "Errors logged.", (double)bl_log_error_count());
    bl_metric_write(out, "backlot_files_examined_total", "Files examined for problems and references.",
                    (double)atomic_load(&server->projects.examined));
    bl_metric_write(out, "backlot_assets_read_total", "Rigs, clips and the like that the asset cache did not have.",
                    (double)atomic_load(&server->projects.cache.misses));
    bl_metric_write(out, "backlot_manifests_written_total",
                    "Whole manifests written, and not shared with an earlier reply.",
                    (double)atomic_load(&server->projects.manifests.written));
    bl_budgets_write_metrics(server->budgets, out);
    bl_store_space space = bl_store_measure(server->store);
    bl_metric_write(out, "backlot_database_bytes", "The database and its log.", (double)space.used);
    bl_metric_write(out, "backlot_disk_free_bytes", "Room left on the data folder's disk.", (double)space.free);
    if (server->has_tls)
        write_tls(server, out);
    write_process(&server->metrics, out);
}
