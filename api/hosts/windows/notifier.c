/* Notifications from ReadDirectoryChangesW, which covers all that is beneath one folder. */
#include "hosts/notifier.h"

#include "hosts/platform.h"
#include "hosts/windows/paths.h"

#include <stdlib.h>
#include <string.h>

enum { BLOCK_SIZE = 64 << 10, MOST_BLOCKS = 16 };

struct bl_notifier {
    char *root;
    HANDLE folder;
    OVERLAPPED request;
    bool is_asking;
    DWORD block[BLOCK_SIZE / sizeof(DWORD)];
};

/** Between two requests, the system keeps as many changes as fit the block. */
static bool ask(bl_notifier *notifier) {
    const DWORD changes = FILE_NOTIFY_CHANGE_FILE_NAME | FILE_NOTIFY_CHANGE_DIR_NAME | FILE_NOTIFY_CHANGE_ATTRIBUTES |
                          FILE_NOTIFY_CHANGE_SIZE | FILE_NOTIFY_CHANGE_LAST_WRITE | FILE_NOTIFY_CHANGE_SECURITY;
    ResetEvent(notifier->request.hEvent);
    notifier->is_asking = ReadDirectoryChangesW(notifier->folder, notifier->block, sizeof notifier->block, TRUE,
                                                changes, NULL, &notifier->request, NULL);
    return notifier->is_asking;
}

/** An open folder would also keep a removable drive from being ejected. */
static bool is_on_fixed_drive(bl_arena *arena, const wchar_t *path) {
    size_t room = wcslen(path) + MAX_PATH;
    wchar_t *drive = bl_arena_take(arena, room, sizeof *drive);
    if (!drive || !GetVolumePathNameW(path, drive, (DWORD)room))
        return false;
    bool is_prefixed_letter = wcsncmp(drive, L"\\\\?\\", 4) == 0 && drive[4] && drive[5] == L':';
    return GetDriveTypeW(is_prefixed_letter ? drive + 4 : drive) == DRIVE_FIXED;
}

bl_notifier *bl_notifier_create(const char *root) {
    bl_arena arena = {0};
    const wchar_t *path = bl_whole_path(&arena, root);
    bl_notifier *notifier = path && is_on_fixed_drive(&arena, path) ? calloc(1, sizeof *notifier) : NULL;
    if (notifier) {
        notifier->root = _strdup(root);
        notifier->folder = bl_handle_open(path, FILE_LIST_DIRECTORY, OPEN_EXISTING, FILE_FLAG_OVERLAPPED);
        notifier->request.hEvent = CreateEventW(NULL, TRUE, FALSE, NULL);
    }
    bl_arena_free(&arena);
    if (notifier && notifier->root && notifier->folder && notifier->request.hEvent && ask(notifier))
        return notifier;
    bl_notifier_destroy(notifier);
    return NULL;
}

void bl_notifier_destroy(bl_notifier *notifier) {
    if (!notifier)
        return;
    DWORD size;
    /* The system may write to the block until the request has ended. */
    if (notifier->is_asking) {
        CancelIo(notifier->folder);
        GetOverlappedResult(notifier->folder, &notifier->request, &size, TRUE);
    }
    bl_handle_close(notifier->folder);
    bl_handle_close(notifier->request.hEvent);
    free(notifier->root);
    free(notifier);
}

bool bl_notifier_add(bl_notifier *notifier, const char *path) {
    (void)notifier;
    (void)path;
    return true;
}

/** A change may be told under a file's short name, such as TEXTUR~1.PNG. */
static bool may_be_short(const char *path) {
    for (const char *at = strchr(path, '~'); at; at = strchr(at + 1, '~'))
        if (at[1] >= '1' && at[1] <= '9')
            return true;
    return false;
}

static bool tell(const bl_notifier *notifier, const FILE_NOTIFY_INFORMATION *change,
                 void (*visit)(void *context, const char *path), void *context) {
    bl_arena arena = {0};
    char *path = (char *)bl_narrow(&arena, change->FileName, (int)(change->FileNameLength / sizeof(wchar_t)));
    bl_path_from_typed(path);
    /* A folder is "modified" whenever a name in it changes, which is told too. */
    bool is_echo = change->Action == FILE_ACTION_MODIFIED &&
                   bl_entry_at(bl_arena_print(&arena, "%s/%s", notifier->root, path), false).type == BL_ENTRY_FOLDER;
    bool is_clear = !arena.failed && !may_be_short(path);
    if (is_clear && !is_echo)
        visit(context, path);
    bl_arena_free(&arena);
    return is_clear;
}

bool bl_notifier_read(bl_notifier *notifier, void (*visit)(void *context, const char *path), void *context) {
    for (int i = 0; i < MOST_BLOCKS && notifier->is_asking; i++) {
        DWORD size = 0;
        if (!GetOverlappedResult(notifier->folder, &notifier->request, &size, FALSE) &&
            GetLastError() == ERROR_IO_INCOMPLETE)
            return true;
        notifier->is_asking = false;
        /* No bytes mean that the changes did not fit. */
        if (!size)
            return false;
        for (const char *at = (const char *)notifier->block; at;) {
            const FILE_NOTIFY_INFORMATION *change = (const void *)at;
            if (!tell(notifier, change, visit, context))
                return false;
            at = change->NextEntryOffset ? at + change->NextEntryOffset : NULL;
        }
        ask(notifier);
    }
    return false;
}
