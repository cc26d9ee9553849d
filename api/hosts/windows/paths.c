#include "hosts/windows/paths.h"

#include <errno.h>
#include <wchar.h>

bool bl_fail_with(int cause) {
    errno = cause;
    return false;
}

bool bl_fail_as_told(void) {
    static const struct {
        DWORD error;
        int cause;
    } causes[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},   {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_DELETE_PENDING, ENOENT},   {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_SHARING_VIOLATION, EBUSY}, {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_USER_MAPPED_FILE, EBUSY},  {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_ALREADY_EXISTS, EEXIST},   {ERROR_DIR_NOT_EMPTY, ENOTEMPTY},
        {ERROR_DIRECTORY, ENOTDIR},       {ERROR_INVALID_NAME, EILSEQ},
        {ERROR_BAD_PATHNAME, EILSEQ},     {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
        {ERROR_DISK_FULL, ENOSPC},        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_WRITE_PROTECT, EROFS},     {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},      {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
    };
    /* A drive or a share that has gone must not look like a file that was deleted, so the rest are EIO. */
    DWORD error = GetLastError();
    for (int i = 0; i < BL_COUNT(causes); i++)
        if (causes[i].error == error)
            return bl_fail_with(causes[i].cause);
    return bl_fail_with(EIO);
}

/** With room for `more` characters at its end. */
static wchar_t *lengthen(bl_arena *arena, const char *path, size_t more) {
    static const wchar_t drive[] = L"\\\\?\\", share[] = L"\\\\?\\UNC";
    const wchar_t *given = *path || bl_fail_with(ENOENT) ? bl_widen(arena, path) : NULL;
    DWORD room = given ? GetFullPathNameW(given, 0, NULL, NULL) : 0;
    wchar_t *memory = room ? bl_arena_take(arena, BL_COUNT(share) + room + more, sizeof *memory) : NULL;
    if (!memory || GetFullPathNameW(given, room, memory + BL_COUNT(share), NULL) - 1 >= room - 1) {
        errno = arena->failed ? ENOMEM : given ? EILSEQ : errno;
        return NULL;
    }
    wchar_t *full = memory + BL_COUNT(share);
    bool is_share = full[0] == L'\\';
    if (is_share && (full[2] == L'?' || full[2] == L'.') && full[3] == L'\\')
        return full;
    const wchar_t *prefix = is_share ? share : drive;
    return wmemcpy(full + is_share - wcslen(prefix), prefix, wcslen(prefix));
}

wchar_t *bl_whole_path(bl_arena *arena, const char *path) {
    return lengthen(arena, path, 0);
}

HANDLE bl_handle_open(const wchar_t *path, DWORD access, DWORD disposition, DWORD flags) {
    if (!path)
        return NULL;
    HANDLE file = CreateFileW(path, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL, disposition,
                              flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    return file != INVALID_HANDLE_VALUE || bl_fail_as_told() ? file : NULL;
}

void bl_handle_close(HANDLE file) {
    if (file)
        CloseHandle(file);
}

bool bl_is_link(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    FILE_ATTRIBUTE_TAG_INFO info = {0};
    HANDLE file = bl_handle_open(path, 0, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    bool is_known = file && GetFileInformationByHandleEx(file, FileAttributeTagInfo, &info, sizeof info);
    bl_handle_close(file);
    return !is_known || !info.ReparseTag || IsReparseTagNameSurrogate(info.ReparseTag);
}

/** Asks Windows itself whether it would change the name, since which names are devices differs by version. */
static bool is_plain_name(const wchar_t *name) {
    wchar_t given[MAX_PATH] = L"C:\\", full[MAX_PATH];
    if (!*name || wcspbrk(name, L"\\:<>\"|?*") || wcslen(name) > 255)
        return false;
    wcsncat(given, name, 255);
    return GetFullPathNameW(given, MAX_PATH, full, NULL) - 1 < MAX_PATH - 1 && wcscmp(given, full) == 0;
}

bool bl_is_spelled_so(const wchar_t *path, bool ignores_case) {
    WIN32_FIND_DATAW found;
    HANDLE search = FindFirstFileW(path, &found);
    if (search == INVALID_HANDLE_VALUE)
        return true;
    FindClose(search);
    return CompareStringOrdinal(found.cFileName, -1, wcsrchr(path, L'\\') + 1, -1, ignores_case) == CSTR_EQUAL;
}

static bool enter_folder(const wchar_t *path, bool makes_it) {
    if (bl_is_link(path))
        return bl_fail_with(ELOOP);
    DWORD attributes = GetFileAttributesW(path);
    if (attributes != INVALID_FILE_ATTRIBUTES)
        return attributes & FILE_ATTRIBUTE_DIRECTORY || bl_fail_with(ENOTDIR);
    return (makes_it && (CreateDirectoryW(path, NULL) || GetLastError() == ERROR_ALREADY_EXISTS)) || bl_fail_as_told();
}

wchar_t *bl_path_beneath(bl_arena *arena, const char *root, const char *path, bool makes_folders) {
    const wchar_t *rest = bl_widen(arena, path);
    wchar_t *whole = rest ? lengthen(arena, root, wcslen(rest) + 2) : NULL;
    if (!whole)
        return NULL;
    wchar_t *end = whole + wcslen(whole);
    for (end -= end[-1] == L'\\';; rest++) {
        size_t count = wcscspn(rest, L"/");
        *end++ = L'\\';
        const wchar_t *name = wmemcpy(end, rest, count);
        end += count;
        rest += count;
        *end = L'\0';
        /* A short name such as "BACKLO~1" may lead into a folder that no pull may write in. */
        if (!is_plain_name(name) || (wcschr(name, L'~') && !bl_is_spelled_so(whole, true))) {
            errno = EILSEQ;
            return NULL;
        }
        if (!*rest)
            return whole;
        if (!enter_folder(whole, makes_folders))
            return NULL;
    }
}
