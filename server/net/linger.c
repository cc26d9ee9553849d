#include "net/linger.h"

#include "support/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MOST_SOCKETS = 256, LINGER_MILLISECONDS = 10000 };

struct bl_linger {
    pthread_t thread;
    int pipe[2]; /**< Carries descriptors to the thread. Closing it stops the thread. */
    struct pollfd watched[1 + MOST_SOCKETS];
    int64_t deadlines[1 + MOST_SOCKETS];
    nfds_t count;
};

static bool is_finished(const bl_linger *linger, nfds_t index) {
    char discarded[65536];
    if (bl_now() > linger->deadlines[index])
        return true;
    if (!linger->watched[index].revents)
        return false;
    ssize_t count = recv(linger->watched[index].fd, discarded, sizeof discarded, MSG_DONTWAIT);
    return count == 0 || (count < 0 && errno != EAGAIN);
}

static bool take_socket(bl_linger *linger) {
    int socket;
    if (read(linger->pipe[0], &socket, sizeof socket) != sizeof socket)
        return false;
    if (linger->count > MOST_SOCKETS) {
        close(socket);
        return true;
    }
    linger->watched[linger->count] = (struct pollfd){socket, POLLIN, 0};
    linger->deadlines[linger->count++] = bl_now() + LINGER_MILLISECONDS;
    return true;
}

static void *drain(void *argument) {
    bl_linger *linger = argument;
    for (bool running = true; running || linger->count > 1;) {
        if (running && poll(linger->watched, linger->count, linger->count > 1 ? 500 : -1) > 0 &&
            linger->watched[0].revents)
            running = take_socket(linger);
        for (nfds_t i = linger->count - 1; i > 0; i--) {
            if (running && !is_finished(linger, i))
                continue;
            close(linger->watched[i].fd);
            linger->watched[i] = linger->watched[--linger->count];
            linger->deadlines[i] = linger->deadlines[linger->count];
        }
    }
    return NULL;
}

bl_linger *bl_linger_start(void) {
    bl_linger *linger = calloc(1, sizeof *linger);
    if (linger && pipe2(linger->pipe, O_CLOEXEC) == 0) {
        linger->watched[linger->count++] = (struct pollfd){linger->pipe[0], POLLIN, 0};
        if (pthread_create(&linger->thread, NULL, drain, linger) == 0)
            return linger;
        close(linger->pipe[0]);
        close(linger->pipe[1]);
    }
    free(linger);
    return NULL;
}

void bl_linger_add(bl_linger *linger, int socket) {
    int duplicate = fcntl(socket, F_DUPFD_CLOEXEC, 0);
    if (duplicate >= 0 && write(linger->pipe[1], &duplicate, sizeof duplicate) != sizeof duplicate)
        close(duplicate);
}

void bl_linger_stop(bl_linger *linger) {
    if (!linger)
        return;
    close(linger->pipe[1]);
    pthread_join(linger->thread, NULL);
    close(linger->pipe[0]);
    free(linger);
}
