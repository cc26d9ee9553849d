/** What the server counts for /metrics, and Prometheus's text format. The live hub keeps counts of its own. */
#ifndef BL_SUPPORT_METRICS_H
#define BL_SUPPORT_METRICS_H

#include "base/buffer.h"

#include <stdatomic.h>

typedef atomic_uint_least64_t bl_counter;

enum { BL_DURATION_BUCKETS = 14, BL_MOST_STATUS = 599 };

typedef struct bl_histogram {
    bl_counter counts[BL_DURATION_BUCKETS]; /**< Each of its own range alone, so that a request adds to one. */
    bl_counter nanoseconds;
} bl_histogram;

/** Starts from all zero. */
typedef struct bl_metrics {
    int64_t started;
    bl_histogram reads, others;
    bl_counter replies[BL_MOST_STATUS + 1];
    bl_counter commits, handshakes, failed_handshakes;
    _Atomic int64_t certificate_expiry; /**< In seconds since 1970. */
} bl_metrics;

static inline void bl_count(bl_counter *counter) {
    atomic_fetch_add_explicit(counter, 1, memory_order_relaxed);
}

void bl_metrics_count_request(bl_metrics *metrics, bool is_read, int status, int64_t nanoseconds);
void bl_metrics_write_requests(const bl_metrics *metrics, bl_buffer *out);

/** Starts a metric. It is a counter when its name ends in "_total", and otherwise a gauge. */
void bl_metric_start(bl_buffer *out, const char *name, const char *help);

/** One sample. `labels` is "" or has its braces. */
void bl_metric_add(bl_buffer *out, const char *name, const char *labels, double value);

/** Both, for a metric with no labels. */
void bl_metric_write(bl_buffer *out, const char *name, const char *help, double value);

#endif
