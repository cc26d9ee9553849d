/** Every system call of the library and the command line, so that a port adds one folder. Paths are UTF-8. */
#ifndef BL_HOSTS_PLATFORM_H
#define BL_HOSTS_PLATFORM_H

#include <backlot/base.h>

#include <stdio.h>

#ifdef _WIN32
typedef void *bl_system_thread, *bl_system_lock, *bl_system_condition;
typedef wchar_t *bl_system_place; /**< The file's whole path. */
#else
#include <pthread.h>
typedef pthread_t bl_system_thread;
typedef pthread_mutex_t bl_system_lock;
typedef pthread_cond_t bl_system_condition;
typedef int bl_system_place; /**< The open folder. */
#endif

/* Files. A function that fails leaves the cause in errno. */

typedef enum bl_entry_type {
    BL_ENTRY_NONE,
    BL_ENTRY_FILE,
    BL_ENTRY_FOLDER,
    BL_ENTRY_LINK,
    BL_ENTRY_OTHER
} bl_entry_type;

typedef struct bl_entry {
    bl_entry_type type;
    size_t size;
    uint64_t mark; /**< Of a file: differs after a write or a replacement, unless that came in the same clock tick. */
    double age;    /**< Of a file: seconds since either. Negative when the file system's clock is ahead. */
} bl_entry;

bl_entry bl_entry_at(const char *path, bool follows_links);

/** For a platform: makes a file's mark from its size, its identity and its times. */
uint64_t bl_mark_of(const uint64_t *facts, int count);

/** Also for a drive or a share of Windows, which a file that git wrote may name on any system. */
bool bl_path_is_absolute(const char *path);

/** Calls `visit` with each name in a folder, in no order. */
bool bl_folder_list(const char *folder, void (*visit)(void *context, const char *name), void *context);

/** Makes a folder and those above it, unless they are there. */
bool bl_make_folders(const char *folder);

/** Gives a file another name in place of any that has it, and returns once that is on disk. */
bool bl_file_rename(const char *from, const char *to);

/** Opens a file for reading. */
FILE *bl_file_open(const char *path);

/** The same for `path` inside `root`. Fails with ELOOP when any part of `path` is a symbolic link. */
FILE *bl_file_open_beneath(const char *root, const char *path);

/** Removes the file `path` inside `root`, on the same terms. */
bool bl_file_remove_beneath(const char *root, const char *path);

/** The same for an empty folder. */
bool bl_folder_remove_beneath(const char *root, const char *path);

/** Renames a file inside `root` on the same terms, making folders. Fails with EEXIST rather than replace another. */
bool bl_file_move_beneath(const char *root, const char *from, const char *to);

/**
 * Takes a lock that other processes respect, on the file `path` inside `root`, which it makes. Closing the stream
 * releases it, as does the end of the process. Fails with EWOULDBLOCK while another has it.
 */
FILE *bl_lock_take(const char *root, const char *path);

/** Opens a stream that discards what is written to it. */
FILE *bl_sink_open(void);

/** A file that takes its name only once it is whole. */
typedef struct bl_new_file {
    FILE *stream;
    bl_system_place place;
    const char *name;
    char temporary_name[48];
    bool is_flushed;
    int error; /**< The errno of the first write that failed. */
} bl_new_file;

/** For a platform: sets `temporary_name`. */
void bl_new_file_name(bl_new_file *file, long process, double now);

/** True for the name that such a file has meanwhile, and keeps after a crash. */
bool bl_is_temporary_name(const char *name);

/**
 * Starts `path` inside `root`, making its folders and following no symbolic link. `path` must outlive `file`. Fails
 * with ENOTSUP rather than replace a device, a pipe or a socket.
 */
bool bl_new_file_open(bl_new_file *file, const char *root, const char *path);

/** A failure shows when the file is kept. */
void bl_new_file_write(bl_new_file *file, const void *bytes, size_t size);

/** Puts what was written on the disk. Keeping the file then outlasts a power cut, or fails if this did. */
void bl_new_file_flush(bl_new_file *file);

/** One of these two ends it. */
bool bl_new_file_keep(bl_new_file *file);
void bl_new_file_drop(bl_new_file *file);

/* Time and threads. */

/** Seconds from some fixed moment. It never goes back. */
double bl_clock(void);

/** Returns early on a signal. */
void bl_sleep(double seconds);

typedef struct bl_stamp {
    char text[20];
} bl_stamp;

/** The date and time in UTC, for a file's name: 20250131-235959. */
bl_stamp bl_date_stamp(void);

typedef struct bl_thread {
    bl_system_thread handle;
    void (*run)(void *context);
    void *context;
    bool is_started;
} bl_thread;

/** The thread takes no signals, which are the game's. `thread` must stay where it is until it is joined. */
bool bl_thread_start(bl_thread *thread, void (*run)(void *context), void *context);

/** Does nothing for one that is all zero. */
void bl_thread_join(bl_thread *thread);

/** A lock, with one condition to wait on. */
typedef struct bl_monitor {
    bl_system_lock mutex;
    bl_system_condition condition;
} bl_monitor;

void bl_monitor_start(bl_monitor *monitor);
void bl_monitor_end(bl_monitor *monitor);
void bl_monitor_enter(bl_monitor *monitor);
void bl_monitor_leave(bl_monitor *monitor);

/** Leaves the monitor until it is notified or bl_clock() reaches `deadline`. It may return early. */
void bl_monitor_wait(bl_monitor *monitor, double deadline);
void bl_monitor_notify(bl_monitor *monitor);

/* The terminal, for the command line alone. */

/** Makes standard output and errors carry UTF-8, byte for byte. */
void bl_console_prepare(void);

/** From here on, only this user can read the files and folders that the process makes. */
void bl_make_new_files_private(void);

/** Runs a program from the PATH, with no shell, and gives its exit status, or -1. `arguments` end with NULL. */
int bl_program_run(const char *const *arguments);

/** Rewrites a path that a person typed, so that only "/" is between its folders. */
void bl_path_from_typed(char *path);

/** From here on Ctrl+C and SIGTERM only set a flag, and a closed pipe is an error and no signal. */
void bl_catch_interrupts(void);
bool bl_is_interrupted(void);

/** When input and output are both a terminal, makes keys arrive at once and unechoed, and returns true. */
bool bl_terminal_take(void);
void bl_terminal_restore(void);
void bl_terminal_size(int *columns, int *rows);

/** The width of the terminal that errors go to, or 0 when they go elsewhere. */
int bl_error_terminal_columns(void);

/** Flushes standard output. True when that is a file, and some of it could not be written. */
bool bl_output_is_lost(void);

/** The next byte that was typed, or -1. Never waits. */
int bl_terminal_key(void);

#endif
