#include "base/text.h"
#include "hosts/platform.h"
#include "hosts/windows/paths.h"

#include <errno.h>
#include <io.h>

/** Callers keep what getenv() gives for as long as they like, so each value is kept, once, until the process ends. */
static char *keep(const char *value) {
    static SRWLOCK lock = SRWLOCK_INIT;
    static struct kept {
        struct kept *next;
        char text[];
    } * first;
    AcquireSRWLockExclusive(&lock);
    struct kept *found = first;
    while (found && strcmp(found->text, value) != 0)
        found = found->next;
    if (!found && (found = malloc(sizeof *found + strlen(value) + 1)) != NULL) {
        memcpy(found->text, value, strlen(value) + 1);
        found->next = first;
        first = found;
    }
    ReleaseSRWLockExclusive(&lock);
    return found ? found->text : NULL;
}

char *bl_windows_getenv(const char *name) {
    bl_arena arena = {0};
    const wchar_t *wide = bl_widen(&arena, name);
    DWORD room = wide ? GetEnvironmentVariableW(wide, NULL, 0) : 0;
    wchar_t *value = room ? bl_arena_take(&arena, room, sizeof *value) : NULL;
    DWORD count = value ? GetEnvironmentVariableW(wide, value, room) : room;
    char *kept = count < room ? keep(bl_narrow(&arena, value, (int)count)) : NULL;
    bl_arena_free(&arena);
    return kept || strcmp(name, "HOME") != 0 ? kept : bl_windows_getenv("USERPROFILE");
}

#undef fputs
int bl_windows_fputs(const char *text, FILE *stream) {
    bl_arena arena = {0};
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stream));
    DWORD unused;
    const wchar_t *wide = _isatty(_fileno(stream)) && GetConsoleMode(console, &unused) ? bl_widen(&arena, text) : NULL;
    bool is_written = wide && fflush(stream) == 0 && WriteConsoleW(console, wide, (DWORD)wcslen(wide), &unused, NULL);
    bl_arena_free(&arena);
    return is_written ? 0 : fputs(text, stream);
}

#undef strerror
const char *bl_windows_strerror(int cause) {
    switch (cause) {
    case EBUSY:
    case EWOULDBLOCK:
        return "Another program has it open";
    case EILSEQ:
        return "Windows doesn't allow this name";
    case ELOOP:
        return "A symbolic link or a junction is in the way";
    case ENOTSUP:
        return "Operation not supported";
    default:
        return strerror(cause);
    }
}

char *bl_windows_realpath(const char *path, char *out) {
    static const char DRIVE_PREFIX[] = "\\\\?\\", SHARE_PREFIX[] = "\\\\?\\UNC\\";
    bl_arena arena = {0};
    wchar_t real[PATH_MAX];
    HANDLE file = bl_handle_open(bl_whole_path(&arena, path), 0, OPEN_EXISTING, 0);
    DWORD count = file ? GetFinalPathNameByHandleW(file, real, PATH_MAX, 0) : 0;
    const char *whole = count > 0 && count < PATH_MAX ? bl_narrow(&arena, real, -1) : "";
    bool is_share = bl_text_starts_with(whole, SHARE_PREFIX);
    bool is_found = *whole && snprintf(out, PATH_MAX, is_share ? "//%s" : "%s",
                                       whole + strlen(is_share ? SHARE_PREFIX : DRIVE_PREFIX)) < PATH_MAX;
    if (is_found)
        bl_path_from_typed(out);
    bl_handle_close(file);
    bl_arena_free(&arena);
    return is_found ? out : NULL;
}

char *bl_windows_strcasestr(const char *text, const char *wanted) {
    for (size_t size = strlen(wanted); _strnicmp(text, wanted, size) != 0; text++)
        if (!*text)
            return NULL;
    return (char *)text;
}
