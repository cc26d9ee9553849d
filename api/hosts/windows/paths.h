/** Paths as Windows takes them at any length, and handles on what they name. A failure leaves its cause in errno. */
#ifndef BL_HOSTS_WINDOWS_PATHS_H
#define BL_HOSTS_WINDOWS_PATHS_H

#include "hosts/windows/text.h"

/** These return false. The second takes the cause from GetLastError(). */
bool bl_fail_with(int cause);
bool bl_fail_as_told(void);

/** The absolute path, with the prefix that lifts the limit of 260 characters; or NULL. */
wchar_t *bl_whole_path(bl_arena *arena, const char *path);

/**
 * The same for `path` inside `root`. Fails with ELOOP when one of its folders is a link, and with EILSEQ for a name
 * that Windows would take for another: a device's, one that ends in a dot, or the short form of a longer one.
 */
wchar_t *bl_path_beneath(bl_arena *arena, const char *root, const char *path, bool makes_folders);

/** Opens a file or a folder, and leaves other programs free to do anything with it. Takes and gives NULL. */
HANDLE bl_handle_open(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags);

/** Takes NULL, and keeps errno. */
void bl_handle_close(HANDLE file);

/** True for a symbolic link or a junction. Other reparse points, such as OneDrive's, are ordinary files and folders. */
bool bl_is_link(const wchar_t *path);

/** False when the disk has the last part of `path` under another spelling. */
bool bl_is_spelled_so(const wchar_t *path, bool ignores_case);

#endif
