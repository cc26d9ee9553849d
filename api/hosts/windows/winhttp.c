#include "hosts/windows/winhttp.h"

#include "hosts/connection.h"

#include <stdio.h>

/* Bit 29 marks an error as a program's own. */
enum { HAS_CA_FILE = 1 << 29 };

bool bl_url_split(bl_arena *arena, const char *url, bl_url_parts *parts) {
    URL_COMPONENTS found = {sizeof found, .dwHostNameLength = (DWORD)-1, .dwUrlPathLength = (DWORD)-1,
                            .dwExtraInfoLength = (DWORD)-1};
    const wchar_t *wide = strpbrk(url, " \t\r\n") ? NULL : bl_widen(arena, url);
    if (!wide || !WinHttpCrackUrl(wide, 0, 0, &found))
        return false;
    bool is_usual_port = found.nPort == (found.nScheme == INTERNET_SCHEME_HTTPS ? 443 : 80);
    const char *host = bl_narrow(arena, found.lpszHostName, (int)found.dwHostNameLength);
    *parts = (bl_url_parts){strchr(host, ':') && host[0] != '[' ? bl_arena_print(arena, "[%s]", host) : host,
                            is_usual_port ? "" : bl_arena_print(arena, "%d", found.nPort),
                            bl_narrow(arena, found.lpszUrlPath, (int)found.dwUrlPathLength)};
    return true;
}

static void free_call(bl_winhttp_call *call) {
    CloseHandle(call->signal);
    bl_buffer_free(&call->outgoing);
    free(call);
}

static void CALLBACK note_status(HINTERNET handle, DWORD_PTR context, DWORD status, void *details, DWORD size) {
    (void)handle;
    bl_winhttp_call *call = (bl_winhttp_call *)context;
    if (!call)
        return;
    switch (status) {
    case WINHTTP_CALLBACK_STATUS_HANDLE_CLOSING:
        free_call(call);
        return;
    case WINHTTP_CALLBACK_STATUS_SECURE_FAILURE:
        call->tls_faults = *(DWORD *)details;
        return;
    case WINHTTP_CALLBACK_STATUS_REQUEST_ERROR:
        call->error = ((WINHTTP_ASYNC_RESULT *)details)->dwError;
        break;
    case WINHTTP_CALLBACK_STATUS_READ_COMPLETE:
        call->read = details == call->block || !details ? (WINHTTP_WEB_SOCKET_STATUS){size}
                                                        : *(WINHTTP_WEB_SOCKET_STATUS *)details;
        call->has_read = true;
        break;
    case WINHTTP_CALLBACK_STATUS_HEADERS_AVAILABLE:
        call->has_read = true;
        break;
    case WINHTTP_CALLBACK_STATUS_SENDREQUEST_COMPLETE:
    case WINHTTP_CALLBACK_STATUS_WRITE_COMPLETE:
        call->has_written = true;
        break;
    default:
        return;
    }
    SetEvent(call->signal);
}

static bool set_option(HINTERNET handle, DWORD option, DWORD value) {
    return WinHttpSetOption(handle, option, &value, sizeof value);
}

static bool connect_to(bl_winhttp *winhttp, const bl_address *address, bl_arena *arena) {
    /* The callback may run after the last link is destroyed, so a game's FreeLibrary() must not unload this code. */
    static const char anchor;
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, (const void *)&anchor,
                       &module);
    if (!winhttp->session)
        winhttp->session =
            WinHttpOpen(L"Backlot/" BL_VERSION,
                        address->is_loopback ? WINHTTP_ACCESS_TYPE_NO_PROXY : WINHTTP_ACCESS_TYPE_AUTOMATIC_PROXY, NULL,
                        NULL, WINHTTP_FLAG_ASYNC);
    const wchar_t *host =
        bl_widen(arena, strchr(address->host, ':') ? bl_arena_print(arena, "[%s]", address->host) : address->host);
    if (!winhttp->session || !host)
        return false;
    /* Callers time the server's silence themselves. A ping that can't be delivered ends a WebSocket. */
    WinHttpSetTimeouts(winhttp->session, 0, BL_CONNECT_SECONDS * 1000, 0, 0);
    set_option(winhttp->session, WINHTTP_OPTION_RECEIVE_RESPONSE_TIMEOUT, INT_MAX);
    set_option(winhttp->session, WINHTTP_OPTION_WEB_SOCKET_KEEPALIVE_INTERVAL, BL_PING_SECONDS * 1000);
    const DWORD wanted =
        WINHTTP_CALLBACK_FLAG_ALL_COMPLETIONS | WINHTTP_CALLBACK_FLAG_HANDLES | WINHTTP_CALLBACK_FLAG_SECURE_FAILURE;
    if (WinHttpSetStatusCallback(winhttp->session, note_status, wanted, 0) != WINHTTP_INVALID_STATUS_CALLBACK)
        winhttp->server = WinHttpConnect(winhttp->session, host, (INTERNET_PORT)address->port, 0);
    return winhttp->server != NULL;
}

void bl_winhttp_close(bl_winhttp *winhttp) {
    if (winhttp->server)
        WinHttpCloseHandle(winhttp->server);
    if (winhttp->session)
        WinHttpCloseHandle(winhttp->session);
    *winhttp = (bl_winhttp){0};
}

static bl_winhttp_call *create_call(HANDLE signal) {
    bl_winhttp_call *call = calloc(1, sizeof *call);
    HANDLE self = GetCurrentProcess();
    if (call && (signal ? DuplicateHandle(self, signal, self, &call->signal, 0, FALSE, DUPLICATE_SAME_ACCESS)
                        : (call->signal = CreateEventW(NULL, FALSE, FALSE, NULL)) != NULL))
        return call;
    free(call);
    return NULL;
}

static bool prepare(HINTERNET request, const wchar_t *headers) {
    return set_option(request, WINHTTP_OPTION_DISABLE_FEATURE,
                      WINHTTP_DISABLE_REDIRECTS | WINHTTP_DISABLE_COOKIES | WINHTTP_DISABLE_AUTHENTICATION) &&
           (!*headers || WinHttpAddRequestHeaders(request, headers, (DWORD)-1, WINHTTP_ADDREQ_FLAG_ADD));
}

bl_winhttp_call *bl_winhttp_open_call(bl_winhttp *winhttp, const bl_address *address, const char *method,
                                      const char *target, const char *headers, HANDLE signal, DWORD *error) {
    /* WinHTTP takes no list of authorities, and to trust the system's instead would be to trust more than was meant. */
    if (address->is_secure && address->ca_file) {
        *error = HAS_CA_FILE;
        return NULL;
    }
    bl_arena arena = {0};
    const wchar_t *verb = bl_widen(&arena, method);
    const wchar_t *path = bl_widen(&arena, bl_arena_print(&arena, "%s%s", address->prefix, target));
    const wchar_t *lines = bl_widen(
        &arena,
        *address->token ? bl_arena_print(&arena, "Authorization: Bearer %s\r\n%s", address->token, headers) : headers);
    bl_winhttp_call *call = verb && path && lines && !arena.failed ? create_call(signal) : NULL;
    if (call && (winhttp->server || connect_to(winhttp, address, &arena)))
        call->handle = WinHttpOpenRequest(winhttp->server, verb, path, NULL, NULL, NULL,
                                          WINHTTP_FLAG_ESCAPE_DISABLE | WINHTTP_FLAG_ESCAPE_DISABLE_QUERY |
                                              (address->is_secure ? WINHTTP_FLAG_SECURE : 0));
    /* From the moment that the handle knows the call, the callback frees it. */
    if (!call || !call->handle || !prepare(call->handle, lines) ||
        !WinHttpSetOption(call->handle, WINHTTP_OPTION_CONTEXT_VALUE, &call, sizeof(bl_winhttp_call *))) {
        *error = call ? GetLastError() : ERROR_NOT_ENOUGH_MEMORY;
        if (call && call->handle)
            WinHttpCloseHandle(call->handle);
        if (call)
            free_call(call);
        call = NULL;
    }
    bl_arena_free(&arena);
    return call;
}

bl_winhttp_call *bl_winhttp_upgrade(const bl_winhttp_call *request) {
    bl_winhttp_call *call = create_call(request->signal);
    if (call && (call->handle = WinHttpWebSocketCompleteUpgrade(request->handle, (DWORD_PTR)call)) == NULL) {
        free_call(call);
        return NULL;
    }
    return call;
}

void bl_winhttp_close_call(bl_winhttp_call *call) {
    if (call)
        WinHttpCloseHandle(call->handle);
}

bool bl_winhttp_check(bl_winhttp_call *call, BOOL is_started) {
    if (!is_started)
        call->error = GetLastError();
    return is_started;
}

int64_t bl_winhttp_number(const bl_winhttp_call *call, DWORD header) {
    wchar_t text[32], *end;
    DWORD size = sizeof text;
    if (!WinHttpQueryHeaders(call->handle, header, NULL, text, &size, NULL))
        return -1;
    int64_t number = _wcstoi64(text, &end, 10);
    return end > text && !*end && number >= 0 ? number : -1;
}

static const char *tls_fault(DWORD error, DWORD faults) {
    const DWORD of_trust = WINHTTP_CALLBACK_STATUS_FLAG_INVALID_CA | WINHTTP_CALLBACK_STATUS_FLAG_CERT_DATE_INVALID |
                           WINHTTP_CALLBACK_STATUS_FLAG_INVALID_CERT | WINHTTP_CALLBACK_STATUS_FLAG_CERT_REVOKED;
    if (error == HAS_CA_FILE)
        return "Windows takes no file of certificates. Add the authority to its certificate store, and set neither "
               "BACKLOT_CA_FILE nor ca_file";
    if (faults & of_trust || error == ERROR_WINHTTP_SECURE_INVALID_CA || error == ERROR_WINHTTP_SECURE_INVALID_CERT ||
        error == ERROR_WINHTTP_SECURE_CERT_DATE_INVALID)
        return BL_UNTRUSTED "Add a private one to the certificate store of Windows";
    if (faults & WINHTTP_CALLBACK_STATUS_FLAG_CERT_CN_INVALID || error == ERROR_WINHTTP_SECURE_CERT_CN_INVALID)
        return BL_WRONG_NAME;
    return error == ERROR_WINHTTP_SECURE_FAILURE || error == ERROR_WINHTTP_SECURE_CHANNEL_ERROR ? BL_NO_HANDSHAKE
                                                                                                : NULL;
}

void bl_winhttp_describe(const bl_winhttp_call *call, DWORD error, const bl_address *address, char *words,
                         size_t room) {
    const char *insecurity = tls_fault(error, call ? call->tls_faults : 0);
    char number[32];
    snprintf(number, sizeof number, "Windows gave error %lu", error);
    if (insecurity)
        snprintf(words, room, BL_INSECURE, address->url, insecurity);
    else if (error == ERROR_WINHTTP_CANNOT_CONNECT || error == ERROR_WINHTTP_NAME_NOT_RESOLVED)
        snprintf(words, room, BL_UNANSWERED, address->url);
    else
        snprintf(words, room, BL_CALL_FAILED, address->url,
                 error == ERROR_WINHTTP_TIMEOUT               ? "no answer came in time"
                 : error == ERROR_WINHTTP_CONNECTION_ERROR    ? "the connection was lost"
                 : error == ERROR_WINHTTP_OPERATION_CANCELLED ? "it was stopped"
                 : error == ERROR_READ_FAULT                  ? "the file to send can't be read"
                 : error == ERROR_WRITE_FAULT                 ? "the answer can't be stored"
                 : error == ERROR_NOT_ENOUGH_MEMORY           ? "there is not enough memory"
                                                              : number);
}
