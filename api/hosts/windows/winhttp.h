/**
 * What every use of WinHTTP shares. It runs asynchronously, since only then may a call be abandoned. Its callback just
 * notes that a step has ended, and the thread that owns the call takes the next.
 */
#ifndef BL_HOSTS_WINDOWS_WINHTTP_H
#define BL_HOSTS_WINDOWS_WINHTTP_H

#include "base/buffer.h"
#include "hosts/address.h"
#include "hosts/windows/text.h"

#include <stdatomic.h>
#include <winhttp.h>

/** The way to one server. Start from all zero. */
typedef struct bl_winhttp {
    HINTERNET session, server;
} bl_winhttp;

void bl_winhttp_close(bl_winhttp *winhttp);

/**
 * A request or a WebSocket, with all the memory that WinHTTP uses for it. That may go on after the call is closed, and
 * after the link is destroyed, so the callback frees it, and it is never from the game's allocator.
 */
typedef struct bl_winhttp_call {
    HINTERNET handle;
    HANDLE signal;                     /**< An event that is set when any of the next three changes. */
    atomic_bool has_read, has_written; /**< The first is for a response's head too, and the second for a request's. */
    _Atomic DWORD error;
    _Atomic DWORD tls_faults;
    WINHTTP_WEB_SOCKET_STATUS read; /**< Of a request, only the size is set. */
    bl_buffer outgoing;
    char block[64 << 10];
} bl_winhttp_call;

/**
 * Makes a request with the token, which follows no redirect. `target` follows the server's address, and `headers` each
 * end in CR LF. The call sets `signal`, or an event of its own for NULL. Gives NULL, with `*error`, on failure.
 */
bl_winhttp_call *bl_winhttp_open_call(bl_winhttp *winhttp, const bl_address *address, const char *method,
                                      const char *target, const char *headers, HANDLE signal, DWORD *error);

/** The WebSocket of a request that was answered with 101, or NULL. */
bl_winhttp_call *bl_winhttp_upgrade(const bl_winhttp_call *request);

/** Takes NULL, and never waits. */
void bl_winhttp_close_call(bl_winhttp_call *call);

/** Notes why a step could not be started, and returns `is_started`. */
bool bl_winhttp_check(bl_winhttp_call *call, BOOL is_started);

/** A header of the response, such as WINHTTP_QUERY_STATUS_CODE, as a number; or -1. */
int64_t bl_winhttp_number(const bl_winhttp_call *call, DWORD header);

/** Says for people why `call`, which may be NULL, ended with `error`. */
void bl_winhttp_describe(const bl_winhttp_call *call, DWORD error, const bl_address *address, char *words, size_t room);

#endif
