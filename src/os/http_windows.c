#include "os/http.h"

#include "os/process_windows.h"
#include "os/thread.h"
#include "os/wide_windows.h"

#include <stdlib.h>
#include <wchar.h>
#include <winhttp.h>

/* From Windows 8.1 on, or later. Older systems refuse them, and older headers lack their names. */
enum {
    ACCESS_TYPE_AUTOMATIC_PROXY = 4,
    OPTION_DECOMPRESSION = 118,
    DECOMPRESSION_FLAG_ALL = 3,
    SECURE_PROTOCOL_TLS1_3 = 0x2000,
};

enum {
    PIECE_SIZE = 64 * 1024,
    LONGEST_URL_PART = 256,
    LONGEST_LOGIN = 4096, /* a token can be long */
    FILETIME_PER_SECOND = 10000000,
    LONGEST_URL_PATH = 8192,
    LONGEST_WAIT_SECONDS = 24 * 60 * 60,
};

struct http_client {
    struct monitor *lock;
    HINTERNET session;
};

struct url_parts {
    URL_COMPONENTS components;
    wchar_t host[LONGEST_URL_PART];
    wchar_t user[LONGEST_LOGIN];
    wchar_t password[LONGEST_LOGIN];
    wchar_t path[LONGEST_URL_PATH]; /* with the query */
};

struct http_client *http_client_create(void) {
    struct http_client *client = calloc(1, sizeof *client);
    struct monitor *lock = client ? monitor_create() : NULL;
    if (!lock) {
        free(client);
        return NULL;
    }
    client->lock = lock;
    return client;
}

void http_client_destroy(struct http_client *client) {
    if (!client)
        return;
    if (client->session)
        WinHttpCloseHandle(client->session);
    monitor_destroy(client->lock);
    free(client);
}

/* People write a proxy as an address, and WinHTTP wants host:port. */
static const wchar_t *proxy_host(wchar_t *proxy) {
    wchar_t *scheme_end = wcsstr(proxy, L"://");
    wchar_t *host = scheme_end ? scheme_end + wcslen(L"://") : proxy;
    host[wcscspn(host, L"/")] = 0;
    return host;
}

static HINTERNET open_session(void) {
    const wchar_t *agent = L"" HTTP_USER_AGENT;
    wchar_t proxy[LONGEST_URL_PART];
    DWORD length = GetEnvironmentVariableW(L"_NT_SYMBOL_PROXY", proxy, ARRAYSIZE(proxy));
    if (length && length < ARRAYSIZE(proxy))
        return WinHttpOpen(agent, WINHTTP_ACCESS_TYPE_NAMED_PROXY, proxy_host(proxy), WINHTTP_NO_PROXY_BYPASS, 0);
    HINTERNET session = WinHttpOpen(agent, ACCESS_TYPE_AUTOMATIC_PROXY, NULL, NULL, 0);
    return session ? session : WinHttpOpen(agent, WINHTTP_ACCESS_TYPE_DEFAULT_PROXY, NULL, NULL, 0);
}

static bool set_number(HINTERNET handle, DWORD option, DWORD value) {
    return WinHttpSetOption(handle, option, &value, sizeof value);
}

/* Left alone, Windows 7 and 8 offer only SSL 3 and TLS 1.0, which servers refuse. */
static HINTERNET with_modern_tls(HINTERNET session) {
    if (session && !set_number(session, WINHTTP_OPTION_SECURE_PROTOCOLS,
                               WINHTTP_FLAG_SECURE_PROTOCOL_TLS1_2 | SECURE_PROTOCOL_TLS1_3))
        set_number(session, WINHTTP_OPTION_SECURE_PROTOCOLS, WINHTTP_FLAG_SECURE_PROTOCOL_TLS1_2);
    return session;
}

static HINTERNET session_of(struct http_client *client) {
    monitor_enter(client->lock);
    if (!client->session)
        client->session = with_modern_tls(open_session());
    HINTERNET session = client->session;
    monitor_leave(client->lock);
    return session;
}

/* WinHttpCrackUrl can decode only the path along with the login, and shlwapi would slow every start. */
static void decode_percents(wchar_t *text) {
    for (const wchar_t *next = text; (*text = *next++) != 0; text++) {
        if (*text == L'%' && iswxdigit(next[0]) && iswxdigit(next[1])) {
            *text = (wchar_t)wcstoul((wchar_t[]){next[0], next[1], 0}, NULL, 16);
            next += 2;
        }
    }
}

static bool split_url(const char *url, struct url_parts *parts) {
    parts->components = (URL_COMPONENTS){.dwStructSize = sizeof parts->components,
                                         .lpszHostName = parts->host,
                                         .dwHostNameLength = ARRAYSIZE(parts->host),
                                         .lpszUserName = parts->user,
                                         .dwUserNameLength = ARRAYSIZE(parts->user),
                                         .lpszPassword = parts->password,
                                         .dwPasswordLength = ARRAYSIZE(parts->password),
                                         .lpszUrlPath = parts->path,
                                         .dwUrlPathLength = ARRAYSIZE(parts->path)};
    wchar_t *wide = wide_from_utf8(url);
    bool split = wide && WinHttpCrackUrl(wide, 0, 0, &parts->components);
    free(wide);
    decode_percents(parts->user);
    decode_percents(parts->password);
    return split;
}

static enum http_outcome last_outcome(void) {
    switch (GetLastError()) {
    case ERROR_WINHTTP_INVALID_URL:
        return HTTP_BAD_URL;
    case ERROR_WINHTTP_NAME_NOT_RESOLVED:
        return HTTP_UNKNOWN_HOST;
    case ERROR_WINHTTP_CANNOT_CONNECT:
        return HTTP_NO_CONNECTION;
    case ERROR_WINHTTP_SECURE_FAILURE:
    case ERROR_WINHTTP_SECURE_CHANNEL_ERROR:
        return HTTP_NOT_TRUSTED;
    case ERROR_WINHTTP_TIMEOUT:
    case WSAETIMEDOUT: /* Wine passes the socket's error on */
        return HTTP_TIMED_OUT;
    case ERROR_WINHTTP_REDIRECT_FAILED:
    case ERROR_WINHTTP_UNRECOGNIZED_SCHEME:
        return HTTP_BAD_REDIRECT;
    default:
        return HTTP_BROKEN_OFF;
    }
}

static DWORD number_in_header(HINTERNET handle, DWORD which) {
    DWORD number = 0;
    DWORD size = sizeof number;
    return WinHttpQueryHeaders(handle, which | WINHTTP_QUERY_FLAG_NUMBER, NULL, &number, &size, NULL) ? number : 0;
}

/* WinHTTP takes a closed connection for the end of the body, whatever length was promised. */
static enum http_outcome read_body(HINTERNET handle, const struct http_request *request) {
    uint64_t size = number_in_header(handle, WINHTTP_QUERY_CONTENT_LENGTH);
    uint8_t piece[PIECE_SIZE];
    for (uint64_t received = 0;;) {
        /* Reading alone would wait for a whole piece, however slowly it came. */
        DWORD count = 0;
        if (!WinHttpQueryDataAvailable(handle, &count) ||
            (count && !WinHttpReadData(handle, piece, count < PIECE_SIZE ? count : PIECE_SIZE, &count)))
            return last_outcome();
        if (!count)
            return received < size ? HTTP_BROKEN_OFF : HTTP_ANSWERED;
        received += count;
        if (!request->receive(request->user, slice_make(piece, count), size))
            return HTTP_STOPPED;
    }
}

static bool header_is(HINTERNET handle, DWORD which, const wchar_t *value) {
    wchar_t text[LONGEST_URL_PART];
    DWORD size = sizeof text;
    return WinHttpQueryHeaders(handle, which, NULL, text, &size, NULL) && _wcsicmp(text, value) == 0;
}

/* Where WinHTTP undoes gzip it hides the length too. Then only the server's word shows that it will hang up. */
static bool has_unmarked_end(HINTERNET handle, bool may_hide_length) {
    if (number_in_header(handle, WINHTTP_QUERY_CONTENT_LENGTH))
        return false;
    /* Wine's WinHTTP does not miss the last chunk. */
    if (header_is(handle, WINHTTP_QUERY_TRANSFER_ENCODING, L"chunked"))
        return process_is_under_wine();
    return !may_hide_length || header_is(handle, WINHTTP_QUERY_CONNECTION, L"close") ||
           header_is(handle, WINHTTP_QUERY_VERSION, L"HTTP/1.0");
}

static uint64_t seconds_of(FILETIME time) {
    return ((uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime) / FILETIME_PER_SECOND;
}

/* The header holds either seconds or a date. */
static uint64_t retry_after(HINTERNET handle) {
    SYSTEMTIME date;
    DWORD size = sizeof date;
    FILETIME then;
    FILETIME now;
    DWORD seconds = number_in_header(handle, WINHTTP_QUERY_RETRY_AFTER);
    if (seconds ||
        !WinHttpQueryHeaders(handle, WINHTTP_QUERY_RETRY_AFTER | WINHTTP_QUERY_FLAG_SYSTEMTIME, NULL, &date, &size,
                             NULL) ||
        !SystemTimeToFileTime(&date, &then))
        return seconds;
    GetSystemTimeAsFileTime(&now);
    return seconds_of(then) > seconds_of(now) ? seconds_of(then) - seconds_of(now) : 0;
}

static struct http_answer exchange(HINTERNET handle, const struct url_parts *url, const struct http_request *request) {
    int wait = (int)(request->timeout_seconds < LONGEST_WAIT_SECONDS ? request->timeout_seconds : LONGEST_WAIT_SECONDS);
    wait *= 1000;
    WinHttpSetTimeouts(handle, wait, wait, wait, wait);
    set_number(handle, WINHTTP_OPTION_RECEIVE_RESPONSE_TIMEOUT, (DWORD)wait);
    set_number(handle, WINHTTP_OPTION_MAX_HTTP_AUTOMATIC_REDIRECTS, HTTP_MOST_REDIRECTS);
    bool undoes_gzip = set_number(handle, OPTION_DECOMPRESSION, DECOMPRESSION_FLAG_ALL);
    if (*url->user || *url->password)
        WinHttpSetCredentials(handle, WINHTTP_AUTH_TARGET_SERVER, WINHTTP_AUTH_SCHEME_BASIC, url->user, url->password,
                              NULL);
    bool answered = WinHttpSendRequest(handle, NULL, 0, NULL, 0, 0, 0) && WinHttpReceiveResponse(handle, NULL);
    struct http_answer answer = {.outcome = answered ? HTTP_ANSWERED : last_outcome()};
    answer.status = number_in_header(handle, WINHTTP_QUERY_STATUS_CODE);
    answer.retry_after = retry_after(handle);
    answer.has_unmarked_end = has_unmarked_end(handle, undoes_gzip);
    if (answered && answer.status == HTTP_STATUS_FOUND_IT)
        answer.outcome = read_body(handle, request);
    return answer;
}

struct http_answer http_get(struct http_client *client, const struct http_request *request) {
    struct url_parts url = {0};
    HINTERNET session = session_of(client);
    if (!session || !split_url(request->url, &url))
        return (struct http_answer){.outcome = session ? HTTP_BAD_URL : HTTP_NO_CONNECTION};
    DWORD flags = url.components.nScheme == INTERNET_SCHEME_HTTPS ? WINHTTP_FLAG_SECURE : 0;
    HINTERNET connection = WinHttpConnect(session, url.host, url.components.nPort, 0);
    HINTERNET handle = connection ? WinHttpOpenRequest(connection, L"GET", url.path, NULL, NULL, NULL, flags) : NULL;
    struct http_answer answer =
        handle ? exchange(handle, &url, request) : (struct http_answer){.outcome = last_outcome()};
    if (handle)
        WinHttpCloseHandle(handle);
    if (connection)
        WinHttpCloseHandle(connection);
    return answer;
}
