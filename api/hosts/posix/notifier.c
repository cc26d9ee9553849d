/* Notifications from inotify(7), which needs a watch for each folder. */
#include "hosts/notifier.h"

#include "base/memory.h"

#include <errno.h>
#include <limits.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/vfs.h>
#include <unistd.h>

enum { BLOCK_SIZE = 16 << 10, MOST_BLOCKS = 64 };

struct bl_notifier {
    bl_arena arena;
    int descriptor;
    const char *root;
    const char **folders; /**< By their watch's number less one. Each is "" or ends with a "/". */
    int count;
};

/** True for the file systems that only this kernel writes to. */
static bool is_local(const char *folder) {
    enum { ZFS = 0x2fc12fc1, EXFAT = 0x2011bab0, NTFS3 = 0x7366746e };
    static const uint32_t types[] = {EXT4_SUPER_MAGIC,
                                     XFS_SUPER_MAGIC,
                                     BTRFS_SUPER_MAGIC,
                                     F2FS_SUPER_MAGIC,
                                     TMPFS_MAGIC,
                                     OVERLAYFS_SUPER_MAGIC,
                                     MSDOS_SUPER_MAGIC,
                                     ZFS,
                                     EXFAT,
                                     NTFS3};
    struct statfs system;
    if (statfs(folder, &system) != 0)
        return false;
    for (int i = 0; i < BL_COUNT(types); i++)
        if ((uint32_t)system.f_type == types[i])
            return true;
    return false;
}

bool bl_notifier_add(bl_notifier *notifier, const char *path) {
    const uint32_t events =
        IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB | IN_CREATE | IN_DELETE | IN_MOVE | IN_MOVE_SELF | IN_ONLYDIR;
    bl_arena *arena = &notifier->arena;
    const char *folder = bl_arena_print(arena, "%s/%s", notifier->root, path);
    int watch = inotify_add_watch(notifier->descriptor, folder, events);
    /* The folder above tells when one that is gone or closed comes back. */
    if (watch < 0)
        return *path && (errno == ENOENT || errno == ENOTDIR || errno == EACCES);
    /* The kernel counts watches from 1. It gives an old number for a folder that is here twice, by a bind mount. */
    const char **folders = bl_arena_grow(arena, notifier->folders, notifier->count, sizeof *folders);
    if (!folders || watch != notifier->count + 1)
        return false;
    notifier->folders = folders;
    folders[notifier->count++] = *path ? bl_arena_print(arena, "%s/", path) : "";
    return !arena->failed && is_local(folder);
}

bl_notifier *bl_notifier_create(const char *root) {
    bl_notifier *notifier = is_local(root) ? calloc(1, sizeof *notifier) : NULL;
    if (!notifier)
        return NULL;
    notifier->descriptor = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    notifier->root = bl_arena_copy_text(&notifier->arena, root);
    if (notifier->descriptor >= 0 && bl_notifier_add(notifier, ""))
        return notifier;
    bl_notifier_destroy(notifier);
    return NULL;
}

void bl_notifier_destroy(bl_notifier *notifier) {
    if (!notifier)
        return;
    if (notifier->descriptor >= 0)
        close(notifier->descriptor);
    bl_arena_free(&notifier->arena);
    free(notifier);
}

bool bl_notifier_read(bl_notifier *notifier, void (*visit)(void *context, const char *path), void *context) {
    _Alignas(struct inotify_event) char block[BLOCK_SIZE];
    char path[PATH_MAX + NAME_MAX];
    for (int i = 0; i < MOST_BLOCKS; i++) {
        ssize_t size = read(notifier->descriptor, block, sizeof block);
        if (size <= 0)
            return size < 0 && errno == EAGAIN;
        for (const char *at = block; at < block + size;) {
            const struct inotify_event *event = (const void *)at;
            at += sizeof *event + event->len;
            if (event->mask & (IN_Q_OVERFLOW | IN_UNMOUNT | IN_MOVE_SELF | IN_IGNORED) || event->wd > notifier->count)
                return false;
            snprintf(path, sizeof path, "%s%s", notifier->folders[event->wd - 1], event->len ? event->name : "");
            if (event->len)
                visit(context, path);
        }
    }
    return false;
}
