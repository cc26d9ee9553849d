#include "convert/convert.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The converter holds itself to its processor time. This is for one that hangs, and leaves room for a busy machine. */
enum { SILENCE_FACTOR = 10 };

BL_PRINTF(2, 3) static bl_convert_result failure(bl_convert_outcome outcome, const char *format, ...) {
    bl_convert_result result = {outcome};
    va_list values;
    va_start(values, format);
    vsnprintf(result.reason, sizeof result.reason, format, values);
    va_end(values);
    bl_utf8_drop_invalid(result.reason);
    return result;
}

static void find_converter(char program[PATH_MAX]) {
    ssize_t size = readlink("/proc/self/exe", program, PATH_MAX - sizeof BL_CONVERTER_NAME);
    while (size > 0 && program[size - 1] != '/')
        size--;
    memcpy(program + (size > 0 ? size : 0), BL_CONVERTER_NAME, sizeof BL_CONVERTER_NAME);
}

/** It gets three descriptors and no environment, which may hold tokens. Returns 0 or an errno. */
static int spawn(pid_t *child, char *const *arguments, const int descriptors[3]) {
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    int error = posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    for (int i = 0; i < 3 && !error; i++)
        error = posix_spawn_file_actions_adddup2(&actions, descriptors[i], i);
    error = error ? error : posix_spawn_file_actions_addclosefrom_np(&actions, 3);
    error = error ? error : posix_spawn(child, arguments[0], &actions, &attributes, arguments, (char *[]){NULL});
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

/** Reads until the converter ends or `said` is full. Returns false when it has hung. */
static bool listen_to(int pipe, int64_t seconds, char *said, size_t room) {
    for (size_t size = 0; size < room;) {
        int ready = poll(&(struct pollfd){pipe, POLLIN}, 1, (int)(seconds * SILENCE_FACTOR * 1000));
        ssize_t count = ready > 0 ? read(pipe, said + size, room - size) : -1;
        if (ready == 0)
            return false;
        if (count == 0 || (count < 0 && errno != EINTR))
            break;
        size += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bl_convert_result judge(int status, bool has_hung, const char *said, bl_convert_caps caps) {
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    if (code == 0)
        return (bl_convert_result){BL_CONVERTED};
    if (code == BL_CONVERTER_REFUSED)
        return failure(BL_CONVERT_REFUSED, "%s", said);
    if (has_hung || (WIFSIGNALED(status) && WTERMSIG(status) == SIGXCPU))
        return failure(BL_CONVERT_REFUSED,
                       "It takes more than %lld s to convert, which is the limit (max-convert-seconds).",
                       (long long)caps.seconds);
    /* The dynamic loader's status, as when Assimp is not installed. */
    if (code == 127)
        return failure(BL_CONVERT_UNAVAILABLE, "The converter can't be run: %s", said);
    return failure(BL_CONVERT_REFUSED,
                   "The converter crashed on it. It is damaged, or needs more than %lld MiB (max-convert-mib). Export "
                   "it again.",
                   (long long)caps.mebibytes);
}

bl_convert_result bl_convert(const char *path, int source, int out, bl_convert_caps caps) {
    char program[PATH_MAX], seconds[24], mebibytes[24], file[24], said[400] = {0};
    find_converter(program);
    snprintf(seconds, sizeof seconds, "%lld", (long long)caps.seconds);
    snprintf(mebibytes, sizeof mebibytes, "%lld", (long long)caps.mebibytes);
    snprintf(file, sizeof file, "%zu", caps.file);
    char *format = bl_text_ends_with_ignoring_case(path, ".bvh") ? "bvh" : "fbx";
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return failure(BL_CONVERT_UNAVAILABLE, "The converter can't be run: %s.", strerror(errno));
    pid_t child;
    int error = spawn(&child, (char *[]){program, "--confined", format, seconds, mebibytes, file, NULL},
                      (int[]){source, out, ends[1]});
    close(ends[1]);
    bool has_hung = !error && !listen_to(ends[0], caps.seconds, said, sizeof said - 1);
    close(ends[0]);
    if (error)
        return failure(BL_CONVERT_UNAVAILABLE, "The converter, %s, can't be run: %s. Install it beside backlot.",
                       BL_CONVERTER_NAME, strerror(error));
    /* A process that is ending keeps its status, and its descriptors close only once it is. */
    kill(child, SIGKILL);
    int status = -1;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return judge(status, has_hung, said, caps);
}

bl_digest bl_conversion_source(const char start[BL_STAMP_END]) {
    bl_digest digest = {0};
    size_t size = strlen(BL_STAMP_START);
    if (memcmp(start + BL_STAMP_OFFSET, BL_STAMP_START, size) == 0)
        memcpy(digest.hex, start + BL_STAMP_OFFSET + size, sizeof digest.hex - 1);
    return digest;
}
