/*
 * One game and its editors, on loopback. Prints what was delivered, as JSON, and fails if a frame is lost.
 * Usage: audience PORT TOKEN SECONDS HERTZ IDLERS
 *
 * With 0 for HERTZ the game floods, but stays within WINDOW frames of the slowest editor, so that no server drops any.
 */
#include <arpa/inet.h>
#include <errno.h>
#include <netinet/tcp.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

enum { EDITORS = 100, WINDOW = 1024, BURST = 256, READ_SIZE = 1 << 20, PATIENCE_SECONDS = 30 };
enum { FIRST_STEP = 100000000 }; /* So that every frame has one size. */
enum { TEXT = 0x81, PING = 0x89, PONG = 0x8a };

#define FRAME_START "{\"type\":\"frame\",\"instance\":\"hero\",\"step\":"

typedef struct client {
    int socket;
    long frames;
    char id[16];
    bool knows_instance, is_attached;
    char *rest; /**< The start of a message that the last read cut. */
    size_t rest_size;
} client;

static struct {
    int port, poller;
    const char *token;
    long sent;
    double *sent_at, *delays; /**< NULL in a flood. */
    size_t delay_count;
} run;

static void require(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "audience: %s (last error: %s)\n", what, strerror(errno));
    exit(1);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void send_bytes(const client *c, const void *bytes, size_t size) {
    require(send(c->socket, bytes, size, MSG_NOSIGNAL) == (ssize_t)size, "a write failed");
}

/** The mask is not zero, since a server may skip the work of such a one. Returns the end. */
static unsigned char *wrap(unsigned char *out, unsigned char type, const char *text, size_t size) {
    static const unsigned char mask[] = {0x37, 0xfa, 0x21, 0x3d};
    *out++ = type;
    *out++ = (unsigned char)(0x80 | (size < 126 ? size : 126));
    if (size >= 126) {
        *out++ = (unsigned char)(size >> 8);
        *out++ = (unsigned char)size;
    }
    out = mempcpy(out, mask, sizeof mask);
    for (size_t i = 0; i < size; i++)
        *out++ = (unsigned char)text[i] ^ mask[i % 4];
    return out;
}

static void say(const client *c, unsigned char type, const char *text, size_t size) {
    unsigned char out[512];
    send_bytes(c, out, (size_t)(wrap(out, type, text, size) - out));
}

static void send_frames(const client *game, int count) {
    static unsigned char out[BURST * 512];
    unsigned char *end = out;
    for (int i = 0; i < count; i++) {
        char text[400];
        int size = snprintf(text, sizeof text,
                            FRAME_START "%ld,\"time\":1.5,\"inputs\":{\"speed\":2.25},\"active\":[{\"path\":\"root/"
                                        "move\",\"weight\":1,\"phase\":0.5}],\"events\":[]}",
                            FIRST_STEP + run.sent++);
        end = wrap(end, TEXT, text, (size_t)size);
    }
    send_bytes(game, out, (size_t)(end - out));
}

static bool starts_with(const char *text, size_t size, const char *start) {
    return size >= strlen(start) && memcmp(text, start, strlen(start)) == 0;
}

/** Returns the last frame of the message, which may have one on each line; or NULL for another type. */
static const char *take_message(client *c, const char *text, size_t size) {
    static const char welcome[] = "{\"type\":\"welcome\",\"id\":\"";
    if (starts_with(text, size, FRAME_START)) {
        size_t line = text[size - 1] == '\n' ? (size_t)((const char *)memchr(text, '\n', size) - text) + 1 : size;
        c->frames += line == size ? 1 : (long)(size / line);
        return text + size - line;
    }
    if (starts_with(text, size, welcome))
        memcpy(c->id, text + strlen(welcome), 8);
    c->knows_instance |= starts_with(text, size, "{\"type\":\"instance.added\"");
    c->is_attached |= starts_with(text, size, "{\"type\":\"debugger.attached\"");
    require(!starts_with(text, size, "{\"type\":\"error\""), "the server sent an error");
    return NULL;
}

static void receive(client *c) {
    static char bytes[2 * READ_SIZE];
    if (c->rest_size)
        memcpy(bytes, c->rest, c->rest_size);
    ssize_t count = recv(c->socket, bytes + c->rest_size, READ_SIZE, 0);
    require(count > 0, "the server closed a connection, or fell silent");
    const char *at = bytes, *end = bytes + c->rest_size + count, *last_frame = NULL;
    long before = c->frames;
    while (end - at >= 2) {
        const unsigned char *head = (const unsigned char *)at;
        size_t head_size = head[1] < 126 ? 2 : head[1] == 126 ? 4 : 10, size = head[1] < 126 ? head[1] : 0;
        for (size_t i = 2; i < head_size && at + i < end; i++)
            size = size << 8 | head[i];
        require(size < READ_SIZE && (head[0] == TEXT || head[0] == PING), "a message was not expected");
        if ((size_t)(end - at) < head_size + size)
            break;
        const char *frame = head[0] == TEXT ? take_message(c, at + head_size, size) : NULL;
        last_frame = frame ? frame : last_frame;
        if (head[0] == PING)
            say(c, PONG, at + head_size, size % 126);
        at += head_size + size;
    }
    require(!last_frame || strtol(last_frame + strlen(FRAME_START), NULL, 10) == FIRST_STEP + c->frames - 1,
            "a frame was lost");
    for (long i = before; run.delays && i < c->frames; i++)
        run.delays[run.delay_count++] = now() - run.sent_at[i];
    c->rest_size = (size_t)(end - at);
    if (c->rest_size) {
        c->rest = realloc(c->rest, c->rest_size);
        require(c->rest != NULL, "out of memory");
        memcpy(c->rest, at, c->rest_size);
    }
}

static void ask_to_upgrade(client *c) {
    struct sockaddr_in address = {AF_INET, htons((uint16_t)run.port), {htonl(INADDR_LOOPBACK)}};
    c->socket = socket(AF_INET, SOCK_STREAM, 0);
    require(c->socket >= 0, "no socket; is \"ulimit -Hn\" high enough?");
    require(connect(c->socket, (struct sockaddr *)&address, sizeof address) == 0, "can't connect");
    setsockopt(c->socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(c->socket, SOL_SOCKET, SO_RCVTIMEO, &(struct timeval){PATIENCE_SECONDS}, sizeof(struct timeval));
    char text[1024];
    send_bytes(c, text,
               (size_t)snprintf(text, sizeof text,
                                "GET /api/v1/live HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %.200s\r\n"
                                "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
                                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
                                run.token));
}

static void say_hello(const client *c, const char *role) {
    char text[1024];
    size_t size = 0;
    for (ssize_t count; size < 4 || memcmp(text + size - 4, "\r\n\r\n", 4) != 0; size += (size_t)count) {
        count = recv(c->socket, text + size, sizeof text - size, 0);
        require(count > 0 && (size || starts_with(text, (size_t)count, "HTTP/1.1 101")), "an upgrade was refused");
    }
    say(c, TEXT, text,
        (size_t)snprintf(text, sizeof text, "{\"type\":\"hello\",\"role\":\"%s\",\"project\":\"bench\"}", role));
}

static void join(client *first, long count, const char *role) {
    for (client *c = first; c < first + count; c++)
        ask_to_upgrade(c);
    for (client *c = first; c < first + count; c++)
        say_hello(c, role);
    for (client *c = first; c < first + count; c++) {
        while (!c->id[0])
            receive(c);
        require(epoll_ctl(run.poller, EPOLL_CTL_ADD, c->socket, &(struct epoll_event){EPOLLIN, {c}}) == 0,
                "can't poll");
    }
}

static int receive_any(int milliseconds) {
    struct epoll_event events[EDITORS];
    int count = epoll_wait(run.poller, events, EDITORS, milliseconds);
    for (int i = 0; i < count; i++)
        receive(events[i].data.ptr);
    return count;
}

static void await_editors(const client *editors, long frames) {
    for (int i = 0; i < EDITORS; i++)
        while (editors[i].frames < frames)
            require(receive_any(PATIENCE_SECONDS * 1000) > 0, "frames stopped coming");
}

static void gather(client *game, client *editors, long idlers) {
    static const char added[] = "{\"type\":\"instance.added\",\"instance\":\"hero\",\"graph\":\"hero\"}";
    char text[128];
    join(game, 1, "game");
    say(game, TEXT, added, strlen(added));
    snprintf(text, sizeof text, "{\"type\":\"attach\",\"game\":\"%s\",\"instance\":\"hero\"}", game->id);
    for (client *c = editors; c < editors + EDITORS; c++) {
        join(c, 1, "editor");
        while (!c->knows_instance)
            receive(c);
        say(c, TEXT, text, strlen(text));
        while (!c->is_attached)
            receive(c);
    }
    for (long i = 0; i < idlers; i += EDITORS) {
        join(&editors[EDITORS + i], idlers - i < EDITORS ? idlers - i : EDITORS, "editor");
        receive_any(0);
    }
    for (double settled = now() + 0.2; now() < settled;)
        receive_any(10);
}

static int compare(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void play_steadily(const client *game, long frames, double hertz) {
    run.sent_at = calloc((size_t)frames, sizeof(double));
    run.delays = calloc((size_t)frames * EDITORS, sizeof(double));
    require(run.sent_at && run.delays, "out of memory");
    for (double due = now(); run.sent < frames; due += 1 / hertz) {
        for (double left; (left = due - now()) > 0;)
            receive_any((int)(left * 1000) + 1);
        run.sent_at[run.sent] = now();
        send_frames(game, 1);
    }
}

int main(int count, char **arguments) {
    require(count == 6, "usage: audience PORT TOKEN SECONDS HERTZ IDLERS");
    long seconds = strtol(arguments[3], NULL, 10), hertz = strtol(arguments[4], NULL, 10);
    long idlers = strtol(arguments[5], NULL, 10);
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max});
    run.port = (int)strtol(arguments[1], NULL, 10);
    run.token = arguments[2];
    run.poller = epoll_create1(0);
    static client game, *editors;
    editors = calloc(EDITORS + (size_t)idlers, sizeof *editors);
    require(editors != NULL, "out of memory");
    gather(&game, editors, idlers);

    double start = now();
    if (hertz)
        play_steadily(&game, seconds * hertz, (double)hertz);
    while (!hertz && now() < start + (double)seconds) {
        send_frames(&game, BURST);
        await_editors(editors, run.sent + BURST - WINDOW);
    }
    await_editors(editors, run.sent);
    printf("{\"count\": %ld, \"seconds\": %f", run.sent * EDITORS, now() - start);
    if (run.delays) {
        qsort(run.delays, run.delay_count, sizeof(double), compare);
        printf(", \"middle\": %f, \"high\": %f", run.delays[run.delay_count / 2] * 1000,
               run.delays[run.delay_count * 99 / 100] * 1000);
    }
    puts("}");
    /* A reset leaves no port in TIME_WAIT, where a few rounds of idlers would use them all. */
    for (long i = 0; i < EDITORS + idlers; i++)
        setsockopt(editors[i].socket, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    return 0;
}
