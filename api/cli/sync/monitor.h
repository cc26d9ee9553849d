/**
 * Tells a watch's cache what changes in the folder. The system's notifications say so at once. A scan of the whole
 * folder finds what they miss, and takes their place where there are none.
 */
#ifndef BL_CLI_SYNC_MONITOR_H
#define BL_CLI_SYNC_MONITOR_H

#include "cli/sync/cache.h"
#include "hosts/notifier.h"

/** Start with the first two members set. */
typedef struct bl_folder_monitor {
    const char *folder;
    bl_sync_cache *cache;
    bl_notifier *notifier; /**< NULL while the folder is polled. */
    bool has_changed;      /**< Clear it before a pass. */
    bool needs_scan;
    double next_poll, next_check; /**< bl_clock() of the earliest scan, and of the latest. */
} bl_folder_monitor;

/** Reads the notifications, and scans if that is due. It never waits. */
void bl_folder_monitor_run(bl_folder_monitor *monitor);

void bl_folder_monitor_scan(bl_folder_monitor *monitor);
void bl_folder_monitor_end(bl_folder_monitor *monitor);

#endif
