/* Files on Windows. No handle here keeps another program from saving, renaming or deleting one of the user's files. */
#include "hosts/platform.h"

#include "hosts/windows/paths.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>

/* A virus scanner or an indexer holds each new file for a moment, so a busy one is waited for this long. */
static const double BUSY_SECONDS = 0.3;

/** Frees the paths of a call that is about to return `result`. */
static bool end(bl_arena *arena, bool result) {
    int cause = errno;
    bl_arena_free(arena);
    errno = cause;
    return result;
}

static bl_entry describe(HANDLE file) {
    BY_HANDLE_FILE_INFORMATION info;
    FILE_BASIC_INFO times;
    if (GetFileType(file) != FILE_TYPE_DISK)
        return (bl_entry){BL_ENTRY_OTHER};
    if (!GetFileInformationByHandle(file, &info) ||
        !GetFileInformationByHandleEx(file, FileBasicInfo, &times, sizeof times)) {
        bl_fail_as_told();
        return (bl_entry){BL_ENTRY_NONE};
    }
    if (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY)
        return (bl_entry){BL_ENTRY_FOLDER};
    FILETIME now;
    GetSystemTimeAsFileTime(&now);
    /* FAT keeps no time of change. */
    int64_t changed = times.ChangeTime.QuadPart ? times.ChangeTime.QuadPart : times.LastWriteTime.QuadPart;
    const uint64_t facts[] = {(uint64_t)info.nFileSizeHigh << 32 | info.nFileSizeLow, info.nFileIndexHigh,
                              info.nFileIndexLow, (uint64_t)times.LastWriteTime.QuadPart, (uint64_t)changed};
    return (bl_entry){BL_ENTRY_FILE, facts[0], bl_mark_of(facts, BL_COUNT(facts)),
                      (double)(((int64_t)now.dwHighDateTime << 32 | now.dwLowDateTime) - changed) / 1e7};
}

static bl_entry entry_at(const wchar_t *path, bool follows_links) {
    if (path && !follows_links && bl_is_link(path))
        return (bl_entry){BL_ENTRY_LINK};
    HANDLE file = bl_handle_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    bl_entry entry = file ? describe(file) : (bl_entry){BL_ENTRY_NONE};
    bl_handle_close(file);
    return entry;
}

bl_entry bl_entry_at(const char *path, bool follows_links) {
    bl_arena arena = {0};
    bl_entry entry = entry_at(bl_whole_path(&arena, path), follows_links);
    end(&arena, true);
    return entry;
}

bool bl_folder_list(const char *folder, void (*visit)(void *context, const char *name), void *context) {
    bl_arena arena = {0};
    WIN32_FIND_DATAW found;
    const wchar_t *pattern = bl_whole_path(&arena, *folder ? bl_arena_print(&arena, "%s/*", folder) : "");
    if (!pattern)
        return end(&arena, false);
    HANDLE search = FindFirstFileExW(pattern, FindExInfoBasic, &found, FindExSearchNameMatch, NULL, 0);
    /* The top of an empty drive has not even a ".". */
    if (search == INVALID_HANDLE_VALUE)
        return end(&arena, GetLastError() == ERROR_FILE_NOT_FOUND || bl_fail_as_told());
    do {
        const char *name = bl_narrow(&arena, found.cFileName, -1);
        if (*name && strcmp(name, ".") != 0 && strcmp(name, "..") != 0)
            visit(context, name);
    } while (FindNextFileW(search, &found));
    bool is_whole = GetLastError() == ERROR_NO_MORE_FILES || bl_fail_as_told();
    FindClose(search);
    return end(&arena, is_whole && (!arena.failed || bl_fail_with(ENOMEM)));
}

static bool make_folders(wchar_t *path) {
    bl_entry_type type = entry_at(path, true).type;
    if (type != BL_ENTRY_NONE)
        return type == BL_ENTRY_FOLDER || bl_fail_with(ENOTDIR);
    wchar_t *slash = wcsrchr(path, L'\\');
    if (errno != ENOENT || !slash || slash - path < 4)
        return false;
    *slash = L'\0';
    bool has_parent = slash[-1] == L':' || make_folders(path);
    *slash = L'\\';
    return has_parent && (CreateDirectoryW(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS || bl_fail_as_told());
}

bool bl_make_folders(const char *folder) {
    bl_arena arena = {0};
    wchar_t *path = bl_whole_path(&arena, folder);
    return end(&arena, path && make_folders(path));
}

/* Streams. */

static FILE *stream_of(HANDLE file, const char *mode) {
    int descriptor = file ? _open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT) : -1;
    FILE *stream = descriptor < 0 ? NULL : _fdopen(descriptor, mode);
    if (descriptor < 0)
        bl_handle_close(file);
    else if (!stream)
        _close(descriptor);
    return stream;
}

static HANDLE handle_of(FILE *stream) {
    return (HANDLE)_get_osfhandle(_fileno(stream));
}

static FILE *open_to_read(bl_arena *arena, const wchar_t *path) {
    HANDLE file = bl_handle_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    if (file && describe(file).type == BL_ENTRY_FOLDER) {
        bl_handle_close(file);
        file = NULL;
        errno = EISDIR;
    }
    end(arena, true);
    return stream_of(file, "rb");
}

FILE *bl_file_open(const char *path) {
    bl_arena arena = {0};
    return open_to_read(&arena, bl_whole_path(&arena, path));
}

static wchar_t *unless_link(wchar_t *path) {
    return path && (!bl_is_link(path) || bl_fail_with(ELOOP)) ? path : NULL;
}

FILE *bl_file_open_beneath(const char *root, const char *path) {
    bl_arena arena = {0};
    return open_to_read(&arena, unless_link(bl_path_beneath(&arena, root, path, false)));
}

FILE *bl_sink_open(void) {
    return fopen("NUL", "wb");
}

/** Until it is closed, no other program can open the file to write. */
static FILE *open_as_sole_writer(const wchar_t *path, DWORD access, DWORD disposition, const char *mode) {
    HANDLE file =
        path ? CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_DELETE, NULL, disposition, 0, NULL) : NULL;
    return stream_of(file != INVALID_HANDLE_VALUE || bl_fail_as_told() ? file : NULL, mode);
}

FILE *bl_lock_take(const char *root, const char *path) {
    bl_arena arena = {0};
    FILE *lock = open_as_sole_writer(unless_link(bl_path_beneath(&arena, root, path, true)),
                                     GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS, "rb");
    if (!lock && errno == EBUSY)
        errno = EWOULDBLOCK;
    end(&arena, true);
    return lock;
}

/* Renaming and removing. */

static bool is_open_elsewhere(const wchar_t *path) {
    HANDLE file = CreateFileW(path, DELETE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return GetLastError() == ERROR_SHARING_VIOLATION;
    CloseHandle(file);
    return false;
}

/** Runs `change`, which removes, moves or replaces `path`. As on POSIX, a file's being read-only doesn't stop that. */
static bool displace(const wchar_t *path, bool (*change)(const wchar_t *path, void *context), void *context) {
    DWORD attributes = GetFileAttributesW(path);
    bool is_read_only = attributes != INVALID_FILE_ATTRIBUTES && attributes & FILE_ATTRIBUTE_READONLY, is_done;
    if (is_read_only)
        SetFileAttributesW(path, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
    for (double deadline = bl_clock() + BUSY_SECONDS;; bl_sleep(BUSY_SECONDS / 10)) {
        is_done = change(path, context) || bl_fail_as_told();
        if (!is_done && errno == EACCES && is_open_elsewhere(path))
            errno = EBUSY;
        if (is_done || errno != EBUSY || bl_clock() > deadline)
            break;
    }
    if (is_read_only && !is_done)
        SetFileAttributesW(path, attributes);
    return is_done;
}

static bool delete_file(const wchar_t *path, void *context) {
    (void)context;
    return DeleteFileW(path);
}

bool bl_file_remove_beneath(const char *root, const char *path) {
    bl_arena arena = {0};
    const wchar_t *whole = bl_path_beneath(&arena, root, path, false);
    return end(&arena, whole && displace(whole, delete_file, NULL));
}

bool bl_folder_remove_beneath(const char *root, const char *path) {
    bl_arena arena = {0};
    const wchar_t *whole = unless_link(bl_path_beneath(&arena, root, path, false));
    return end(&arena, whole && (RemoveDirectoryW(whole) || bl_fail_as_told()));
}

bool bl_file_rename(const char *from, const char *to) {
    bl_arena arena = {0};
    const wchar_t *source = bl_whole_path(&arena, from), *target = source ? bl_whole_path(&arena, to) : NULL;
    return end(&arena, target && (MoveFileExW(source, target, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) ||
                                  bl_fail_as_told()));
}

static bool move(const wchar_t *source, const wchar_t *target) {
    return target && (MoveFileExW(source, target, MOVEFILE_WRITE_THROUGH) || bl_fail_as_told());
}

bool bl_file_move_beneath(const char *root, const char *from, const char *to) {
    bl_arena arena = {0};
    const wchar_t *source = bl_path_beneath(&arena, root, from, false);
    const wchar_t *target = source ? bl_path_beneath(&arena, root, to, true) : NULL;
    bool is_moved = move(source, target);
    /* Some file systems do nothing for a change of letter case alone. After a crash the file is under the third name.
     */
    if (is_moved && !bl_is_spelled_so(target, false)) {
        const wchar_t *third = bl_path_beneath(&arena, root, bl_arena_print(&arena, "%s.renaming", to), false);
        is_moved = move(target, third) && move(third, target);
    }
    return end(&arena, is_moved);
}

/* New files. */

bool bl_new_file_open(bl_new_file *file, const char *root, const char *path) {
    bl_arena arena = {0};
    *file = (bl_new_file){.name = path};
    bl_new_file_name(file, (long)GetCurrentProcessId(), bl_clock());
    const wchar_t *target = unless_link(bl_path_beneath(&arena, root, path, true));
    if (!target || !(entry_at(target, true).type != BL_ENTRY_FOLDER || bl_fail_with(EISDIR)))
        return end(&arena, false);
    const char *folder = bl_narrow(&arena, target, (int)(wcsrchr(target, L'\\') - target));
    const wchar_t *temporary = bl_widen(&arena, bl_arena_print(&arena, "%s\\%s", folder, file->temporary_name));
    file->place = arena.failed ? NULL : _wcsdup(target);
    if (file->place || bl_fail_with(ENOMEM))
        file->stream = open_as_sole_writer(temporary, GENERIC_WRITE | DELETE, CREATE_NEW, "wb");
    if (!file->stream)
        free(file->place);
    return end(&arena, file->stream != NULL);
}

void bl_new_file_flush(bl_new_file *file) {
    if (!file->error &&
        (fflush(file->stream) != 0 || !(FlushFileBuffers(handle_of(file->stream)) || bl_fail_as_told())))
        file->error = errno;
    file->is_flushed = true;
}

/** The first way also replaces a file that others are reading, if they allow it. Only NTFS has it. */
static bool take_name(const wchar_t *path, void *file) {
    /* MinGW's headers hide FileRenameInfoEx and its flags. */
    enum { REPLACES = 1, AS_POSIX_DOES = 2 };
    const FILE_INFO_BY_HANDLE_CLASS with_flags = 22;
    size_t size = wcslen(path) * sizeof *path;
    FILE_RENAME_INFO *info = calloc(1, sizeof *info + size);
    if (!info) {
        SetLastError(ERROR_NOT_ENOUGH_MEMORY);
        return false;
    }
    info->FileNameLength = (DWORD)size;
    memcpy((char *)info + offsetof(FILE_RENAME_INFO, FileName), path, size + sizeof *path);
    *(DWORD *)info = REPLACES | AS_POSIX_DOES;
    bool is_renamed = SetFileInformationByHandle(file, with_flags, info, (DWORD)(sizeof *info + size));
    *(DWORD *)info = REPLACES;
    is_renamed = is_renamed || SetFileInformationByHandle(file, FileRenameInfo, info, (DWORD)(sizeof *info + size));
    DWORD error = GetLastError();
    free(info);
    SetLastError(error);
    return is_renamed;
}

bool bl_new_file_keep(bl_new_file *file) {
    const DWORD inherited = FILE_ATTRIBUTE_READONLY | FILE_ATTRIBUTE_HIDDEN;
    DWORD old = GetFileAttributesW(file->place);
    if (!(!file->error || bl_fail_with(file->error)) || fflush(file->stream) != 0 ||
        !(!ferror(file->stream) || bl_fail_with(EIO)) || !displace(file->place, take_name, handle_of(file->stream))) {
        bl_new_file_drop(file);
        return false;
    }
    if (file->is_flushed)
        FlushFileBuffers(handle_of(file->stream));
    fclose(file->stream);
    if (old != INVALID_FILE_ATTRIBUTES && old & inherited)
        SetFileAttributesW(file->place, FILE_ATTRIBUTE_ARCHIVE | (old & inherited));
    free(file->place);
    return true;
}

void bl_new_file_drop(bl_new_file *file) {
    int cause = errno;
    FILE_DISPOSITION_INFO removal = {TRUE};
    SetFileInformationByHandle(handle_of(file->stream), FileDispositionInfo, &removal, sizeof removal);
    fclose(file->stream);
    free(file->place);
    errno = cause;
}
