#include "support/metrics.h"

#include "base/text.h"

#include <stdio.h>

#define REQUESTS "backlot_http_requests_total"
#define DURATIONS "backlot_http_request_duration_seconds"

static const int64_t bucket_microseconds[BL_DURATION_BUCKETS - 1] = {
    250, 1000, 2500, 5000, 10000, 25000, 50000, 100000, 250000, 500000, 1000000, 2500000, 10000000};

void bl_metrics_count_request(bl_metrics *metrics, bool is_read, int status, int64_t nanoseconds) {
    bl_histogram *histogram = is_read ? &metrics->reads : &metrics->others;
    int bucket = 0;
    while (bucket < BL_DURATION_BUCKETS - 1 && nanoseconds > bucket_microseconds[bucket] * 1000)
        bucket++;
    bl_count(&histogram->counts[bucket]);
    atomic_fetch_add_explicit(&histogram->nanoseconds, (uint64_t)nanoseconds, memory_order_relaxed);
    bl_count(&metrics->replies[status <= BL_MOST_STATUS ? status : BL_MOST_STATUS]);
}

static void start(bl_buffer *out, const char *name, const char *help, const char *type) {
    bl_buffer_print(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void bl_metric_start(bl_buffer *out, const char *name, const char *help) {
    start(out, name, help, bl_text_ends_with_ignoring_case(name, "_total") ? "counter" : "gauge");
}

void bl_metric_add(bl_buffer *out, const char *name, const char *labels, double value) {
    bl_buffer_print(out, "%s%s %.15g\n", name, labels, value);
}

void bl_metric_write(bl_buffer *out, const char *name, const char *help, double value) {
    bl_metric_start(out, name, help);
    bl_metric_add(out, name, "", value);
}

static void write_histogram(bl_buffer *out, const bl_histogram *histogram, const char *method) {
    char labels[64];
    double count = 0;
    for (int i = 0; i < BL_DURATION_BUCKETS; i++) {
        count += (double)atomic_load(&histogram->counts[i]);
        if (i < BL_DURATION_BUCKETS - 1)
            snprintf(labels, sizeof labels, "{method=\"%s\",le=\"%g\"}", method, (double)bucket_microseconds[i] / 1e6);
        else
            snprintf(labels, sizeof labels, "{method=\"%s\",le=\"+Inf\"}", method);
        bl_metric_add(out, DURATIONS "_bucket", labels, count);
    }
    snprintf(labels, sizeof labels, "{method=\"%s\"}", method);
    bl_metric_add(out, DURATIONS "_sum", labels, (double)atomic_load(&histogram->nanoseconds) / 1e9);
    bl_metric_add(out, DURATIONS "_count", labels, count);
}

void bl_metrics_write_requests(const bl_metrics *metrics, bl_buffer *out) {
    bl_metric_start(out, REQUESTS, "Requests, by the status of the reply.");
    for (int status = 0; status <= BL_MOST_STATUS; status++) {
        char labels[32];
        uint64_t count = atomic_load(&metrics->replies[status]);
        snprintf(labels, sizeof labels, "{code=\"%d\"}", status);
        /* A series that starts at 1 shows no rise, so those that alerts watch are there from the start. */
        if (count || status == 200 || status == 500 || status == 503 || status == 507)
            bl_metric_add(out, REQUESTS, labels, (double)count);
    }
    start(out, DURATIONS, "From a request's head until its reply is ready to send.", "histogram");
    write_histogram(out, &metrics->reads, "GET");
    write_histogram(out, &metrics->others, "other");
}
