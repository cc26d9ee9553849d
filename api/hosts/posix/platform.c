/* The platform on POSIX. */
#include "hosts/platform.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

static bl_entry file_entry(const struct stat *status) {
    const uint64_t facts[] = {(uint64_t)status->st_size,        (uint64_t)status->st_ino,
                              (uint64_t)status->st_mtim.tv_sec, (uint64_t)status->st_mtim.tv_nsec,
                              (uint64_t)status->st_ctim.tv_sec, (uint64_t)status->st_ctim.tv_nsec};
    bl_entry entry = {BL_ENTRY_FILE, (size_t)status->st_size, bl_mark_of(facts, sizeof facts / sizeof *facts)};
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    entry.age = (double)(now.tv_sec - status->st_ctim.tv_sec) + (double)(now.tv_nsec - status->st_ctim.tv_nsec) / 1e9;
    return entry;
}

bl_entry bl_entry_at(const char *path, bool follows_links) {
    struct stat status;
    if ((follows_links ? stat(path, &status) : lstat(path, &status)) != 0)
        return (bl_entry){BL_ENTRY_NONE};
    if (S_ISREG(status.st_mode))
        return file_entry(&status);
    return (bl_entry){S_ISDIR(status.st_mode)   ? BL_ENTRY_FOLDER
                      : S_ISLNK(status.st_mode) ? BL_ENTRY_LINK
                                                : BL_ENTRY_OTHER};
}

bool bl_folder_list(const char *folder, void (*visit)(void *context, const char *name), void *context) {
    DIR *listing = opendir(folder);
    if (!listing)
        return false;
    for (const struct dirent *entry; (entry = readdir(listing)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            visit(context, entry->d_name);
    closedir(listing);
    return true;
}

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

static void close_keeping_cause(int descriptor) {
    int cause = errno;
    if (descriptor >= 0)
        close(descriptor);
    errno = cause;
}

/** Flushes the folder that holds `path`, which makes a new name there outlive a power cut. */
static bool flush_name(const char *path) {
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    int folder = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    /* EINVAL is from a file system that has no such flush. */
    bool is_flushed = folder >= 0 && (fsync(folder) == 0 || errno == EINVAL);
    close_keeping_cause(folder);
    return is_flushed;
}

bool bl_file_rename(const char *from, const char *to) {
    return rename(from, to) == 0 && flush_name(to);
}

bool bl_make_folders(const char *folder) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/", folder) >= (int)sizeof path)
        return fail_with(ENAMETOOLONG);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) == 0)
            flush_name(path);
        else if (errno != EEXIST)
            return false;
        *slash = '/';
    }
    return bl_entry_at(folder, true).type == BL_ENTRY_FOLDER || fail_with(ENOTDIR);
}

FILE *bl_sink_open(void) {
    return fopen("/dev/null", "we");
}

FILE *bl_file_open(const char *path) {
    return fopen(path, "rbe");
}

static bool is_link(int folder, const char *name) {
    struct stat status;
    int cause = errno;
    bool found = fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISLNK(status.st_mode);
    errno = found ? ELOOP : cause;
    return found;
}

/** Opens the folder that holds `*path`, one part at a time, and leaves the file's name in `*path`. */
static int open_parent(const char *root, const char **path, bool makes_folders) {
    int folder = open(root, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (const char *slash; folder >= 0 && (slash = strchr(*path, '/')) != NULL; *path = slash + 1) {
        char name[NAME_MAX + 2];
        snprintf(name, sizeof name, "%.*s", (int)(slash - *path), *path);
        if (makes_folders && mkdirat(folder, name, 0777) == 0)
            fsync(folder);
        int inner = is_link(folder, name) ? -1 : openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        close_keeping_cause(folder);
        folder = inner;
    }
    return folder;
}

static FILE *stream_of(int descriptor, const char *mode) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!stream)
        close_keeping_cause(descriptor);
    return stream;
}

FILE *bl_file_open_beneath(const char *root, const char *path) {
    int folder = open_parent(root, &path, false);
    if (folder < 0)
        return NULL;
    FILE *stream = stream_of(openat(folder, path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), "rb");
    close_keeping_cause(folder);
    return stream;
}

static bool remove_beneath(const char *root, const char *path, int flags) {
    int folder = open_parent(root, &path, false);
    bool is_removed = folder >= 0 && unlinkat(folder, path, flags) == 0;
    close_keeping_cause(folder);
    return is_removed;
}

bool bl_file_remove_beneath(const char *root, const char *path) {
    return remove_beneath(root, path, 0);
}

bool bl_folder_remove_beneath(const char *root, const char *path) {
    return remove_beneath(root, path, AT_REMOVEDIR);
}

/** Where letter case doesn't count, a file's new spelling is taken by the file itself. */
static bool is_taken(int source, const char *from, int target, const char *to) {
    struct stat moved, other;
    if (fstatat(target, to, &other, AT_SYMLINK_NOFOLLOW) != 0)
        return false;
    return fstatat(source, from, &moved, AT_SYMLINK_NOFOLLOW) != 0 || moved.st_ino != other.st_ino ||
           moved.st_nlink > 1;
}

bool bl_file_move_beneath(const char *root, const char *from, const char *to) {
    int source = open_parent(root, &from, false), target = source < 0 ? -1 : open_parent(root, &to, true);
    bool is_moved = target >= 0 && (!is_taken(source, from, target, to) || fail_with(EEXIST)) &&
                    renameat(source, from, target, to) == 0;
    if (is_moved) {
        fsync(target);
        fsync(source);
    }
    close_keeping_cause(source);
    close_keeping_cause(target);
    return is_moved;
}

FILE *bl_lock_take(const char *root, const char *path) {
    int folder = open_parent(root, &path, true);
    int file = folder < 0 ? -1 : openat(folder, path, O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
    close_keeping_cause(folder);
    if (file < 0 || flock(file, LOCK_EX | LOCK_NB) == 0)
        return stream_of(file, "rb");
    close_keeping_cause(file);
    return NULL;
}

static bool may_replace(int folder, const char *name) {
    struct stat old;
    return fstatat(folder, name, &old, AT_SYMLINK_NOFOLLOW) != 0 || S_ISREG(old.st_mode) ||
           fail_with(S_ISLNK(old.st_mode)   ? ELOOP
                     : S_ISDIR(old.st_mode) ? EISDIR
                                            : ENOTSUP);
}

bool bl_new_file_open(bl_new_file *file, const char *root, const char *path) {
    *file = (bl_new_file){.place = open_parent(root, &path, true)};
    file->name = path;
    bl_new_file_name(file, getpid(), bl_clock());
    if (file->place >= 0 && may_replace(file->place, path))
        file->stream =
            stream_of(openat(file->place, file->temporary_name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), "wb");
    if (file->stream) /* For bl_remove_if_abandoned(). */
        flock(fileno(file->stream), LOCK_EX | LOCK_NB);
    else
        close_keeping_cause(file->place);
    return file->stream != NULL;
}

void bl_new_file_flush(bl_new_file *file) {
    if (!file->error && (fflush(file->stream) != 0 || fsync(fileno(file->stream)) != 0))
        file->error = errno;
    file->is_flushed = true;
}

bool bl_new_file_keep(bl_new_file *file) {
    struct stat old;
    if (fstatat(file->place, file->name, &old, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(old.st_mode))
        fchmod(fileno(file->stream), old.st_mode & 0777);
    bool kept = (!file->error || fail_with(file->error)) && fflush(file->stream) == 0 &&
                (!ferror(file->stream) || fail_with(EIO)) &&
                renameat(file->place, file->temporary_name, file->place, file->name) == 0;
    if (kept && file->is_flushed)
        fsync(file->place);
    bl_new_file_drop(file);
    return kept;
}

void bl_new_file_drop(bl_new_file *file) {
    int cause = errno;
    fclose(file->stream);
    unlinkat(file->place, file->temporary_name, 0);
    close(file->place);
    errno = cause;
}

double bl_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void bl_sleep(double seconds) {
    poll(NULL, 0, (int)(seconds * 1000));
}

static void *run_thread(void *context) {
    bl_thread *thread = context;
    thread->run(thread->context);
    return NULL;
}

bool bl_thread_start(bl_thread *thread, void (*run)(void *context), void *context) {
    *thread = (bl_thread){.run = run, .context = context};
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    thread->is_started = pthread_create(&thread->handle, NULL, run_thread, thread) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return thread->is_started;
}

void bl_thread_join(bl_thread *thread) {
    if (thread->is_started)
        pthread_join(thread->handle, NULL);
    thread->is_started = false;
}

void bl_monitor_start(bl_monitor *monitor) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&monitor->condition, &attributes);
    pthread_condattr_destroy(&attributes);
    pthread_mutex_init(&monitor->mutex, NULL);
}

void bl_monitor_end(bl_monitor *monitor) {
    pthread_cond_destroy(&monitor->condition);
    pthread_mutex_destroy(&monitor->mutex);
}

void bl_monitor_enter(bl_monitor *monitor) {
    pthread_mutex_lock(&monitor->mutex);
}

void bl_monitor_leave(bl_monitor *monitor) {
    pthread_mutex_unlock(&monitor->mutex);
}

void bl_monitor_wait(bl_monitor *monitor, double deadline) {
    struct timespec until = {.tv_sec = (time_t)deadline};
    until.tv_nsec = (long)((deadline - (double)until.tv_sec) * 1e9);
    pthread_cond_timedwait(&monitor->condition, &monitor->mutex, &until);
}

void bl_monitor_notify(bl_monitor *monitor) {
    pthread_cond_broadcast(&monitor->condition);
}

/* A process has one terminal and one set of signal handlers. */
static volatile sig_atomic_t is_interrupted;
static struct termios usual_terminal;

void bl_console_prepare(void) {
}

int bl_program_run(const char *const *arguments) {
    pid_t child;
    int status = 0;
    if (posix_spawnp(&child, arguments[0], NULL, NULL, (char *const *)arguments, environ) != 0)
        return -1;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR)
            return -1;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void bl_path_from_typed(char *path) {
    (void)path;
}

static void note_interrupt(int number) {
    is_interrupted = number;
}

void bl_catch_interrupts(void) {
    signal(SIGINT, note_interrupt);
    signal(SIGTERM, note_interrupt);
    /* nohup starts a program with this signal ignored. */
    if (signal(SIGHUP, SIG_IGN) != SIG_IGN)
        signal(SIGHUP, note_interrupt);
    signal(SIGPIPE, SIG_IGN);
}

bool bl_is_interrupted(void) {
    return is_interrupted != 0;
}

void bl_make_new_files_private(void) {
    umask(077);
}

bool bl_terminal_take(void) {
    if (!isatty(STDOUT_FILENO) || tcgetattr(STDIN_FILENO, &usual_terminal) != 0)
        return false;
    struct termios raw = usual_terminal;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    /* A suspended program would leave the shell on its screen. */
    raw.c_cc[VSUSP] = _POSIX_VDISABLE;
    return tcsetattr(STDIN_FILENO, TCSANOW, &raw) == 0;
}

void bl_terminal_restore(void) {
    tcsetattr(STDIN_FILENO, TCSANOW, &usual_terminal);
}

void bl_terminal_size(int *columns, int *rows) {
    struct winsize size = {0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    *columns = size.ws_col ? size.ws_col : 80;
    *rows = size.ws_row ? size.ws_row : 24;
}

int bl_error_terminal_columns(void) {
    struct winsize size = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_col ? size.ws_col : 80;
}

bool bl_output_is_lost(void) {
    struct stat status;
    /* A reader such as `head` may leave when it likes, and so may a terminal. */
    return (fflush(stdout) != 0 || ferror(stdout)) && fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode);
}

int bl_terminal_key(void) {
    unsigned char key;
    struct pollfd input = {STDIN_FILENO, POLLIN};
    return poll(&input, 1, 0) == 1 && read(STDIN_FILENO, &key, 1) == 1 ? key : -1;
}
