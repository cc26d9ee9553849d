/*
 * Preloaded into the daemon, this stalls SQLite as a hung disk would. While the file `stall` is in the folder
 * STALL_FOLDER, sqlite3_step() does not return, and a thread that is stopped there makes the file `stalled`.
 */
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static int folder = -1;
static int (*real_step)(void *statement);

__attribute__((constructor)) static void start(void) {
    const char *path = getenv("STALL_FOLDER");
    folder = path ? open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    *(void **)&real_step = dlsym(RTLD_NEXT, "sqlite3_step");
}

int sqlite3_step(void *statement) {
    while (faccessat(folder, "stall", F_OK, 0) == 0) {
        int mark = openat(folder, "stalled", O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
        if (mark >= 0)
            close(mark);
        usleep(1000);
    }
    return real_step(statement);
}
