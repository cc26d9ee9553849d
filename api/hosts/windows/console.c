/* The terminal on Windows. A process has one console, which outlives it, so each change to it is undone. */
#include "hosts/platform.h"

#include "hosts/windows/text.h"

#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdatomic.h>
#include <windows.h>

static atomic_bool catches_interrupts, is_interrupted;
static UINT usual_code_page;
static DWORD usual_input_mode, usual_output_mode, usual_error_mode;

static void restore_console(void) {
    fflush(stdout);
    SetConsoleOutputCP(usual_code_page);
    if (usual_error_mode)
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), usual_error_mode);
}

static BOOL WINAPI take_interrupt(DWORD event) {
    (void)event;
    is_interrupted = true;
    if (!catches_interrupts)
        restore_console();
    return catches_interrupts;
}

void bl_console_prepare(void) {
    _setmode(_fileno(stdout), _O_BINARY);
    _setmode(_fileno(stderr), _O_BINARY);
    usual_code_page = GetConsoleOutputCP();
    SetConsoleOutputCP(CP_UTF8);
    /* For the line of progress. */
    if (GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &usual_error_mode))
        SetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), usual_error_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    else /* The C library of Windows would hold back errors that go to a file. */
        setvbuf(stderr, NULL, _IONBF, 0);
    atexit(restore_console);
    SetConsoleCtrlHandler(take_interrupt, TRUE);
}

void bl_path_from_typed(char *path) {
    while ((path = strchr(path, '\\')) != NULL)
        *path = '/';
}

void bl_catch_interrupts(void) {
    catches_interrupts = true;
}

bool bl_is_interrupted(void) {
    return is_interrupted;
}

/* Files take their rights from their folder, and a user's profile is private. */
void bl_make_new_files_private(void) {
}

bool bl_terminal_take(void) {
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE), output = GetStdHandle(STD_OUTPUT_HANDLE);
    return GetConsoleMode(input, &usual_input_mode) && GetConsoleMode(output, &usual_output_mode) &&
           SetConsoleMode(output, usual_output_mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) &&
           SetConsoleMode(input, ENABLE_PROCESSED_INPUT | ENABLE_VIRTUAL_TERMINAL_INPUT);
}

void bl_terminal_restore(void) {
    SetConsoleMode(GetStdHandle(STD_INPUT_HANDLE), usual_input_mode);
    SetConsoleMode(GetStdHandle(STD_OUTPUT_HANDLE), usual_output_mode);
}

/** All zero for what is no console. */
static COORD size_of(DWORD which) {
    CONSOLE_SCREEN_BUFFER_INFO info;
    if (!GetConsoleScreenBufferInfo(GetStdHandle(which), &info))
        return (COORD){0};
    return (COORD){(SHORT)(info.srWindow.Right - info.srWindow.Left + 1),
                   (SHORT)(info.srWindow.Bottom - info.srWindow.Top + 1)};
}

void bl_terminal_size(int *columns, int *rows) {
    COORD size = size_of(STD_OUTPUT_HANDLE);
    *columns = size.X ? size.X : 80;
    *rows = size.Y ? size.Y : 24;
}

int bl_error_terminal_columns(void) {
    return size_of(STD_ERROR_HANDLE).X;
}

bool bl_output_is_lost(void) {
    return (fflush(stdout) != 0 || ferror(stdout)) && GetFileType(GetStdHandle(STD_OUTPUT_HANDLE)) == FILE_TYPE_DISK;
}

int bl_terminal_key(void) {
    /* The console gives UTF-16, one unit at a time. */
    static wchar_t units[2];
    static char bytes[8];
    static int unit_count, size, given;
    HANDLE input = GetStdHandle(STD_INPUT_HANDLE);
    INPUT_RECORD record;
    DWORD count;
    while (given == size && GetNumberOfConsoleInputEvents(input, &count) && count &&
           ReadConsoleInputW(input, &record, 1, &count)) {
        const KEY_EVENT_RECORD *key = &record.Event.KeyEvent;
        if (record.EventType != KEY_EVENT || !key->bKeyDown || !key->uChar.UnicodeChar)
            continue;
        units[unit_count++] = key->uChar.UnicodeChar == L'\r' ? L'\n' : key->uChar.UnicodeChar;
        if (unit_count == 1 && IS_HIGH_SURROGATE(units[0]))
            continue;
        size = WideCharToMultiByte(CP_UTF8, 0, units, unit_count, bytes, sizeof bytes, NULL, NULL);
        given = unit_count = 0;
    }
    return given < size ? (unsigned char)bytes[given++] : -1;
}

/** Windows hands a program one line, so each argument gets quotes. A path has no quote of its own. */
int bl_program_run(const char *const *arguments) {
    enum { MOST_ARGUMENTS = 16 };
    bl_arena arena = {0};
    const wchar_t *quoted[MOST_ARGUMENTS + 1] = {0}, *program = bl_widen(&arena, arguments[0]);
    for (int i = 0; i < MOST_ARGUMENTS && arguments[i]; i++)
        quoted[i] = bl_widen(&arena, bl_arena_print(&arena, "\"%s\"", arguments[i]));
    int status = program && !arena.failed ? (int)_wspawnvp(_P_WAIT, program, quoted) : -1;
    bl_arena_free(&arena);
    return status;
}
